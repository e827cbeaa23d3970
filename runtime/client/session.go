// Package client is the app's one MCP client. It speaks both eras of the protocol, over any transport of package wire.
package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/assets"
	"mcpdesk/runtime/wire"
)

// Options are what a session needs beyond a handshake. Each function may be nil, and is called from any goroutine.
type Options struct {
	// Modern speaks the 2026 revision, which has no handshake.
	Modern bool
	// Listen and SilenceLimit are as in wire.Options.
	Listen       bool
	SilenceLimit time.Duration
	// OnNotification gets each notification. The session reads no further until it returns.
	OnNotification func(method string, params json.RawMessage)
	// Elicit answers the server's questions. Without it the server is told not to ask.
	Elicit func(context.Context, Question) Answer
	// StandsInForModel also puts to Elicit what a server would ask an editor's model, and the pages that it wants opened.
	StandsInForModel bool
	// Roots, unless nil, are the folders that the server is told it may work in.
	Roots []string
	// Logs asks the server for its log, at every level.
	Logs   bool
	Tap    wire.Tap
	Stderr io.Writer
}

// Session is an open connection to a server.
type Session struct {
	// Name and Version are what the server says of itself, and Protocol is the revision that it agreed to.
	Name, Version, Protocol string

	conn    *wire.Conn
	options Options
	offers  capabilities
	lastID  atomic.Int64
	answers *answerer

	lastToken atomic.Int64
	followers sync.Map // a call's progress token → its func(Progress)

	listening    sync.Mutex
	acknowledged chan struct{}
}

// capabilities are those of a server that we go by. One that is nil is not offered.
type capabilities struct {
	Tools, Prompts, Logging, Completions *struct{}
	Resources                            *struct{ Subscribe bool }
}

var ourName = mcp.Implementation{Name: assets.ProbeName, Version: assets.Version}

// Connect reaches the target and shakes hands, as editors do. The caller must Close the session.
func Connect(ctx context.Context, target wire.Target) (*Session, error) {
	return Open(ctx, target, Options{})
}

// Open is Connect with options. Its error is a *wire.Failure, or that of a cancelled context.
func Open(ctx context.Context, target wire.Target, options Options) (*Session, error) {
	s := &Session{options: options, answers: newAnswerer(options), acknowledged: make(chan struct{}, 1)}
	conn, err := wire.Dial(target, wire.Options{
		Receive: s.receive, Tap: options.Tap, Listen: options.Listen, SilenceLimit: options.SilenceLimit, Stderr: options.Stderr,
	})
	if err != nil {
		s.answers.stop()
		return nil, err
	}
	s.conn = conn
	s.answers.start(conn)
	if options.Modern {
		err = s.discover(ctx)
	} else {
		err = s.shakeHands(ctx)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Session) receive(message wire.Message) {
	switch message.Method {
	case mcp.MethodNotificationProgress:
		s.passOnProgress(message.Params)
	case mcp.MethodNotificationSubscriptionsAcknowledged:
		select {
		case s.acknowledged <- struct{}{}:
		default:
		}
	}
	switch {
	case message.IsRequest():
		s.answers.take(message)
	case !message.IsReply() && s.options.OnNotification != nil:
		s.options.OnNotification(string(message.Method), message.Params)
	}
}

func (s *Session) shakeHands(ctx context.Context) error {
	var agreed struct {
		ProtocolVersion string
		Capabilities    capabilities
		ServerInfo      struct{ Name, Version string }
	}
	err := s.Fetch(ctx, mcp.MethodInitialize, Params{
		"protocolVersion": mcp.LATEST_LEGACY_PROTOCOL_VERSION,
		"capabilities":    s.answers.capabilities(),
		"clientInfo":      ourName,
	}, &agreed)
	if err != nil {
		return err
	}
	if !mcp.IsValidProtocolVersion(agreed.ProtocolVersion) {
		return unknownRevision(fmt.Sprintf("The server speaks the revision %.40q, which MCP Desk does not know.", agreed.ProtocolVersion))
	}
	s.Name, s.Version = agreed.ServerInfo.Name, agreed.ServerInfo.Version
	s.Protocol = agreed.ProtocolVersion
	s.offers = agreed.Capabilities
	if err := s.conn.Send(ctx, wire.NewRequest(nil, mcp.MethodNotificationInitialized, nil)); err != nil {
		return s.explain(err)
	}
	if s.options.Logs && s.offers.Logging != nil {
		s.askForLogs(ctx)
	}
	return nil
}

func (s *Session) askForLogs(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, discoverTimeout)
	defer cancel()
	_, _ = s.request(ctx, mcp.MethodSetLogLevel, Params{"level": mcp.LoggingLevelDebug}) // a server that refuses is of use all the same
}

