package server

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
)

func (c caller) denied(tool, arguments string, status int, parts ...string) {
	c.t.Helper()
	got := c.call(tool, arguments)
	if !got.Denied || got.Status != status {
		c.t.Errorf("%s: want a denial with %d, got %.500s", tool, status, got.text)
	}
	contains(c.t, got.text, parts...)
}

const (
	tickets   = `{"schema":"tickets"}`
	newTicket = `{"subject":"s","body":"b"}`
)

func TestRevocationReachesAnotherServerAndItsStreams(t *testing.T) {
	t.Parallel()
	first, second := twoServers(t)
	key := first.issue("read")
	first.admin().must("create_user", `{"username":"bo","password":"secret","scopes":["read"]}`)
	first.admin().must("update_settings", `{"events":["logs"]}`)
	withKey, withLogin := second.bearer(key.Key), second.login("bo", "secret")
	legacy, path := withKey.legacySSE("")
	streams := []heard{withKey.notifications(""), withLogin.notifications(""), legacy}
	listening := withKey.subscriptions(`{"resourceSubscriptions":["tickets://open"]}`)
	first.must("push_log", `{"message":"before"}`)
	for _, stream := range streams {
		stream.next("before")
	}

	first.admin().must("revoke_api_key", fmt.Sprintf(`{"id":%q}`, key.ID))
	first.admin().must("delete_user", `{"username":"BO"}`)
	first.must("push_log", `{"message":"afterwards"}`)
	first.must("create_ticket", newTicket)
	withKey.denied("run_query", tickets, 401, "revoked") // on the very next call
	withLogin.denied("run_query", tickets, 401)
	withKey.must("describe_server", `{}`, `"problem":"The API key is revoked."`)
	for _, stream := range []heard{streams[0], streams[1], listening} {
		lacks(t, stream.rest(), "afterwards", "resources/updated")
	}
	legacy.next("No more events", "revoked")
	withKey.do(http.MethodPost, path, message("ping", "{}"))
	legacy.next(`"result":{}`)
}

func TestAccountsFromVariables(t *testing.T) {
	t.Parallel()
	withVariables, other := twoServers(t, "AUTH_MODE= All\r", "API_KEY=k1 ", "API_KEY_SCOPES=read", "DEMO_TOKEN=k2",
		"MCP_USERS= Alice:se:cret:read, WRITE ; bob:pw:pii;", "ADMIN_USER=root", "ADMIN_PASSWORD=r00t\r")
	c := withVariables
	c.denied("run_query", tickets, 401)
	c.bearer("k1").denied("create_ticket", newTicket, 403, "write scope")
	c.bearer("k2").must("describe_server", `{}`, `"scopes":["write","pii"]`)
	c.login("alice", "se:cret").must("create_ticket", newTicket)
	c.admin().denied("run_query", tickets, 401)
	c.with("Authorization", "Bearer ").denied("run_query", tickets, 401)
	lacks(t, c.login("root", "r00t").must("run_query", `{"schema":"users"}`, "alice", "bob", "root").text, "cret", "r00t", "hash")

	other.must("run_query", `{"schema":"settings"}`, `"authMode":"off"`)
	other.bearer("k1").denied("run_query", tickets, 401)
	other.admin().must("update_settings", `{"audit":true}`)
	c.denied("run_query", tickets, 401)
	other.admin().must("update_settings", `{"authMode":"off"}`)
	c.must("run_query", tickets)

	serve(t, "WRITE_TOOLS_LOCKED=1").denied("create_ticket", newTicket, 401)
}

func TestAccentsMatchHoweverTheyAreSpelled(t *testing.T) {
	t.Parallel()
	c := serve(t, "MCP_USERS=Rene\u0301:cle\u0301:read")
	c.admin().must("create_user", `{"username":"zo\u00eb","password":"cl\u00e9","scopes":["read"]}`)
	for name, principal := range map[string]string{"ren\u00e9": "user:rené", "ZOE\u0308": "user:zoë"} {
		for _, password := range []string{"cl\u00e9", "cle\u0301"} {
			c.login(name, password).must("describe_server", `{}`, principal)
		}
		c.login(name, "cle").refused("get_schema", `{}`, "password is wrong")
	}
}

