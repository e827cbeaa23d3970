package bridge

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"sync"

	"mcpdesk/runtime/client"
	"mcpdesk/runtime/redact"
)

// callers are the calls that one server is working on, the oldest first.
type callers struct {
	mu    sync.Mutex
	calls []*relayedCall
}

func (c *callers) add(call *relayedCall) (remove func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.calls = append(c.calls, call)
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.calls = slices.DeleteFunc(c.calls, func(other *relayedCall) bool { return other == call })
	}
}

// newestThatCanAsk may be nil.
func (c *callers) newestThatCanAsk() *relayedCall {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, call := range slices.Backward(c.calls) {
		if call.canAsk {
			return call
		}
	}
	return nil
}

// elicit passes a server's question on, under the server's name.
// Only in the 2026 revision does a question say which call it belongs to.
func (c *child) elicit(ctx context.Context, asked client.Question) client.Answer {
	call := relayedCallOf(ctx)
	if call == nil {
		call = c.callers.newestThatCanAsk()
	}
	asked.Message = c.provider.ID + " asks: " + c.server.Hide(asked.Message)
	return call.ask(ctx, asked)
}

func (all *children) call(ctx context.Context, p Provider, tool client.Tool, params json.RawMessage) (json.RawMessage, *fault) {
	c, failed := all.get(ctx, p)
	if failed != nil {
		return nil, failed
	}
	caller := relayedCallOf(ctx)
	defer c.callers.add(caller)()
	raw, err := c.session.CallToolWithProgress(ctx, tool, params, func(progress client.Progress) {
		progress.Message = c.server.Hide(progress.Message)
		caller.report(progress)
	})
	if err != nil {
		return nil, all.explain(ctx, c, err)
	}
	var outcome struct {
		IsError           bool
		StructuredContent struct{ Status int }
	}
	_ = json.Unmarshal(raw, &outcome) // a part of another shape is the tool's own affair
	if !outcome.IsError {
		return raw, nil
	}
	code := toolFailed
	if status := outcome.StructuredContent.Status; status == http.StatusUnauthorized || status == http.StatusForbidden {
		code = authFailed
	}
	failed = faultf(code, "%.2000s", c.server.Hide(client.ReadResult(raw).Complaint()))
	failed.Details.Result = redact.JSON(raw, c.server.Hide)
	return nil, failed
}