func (s *Session) discover(ctx context.Context) error {
	s.Protocol = mcp.ProtocolVersion20260728
	var found struct {
		SupportedVersions []string
		Capabilities      capabilities
		Meta              struct {
			ServerInfo struct{ Name, Version string } `json:"io.modelcontextprotocol/serverInfo"`
		} `json:"_meta"`
	}
	err := s.Fetch(ctx, mcp.MethodServerDiscover, nil, &found)
	if isRevisionOffered(err, s.Protocol) {
		err = s.Fetch(ctx, mcp.MethodServerDiscover, nil, &found)
	}
	if err != nil {
		return err
	}
	if !slices.Contains(found.SupportedVersions, s.Protocol) {
		return unknownRevision("The server does not speak the revision " + s.Protocol + ".")
	}
	s.Name, s.Version = found.Meta.ServerInfo.Name, found.Meta.ServerInfo.Version
	s.offers = found.Capabilities
	return nil
}

// isRevisionOffered reports whether a server has turned a request down for its revision, and names ours as one to try.
func isRevisionOffered(err error, revision string) bool {
	failure, isFailure := errors.AsType[*wire.Failure](err)
	if !isFailure || failure.Reply == nil {
		return false
	}
	var refusal struct {
		Code int
		Data struct{ Supported []string }
	}
	_ = json.Unmarshal(failure.Reply.Error, &refusal) // any other shape offers none
	return refusal.Code == mcp.UNSUPPORTED_PROTOCOL_VERSION && slices.Contains(refusal.Data.Supported, revision)
}

func unknownRevision(detail string) *wire.Failure {
	return &wire.Failure{Cause: wire.ServerError, Detail: detail, Next: "Update the server, or MCP Desk."}
}

// Fetch is Request for an answer that must come. It decodes the result, and reports a time-out
// or a refusal as a *wire.Failure, with what is known of its cause.
func (s *Session) Fetch(ctx context.Context, method mcp.MCPMethod, params Params, into any) error {
	result, err := s.request(ctx, method, params)
	if err != nil {
		return s.explain(err)
	}
	return decodeResult(method, result, into)
}

func decodeResult(method mcp.MCPMethod, result json.RawMessage, into any) error {
	if err := json.Unmarshal(result, into); err != nil {
		return wire.Garbled(fmt.Sprintf("the result of %s has an unexpected shape (%v)", method, err))
	}
	return nil
}

func (s *Session) explain(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return s.conn.ExplainTimeout()
	}
	if refusal, ok := errors.AsType[*wire.RPCError](err); ok {
		detail := fmt.Sprintf("The server answered with error %d: %s", refusal.Code, wire.Excerpt([]byte(refusal.Message)))
		return &wire.Failure{Cause: wire.ServerError, Code: refusal.Code, Detail: detail, Next: "See the server's log."}
	}
	return err
}

// Conn is the connection under the session.
func (s *Session) Conn() *wire.Conn { return s.conn }

// Close ends the session, and any process that it started.
func (s *Session) Close() {
	s.answers.stop()
	s.conn.Close()
}

// IsModern reports whether the session speaks the 2026 revision.
func (s *Session) IsModern() bool { return s.options.Modern }
