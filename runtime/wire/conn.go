// Package wire carries MCP messages over stdio, Streamable HTTP and SSE. It is the only client-side code that knows
// a transport: framing, redirects, resuming, waiting and limits are all here. When it fails, it names the cause.
package wire

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"
)

// MaxMessageBytes is the size limit of one message, on every transport.
const MaxMessageBytes = 32 << 20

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
	// Credentials, if set, gives more headers. It is asked for each request and each redirect, so a changed key holds at once.
	Credentials func(*url.URL) (http.Header, error)
	// SignIn, if set, gives a token to each request that has no Authorization header of its own.
	SignIn Authorizer
	// SSE chooses the legacy transport, instead of Streamable HTTP.
	SSE bool
	// TrySSE falls back on the legacy transport if Streamable HTTP turns the handshake down. It outranks SSE.
	TrySSE bool
	// Wait is how long a request waits for a server that is not up yet.
	Wait time.Duration

	// Foreign is any server but ours. Close then looks for processes that it has set loose, and its own redirects are followed.
	Foreign bool
}

// Authorizer sends a request to a server with the user's token, and again if it has to get a fresh one.
// Only a request that isAwaited by somebody, unlike a stream in the background, can make it want a sign-in.
type Authorizer interface {
	Authorize(ctx context.Context, server string, isAwaited bool, send func(token string) (*http.Response, error)) (*http.Response, error)
}

// Direction says which way a message went.
type Direction int

// The directions, as the client sees them.
const (
	Sent Direction = iota
	Received
)

// Tap sees each message that passes, from any goroutine.
type Tap func(Direction, json.RawMessage)

// Options say who hears from a connection. Each function may be nil.
type Options struct {
	// Receive gets the server's requests and notifications, and any reply that nobody waits for.
	// The transport reads no further until it returns.
	Receive func(Message)
	Tap     Tap
	// Stderr gets all that a launched server writes there.
	Stderr io.Writer
	// Listen opens the stream on which a Streamable HTTP server speaks unasked, and opens it again whenever it ends.
	Listen bool
	// OutlastsSignIn keeps a legacy SSE connection that is refused for want of a sign-in, for the next call to try again.
	OutlastsSignIn bool
	// SilenceLimit, if set, ends the connection instead, once that stream ends or is silent for so long.
	SilenceLimit time.Duration
}

// transport is one way to carry messages.
type transport interface {
	call(ctx context.Context, request Message) (Message, error)
	send(ctx context.Context, message Message) error
	explainTimeout() *Failure
	close()
}

// Conn is a connection to one server. Its errors are a *Failure, or else the context's.
type Conn struct {
	inbox     *inbox
	transport transport
}

// Dial starts the target's command, or prepares to call its URL. The caller must Close the connection.
func Dial(target Target, options Options) (*Conn, error) {
	conn := &Conn{inbox: newInbox(options)}
	var err error
	switch {
	case target.Command != "":
		conn.transport, err = dialStdio(target, conn.inbox, options.Stderr)
	case target.TrySSE, target.SSE && options.OutlastsSignIn:
		conn.transport, err = dialWithFallback(target, conn.inbox)
	case target.SSE:
		conn.transport, err = dialSSE(target, conn.inbox)
	default:
		conn.transport, err = dialStreamable(target, conn.inbox)
	}
	if err != nil {
		conn.inbox.end(err)
		return nil, err
	}
	return conn, nil
}

// Call sends a request and returns its reply. A call of a tool is never sent twice if the server may have acted on it.
func (c *Conn) Call(ctx context.Context, request Message) (Message, error) {
	c.inbox.tap(Sent, request)
	reply, err := c.transport.call(ctx, request)
	if err != nil {
		return Message{}, errorOrContext(ctx, err)
	}
	c.inbox.tap(Received, reply)
	return reply, nil
}

// Send sends a notification, or the reply to a server's request.
func (c *Conn) Send(ctx context.Context, message Message) error {
	c.inbox.tap(Sent, message)
	return errorOrContext(ctx, c.transport.send(ctx, message))
}

func errorOrContext(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// ExplainTimeout says what is known of a server that did not answer in time. Close then does not wait for it to leave.
func (c *Conn) ExplainTimeout() *Failure { return c.transport.explainTimeout() }

// Done is closed once the connection is of no more use. Err then says why.
func (c *Conn) Done() <-chan struct{} { return c.inbox.life.Done() }

// Err is nil until Done is closed.
func (c *Conn) Err() error { return context.Cause(c.inbox.life) }

// Fail ends every call with this failure. The caller must still Close the connection.
func (c *Conn) Fail(failure *Failure) { c.inbox.end(failure) }

var errClosed = errors.New("the connection is closed")

// Close ends the session, and any process that was started for it.
func (c *Conn) Close() {
	c.inbox.end(errClosed)
	c.transport.close()
}
