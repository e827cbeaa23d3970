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