func TestAPublishedPasswordWorksOnlyFromThisMachine(t *testing.T) {
	t.Parallel()
	const users = `{"schema":"users"}`
	c := serve(t, "CORS_ORIGINS=https://app.example.com")
	c.admin().must("create_user", `{"username":"ann","password":"demo-pass","scopes":["admin"]}`)
	for _, as := range []caller{c.admin(), c.login("ann", "demo-pass")} {
		as.with("Origin", c.url).must("run_query", users)
		for _, header := range [][]string{{"X-Forwarded-For", "192.0.2.1"}, {"Forwarded", "for=x"}, {"Origin", "http://localhost:1"}, {"Origin", "https://app.example.com"}} {
			as.with(header...).denied("run_query", users, 401, "published")
		}
	}
	if got := c.admin().with("Sec-Fetch-Site", "cross-site").do(http.MethodGet, "/test?write=1", ""); got.status != 403 {
		t.Errorf("a planted link: %+v", got)
	}
}

func TestWrongPasswordsAreThrottled(t *testing.T) {
	t.Parallel()
	c := serve(t, "MCP_USERS=alice:right:read;bob:right:read")
	for range 10 {
		c.login("alice", "wrong").denied("run_query", tickets, 401)
	}
	c.login("alice", "right").denied("run_query", tickets, 429, "retry_after_seconds")
	c.login("bob", "right").must("run_query", tickets)
}

func TestTheRateLimit(t *testing.T) {
	t.Parallel()
	c := serve(t, "RATE_LIMIT=3", "API_KEY=k")
	c.must("run_query", tickets)
	c.refused("run_query", `{"schema":7}`, "schema")
	c.rpc("resources/read", `{"uri":"tickets://open"}`)
	c.denied("run_query", tickets, 429, `"retry_after_seconds":`, "3 calls")
	c.must("describe_server", `{}`, `"remaining":0`)
	if health, test := c.do(http.MethodGet, "/health", ""), c.do(http.MethodGet, "/test", ""); health.status != 200 || test.status != 429 || test.header.Get("Retry-After") == "" {
		t.Errorf("past the limit: %+v, %+v", health, test)
	}
	c.bearer("k").must("generate_traffic", `{"rounds":9}`, "stopped early")
	for range 5 {
		c.admin().must("run_query", tickets)
	}
	c.admin().must("update_settings", `{"rateLimit":{"limit":1,"windowMs":100}}`)
	c.must("run_query", tickets)
	eventually(t, "a new window", func() bool { return c.call("run_query", tickets).OK })
}

func TestWritesNameTheTenant(t *testing.T) {
	t.Parallel()
	c := serve(t, "TENANT_ID=acme")
	c.must("run_query", tickets)
	c.denied("create_ticket", newTicket, 403, "x-tenant-id")
	c.with("X-Tenant-Id", "other").denied("close_ticket", `{"ticket_id":"TCK-1001"}`, 403)
	c.with("X-Tenant-Id", "acme").must("create_ticket", newTicket)
}

func TestGatesAndOverrides(t *testing.T) {
	t.Parallel()
	c := serve(t)
	reader := c.bearer(c.issue("read").Key)
	c.admin().must("update_settings", `{"toolGates":{"add_comment":false},"toolAuthOverrides":{"run_query":true},"toolScopeOverrides":{"run_query":"pii"},"uiAuth":true,"protocols":{"sse":false}}`)
	c.admin().denied("add_comment", `{}`, 503)
	c.denied("run_query", tickets, 401)
	reader.denied("run_query", tickets, 403, "pii")
	contains(t, reader.rpc("resources/read", `{"uri":"tickets://open"}`).Error.Message, "pii")
	contains(t, string(c.rpc("tools/list", "{}").Result), `"name":"add_comment"`, "switched it off")
	for path, want := range map[string]int{"/test": 401, "/tools": 401, "/help": 401, "/clients/browser.html": 401, "/sign-in": 200, "/health": 200, "/sse": 503} {
		if got := c.do(http.MethodGet, path, ""); got.status != want {
			t.Errorf("%s: %+v", path, got)
		}
	}
}

