package server

import (
	"bytes"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnotherAccountIsToldWhatToDoAndLearnsNothing(t *testing.T) {
	t.Parallel()
	owner := serve(t)
	other := owner.fromAnotherAccount()
	other.denied("run_query", tickets, 401, "this server is private", "mcpdesk keys issue")
	other.must("describe_server", `{}`, `"needs_credential":true`, `"required_scope":"write","credential_required_now":true`)
	health := other.do(http.MethodGet, "/health", "").body
	contains(t, health, `"ok":true`, `"needs_credential":true`)
	lacks(t, health, "cwd")

	signIn := func(as caller) received {
		form := as.with("Content-Type", "application/x-www-form-urlencoded", "Accept", "text/html")
		return form.do(http.MethodPost, "/sign-in", "username=demo&password=demo")
	}
	if got := signIn(other); got.status != 401 || got.header.Get("Set-Cookie") != "" {
		t.Errorf("another account signs in as demo: %+v", got)
	}
	for range 11 {
		other.login("demo", "wrong").call("run_query", tickets)
	}
	other.login("demo", "wrong").denied("run_query", tickets, 429)
	if got := signIn(owner); got.status != http.StatusSeeOther {
		t.Errorf("after another account's guesses, the owner's sign-in gets %+v", got)
	}
}

func TestAnotherAccountHearsNoEvents(t *testing.T) {
	t.Parallel()
	owner := serve(t, "ANNOUNCE_EVENTS=on")
	other := owner.fromAnotherAccount()
	stream, path := other.legacySSE("")
	ownersStream := owner.notifications("")
	owner.must("push_log", `{"message":"for the owner"}`)
	ownersStream.next("for the owner")
	other.do(http.MethodPost, path, message("ping", "{}"))
	stream.next(`"result":{}`)
}

func TestAPageInTheOwnersBrowserIsTheOwnersOnlyIfItIsListed(t *testing.T) {
	t.Parallel()
	owner := serve(t, "CORS_ORIGINS=http://localhost:3000")
	owner.with("Origin", owner.url).must("run_query", tickets)
	owner.with("Origin", "http://localhost:3000").must("run_query", tickets)
	unlisted := owner.with("Origin", "http://localhost:3001")
	unlisted.denied("run_query", tickets, 401, "this server is private")
	unlisted.bearer(owner.issue("read").Key).must("run_query", tickets)
}

func TestWhichServersArePrivate(t *testing.T) {
	t.Parallel()
	for variable, private := range map[string]bool{
		"MCP_PRIVATE=":                   true,
		"AUTH_MODE=write":                true,
		"MCP_PRIVATE=0":                  false,
		"ALLOWED_HOSTS=desk.example.com": false,
		"TRUSTED_PROXIES=127.0.0.1":      false,
	} {
		owner := serve(t, variable)
		other, throughProxy := owner.fromAnotherAccount(), owner.with("X-Forwarded-For", "192.0.2.1")
		for _, c := range []caller{other, throughProxy} {
			if got := c.call("run_query", tickets); got.Denied != private {
				t.Errorf("with %s: %.200s", variable, got.text)
			}
			c.login("demo", "demo").denied("run_query", tickets, 401, "published")
		}
	}
	if (Config{}).isPrivate(false) {
		t.Error("a server that listens beyond loopback does not go by its auth mode")
	}
}

func TestTheDefaultRateLimitSparesOnlyTheOwner(t *testing.T) {
	t.Parallel()
	owner := serve(t, "API_KEY=owners")
	other := owner.fromAnotherAccount()
	guest := other.bearer(owner.issue("read").Key)
	for range 60 {
		guest.must("get_schema", `{}`)
	}
	guest.denied("get_schema", `{}`, 429, "60 calls in 60 s", "the setting rateLimit.limit")
	for range 61 {
		owner.must("get_schema", `{}`)
		other.bearer("owners").must("get_schema", `{}`)
	}
}

func TestAStdioEntryKeepsWorkingWhenAuthIsSwitchedOnElsewhere(t *testing.T) {
	t.Parallel()
	store := "MCP_STORE=" + filepath.Join(t.TempDir(), "tickets.db")
	callOverStdio := func(s *Server, tool, arguments string) string {
		var out bytes.Buffer
		call := message("tools/call", `{"name":"`+tool+`","arguments":`+arguments+`}`)
		check(t, s.ServeStdio(t.Context(), strings.NewReader(call), &out))
		return out.String()
	}
	entry := open(t, "stdio", store)
	contains(t, callOverStdio(entry, "describe_server", `{}`), `"principal":"anonymous"`)

	serve(t, store).admin().must("update_settings", `{"authMode":"write"}`)
	contains(t, callOverStdio(entry, "create_ticket", newTicket), `"ok":true`, "TCK-1004")
	contains(t, callOverStdio(entry, "run_query", `{"schema":"users"}`), `"status":403`)
	for _, variable := range []string{"MCP_ANONYMOUS=1", "WRITE_TOOLS_LOCKED=1", "AUTH_MODE=write", "API_KEY=k"} {
		contains(t, callOverStdio(open(t, "stdio", store, variable), "create_ticket", newTicket), `"status":401`)
	}
}
