package server

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tmaxmax/go-sse"
)

const (
	noLimit  = "RATE_LIMIT_ENABLED=0"
	hello    = `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"Tester","version":"7"}}`
	modern   = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	patience = 30 * time.Second
)

func (c caller) login(user, password string) caller {
	return c.with("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user+":"+password)))
}

func (c caller) admin() caller {
	c.client = cmp.Or(c.ownersClient, c.client)
	return c.anonymous().login("demo", "demo")
}

func (c caller) bearer(key string) caller { return c.with("Authorization", "Bearer "+key) }

func (c caller) issue(scope string) result {
	return c.admin().must("issue_api_key", fmt.Sprintf(`{"label":%q,"scopes":[%[1]q]}`, scope))
}

// twoServers share a store and nothing else, as two processes do.
func twoServers(t *testing.T, variables ...string) (first, second caller) {
	store := "MCP_STORE=" + filepath.Join(t.TempDir(), "tickets.db")
	return serve(t, append(variables, store)...), serve(t, store)
}

// session shakes hands, and returns a caller within the session.
func (c caller) session() caller {
	c.t.Helper()
	id := c.do(http.MethodPost, "/mcp", message("initialize", hello)).header.Get("Mcp-Session-Id")
	if id == "" {
		c.t.Fatal("initialize gave no session")
	}
	c = c.with("Mcp-Session-Id", id)
	c.do(http.MethodPost, "/mcp", `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return c
}

// heard is an open event stream.
type heard struct {
	t      testing.TB
	status int
	header http.Header
	events chan sse.Event
	close  func()
}

func (c caller) stream(method, path, body string) heard {
	c.t.Helper()
	ctx, cancel := context.WithCancel(c.t.Context())
	response, err := c.with("Accept", "application/json, text/event-stream").send(ctx, method, path, body) //nolint:bodyclose // its reader closes it
	check(c.t, err)
	h := heard{c.t, response.StatusCode, response.Header, make(chan sse.Event, 5_000), cancel}
	go func() {
		defer close(h.events)
		defer response.Body.Close()
		for event, err := range sse.Read(response.Body, &sse.ReadConfig{MaxEventSize: 1 << 20}) {
			if err == nil {
				h.events <- event
			}
		}
	}()
	return h
}

func (c caller) notifications(query string) heard { return c.stream(http.MethodGet, "/mcp"+query, "") }

// subscriptions opens the 2026 revision's stream.
func (c caller) subscriptions(filter string) heard {
	return c.with("Mcp-Protocol-Version", "2026-07-28", "Mcp-Method", "subscriptions/listen").
		stream(http.MethodPost, "/mcp", message("subscriptions/listen", `{"notifications":`+filter+`,`+modern+`}`))
}

// legacySSE returns an initialized stream, and the path that its messages go to.
func (c caller) legacySSE(query string) (heard, string) {
	c.t.Helper()
	h := c.stream(http.MethodGet, "/sse"+query, "")
	path := h.next("/messages?sessionId=").Data
	c.do(http.MethodPost, path, message("initialize", hello))
	h.next("serverInfo")
	return h, path
}

func (h heard) receive() (_ sse.Event, open bool) {
	h.t.Helper()
	select {
	case event, open := <-h.events:
		return event, open
	case <-time.After(patience):
		h.t.Fatal("the stream is silent")
		return sse.Event{}, false
	}
}

// next wants the very next event to hold each of parts.
func (h heard) next(parts ...string) sse.Event {
	h.t.Helper()
	event, open := h.receive()
	if !open {
		h.t.Fatalf("the stream (HTTP %d) ended before %v", h.status, parts)
	}
	contains(h.t, event.Data, parts...)
	return event
}

// until skips to the event that holds part.
func (h heard) until(part string) sse.Event {
	h.t.Helper()
	for {
		if event := h.next(); strings.Contains(event.Data, part) {
			return event
		}
	}
}

// rest waits for the end of the stream, and returns all that came first.
func (h heard) rest() (text string) {
	h.t.Helper()
	for event, open := h.receive(); open; event, open = h.receive() {
		text += event.Data + "\n"
	}
	return text
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for !holds() {
		if time.Sleep(10 * time.Millisecond); time.Now().After(deadline) {
			t.Fatalf("it never came to this: %s", what)
		}
	}
}

func lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("want no %s in %.2000s", part, text)
		}
	}
}
