package tools

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/server/events"
	"mcpdesk/server/internal/settings"
)

// outbox turns one batch into a listener's notifications. After an error it sends nothing more.
type outbox struct {
	listener      *Listener
	subscriptions subscriptions
	send          Send
	err           error
}

// notice is a message to a listener about its own stream.
type notice struct {
	Message string `json:"message"`
	Missed  int64  `json:"missed,omitempty"`
}

func (o *outbox) post(eventID int64, method string, fields map[string]any) {
	if o.err != nil {
		return
	}
	params := mcp.NotificationParams{AdditionalFields: fields}
	if o.subscriptions.requestID != nil {
		params.Meta = map[string]any{mcp.MetaKeySubscriptionID: o.subscriptions.requestID}
	}
	o.err = o.send(eventID, mcp.JSONRPCNotification{
		JSONRPC:      mcp.JSONRPC_VERSION,
		Notification: mcp.Notification{Method: method, Params: params},
	})
}

func (o *outbox) log(eventID int64, level events.Level, logger string, data any) {
	o.post(eventID, "notifications/message", map[string]any{"level": level, "logger": logger, "data": data})
}

// warn passes every filter: it is about the stream itself.
func (o *outbox) warn(message notice) {
	if o.subscriptions.logs {
		o.log(0, events.Warning, "server", message)
	}
}

// updated reports changed resources. Only the last notification carries the event's id.
func (o *outbox) updated(eventID int64, uris []string) {
	for i, uri := range uris {
		var id int64
		if i == len(uris)-1 {
			id = eventID
		}
		o.post(id, mcp.MethodNotificationResourceUpdated, map[string]any{"uri": uri})
	}
}

// announceRules sends tools/list_changed if the rules have changed, since the tools' descriptions mention them.
func (o *outbox) announceRules(rules string) {
	changed := o.listener.updateRules(rules)
	if changed && o.subscriptions.toolChanges {
		o.post(0, mcp.MethodNotificationToolsListChanged, nil)
	}
}

func (o *outbox) deliver(batch events.Batch, state *settings.State) {
	if batch.Missed > 0 {
		message := fmt.Sprintf("This listener fell behind, and missed %d events.", batch.Missed)
		o.warn(notice{Message: message, Missed: batch.Missed})
		o.updated(0, slices.Sorted(maps.Values(o.subscriptions.uris))) // any of them may have changed
	}
	for _, event := range batch.Events {
		uris := o.subscriptions.touchedBy(event)
		if o.subscriptions.logs && state.Shows(event) && o.subscriptions.filter.Passes(event) {
			o.updated(0, uris)
			o.log(event.ID, event.Level, string(event.Kind), event)
		} else {
			o.updated(event.ID, uris)
		}
		o.advance(event.ID)
	}
}

// touchedBy lists the subscribed resources that an event changes, as the client spelt them.
func (s *subscriptions) touchedBy(event events.Event) []string {
	if event.Kind != events.Tickets {
		return nil
	}
	candidates := []string{ticketScheme + event.Topic, openTickets}
	if event.Topic == events.ManyTickets {
		candidates = slices.Sorted(maps.Keys(s.uris))
	}
	var touched []string
	for _, uri := range candidates {
		spelt, subscribed := s.uris[uri]
		if subscribed && strings.HasPrefix(uri, "ticket") {
			touched = append(touched, spelt)
		}
	}
	return touched
}

func (o *outbox) skip(batch events.Batch) {
	if n := len(batch.Events); n > 0 {
		o.advance(batch.Events[n-1].ID)
	}
}

func (o *outbox) advance(eventID int64) {
	if o.err == nil {
		o.listener.advance(eventID)
	}
}
