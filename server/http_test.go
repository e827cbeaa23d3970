package server

import (
	"net/http"
	"strings"
	"testing"
)

func TestOnlyInvitedOriginsMayCall(t *testing.T) {
	t.Parallel()
	c := serve(t, "CORS_ORIGINS= https://App.example.com/ , https://b.example.com")
	for origin, want := range map[string]int{
		"http://localhost:5173": 200, "http://[::1]": 200, c.url: 200, "https://app.example.com": 200,
		"http://app.example.com": 403, "https://localhost.example.com": 403, "null": 403,
	} {
		for _, got := range []received{c.with("Origin", origin).do(http.MethodPost, "/mcp", message("ping", "{}")), c.with("Origin", origin).do(http.MethodGet, "/health", "")} {
			if allowed := got.header.Get("Access-Control-Allow-Origin") == origin; got.status != want || allowed != (want == 200) {
				t.Errorf("from %s: HTTP %d, allowed %v", origin, got.status, allowed)
			}
		}
	}
	if got := c.with("Host", "rebound.example.com", "Origin", "http://rebound.example.com").do(http.MethodGet, "/health", ""); got.status != 403 {
		t.Errorf("under a stranger's host name: HTTP %d", got.status)
	}
}

func TestHealthAndSmokeTest(t *testing.T) {
	t.Parallel()
	s := open(t, "http")
	c, _ := listen(t, s, "127.0.0.1:0")
	contains(t, c.do(http.MethodGet, "/health", "").body, `"ok":true`, `"service":"mcp-ticket-demo"`, `"store_id":"`+s.store.ID(), `"cwd":`)
	contains(t, c.with("Accept", "text/html").do(http.MethodGet, "/health", "").body, "<h1>Health</h1>")
	contains(t, c.with("Accept", "text/html").do(http.MethodGet, "/test?format=json", "").body, `{"ok":true,"steps":[{`)
	if proxied := c.with("X-Forwarded-For", "192.0.2.1").do(http.MethodGet, "/health", "").body; strings.Contains(proxied, "cwd") {
		t.Errorf("a caller behind a proxy sees the folder: %s", proxied)
	}

	check(t, s.store.Close())
	if health, test := c.do(http.MethodGet, "/health", ""), c.do(http.MethodGet, "/test", ""); health.status != 503 || test.status != 500 {
		t.Errorf("with no store: %+v, %+v", health, test)
	}
}

func TestAStoppedServerFreesItsPortAndKeepsItsTickets(t *testing.T) {
	s := open(t, "http")
	first, stop := listen(t, s, "127.0.0.1:0")
	first.must("create_ticket", `{"subject":"Before the stop","body":"x"}`)
	stop()
	second, _ := listen(t, s, strings.TrimPrefix(first.url, "http://"))
	second.must("run_query", `{"schema":"tickets"}`, "Before the stop")
}

func TestAProxyMayPassItsOwnNameAndItsClientsAddresses(t *testing.T) {
	t.Parallel()
	c := serve(t, "ALLOWED_HOSTS=Desk.example.com", "TRUSTED_PROXIES=127.0.0.1, 10.0.0.0/8", "RATE_LIMIT=1").with("Host", "desk.example.com:443")
	c.with("Host", "rebound.example.com").wants(403, http.MethodGet, "/health", "")
	c.login("demo", "demo").refused("get_schema", `{}`, "published")

	c.with("X-Forwarded-For", "192.0.2.1, 10.1.1.1").must("get_schema", `{}`)
	c.with("X-Forwarded-For", "192.0.2.2:999").must("get_schema", `{}`)
	c.with("X-Forwarded-For", "198.51.100.7, 192.0.2.1").refused("get_schema", `{}`, "rate limit")

	direct := serve(t, "RATE_LIMIT=1", "MCP_PRIVATE=0")
	direct.with("X-Forwarded-For", "192.0.2.1").must("get_schema", `{}`)
	direct.with("X-Forwarded-For", "192.0.2.2").refused("get_schema", `{}`, "rate limit")
}
