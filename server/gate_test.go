package server

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
)

// A way is one way into the server. try returns 200, or the status of the denial.
type way struct {
	name, needs string // open, none, read, write, credential or admin
	try         func(c caller) int
}

func toolWay(name, needs string, arguments func(admin caller) string) way {
	return way{name, needs, func(c caller) int {
		got := c.call(strings.Fields(name)[0], arguments(c.admin()))
		if got.Denied {
			contains(c.t, got.text, `"principal":`)
			return got.Status
		}
		if !got.OK {
			c.t.Errorf("%s: %s", name, got.text)
		}
		return http.StatusOK
	}}
}

func methodWay(method, params string) way {
	return way{method + params, "read", func(c caller) int {
		if fault := c.rpc(method, params).Error; fault != nil && fault.Data != nil {
			return decode[result](c.t, fault.Data).Status
		} else if fault != nil {
			if !strings.Contains(fault.Message, "is published") {
				contains(c.t, fault.Message, "Do not retry")
			}
			return http.StatusUnauthorized
		}
		return http.StatusOK
	}}
}

func everyWay() []way {
	fixed := func(arguments string) func(caller) string { return func(caller) string { return arguments } }
	count := 0
	newUser := func(caller) string {
		count++
		return fmt.Sprintf(`{"username":"u%d","password":"secret","scopes":["read"]}`, count)
	}
	timer := func(admin caller) string { // an anonymous caller's, which is anyone's
		mode := decode[struct{ AuthMode string }](admin.t, admin.must("run_query", `{"schema":"settings"}`).Rows[0]).AuthMode
		admin.must("update_settings", `{"authMode":"off"}`)
		defer admin.must("update_settings", fmt.Sprintf(`{"authMode":%q}`, mode))
		started := admin.anonymous().must("start_timer", `{"seconds":20}`)
		return fmt.Sprintf(`{"timer_id":%q}`, decode[struct{ Timer result }](admin.t, []byte(started.text)).Timer.ID)
	}
	ways := []way{
		toolWay("describe_server", "open", fixed(`{}`)),
		toolWay("create_ticket", "write", fixed(`{"subject":"s","body":"b"}`)),
		toolWay("add_comment", "write", fixed(`{"ticket_id":"TCK-1001","body":"b"}`)),
		toolWay("close_ticket", "write", fixed(`{"ticket_id":"TCK-1002"}`)),
		toolWay("push_log", "write", fixed(`{"message":"m"}`)),
		toolWay("get_schema", "read", fixed(`{}`)),
		toolWay("start_timer", "read", fixed(`{"seconds":0.25}`)),
		toolWay("stop_timer", "read", timer),
		toolWay("push_timer", "read", timer),
		toolWay("watch_system", "read", fixed(`{"seconds":0.25}`)),
		toolWay("generate_traffic", "credential", fixed(`{"rounds":1}`)),
		toolWay("update_settings", "admin", fixed(`{"audit":true}`)),
		toolWay("import_settings", "admin", fixed(`{"audit":true}`)),
		toolWay("set_mqtt", "admin", fixed(`{"qos":1}`)),
		toolWay("create_user", "admin", newUser),
		toolWay("delete_user", "admin", func(admin caller) string {
			admin.must("create_user", newUser(admin))
			return fmt.Sprintf(`{"username":"u%d"}`, count)
		}),
		toolWay("issue_api_key", "admin", fixed(`{"label":"l","scopes":["read"],"expiresInDays":1}`)),
		toolWay("revoke_api_key", "admin", func(admin caller) string { return fmt.Sprintf(`{"id":%q}`, admin.issue("read").ID) }),

		methodWay("resources/read", `{"uri":"ticket://TCK-1001"}`),
		methodWay("resources/read", `{"uri":"tickets://open"}`),
		methodWay("resources/read", `{"uri":"schema://tickets"}`),
		methodWay("resources/subscribe", `{"uri":"tickets://open"}`),
		methodWay("prompts/get", `{"name":"diagnose-server"}`),
		methodWay("completion/complete", `{"ref":{"type":"ref/resource","uri":"ticket://{id}"},"argument":{"name":"id","value":""}}`),
		methodWay("completion/complete", `{"ref":{"type":"ref/prompt","name":"close-ticket-flow"},"argument":{"name":"ticket_id","value":""}}`),
		{"GET stream", "read", func(c caller) int {
			h := c.notifications("")
			h.close()
			return h.status
		}},
		{"subscriptions/listen", "read", func(c caller) int {
			h := c.subscriptions(`{"resourceSubscriptions":["tickets://open"]}`)
			defer h.close()
			if h.status == http.StatusOK && strings.Contains(h.header.Get("Content-Type"), "event-stream") {
				return http.StatusOK
			}
			return http.StatusUnauthorized
		}},
		{"legacy SSE", "read", func(c caller) int {
			h, path := c.legacySSE("")
			defer h.close()
			c.do(http.MethodPost, path, message("tools/call", `{"name":"get_schema","arguments":{}}`))
			answered := decode[struct {
				Result struct{ StructuredContent result }
			}](c.t, []byte(h.next().Data))
			return max(http.StatusOK, answered.Result.StructuredContent.Status)
		}},
		{"/test", "none", func(c caller) int { return c.do(http.MethodGet, "/test", "").status }},
		{"/test?write=1", "admin", func(c caller) int { return c.do(http.MethodGet, "/test?write=1", "").status }},
		{"/health", "open", func(c caller) int { return c.do(http.MethodGet, "/health", "").status }},
	}
	for needs, paths := range map[string]string{
		"none":  "/tools /help /clients/ /clients/bob.html /clients/browser.html /clients/cli.html",
		"admin": "/admin /admin/tickets/TCK-1001 /admin/settings /admin/accounts /admin/events /admin/lab /log",
	} {
		for path := range strings.FieldsSeq(paths) {
			ways = append(ways, way{path, needs, func(c caller) int { return c.with("Accept", "*/*").do(http.MethodGet, path, "").status }})
		}
	}
	for chore, body := range map[string]string{"tickets/edit": `{"ticket_id":"TCK-1001"}`, "generate": `{"count":1}`, "reset": "", "demo/remove": ""} {
		ways = append(ways, way{chore, "admin", func(c caller) int { return c.do(http.MethodPost, "/admin/api/"+chore, body).status }})
	}
	for needs, schemas := range map[string]string{
		"read": "tickets customers assets timers system settings events", "admin": "users api_keys audit trace errors counters clients demo",
	} {
		for schema := range strings.FieldsSeq(schemas) {
			ways = append(ways, toolWay("run_query "+schema, needs, fixed(fmt.Sprintf(`{"schema":%q}`, schema))))
		}
	}
	return ways
}

