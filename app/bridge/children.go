package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/assets"
	"mcpdesk/runtime/client"
	"mcpdesk/runtime/wire"
)

// children is the MCP servers that a bridge has started, each on its first use.
type children struct {
	options  Options
	serverOf func(context.Context, Provider) (client.Server, error)

	mu      sync.Mutex
	running map[string]*child // by provider; nil once the bridge is closing
	ending  sync.WaitGroup
	// opened has each provider's latest client.Server, also after it has ended: an answer of it may still be on its way.
	opened sync.Map
}

// child is one server that has been started, or is being.
type child struct {
	provider Provider
	giveUp   context.CancelFunc
	tools    atomic.Pointer[[]client.Tool]
	callers  callers
	// mayAsk says that the client for which it was started takes questions.
	mayAsk bool

	// started is closed once the rest is set.
	started chan struct{}
	server  client.Server
	session *client.Session
	err     error
}

var errItself = errors.New("it is a bridge")

// get waits for a server to start. The start goes on for the next call if this one stops waiting.
func (all *children) get(ctx context.Context, p Provider) (*child, *fault) {
	if !p.Allowed {
		return nil, notAllowedFault(p)
	}
	c := all.findOrStart(p, relayedCallOf(ctx).canAsk)
	if c == nil {
		return nil, faultf(cancelled, "The bridge is closing.")
	}
	select {
	case <-c.started:
		return c, all.explain(ctx, c, c.err)
	case <-ctx.Done():
		return nil, lateFault(ctx, p)
	}
}

func (all *children) findOrStart(p Provider, mayAsk bool) *child {
	all.mu.Lock()
	defer all.mu.Unlock()
	if c := all.running[p.ID]; c != nil || all.running == nil {
		return c
	}
	ctx, giveUp := context.WithCancel(context.Background())
	c := &child{provider: p, mayAsk: mayAsk, giveUp: giveUp, started: make(chan struct{})}
	all.running[p.ID] = c
	all.options.Log.Info("starting", "provider", p.ID)
	go func() {
		defer close(c.started)
		c.err = all.open(ctx, c)
	}()
	return c
}

func (all *children) open(ctx context.Context, c *child) (err error) {
	if c.server, err = all.serverOf(ctx, c.provider); err != nil {
		return err
	}
	all.opened.Store(c.provider.ID, c.server)
	options := client.Options{
		Tap: all.options.Tracing.Labelled(c.provider.ID).Tap(c.server.Hide),
		OnNotification: func(method string, _ json.RawMessage) {
			if method == mcp.MethodNotificationToolsListChanged {
				c.tools.Store(nil)
			}
		},
	}
	if c.mayAsk {
		options.Elicit, options.Listen = c.elicit, true
	}
	c.session, err = c.server.Open(ctx, options)
	if err == nil && c.session.Name == assets.BridgeName {
		return errItself
	}
	return err
}

// drop ends a server in the background, so that the next call starts it again.
func (all *children) drop(c *child) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.dropLocked(c)
}

func (all *children) dropLocked(c *child) {
	if all.running[c.provider.ID] != c {
		return
	}
	delete(all.running, c.provider.ID)
	c.giveUp()
	all.ending.Go(func() {
		<-c.started
		if c.session != nil {
			c.session.Close()
		}
	})
}

// keepOnly ends each server that is no longer among the providers, or is not allowed, or has changed.
func (all *children) keepOnly(providers []Provider) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, c := range all.running {
		isCurrent := func(p Provider) bool {
			return p.ID == c.provider.ID && p.Allowed && p.revision() == c.provider.revision()
		}
		if !slices.ContainsFunc(providers, isCurrent) {
			all.dropLocked(c)
		}
	}
}

// close returns once all are gone.
func (all *children) close() {
	all.mu.Lock()
	for _, c := range all.running {
		all.dropLocked(c)
	}
	all.running = nil
	all.mu.Unlock()
	all.ending.Wait()
}

// explain also drops a server that is lost.
func (all *children) explain(ctx context.Context, c *child, err error) *fault {
	if err == nil {
		return nil
	}
	id := c.provider.ID
	if refusal, ok := errors.AsType[*wire.RPCError](err); ok {
		code := toolFailed
		if refusal.Code == mcp.INVALID_PARAMS {
			code = invalidParams
		}
		return faultf(code, "%s: %s.", id, c.server.Hide(refusal.Error()))
	}
	if errors.Is(err, ctx.Err()) {
		return lateFault(ctx, c.provider)
	}
	all.drop(c)
	if errors.Is(err, errItself) {
		return faultf(notAllowed, "%s is a bridge, and the bridge never bridges itself.", id).withNext("Use another provider.")
	}
	failure, ok := errors.AsType[*wire.Failure](err)
	if !ok {
		return faultf(connRefused, "%s", c.server.Hide(err.Error()))
	}
	failed := faultf(codeOf(failure, c.session != nil), "%s: %s", id, c.server.Hide(failure.Detail)).withNext(failure.Next)
	failed.Details.Cause = failure.Cause
	return failed
}

func (all *children) tools(ctx context.Context, p Provider, askAgain bool) ([]client.Tool, *fault) {
	c, failed := all.get(ctx, p)
	if failed != nil {
		return nil, failed
	}
	if known := c.tools.Load(); known != nil && !askAgain {
		return *known, nil
	}
	tools, err := c.session.Tools(ctx)
	if err == nil {
		c.tools.Store(&tools)
		return tools, nil
	}
	if ctx.Err() != nil {
		all.drop(c) // a listing that is given up spoils the session
	}
	return nil, all.explain(ctx, c, err)
}
