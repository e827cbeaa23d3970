package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mcpdesk/server/desk"
	"mcpdesk/server/events"
)

// Limits on what one listener may subscribe to.
const (
	maxSubscriptions = 200
	maxURI           = 200
	maxListens       = 32
)

// mount keeps track of what clients subscribe to, which mcp-go only acknowledges.
func (n *Notifier) mount(hooks *server.Hooks) {
	hooks.AddAfterInitialize(func(ctx context.Context, _ any, _ *mcp.InitializeRequest, _ *mcp.InitializeResult) {
		if listener := listenerOf(ctx); listener != nil {
			n.Begin(ctx, listener)
		}
	})
	hooks.AddOnRequestInitialization(n.checkRequest)
	hooks.AddAfterSubscribe(func(ctx context.Context, _ any, request *mcp.SubscribeRequest, _ *mcp.EmptyResult) {
		listenerOf(ctx).change(func(s *subscriptions) { s.subscribe(request.Params.URI) })
	})
	hooks.AddAfterUnsubscribe(func(ctx context.Context, _ any, request *mcp.UnsubscribeRequest, _ *mcp.EmptyResult) {
		listenerOf(ctx).change(func(s *subscriptions) { delete(s.uris, canonicalURI(request.Params.URI)) })
	})
	hooks.AddAfterSetLevel(func(ctx context.Context, _ any, request *mcp.SetLevelRequest, _ *mcp.EmptyResult) {
		listenerOf(ctx).change(func(s *subscriptions) { s.filter.Level = events.Level(request.Params.Level) })
	})
	hooks.AddBeforeSubscriptionsListen(n.listen)
}

// listen gives a subscriptions/listen request a Listener of its own, and serves it.
func (n *Notifier) listen(ctx context.Context, id any, request *mcp.SubscriptionsListenRequest) {
	wanted := request.Params.Notifications
	listener := newListener(subscriptions{toolChanges: wanted.ToolsListChanged, requestID: id})
	listener.hangUp, _ = ctx.Value(hangUpKey{}).(func())
	for _, uri := range wanted.ResourceSubscriptions {
		listener.subscriptions.subscribe(uri)
	}
	n.Begin(ctx, listener)
	if session := listenerOf(ctx); session != nil {
		session.listens.Add(1)
		go session.cancelOnEnd(ctx, id)
	}
	// The acknowledgement must go out first. mcp-go queues it just after this hook, and has no later hook.
	time.AfterFunc(50*time.Millisecond, func() { n.NotifySession(ctx, listener) })
}

// cancelOnEnd cancels a subscriptions/listen request when its session ends. Over legacy SSE nothing else would.
func (l *Listener) cancelOnEnd(ctx context.Context, requestID any) {
	defer l.listens.Add(-1)
	select {
	case <-ctx.Done():
	case <-l.ended:
		const format = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%s}}`
		cancellation := fmt.Appendf(nil, format, mustJSON(requestID))
		server.ServerFromContext(ctx).HandleMessage(ctx, cancellation)
	}
}

// subscriptionRequest is the parts of a request that checkRequest looks at.
type subscriptionRequest struct {
	Method mcp.MCPMethod
	Params struct {
		URI           string
		Notifications mcp.SubscriptionFilter
		// Our additions to logging/setLevel.
		Level string
		Kinds []string
		Topic *string
	}
}

// checkRequest runs in the one hook that can refuse a request. It tells a client at once what it would not get.
// The gate is asked again for each batch of notifications.
func (n *Notifier) checkRequest(ctx context.Context, _, message any) error {
	request, ok := parseSubscriptionRequest(message)
	if !ok {
		return nil
	}
	listener := listenerOf(ctx)
	switch request.Method {
	case mcp.MethodResourcesSubscribe:
		return n.checkSubscriptions(ctx, request.Method, listener.subscribedURIs(), request.Params.URI)
	case mcp.MethodSubscriptionsListen:
		if listener != nil && listener.listens.Load() >= maxListens {
			return desk.Refuse("Cancel one first.", "The limit is %d subscriptions/listen requests on a connection.", maxListens)
		}
		return n.checkSubscriptions(ctx, request.Method, 0, request.Params.Notifications.ResourceSubscriptions...)
	case mcp.MethodSetLogLevel:
		return setExtendedFilter(listener, request)
	}
	return nil
}

// parseSubscriptionRequest sees every request, so it first looks for the methods' names, which is quicker than parsing.
// mcp-go answers a malformed request itself.
func parseSubscriptionRequest(message any) (request subscriptionRequest, ok bool) {
	raw, _ := message.(json.RawMessage)
	if !bytes.Contains(raw, []byte("subscri")) && !bytes.Contains(raw, []byte("setLevel")) {
		return request, false
	}
	err := json.Unmarshal(raw, &request)
	return request, err == nil
}

// setExtendedFilter applies the kinds and the topic of a logging/setLevel request, which mcp-go would drop.
func setExtendedFilter(listener *Listener, request subscriptionRequest) error {
	params := request.Params
	if params.Kinds == nil && params.Topic == nil {
		return nil
	}
	filter, err := events.ParseFilter(params.Level, strings.Join(params.Kinds, ","), valueOr(params.Topic, ""))
	if err != nil {
		return err
	}
	listener.change(func(s *subscriptions) { s.filter = filter })
	return nil
}

// checkSubscriptions decides whether a listener that holds some subscriptions may add uris.
func (n *Notifier) checkSubscriptions(ctx context.Context, method mcp.MCPMethod, held int, uris ...string) error {
	op := operation{name: string(method), rule: eventsRule, unmetered: true}
	if len(uris) == 0 {
		op.rule = openRule // that the list of tools changed is no secret
	}
	_, err := handle(ctx, n.middleware, op, func(context.Context) (any, error) {
		if held+len(uris) > maxSubscriptions {
			return nil, desk.Refuse("Subscribe to tickets://open instead, or to fewer.", "The limit is %d subscriptions.", maxSubscriptions)
		}
		for _, uri := range uris {
			if err := desk.OptionalText("uri", uri, maxURI); err != nil {
				return nil, err
			}
		}
		return nil, nil
	})
	return err
}

// canonicalURI gives the spellings of one resource's URI the same form.
func canonicalURI(uri string) string {
	if id, isTicket := strings.CutPrefix(uri, ticketScheme); isTicket {
		if number, ok := desk.TicketNumber(id); ok {
			return ticketScheme + desk.TicketID(number)
		}
	}
	return uri
}
