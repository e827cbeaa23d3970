package tools

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/server/auth"
	"mcpdesk/server/events"
	"mcpdesk/server/internal/settings"
)

// hearing is the rule for events and resource updates, which tell what run_query would.
var hearing = asTool("run_query")

// Send hands a client one notification, and waits while the client is behind. Once the client has
// one with an eventID other than 0, it has all that the events up to that id gave rise to.
type Send func(eventID int64, notification mcp.JSONRPCNotification) error

// NotifySession serves a listener through its session's queue, until ctx ends.
func (s *Service) NotifySession(ctx context.Context, l *Listener) {
	select {
	case <-l.begun:
	case <-ctx.Done():
		return
	}
	send := func(_ int64, notification mcp.JSONRPCNotification) error {
		select {
		case l.session.NotificationChannel() <- notification: // mcp-go's own senders would drop it
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	for ctx.Err() == nil {
		_, _ = s.identify(ctx) // proves a password for the stream; follow meets any fault itself
		err := s.follow(ctx, l, l.hangUp != nil, send)
		if errors.As(err, new(*auth.Denial)) {
			l.hangUp()
			return
		}
		if ctx.Err() == nil {
			s.log.WarnContext(ctx, "events are held up", "error", err)
			time.Sleep(time.Second)
		}
	}
}

// AdmitStream returns why the caller may not open a stream that carries only notifications, or nil.
func (s *Service) AdmitStream(ctx context.Context) *Failure {
	return s.admitted(ctx, operation{name: "stream", free: true, rule: func(current *settings.Settings) auth.Rule {
		// A listener that only lacks a scope still hears when the rules change.
		return auth.Rule{Name: "The stream of events", Scope: auth.Read, Credential: hearing(current).Credential}
	}})
}

// NotifyStream serves a listener until ctx ends or its credential fails. It starts after the event
// that the client saw last, or else where the session's last stream ended.
func (s *Service) NotifyStream(ctx context.Context, l *Listener, lastSeen *int64, send Send) {
	select {
	case <-l.begun:
	default:
		return // Begin failed, and the listener would be sent the whole log
	}
	l.mu.Lock()
	if lastSeen != nil {
		l.heard = min(max(*lastSeen, l.first), l.heard)
	}
	l.mu.Unlock()
	s.log.DebugContext(ctx, "stream ended", "cause", s.follow(ctx, l, true, send))
}

// follow asks the gate before each batch. A listener that may not hear is told so once, and then
// either hung up on, by returning the denial, or left in silence until it may again.
// It waits an outage out, and goes on from where it was.
func (s *Service) follow(ctx context.Context, l *Listener, hangsUp bool, send Send) error {
	for {
		if err := s.followUntilFault(ctx, l, hangsUp, send); !isOutage(err) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second):
		}
	}
}

func (s *Service) followUntilFault(ctx context.Context, l *Listener, hangsUp bool, send Send) error {
	l.mu.Lock()
	heard := l.heard
	l.mu.Unlock()
	wasAllowed := false
	_, err := guarded(func() (any, error) {
		return nil, s.feed.Follow(ctx, heard, func(batch events.Batch) error {
			state, err := s.settings.Current(ctx)
			if err != nil {
				return err
			}
			out := &outbox{Listener: l, wishes: l.wants(), send: send}
			out.tellOfRules(state.Rules)
			caller := s.gate.Recognise(VisitOf(ctx), s.ownAccounts(), state.Accounts)
			denial, denied := errors.AsType[*auth.Denial](s.gate.Check(caller, hearing(&state.Settings)))
			if denied && wasAllowed {
				out.warn(notice{Message: "No more events will arrive. " + denial.Reason})
			}
			if wasAllowed = !denied; denied {
				if hangsUp && (caller.Problem != nil || denial.Status == auth.Unauthorized && (out.wishes.logs || len(out.wishes.uris) > 0)) {
					return denial
				}
				out.skip(batch)
			} else {
				out.deliver(batch, state)
			}
			return out.err
		})
	})
	return err
}

// outbox turns one batch into a listener's notifications. After an error it sends nothing more.
type outbox struct {
	*Listener
	wishes wishes
	send   Send
	err    error
}

// notice is the server's own word to a listener.
type notice struct {
	Message string `json:"message"`
	Missed  int64  `json:"missed,omitempty"`
}

func (o *outbox) post(eventID int64, method string, fields map[string]any) {
	params := mcp.NotificationParams{AdditionalFields: fields}
	if o.wishes.subscription != nil {
		params.Meta = map[string]any{mcp.MetaKeySubscriptionID: o.wishes.subscription}
	}
	if o.err == nil {
		o.err = o.send(eventID, mcp.JSONRPCNotification{JSONRPC: mcp.JSONRPC_VERSION, Notification: mcp.Notification{Method: method, Params: params}})
	}
}

func (o *outbox) log(eventID int64, level events.Level, logger string, data any) {
	o.post(eventID, "notifications/message", map[string]any{"level": level, "logger": logger, "data": data})
}

// warn passes every filter: it is about the stream itself.
func (o *outbox) warn(word notice) {
	if o.wishes.logs {
		o.log(0, events.Warning, "server", word)
	}
}

func (o *outbox) updated(eventID int64, uris []string) {
	for i, uri := range uris {
		var id int64
		if i == len(uris)-1 {
			id = eventID
		}
		o.post(id, mcp.MethodNotificationResourceUpdated, map[string]any{"uri": uri})
	}
}

func (o *outbox) tellOfRules(rules string) {
	o.mu.Lock()
	changed := o.rules != rules
	o.rules = rules
	o.mu.Unlock()
	if changed && o.wishes.toolChanges {
		o.post(0, mcp.MethodNotificationToolsListChanged, nil)
	}
}

func (o *outbox) deliver(batch events.Batch, state *settings.State) {
	if batch.Missed > 0 {
		o.warn(notice{fmt.Sprintf("This listener fell behind, and missed %d events.", batch.Missed), batch.Missed})
		o.updated(0, slices.Sorted(maps.Values(o.wishes.uris))) // any of them may have changed
	}
	for _, event := range batch.Events {
		var uris []string
		touched := []string{ticketScheme + event.Topic, openTickets}
		if event.Topic == events.ManyTickets {
			touched = slices.DeleteFunc(slices.Sorted(maps.Keys(o.wishes.uris)), func(uri string) bool { return !strings.HasPrefix(uri, "ticket") })
		}
		for _, uri := range touched {
			if spelt, subscribed := o.wishes.uris[uri]; subscribed && event.Kind == events.Tickets {
				uris = append(uris, spelt)
			}
		}
		if o.wishes.logs && state.Shows(event) && o.wishes.filter.Passes(event) {
			o.updated(0, uris)
			o.log(event.ID, event.Level, string(event.Kind), event)
		} else {
			o.updated(event.ID, uris)
		}
		o.advance(event.ID)
	}
}

func (o *outbox) skip(batch events.Batch) {
	if n := len(batch.Events); n > 0 {
		o.advance(batch.Events[n-1].ID)
	}
}

func (o *outbox) advance(eventID int64) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.err == nil {
		o.heard = eventID
	}
}
