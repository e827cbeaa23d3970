package wire

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"
)

// fallback speaks Streamable HTTP, and changes to legacy SSE if only that accepts the handshake.
// Without TrySSE it speaks only the latter, and opens that anew for each call until the user has signed in.
type fallback struct {
	target  Target
	inbox   *inbox
	modern  *streamable
	legacy  atomic.Pointer[legacySSE]
	opening sync.Mutex
}

func dialWithFallback(target Target, in *inbox) (*fallback, error) {
	modern, err := dialStreamable(target, in)
	return &fallback{target: target, inbox: in, modern: modern}, err
}

func (f *fallback) current() transport {
	if legacy := f.legacy.Load(); legacy != nil {
		return legacy
	}
	return f.modern
}

func (f *fallback) call(ctx context.Context, request Message) (Message, error) {
	if !f.target.TrySSE {
		return f.callLegacy(ctx, request)
	}
	reply, err := f.current().call(ctx, request)
	if request.Method != mcp.MethodInitialize || f.legacy.Load() != nil || !isTurnedDown(err) {
		return reply, err
	}
	reply, legacyErr := f.initializeLegacy(ctx, request)
	if legacyErr == nil || IsDenial(legacyErr) {
		return reply, legacyErr
	}
	return Message{}, err // the URL speaks neither, and the first answer says more
}

func (f *fallback) callLegacy(ctx context.Context, request Message) (Message, error) {
	f.opening.Lock()
	if legacy := f.legacy.Load(); legacy != nil {
		f.opening.Unlock()
		return legacy.call(ctx, request)
	}
	defer f.opening.Unlock()
	reply, err := f.initializeLegacy(ctx, request)
	if err != nil && ctx.Err() == nil && !WantsSignIn(err) {
		f.inbox.end(err)
	}
	return reply, err
}

// isTurnedDown reports whether the server answered, though not as one that speaks Streamable HTTP.
func isTurnedDown(err error) bool {
	status := statusOf(err)
	return status >= http.StatusOK && status < http.StatusInternalServerError && !IsDenial(err)
}

// initializeLegacy gives the attempt an inbox of its own, so that its failure does not end the connection.
func (f *fallback) initializeLegacy(ctx context.Context, request Message) (Message, error) {
	attempt := newInbox(f.inbox.options)
	legacy, err := dialSSE(f.target, attempt)
	if err != nil {
		attempt.end(err)
		return Message{}, err
	}
	detach := context.AfterFunc(f.inbox.life, func() { attempt.end(context.Cause(f.inbox.life)) })
	reply, err := legacy.call(ctx, request)
	if err != nil {
		detach()
		attempt.end(err)
		legacy.close()
		return Message{}, err
	}
	context.AfterFunc(attempt.life, func() { f.inbox.end(context.Cause(attempt.life)) })
	f.legacy.Store(legacy)
	return reply, nil
}

func (f *fallback) send(ctx context.Context, message Message) error {
	return f.current().send(ctx, message)
}

func (f *fallback) explainTimeout() *Failure { return f.current().explainTimeout() }

func (f *fallback) close() {
	f.modern.close()
	if legacy := f.legacy.Load(); legacy != nil {
		legacy.close()
	}
}
