// Package probe is the app's one MCP client. When a connection fails, it names the cause.
package probe

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/assets"
)

// Target is a server to reach: a command to launch, or else a URL.
type Target struct {
	Command string
	Args    []string
	Env     []string // the whole environment
	Dir     string
	// SkipsNoise reads on past a line of stdout that is not JSON-RPC, as most editors do.
	SkipsNoise bool

	URL     string
	Headers map[string]string
	SSE     bool // the legacy transport, instead of Streamable HTTP

	// Polling asks the ticket server to leave reads off its records, which it does for an admin.
	Polling bool
	// Foreign is any server but ours. Close then looks for processes that it has set loose, and its own redirects are followed.
	Foreign bool
}

// link is what lies under a session: a child process or an HTTP connection.
type link interface {
	// explain names the cause of a failed request, or returns nil if the link is not at fault.
	explain(err error) *Failure
	// abort unblocks a request whose time is up.
	abort()
	prepareToClose()
	close()
}

// Session is an open connection. Its errors are a *Failure, a *ToolError, or a cancelled context's.
type Session struct {
	// Version is what the server says of itself.
	Version string
	// Name is the server's own, and Protocol the revision that it agreed to.
	Name, Protocol string

	options    *Options
	streamable bool
	*lifetime
	client *client.Client
	link   link
	meta   *mcp.Meta
	asked  atomic.Int64
}

// lifetime ends the answers that are under way when the session does.
type lifetime struct {
	life context.Context //nolint:containedctx // it outlasts each request
	end  context.CancelFunc
}

// Connect reaches the target and shakes hands, as editors do. The caller must Close the session.
func Connect(ctx context.Context, target Target) (*Session, error) {
	return Open(ctx, target, Options{})
}

func (s *Session) reach(target Target) (transport.Interface, link, error) {
	if target.Command != "" {
		return launch(target)
	}
	s.streamable = !target.SSE
	c := &connection{}
	if s.options.Elicit != nil || s.options.Listen {
		c.serve = s.serve
	}
	return c.dial(target, s.options.Listen && !s.options.Modern)
}

func (s *Session) attach(target Target, wire transport.Interface, under link) {
	if stdio, isStdio := wire.(*transport.Stdio); isStdio {
		stdio.SetRequestHandler(s.serveOverStdio)
	}
	var era []client.ClientOption
	if !s.options.Modern {
		era = append(era, client.WithLegacyProtocolOnly()) //nolint:staticcheck // editors still shake hands
	}
	s.client, s.link = client.NewClient(tapped{wire, s}, era...), under
	if target.Polling {
		s.meta = &mcp.Meta{AdditionalFields: map[string]any{assets.PollingKey: true}}
	}
}

// shakeHands closes the session if it fails.
func (s *Session) shakeHands(ctx context.Context) error {
	hello, err := request(ctx, s, func() (*mcp.InitializeResult, error) {
		stream, giveUp := context.WithCancel(context.WithoutCancel(ctx)) // it outlives this call, unless it never opens
		defer context.AfterFunc(ctx, giveUp)()
		if err := s.client.Start(stream); err != nil {
			return nil, err
		}
		return s.client.Initialize(ctx, mcp.InitializeRequest{Params: mcp.InitializeParams{
			ClientInfo: mcp.Implementation{Name: assets.ProbeName, Version: assets.Version}, Capabilities: s.capabilities(),
		}})
	})
	if err != nil {
		s.Close()
		return err
	}
	s.Name, s.Version, s.Protocol = hello.ServerInfo.Name, hello.ServerInfo.Version, hello.ProtocolVersion
	return nil
}

// Noise is the first line of stdout that has been skipped, or nil.
func (s *Session) Noise() *Failure {
	if process, isChild := s.link.(*child); isChild {
		return process.stdout.skipped.Load()
	}
	return nil
}

// Close ends the session, and any process that it started.
func (s *Session) Close() {
	s.link.prepareToClose()
	_ = s.client.Close() // the answers are in; a rude goodbye changes none of them
	s.end()
	if s.link.close(); s.options.Closed != nil {
		s.options.Closed()
	}
}

func request[T any](ctx context.Context, s *Session, send func() (T, error)) (T, error) {
	abort := sync.OnceFunc(s.link.abort)
	defer context.AfterFunc(ctx, abort)()
	result, err := send()
	switch {
	case err == nil:
		return result, nil
	case errors.Is(ctx.Err(), context.Canceled):
		abort()
		return result, ctx.Err()
	case ctx.Err() != nil:
		abort()
		err = ctx.Err()
	}
	return result, s.failure(err)
}

func (s *Session) failure(err error) *Failure {
	if named, ok := errors.AsType[*Failure](err); ok {
		return named
	}
	if failure := s.link.explain(err); failure != nil {
		return failure
	}
	if errors.As(err, new(*transport.Error)) {
		return &Failure{Cause: NotMCP, Detail: "The answer is not MCP: " + err.Error(), Next: "Check that this is the address or command of an MCP server."}
	}
	return &Failure{Cause: Refused, Detail: "The server answered with an error: " + err.Error(), Next: "See the server's log."}
}

// ToolError is a call that arrived, and that the tool itself turned down.
type ToolError struct {
	Tool   string `json:"-"`
	Reason string `json:"error"`
	Next   string `json:"next"`
	Status int    `json:"status"` // of a denial, as in HTTP
	Result string `json:"-"`      // all of it
}

// DenialStatus is Status.
func (e *ToolError) DenialStatus() int { return e.Status }

func (e *ToolError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("%s failed: %s %s", e.Tool, e.Reason, e.Next))
}

// Call runs a tool of the ticket server, and decodes its result. It goes by the result's own "ok".
func (s *Session) Call(ctx context.Context, tool string, arguments, into any) error {
	result, err := request(ctx, s, func() (*mcp.CallToolResult, error) {
		return s.client.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: arguments, Meta: s.meta}})
	})
	if err != nil {
		return err
	}
	body := []byte(result.RawStructuredContent)
	if len(body) == 0 && len(result.Content) > 0 {
		body = []byte(mcp.GetTextFromContent(result.Content[0]))
	}
	verdict := struct {
		ToolError
		OK bool `json:"ok"`
	}{ToolError: ToolError{Tool: tool, Result: string(body)}}
	if err := json.Unmarshal(body, &verdict); err != nil || result.IsError || !verdict.OK {
		if verdict.Reason == "" {
			verdict.Reason = "Its result was " + excerpt(body) + "."
		}
		return &verdict.ToolError
	}
	if err := json.Unmarshal(body, into); err != nil {
		return &ToolError{Tool: tool, Reason: "Its result has an unexpected shape: " + err.Error() + "."}
	}
	return nil
}

// Complete asks what could fill a resource template's variable.
func (s *Session) Complete(ctx context.Context, template, variable, typed string) ([]string, error) {
	result, err := request(ctx, s, func() (*mcp.CompleteResult, error) {
		return s.client.Complete(ctx, mcp.CompleteRequest{Params: mcp.CompleteParams{
			Ref:      mcp.ResourceReference{Type: "ref/resource", URI: template},
			Argument: mcp.CompleteArgument{Name: variable, Value: typed},
		}})
	})
	if err != nil {
		return nil, err
	}
	return result.Completion.Values, nil
}
