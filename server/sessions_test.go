package server

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	mcpserver "github.com/mark3labs/mcp-go/server"
)

const (
	longCall     = `{"name":"generate_traffic","arguments":{"rounds":200},"_meta":{"progressToken":"p"}}`
	cancellation = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`
)

func (c caller) wants(status int, method, path, body string) {
	c.t.Helper()
	if got := c.with("Accept", "application/json, text/event-stream").do(method, path, body); got.status != status {
		c.t.Errorf("%s %s %s: HTTP %d, want %d: %s", method, path, body, got.status, status, got.body)
	}
}

func TestOnlyItsOwnerCanUseASession(t *testing.T) {
	t.Parallel()
	c := serve(t, noLimit)
	owner := c.bearer(c.issue("read").Key)
	within := owner.session()
	running := within.stream(http.MethodPost, "/mcp", message("tools/call", longCall))
	running.next("notifications/progress", `"progressToken":"p"`, `"total":200`)
	_, path := owner.legacySSE("")

	for _, stranger := range []caller{c, c.bearer(c.issue("read").Key), c.admin()} {
		borrowed := stranger.with(within.headers[2:]...)
		borrowed.wants(404, http.MethodPost, "/mcp", cancellation)
		borrowed.with("Last-Event-ID", "0").wants(404, http.MethodGet, "/mcp", "")
		borrowed.wants(404, http.MethodDelete, "/mcp", "")
		borrowed.with("Mcp-Protocol-Version", "2026-07-28").wants(202, http.MethodPost, "/mcp", cancellation)
		stranger.wants(404, http.MethodPost, path, message("ping", "{}"))
		stranger.session().wants(202, http.MethodPost, "/mcp", cancellation)
	}
	for range len(running.events) + 2 {
		running.next("notifications/progress")
	}
	within.wants(202, http.MethodPost, "/mcp", cancellation)
	lacks(t, running.rest(), `"progress":200`)
}

func TestNobodyCanCancelACallThatHasNoSession(t *testing.T) {
	t.Parallel()
	c := serve(t)
	running := c.admin().stream(http.MethodPost, "/mcp", message("tools/call", strings.Replace(longCall, "200", "10", 1)))
	c.wants(202, http.MethodPost, "/mcp", cancellation)
	contains(t, running.rest(), `"rounds":10`)
	contains(t, c.admin().do(http.MethodPost, "/mcp", message("tools/call", strings.Replace(longCall, "200", "1", 1))).header.Get("Content-Type"), "json")
}

func TestDeleteEndsASessionWithItsCallsAndStream(t *testing.T) {
	t.Parallel()
	within := serve(t).admin().session()
	stream, running := within.notifications(""), within.stream(http.MethodPost, "/mcp", message("tools/call", longCall))
	within.wants(200, http.MethodDelete, "/mcp", "")
	stream.rest()
	lacks(t, running.rest(), `"progress":200`)
	within.wants(404, http.MethodPost, "/mcp", message("ping", "{}"))
	within.with("Mcp-Session-Id", "never-issued").wants(404, http.MethodGet, "/mcp", "")
}

func TestSessionsExpireUnlessAStreamIsOpen(t *testing.T) {
	t.Parallel()
	s := open(t, "http")
	s.limits.sessionIdle, s.limits.heartbeat = time.Second, 10*time.Millisecond
	c, _ := listen(t, s, "127.0.0.1:0")
	listening := c.session()
	listening.notifications("")
	idle := c.session()
	eventually(t, "the idle session ends", func() bool { // asking the session itself would keep it alive
		return errors.Is(s.service.MCP.SendNotificationToSpecificClient(idle.headers[1], "notifications/message", nil), mcpserver.ErrSessionNotFound)
	})
	idle.wants(404, http.MethodPost, "/mcp", message("ping", "{}"))
	listening.wants(200, http.MethodPost, "/mcp", message("ping", "{}"))
}

func TestSessionsAndStreamsAreBounded(t *testing.T) {
	t.Parallel()
	s := open(t, "http")
	s.limits.sessions, s.limits.streams = 3, 1
	c, _ := listen(t, s, "127.0.0.1:0")
	listening := c.session()
	listening.notifications("")
	oldest, newer := c.session(), c.session()
	c.session()
	oldest.wants(404, http.MethodPost, "/mcp", message("ping", "{}"))
	listening.wants(200, http.MethodPost, "/mcp", message("ping", "{}"))
	contains(t, newer.with("Accept", "*/*").do(http.MethodGet, "/mcp", "").body, "limit of 1 open streams")
}

func TestShutdownLetsCallsFinishAndClosesStreams(t *testing.T) {
	t.Parallel()
	c, stop := listen(t, open(t, "http"), "127.0.0.1:0")
	admin, call := c.admin(), message("tools/call", strings.Replace(longCall, "200", "4", 1))
	quiet, listening := admin.session().notifications(""), admin.subscriptions(`{"toolsListChanged":true}`)
	legacy, path := admin.legacySSE("")
	admin.do(http.MethodPost, path, call)
	running := admin.session().stream(http.MethodPost, "/mcp", call)
	stop()
	contains(t, running.rest(), `"rounds":4`)
	contains(t, legacy.rest(), `"rounds":4`)
	quiet.rest()
	listening.rest()
}

func TestABadMessageGetsANextStepAndTheConnectionLivesOn(t *testing.T) {
	t.Parallel()
	c := serve(t)
	within := c.session()
	legacy, path := c.with("Origin", "http://localhost:1").legacySSE("")
	contains(t, legacy.header.Get("Access-Control-Allow-Origin"), "http://localhost:1")
	for body, want := range map[string]string{
		"": "Send one such as", `{"id":1,`: "not valid JSON", "[" + message("ping", "{}") + "]": "on its own", "null": "must be an object",
		message("ping", "[]"): "must be an object", message("ping", `{"x":"`+strings.Repeat("x", maxMessageBytes)+`"}`): "4 MiB",
		message("ping", strings.Repeat("[", 20_000)): "depth",
	} {
		contains(t, within.do(http.MethodPost, "/mcp", body).body, want)
		contains(t, c.do(http.MethodPost, path, body).body, want)
	}
	contains(t, c.with("Content-Type", "text/plain").do(http.MethodPost, "/mcp", "{}").body, "Content-Type: application/json")
	contains(t, within.do(http.MethodPost, "/mcp", "\ufeff"+message("ping", "{}")).body, `"result"`)
	c.do(http.MethodPost, path, message("ping", "{}"))
	legacy.next(`"result"`)
}
