package tools

import (
	"bytes"
	"cmp"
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

// mountSubscriptions keeps what clients ask to hear: mcp-go only acknowledges it.
func (s *Service) mountSubscriptions(hooks *server.Hooks) {
	hooks.AddAfterInitialize(func(ctx context.Context, _ any, _ *mcp.InitializeRequest, _ *mcp.InitializeResult) {
		if listener := listenerOf(ctx); listener != nil {
			s.Begin(ctx, listener)
		}
	})
	hooks.AddOnRequestInitialization(s.vet)
	hooks.AddAfterSubscribe(func(ctx context.Context, _ any, request *mcp.SubscribeRequest, _ *mcp.EmptyResult) {
		listenerOf(ctx).change(func(w *wishes) { w.subscribe(request.Params.URI) })
	})
	hooks.AddAfterUnsubscribe(func(ctx context.Context, _ any, request *mcp.UnsubscribeRequest, _ *mcp.EmptyResult) {
		listenerOf(ctx).change(func(w *wishes) { delete(w.uris, canonical(request.Params.URI)) })
	})
	hooks.AddAfterSetLevel(func(ctx context.Context, _ any, request *mcp.SetLevelRequest, _ *mcp.EmptyResult) {
		listenerOf(ctx).change(func(w *wishes) { w.filter.Level = events.Level(request.Params.Level) })
	})
	hooks.AddBeforeSubscriptionsListen(func(ctx context.Context, id any, request *mcp.SubscriptionsListenRequest) {
		wanted := request.Params.Notifications
		listener := newListener(wishes{toolChanges: wanted.ToolsListChanged, subscription: id})
		listener.hangUp, _ = ctx.Value(hangUpKey{}).(func())
		for _, uri := range wanted.ResourceSubscriptions {
			listener.wishes.subscribe(uri)
		}
		s.Begin(ctx, listener)
		if session := listenerOf(ctx); session != nil {
			session.listens.Add(1)
			go session.outlive(ctx, id)
		}
		// The acknowledgement must go out first, and mcp-go queues it just after this hook, with none to follow.
		time.AfterFunc(50*time.Millisecond, func() { s.NotifySession(ctx, listener) })
	})
}

// outlive cancels a subscriptions/listen request when its session ends. Over legacy SSE nothing else would.
func (l *Listener) outlive(ctx context.Context, requestID any) {
	defer l.listens.Add(-1)
	select {
	case <-ctx.Done():
	case <-l.ended:
		cancellation := fmt.Appendf(nil, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%s}}`, mustJSON(requestID))
		server.ServerFromContext(ctx).HandleMessage(ctx, cancellation)
	}
}

// wish is the parts of the requests that vet looks at.
type wish struct {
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

// vet is the one hook that can refuse a request. It tells a client at once what it would not get;
// the gate is asked again for each notification.
func (s *Service) vet(ctx context.Context, _, message any) error {
	raw, _ := message.(json.RawMessage)
	var request wish
	if !bytes.Contains(raw, []byte("subscri")) && !bytes.Contains(raw, []byte("setLevel")) || json.Unmarshal(raw, &request) != nil {
		return nil //nolint:nilerr // mcp-go answers a malformed request
	}
	params, listener := request.Params, listenerOf(ctx)
	switch request.Method {
	case mcp.MethodResourcesSubscribe:
		held := 0
		listener.change(func(w *wishes) { held = len(w.uris) })
		return s.vetSubscriptions(ctx, request.Method, held, params.URI)
	case mcp.MethodSubscriptionsListen:
		if listener != nil && listener.listens.Load() >= maxListens {
			return desk.Refuse("Cancel one first.", "The limit is %d subscriptions/listen requests on a connection.", maxListens)
		}
		return s.vetSubscriptions(ctx, request.Method, 0, params.Notifications.ResourceSubscriptions...)
	case mcp.MethodSetLogLevel:
		if params.Kinds == nil && params.Topic == nil {
			return nil
		}
		filter, err := events.ParseFilter(params.Level, strings.Join(params.Kinds, ","), *cmp.Or(params.Topic, new("")))
		if err == nil {
			listener.change(func(w *wishes) { w.filter = filter })
		}
		return err
	}
	return nil
}

func (s *Service) vetSubscriptions(ctx context.Context, method mcp.MCPMethod, held int, uris ...string) error {
	op := operation{name: string(method), rule: hearing, free: true}
	if len(uris) == 0 {
		op.rule = anyone // that the list of tools changed is no secret
	}
	_, err := attend(ctx, s, op, func(context.Context) (_ any, err error) {
		if held+len(uris) > maxSubscriptions {
			return nil, desk.Refuse("Subscribe to tickets://open instead, or to fewer.", "The limit is %d subscriptions.", maxSubscriptions)
		}
		for _, uri := range uris {
			err = cmp.Or(err, desk.OptionalText("uri", uri, maxURI))
		}
		return nil, err
	})
	return err
}

// canonical gives the spellings of one resource's URI the same form.
func canonical(uri string) string {
	if id, isTicket := strings.CutPrefix(uri, ticketScheme); isTicket {
		if number, ok := desk.TicketNumber(id); ok {
			return ticketScheme + desk.TicketID(number)
		}
	}
	return uri
}
