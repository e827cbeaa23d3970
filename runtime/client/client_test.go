package client_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/runtime/client"
	"mcpdesk/runtime/wire"
	"mcpdesk/runtime/wiretest"
)

func open(t *testing.T, server *wiretest.Server, options client.Options) *client.Session {
	t.Helper()
	web := httptest.NewServer(server)
	t.Cleanup(web.Close)
	session, err := client.ServerAt(wire.Target{URL: web.URL}).Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(session.Close)
	return session
}

func TestItSpeaksTheRevisionThatTheServerDoes(t *testing.T) {
	for only2026, want := range map[bool]string{false: "2025-11-25", true: "2026-07-28"} {
		if session := open(t, &wiretest.Server{Only2026: only2026}, client.Options{}); session.Protocol != want || session.Name != "mock" {
			t.Errorf("got %s with %q, want %s", session.Protocol, session.Name, want)
		}
	}
}

func TestAnEmptyCursorEndsTheListOnlyBefore2026(t *testing.T) {
	pages := wiretest.Handlers{"tools/list": func(e wiretest.Exchange) {
		if strings.Contains(string(e.Params), `"cursor"`) {
			e.Reply(wiretest.Tools)
			return
		}
		e.Reply(`{"tools":[{"name":"first"}],"nextCursor":""}`)
	}}
	for only2026, want := range map[bool]int{false: 1, true: 2} {
		tools, err := open(t, &wiretest.Server{On: pages, Only2026: only2026}, client.Options{}).Tools(t.Context())
		if len(tools) != want || err != nil {
			t.Errorf("only 2026 is %t: got %d tools and %v, want %d", only2026, len(tools), err, want)
		}
	}
}

func TestAListWhoseCursorRepeatsIsGivenUp(t *testing.T) {
	server := &wiretest.Server{On: wiretest.Handlers{"tools/list": func(e wiretest.Exchange) { e.Reply(`{"tools":[],"nextCursor":"again"}`) }}}
	_, err := open(t, server, client.Options{}).Tools(t.Context())
	if wire.CauseOf(err) != wire.NoAnswer || server.Count("tools/list") != 2 {
		t.Errorf("got %v after %d pages", err, server.Count("tools/list"))
	}
}

func TestAToolIsDestructiveUnlessItSaysOtherwise(t *testing.T) {
	server := &wiretest.Server{On: wiretest.Handlers{"tools/list": func(e wiretest.Exchange) {
		e.Reply(`{"tools":[{"name":"silent"},{"name":"reads","annotations":{"readOnlyHint":true}},` +
			`{"name":"adds","annotations":{"destructiveHint":false}}]}`)
	}}}
	tools, err := open(t, server, client.Options{}).Tools(t.Context())
	want := []client.Tool{
		{Name: "silent", Destructive: true, Definition: `{"name":"silent"}`},
		{Name: "reads", ReadOnly: true, Definition: `{"name":"reads","annotations":{"readOnlyHint":true}}`},
		{Name: "adds", Definition: `{"name":"adds","annotations":{"destructiveHint":false}}`},
	}
	if err != nil || !slices.Equal(tools, want) {
		t.Errorf("got %+v and %v", tools, err)
	}
}

func TestACancelledCallIsToldToStopAndTheSessionGoesOn(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	server := &wiretest.Server{On: wiretest.Handlers{"tools/call": func(e wiretest.Exchange) {
		cancel()
		e.Hang()
	}}}
	session := open(t, server, client.Options{})
	if _, err := session.Request(ctx, mcp.MethodToolsCall, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if tools, err := session.Tools(t.Context()); len(tools) != 1 || server.Count("notifications/cancelled") != 1 {
		t.Errorf("got %v and %v, after %d cancellations", tools, err, server.Count("notifications/cancelled"))
	}
}

func TestAQuestionOfThe2026RevisionIsAnsweredInASecondRound(t *testing.T) {
	server := &wiretest.Server{Only2026: true, On: wiretest.Handlers{"tools/call": func(e wiretest.Exchange) {
		if strings.Contains(string(e.Params), `"Ada"`) && strings.Contains(string(e.Params), `"requestState":"asked"`) {
			e.Reply(wiretest.Greeting)
			return
		}
		e.Reply(`{"resultType":"input_required","requestState":"asked",` +
			`"inputRequests":{"name":{"method":"elicitation/create","params":{"message":"Who?"}}}}`)
	}}}
	session := open(t, server, client.Options{Elicit: func(context.Context, client.Question) client.Answer {
		return client.Answer{Action: "accept", Content: json.RawMessage(`{"name":"Ada"}`)}
	}})
	raw, err := session.Request(t.Context(), mcp.MethodToolsCall, client.Params{"name": "echo"})
	if got := client.ReadResult(raw).Text(); got != "hello" || server.Count("tools/call") != 2 {
		t.Errorf("got %q and %v, in %d rounds", got, err, server.Count("tools/call"))
	}
}

func TestAKeyThatTheServerRepeatsIsMasked(t *testing.T) {
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "nobody has opensesame", http.StatusUnauthorized)
	}))
	defer web.Close()
	server := client.ServerAt(wire.Target{URL: web.URL, Headers: map[string]string{"Authorization": "Bearer opensesame"}})
	_, err := server.Open(t.Context(), client.Options{})
	if said := fmt.Sprint(err); !strings.Contains(said, "nobody has") || strings.Contains(said, "opensesame") {
		t.Errorf("got %s", said)
	}
}
