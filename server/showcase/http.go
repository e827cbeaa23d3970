package showcase

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/server"
)

const (
	maxMessageBytes = 4 << 20
	// The replay keeps the latest events of all sessions together.
	maxReplayEvents = 2000
	maxReplayBytes  = 16 << 20
)

// Handler serves Streamable HTTP at /mcp, and legacy SSE at /sse. The caller checks each request's Host and Origin.
func (s *Showcase) Handler() http.Handler {
	streamable := server.NewStreamableHTTPServer(s.MCP,
		server.WithStateful(true),
		server.WithEventStore(&replay{}),
		server.WithDisableLocalhostProtection(true),
		server.WithStreamableHTTPLogger(slog.New(slog.DiscardHandler)), // mcp-go would log each answer
		server.WithSessionIdleTTL(30*time.Minute),
		server.WithHeartbeatInterval(25*time.Second),
	)
	s.sse = server.NewSSEServer(s.MCP,
		server.WithMessageEndpoint("/messages"),
		server.WithSSEDisableLocalhostProtection(true),
		server.WithSSECORS(server.WithCORSAllowedOrigins("none")),
	)
	routes := http.NewServeMux()
	routes.Handle("/mcp", streamable)
	routes.Handle("GET /sse", s.sse.SSEHandler())
	routes.HandleFunc("POST /messages", s.takeAnswer)
	routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintln(w, about+"\n\nConnect to /mcp, or to /sse.")
	})
	return routes
}

// replay is mcp-go's event store, with a bound.
type replay struct {
	mu          sync.Mutex
	events      []event
	last, bytes int
}

type event struct {
	id, session, stream string
	message             json.RawMessage
}

func (r *replay) StoreEvent(_ context.Context, session, stream string, message json.RawMessage) (string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.last++
	r.bytes += len(message)
	r.events = append(r.events, event{strconv.Itoa(r.last), session, stream, slices.Clone(message)})
	for len(r.events) > maxReplayEvents || r.bytes > maxReplayBytes {
		r.bytes -= len(r.events[0].message)
		r.events[0] = event{} // frees the message
		r.events = r.events[1:]
	}
	return strconv.Itoa(r.last), nil
}

func (r *replay) ReplayEventsAfter(
	_ context.Context, session, lastID string, send func(string, json.RawMessage) error,
) (stream string, _ error) {
	r.mu.Lock()
	events := slices.Clone(r.events)
	r.mu.Unlock()
	last := slices.IndexFunc(events, func(e event) bool { return e.id == lastID && e.session == session })
	if last < 0 {
		return "", server.ErrUnknownEventID
	}
	for _, e := range events[last+1:] {
		if e.session == session && e.stream == events[last].stream {
			if err := send(e.id, e.message); err != nil {
				return "", err
			}
		}
	}
	return events[last].stream, nil
}

// PurgeSession leaves a session's events to age out: an ended session cannot ask for them.
func (*replay) PurgeSession(context.Context, string) error { return nil }
