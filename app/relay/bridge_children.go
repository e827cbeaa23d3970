package relay

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/assets"
	"mcpdesk/diagnose/probe"
	"mcpdesk/runtime/redact"
)

// child is an MCP server that has been started for the bridge, or is being.
type child struct {
	revision string
	giveUp   context.CancelFunc
	started  chan struct{} // closed once session or err is set
	session  *probe.Session
	err      error
	tools    atomic.Pointer[[]probe.Listing]
}

var errItself = errors.New("it is a bridge")

// childOf starts a server on first use. The start goes on for the next call if this one stops waiting.
func (b *Bridge) childOf(ctx context.Context, p Provider) (*child, *fault) {
	if !p.Allowed {
		return nil, forbidden(p)
	}
	b.mu.Lock()
	c := b.children[p.ID]
	if c == nil && b.children != nil {
		c = b.start(p)
	}
	b.mu.Unlock()
	if c == nil {
		return nil, faultf(cancelled, "", "The bridge is closing.")
	}
	select {
	case <-c.started:
		return c, b.explain(ctx, p, c, c.err)
	case <-ctx.Done():
		return nil, late(ctx, p)
	}
}

func (b *Bridge) start(p Provider) *child {
	ctx, giveUp := context.WithCancel(context.Background())
	c := &child{revision: p.Revision, giveUp: giveUp, started: make(chan struct{})}
	b.children[p.ID] = c
	b.Log.Info("starting", "provider", p.ID)
	go func() {
		defer close(c.started)
		c.session, c.err = p.Open(ctx, probe.Options{Hear: func(method string, _ json.RawMessage) {
			if method == "notifications/tools/list_changed" {
				c.tools.Store(nil)
			}
		}})
		if c.err == nil && c.session.Name == assets.BridgeName {
			c.err = errItself
		}
	}()
	return c
}

// drop ends a server in the background. The caller holds mu.
func (b *Bridge) drop(id string, c *child) {
	if b.children[id] != c {
		return
	}
	delete(b.children, id)
	c.giveUp()
	b.ending.Go(func() {
		if <-c.started; c.session != nil {
			c.session.Close()
		}
	})
}

// endChildren returns once all are gone.
func (b *Bridge) endChildren() {
	b.mu.Lock()
	for id, c := range b.children {
		b.drop(id, c)
	}
	b.children = nil
	b.mu.Unlock()
	b.ending.Wait()
}

// explain also drops a server that is lost, so that the next call starts it again.
func (b *Bridge) explain(ctx context.Context, p Provider, c *child, err error) *fault {
	if err == nil {
		return nil
	}
	if refusal, ok := errors.AsType[*probe.RPCError](err); ok {
		return faultf(cmp.Or(map[int]string{mcp.INVALID_PARAMS: invalidParams}[refusal.Code], toolFailed), "", "%s: %s.", p.ID, p.Hide(refusal.Error()))
	}
	if errors.Is(err, ctx.Err()) {
		return late(ctx, p)
	}
	b.mu.Lock()
	b.drop(p.ID, c)
	b.mu.Unlock()
	failure, isFailure := errors.AsType[*probe.Failure](err)
	switch {
	case errors.Is(err, errItself):
		return faultf(notAllowed, "Use another provider.", "%s is a bridge, and the bridge never bridges itself.", p.ID)
	case !isFailure:
		return faultf(connRefused, "", "%s", p.Hide(err.Error()))
	}
	code := map[string]string{probe.Unauthorized: authFailed, probe.Forbidden: authFailed, probe.NoAnswer: timedOut}[failure.Cause]
	if code == "" && (c.session == nil || failure.Cause == probe.PortClosed) {
		code = connRefused
	}
	return &fault{cmp.Or(code, providerFailed), p.ID + ": " + p.Hide(failure.Detail), details{Next: failure.Next, Cause: failure.Cause}}
}

func (b *Bridge) toolsOf(ctx context.Context, p Provider, again bool) ([]probe.Listing, *fault) {
	if p.Kind == ExtensionKind {
		return p.Declared, nil
	}
	c, failed := b.childOf(ctx, p)
	if failed != nil {
		return nil, failed
	}
	if known := c.tools.Load(); known != nil && !again {
		return *known, nil
	}
	tools, err := c.session.Listings(ctx)
	if err != nil && ctx.Err() != nil { // a listing that is given up spoils the session
		b.mu.Lock()
		b.drop(p.ID, c)
		b.mu.Unlock()
	} else if err == nil {
		c.tools.Store(&tools)
	}
	return tools, b.explain(ctx, p, c, err)
}

func (b *Bridge) callServer(ctx context.Context, p Provider, tool string, params json.RawMessage) (json.RawMessage, *fault) {
	c, failed := b.childOf(ctx, p)
	if failed != nil {
		return nil, failed
	}
	raw, err := c.session.Ask(ctx, "tools/call", probe.Params{"name": tool, "arguments": params})
	if err != nil {
		return nil, b.explain(ctx, p, c, err)
	}
	var outcome struct {
		IsError           bool
		StructuredContent struct{ Status json.RawMessage }
	}
	if _ = json.Unmarshal(raw, &outcome); !outcome.IsError { // a result of another shape is the tool's own affair
		return raw, nil
	}
	code := toolFailed
	if status, _ := strconv.Atoi(string(outcome.StructuredContent.Status)); status == http.StatusUnauthorized || status == http.StatusForbidden {
		code = authFailed
	}
	return nil, &fault{code, fmt.Sprintf("%.2000s", p.Hide(probe.ReadResult(raw).Complaint())), details{Result: redact.JSON(raw, p.Hide)}}
}