// wanted is the manual's table, written out apart from the code.
func wanted(mode, credential, needs string) int {
	guarded := needs == "admin" || needs == "credential" || needs == "write" && mode != "off" || needs == "read" && mode == "all"
	switch {
	case needs == "open":
		return 200
	case slices.Contains([]string{"wrong", "revoked", "expired"}, credential):
		return 401
	case credential == "none" && !guarded:
		return 200
	case credential == "none":
		return 401
	case credential == "admin" || credential == needs || needs == "none" || needs == "read" || needs == "credential":
		return 200
	}
	return 403
}

func TestEveryModeCredentialAndWayIn(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"off", "write", "all"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			c := serve(t, "AUTH_MODE="+mode, noLimit)
			revoked := c.issue("admin")
			c.admin().must("revoke_api_key", fmt.Sprintf(`{"id":%q}`, revoked.ID))
			c.admin().must("create_user", `{"username":"Pia","password":"p:ä ss","scopes":["pii"]}`)
			ways := everyWay()
			for credential, as := range map[string]caller{
				"none": c, "wrong": c.bearer("mcpk_wrong"), "revoked": c.bearer(revoked.Key),
				"expired": c.bearer(c.admin().must("issue_api_key", `{"label":"l","scopes":["admin"],"expiresInDays":1e-9}`).Key),
				"read":    c.bearer(c.issue("read").Key), "write": c.with("X-Api-Key", c.issue("write").Key),
				"pii": c.login(" pia ", "p:ä ss"), "admin": c.bearer(c.issue("admin").Key),
			} {
				for _, way := range ways {
					if got, want := way.try(as), wanted(mode, credential, way.needs); got != want {
						t.Errorf("%s with %s: %d, want %d", way.name, credential, got, want)
					}
				}
				if customers := as.call("run_query", `{"schema":"customers"}`); customers.OK && strings.Contains(customers.text, `"phone":"REDACTED"`) == (credential == "pii" || credential == "admin") {
					t.Errorf("phones with %s: %s", credential, customers.text)
				}
			}
		})
	}
}

func TestAPrivateServerAsksAllButItsOwnerForACredentialOnEveryWayIn(t *testing.T) {
	t.Parallel()
	owner := serve(t)
	other := owner.fromAnotherAccount()
	for _, way := range everyWay() {
		want := http.StatusUnauthorized
		if way.needs == "open" {
			want = http.StatusOK
		}
		if got := way.try(other); got != want {
			t.Errorf("%s with no credential: %d, want %d", way.name, got, want)
		}
		if got := way.try(other.login("demo", "demo")); got != want {
			t.Errorf("%s with the published password: %d, want %d", way.name, got, want)
		}
		if got := way.try(other.bearer(owner.issue("admin").Key)); got != http.StatusOK {
			t.Errorf("%s with an admin's key: %d", way.name, got)
		}
	}
}

func TestTheTableOfWaysLeavesNothingOut(t *testing.T) {
	t.Parallel()
	catalogue := decode[struct{ Schemas []struct{ Name, Kind string } }](t, []byte(serve(t).must("get_schema", `{}`).text)).Schemas
	if len(catalogue) < 19 {
		t.Fatalf("the catalogue: %v", catalogue)
	}
	for _, item := range catalogue {
		if item.Kind != "data" && !slices.ContainsFunc(everyWay(), func(w way) bool { return slices.Contains(strings.Fields(w.name), item.Name) }) {
			t.Errorf("%s is not tried", item.Name)
		}
	}
}
