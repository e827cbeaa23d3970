package wire_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"mcpdesk/runtime/wire"
	"mcpdesk/runtime/wiretest"
)

// legacyServer speaks only SSE, and answers each request with an empty result.
func legacyServer() http.Handler {
	events := make(chan string, 8)
	routes := http.NewServeMux()
	routes.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for event := "event: endpoint\ndata: /messages"; ; {
			fmt.Fprint(w, event, "\n\n")
			w.(http.Flusher).Flush()
			select {
			case event = <-events:
			case <-r.Context().Done():
				return
			}
		}
	})
	routes.HandleFunc("POST /messages", func(_ http.ResponseWriter, r *http.Request) {
		var request struct{ ID json.RawMessage }
		if json.NewDecoder(r.Body).Decode(&request) == nil {
			events <- fmt.Sprintf(`data: {"jsonrpc":"2.0","id":%s,"result":{"legacy":true}}`, request.ID)
		}
	})
	return routes
}

func TestTrySSEFindsTheTransportThatTheURLSpeaks(t *testing.T) {
	for want, server := range map[string]http.Handler{
		`"legacy":true`: legacyServer(),
		`"tools":[`:     &wiretest.Server{},
		"HTTP 404":      http.NotFoundHandler(),
	} {
		web := httptest.NewServer(server)
		conn, err := wire.Dial(wire.Target{URL: web.URL, TrySSE: true}, wire.Options{})
		if err != nil {
			t.Fatal(err)
		}
		_, _ = conn.Call(t.Context(), wire.NewRequest([]byte("1"), "initialize", []byte("{}"))) // the next call shows what came of it
		reply, err := conn.Call(t.Context(), wire.NewRequest([]byte("2"), "tools/list", nil))
		if got := fmt.Sprint(string(reply.Raw), err); !strings.Contains(got, want) || conn.Err() != nil {
			t.Errorf("got %s, want %s; the connection: %v", got, want, conn.Err())
		}
		conn.Close()
		web.Close()
	}
}