func TestARejectedPatchOrImportChangesNothing(t *testing.T) {
	t.Parallel()
	admin := serve(t).admin()
	export := func() string { return string(admin.must("run_query", `{"schema":"settings"}`).Rows[0]) }
	before := export()
	for fault, reason := range map[string]string{
		`"authMode":"most"`: "authMode", `"rateLimit":{"limit":0}`: "rateLimit.limit", `"rateLimit":{"limt":1}`: "limt", `"events":["gossip"]`: "gossip",
		`"toolGates":{"nope":false}`: "nope", `"toolGates":{"update_settings":false}`: "lock every admin out",
		`"toolScopeOverrides":{"issue_api_key":"read"}`: "admin scope", `"uiAuth":"yes"`: "uiAuth",
	} {
		admin.refused("update_settings", `{"audit":true,`+fault+`}`, reason)
		admin.refused("import_settings", `{"settings":{"audit":true,`+fault+`}}`, reason)
	}
	if after := export(); after != before {
		t.Errorf("%s became %s", before, after)
	}
	admin.must("update_settings", `{"authMode":"all","toolGates":{"push_log":false},"events":["logs"],"rateLimit":{"limit":9}}`)
	admin.must("import_settings", `{"settings":`+before+`}`)
	if after := export(); after != before {
		t.Errorf("%s came back as %s", before, after)
	}
}

func TestRecordsAndTheStoreHoldNoSecret(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	c := serve(t, "MCP_STORE="+filepath.Join(folder, "tickets.db"))
	admin := c.admin()
	admin.must("update_settings", `{"audit":true,"events":["settings"]}`)
	key := c.issue("write").Key
	admin.must("create_user", `{"username":"bo","password":"hunter2","scopes":["read"]}`)
	admin.refused("create_user", `{"username":"bo","password":"hunter2","scopes":["read"]}`, "exists")
	lacks(t, admin.must("set_mqtt", `{"username":"m","password":"broker-secret"}`, `"hasPassword":true`).text, "broker-secret")
	within := c.bearer(key).session()
	within.must("create_ticket", `{"subject":"Ring +44 20 7946 0958","body":"or 555-010-4477"}`)
	within.refused("run_query", fmt.Sprintf(`{"schema":%q}`, key), "schema")

	for schema, want := range map[string]string{
		"audit": `"tool":"create_ticket","principal":"key:write"`, "trace": `"tool":"issue_api_key"`, "errors": "exists already",
		"counters": `{"tool":"create_user","calls":2,"failed":1,"denied":0}`, "clients": `"name":"Tester","version":"7","transport":"http"`,
		"users": `"bo"`, "api_keys": `"label":"write"`, "events": "mqtt", "settings": `"audit":true`,
	} {
		lacks(t, admin.must("run_query", fmt.Sprintf(`{"schema":%q,"limit":50}`, schema), want).text, key, "hunter2", "broker-secret", "7946", "4477", "argon2")
	}
	files, err := filepath.Glob(filepath.Join(folder, "tickets.db*"))
	check(t, err)
	for _, file := range files {
		data, err := os.ReadFile(file)
		check(t, err)
		lacks(t, string(data), key, "hunter2")
	}
}

func TestAPanicFailsOneCallAndDamagedSecretsLetNobodyIn(t *testing.T) {
	t.Parallel()
	s := open(t, "http")
	var panics, damaged atomic.Bool
	s.own.config.Secrets = func() (Secrets, error) {
		if panics.Load() {
			panic("a private detail")
		}
		if damaged.Load() {
			return Secrets{}, errors.New("unreadable")
		}
		return Secrets{APIKey: "k"}, nil
	}
	c, _ := listen(t, s, "127.0.0.1:0")
	c.must("run_query", tickets)
	panics.Store(true)
	for method, params := range map[string]string{
		"tools/call": `{"name":"run_query"}`, "resources/read": `{"uri":"tickets://open"}`, "prompts/get": `{"name":"diagnose-server"}`,
		"resources/subscribe": `{"uri":"tickets://open"}`,
		"completion/complete": `{"ref":{"type":"ref/resource","uri":"ticket://{id}"},"argument":{"name":"id","value":""}}`,
	} {
		body := c.do(http.MethodPost, "/mcp", message(method, params)).body
		contains(t, body, "The server failed")
		lacks(t, body, "private", "goroutine")
	}
	panics.Store(false)
	c.bearer("k").must("run_query", tickets)
	damaged.Store(true)
	c.bearer("k").denied("run_query", tickets, 401)
	c.admin().denied("run_query", tickets, 401)
}
