package server

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"mcpdesk/ideconfig/editors"
)

func (c caller) postSignIn(user, password, next string) received {
	form := url.Values{"username": {user}, "password": {password}, "next": {next}}
	return c.with("Content-Type", "application/x-www-form-urlencoded", "Accept", "text/html").do(http.MethodPost, "/sign-in", form.Encode())
}

func (c caller) page(path string) received {
	c.t.Helper()
	return c.with("Accept", "text/html").do(http.MethodGet, path, "")
}

// signIn returns a browser with the cookie alone, and one whose requests come from a page of the server's.
func (c caller) signIn(user, password string) (withCookie, onPage caller) {
	c.t.Helper()
	cookie, _, _ := strings.Cut(c.postSignIn(user, password, "").header.Get("Set-Cookie"), ";")
	withCookie = c.with("Cookie", cookie)
	token := regexp.MustCompile(`name="token" content="(\w+)"`).FindStringSubmatch(withCookie.page("/help").body)
	if token == nil {
		c.t.Fatalf("%s is not signed in", user)
	}
	return withCookie, withCookie.with("X-Csrf-Token", token[1])
}

func TestSigningIn(t *testing.T) {
	t.Parallel()
	c := serve(t, "MCP_USERS=root:secret:admin;ann:secret:read")
	if got := c.page("/log"); got.header.Get("Location") != "/sign-in?next=%2Flog" {
		t.Errorf("with no sign-in: %+v", got)
	}
	wrong := c.postSignIn(`"><b>root`, "guess", "/log")
	contains(t, wrong.body, "The user name or password is wrong.", `value="&#34;&gt;&lt;b&gt;root"`, `value="/log"`)
	contains(t, wrong.header.Get("Content-Security-Policy"), "default-src 'none'", "script-src 'self';", "frame-ancestors 'none'")
	contains(t, c.with("X-Forwarded-For", "192.0.2.1").postSignIn("demo", "demo", "").body, "published")
	for next, want := range map[string]string{
		"/log": "/log", "/test?write=1": "/test?write=1", "/admin?query=a%2Fb+c&before=9": "/admin?query=a%2Fb+c&before=9",
		"//example.com": "/admin", `/\example.com`: "/admin", "https://example.com": "/admin", "/log?\n": "/admin",
	} {
		if got := c.postSignIn(" Root ", "secret", next).header.Get("Location"); got != want {
			t.Errorf("next=%s leads to %s", next, got)
		}
	}
	plain := c.postSignIn("root", "secret", "").header.Get("Set-Cookie")
	contains(t, plain, "HttpOnly", "SameSite=Strict", "Max-Age=28800")
	lacks(t, plain, "Secure")
	contains(t, c.with("X-Forwarded-Proto", "https").postSignIn("root", "secret", "").header.Get("Set-Cookie"), "Secure")

	reader, _ := c.signIn("ann", "secret")
	reader.wants(403, http.MethodGet, "/admin", "")
	byKey, _ := c.signIn("", c.issue("admin").Key)
	byKey.wants(200, http.MethodGet, "/admin", "")
}

func TestTheCookieAloneChangesNothing(t *testing.T) {
	t.Parallel()
	c := serve(t, "TENANT_ID=acme")
	withCookie, onPage := c.signIn("demo", "demo")
	for _, forged := range []caller{withCookie, withCookie.with("X-Csrf-Token", "guess")} {
		forged.denied("update_settings", `{"audit":true}`, 401)
		forged.wants(401, http.MethodPost, "/admin/api/reset", "")
	}
	for _, path := range []string{"/admin/api/reset", "/sign-in", "/sign-out"} {
		onPage.with("Sec-Fetch-Site", "same-site").wants(403, http.MethodPost, path, "")
		c.admin().with("Origin", "http://localhost:1").wants(403, http.MethodPost, path, "")
	}
	onPage.must("create_ticket", `{"subject":"s","body":"b"}`)
	onPage.wants(200, http.MethodPost, "/admin/api/demo/apply", "")
	contains(t, onPage.do(http.MethodPost, "/admin/api/demo/check", "").body, `"ok":true,"summary":"Every`)
}

func TestASignInEndsWithItsAccount(t *testing.T) {
	t.Parallel()
	c := serve(t)
	const ann = `{"username":"ann","password":"secret","scopes":["admin"]}`
	c.admin().must("create_user", ann)
	leaving, _ := c.signIn("ann", "secret")
	staying, _ := c.signIn("ann", "secret")
	leaving.wants(303, http.MethodPost, "/sign-out", "")
	leaving.wants(401, http.MethodGet, "/admin", "")
	leaving.wants(200, http.MethodGet, "/tools", "")
	staying.wants(200, http.MethodGet, "/admin", "")
	c.admin().must("delete_user", `{"username":"ann"}`)
	c.admin().must("create_user", ann)
	staying.wants(401, http.MethodGet, "/admin", "")
}

func TestTheDeskWorksWithRunQueryOffAndLeavesNoRecord(t *testing.T) {
	t.Parallel()
	c := serve(t)
	c.admin().must("update_settings", `{"toolGates":{"run_query":false},"audit":true}`)
	contains(t, c.admin().page("/admin/settings").body, `name="toolGates.run_query"`)
	contains(t, c.admin().page("/admin?query=HOST&status=solved").body, "TCK-1003")
	contains(t, c.admin().page("/admin?status=lost&query=kept").body, "Unknown status", `value="kept"`)
	contains(t, c.admin().do(http.MethodGet, "/log", "").body, `"total":{"tool":"","calls":1,`)
}

func TestChores(t *testing.T) {
	t.Parallel()
	c := serve(t).admin()
	chore := func(status int, name, body string, parts ...string) {
		t.Helper()
		got := c.do(http.MethodPost, "/admin/api/"+name, body)
		if contains(t, got.body, parts...); got.status != status {
			t.Errorf("%s %s: %+v", name, body, got)
		}
	}
	within := c.session()
	within.rpc("resources/subscribe", `{"uri":"ticket://TCK-1002"}`)
	stream := within.notifications("")
	chore(200, "tickets/edit", `{"ticket_id":" tck-1003 ","subject":"Büro","status":"OPEN","requester_email":""}`, `"resolved_at":null`, `"attribution":"service_account"`)
	c.must("run_query", `{"schema":"tickets","filter":{"query":"BÜRO"}}`, "TCK-1003")
	chore(400, "tickets/edit", `{"ticket_id":"TCK-1003","subject":"Lost","status":"gone"}`, "Unknown status")
	c.must("run_query", `{"schema":"tickets","filter":{"id":"TCK-1003"}}`, "Büro")
	chore(200, "tickets/delete", `{"ticket_id":"TCK-1001"}`)
	chore(404, "tickets/delete", `{"ticket_id":"TCK-1001"}`)
	chore(400, "generate", `{"count":10001}`, "from 1 to 10000")
	chore(400, "generate", `{"count":`, "cannot be read")
	chore(404, "nothing", "", "Valid: ")
	chore(200, "generate", `{"count":250}`, `"count":250`)
	stream.next("ticket://TCK-1002")
	contains(t, c.page("/admin?before=1204").body, "TCK-1203", "?before=1154")
	chore(200, "reset", "")
	if got := c.must("run_query", `{"schema":"tickets"}`, "TCK-1001", "Host name rotated"); got.Count != 3 {
		t.Errorf("after the reset: %s", got.text)
	}
	c.must("create_ticket", `{"subject":"s","body":"b"}`, "TCK-1254")
	c.must("run_query", `{"schema":"audit"}`, "/admin/api/reset", "/admin/api/tickets/delete")
}

func TestEachEditorHasAPageInItsDialect(t *testing.T) {
	t.Parallel()
	c := serve(t)
	for _, editor := range editors.All {
		contains(t, c.page("/clients/").body, "/clients/"+editor.ID+".html")
		dialect := editor.UserFiles[0].Dialect
		page := decode[struct{ Dialects []struct{ HTTP string } }](t, []byte(c.do(http.MethodGet, "/clients/"+editor.ID+".html", "").body))
		want := fmt.Sprintf("%q: %q", dialect.URLKey, c.url+"/mcp")
		switch {
		case dialect.Format == editors.TOML:
			want = fmt.Sprintf("url = %q", c.url+"/mcp")
		case dialect.Format.IsYAML():
			want = fmt.Sprintf("%s: %s", dialect.URLKey, c.url+"/mcp")
		case dialect.StdioOnly:
			want = fmt.Sprintf(`"args": ["connect", %q]`, c.url+"/mcp")
		}
		contains(t, page.Dialects[0].HTTP, dialect.Root, want)
	}
	c.wants(404, http.MethodGet, "/clients/notepad.html", "")
	contains(t, c.do(http.MethodGet, "/tools", "").body, `"count":19`, `"name":"run_query"`, `"inputSchema":{`)
}

func TestAnEditOverwritesOnlyWhatItsAuthorSaw(t *testing.T) {
	t.Parallel()
	c := serve(t).admin()
	edit := func(status int, fields string) string {
		t.Helper()
		got := c.do(http.MethodPost, "/admin/api/tickets/edit", `{"ticket_id":"TCK-1001",`+fields+`}`)
		if got.status != status {
			t.Errorf("%s: %+v", fields, got)
		}
		return got.body
	}
	edit(200, `"subject":"First","body":"a\r\nb"`)
	for range 2 { // the second is a retry after a lost answer
		edit(200, `"body":"a\nb\nc","expected":{"body":"a\nb"}`)
	}
	refusal := edit(409, `"subject":"Second","body":"a\nb\nd","expected":{"subject":"First","body":"a\nb"}`)
	contains(t, refusal, `"conflicts":[{"field":"body","saved":"a\nb\nc"}]`)
	contains(t, edit(200, `"status":"pending","expected":{"status":"open"}`), `"subject":"First"`, `"body":"a\nb\nc"`)
	contains(t, edit(409, `"status":"solved","expected":{"status":"open"}`), `{"field":"status","saved":"pending"}`)
}

func TestTheSmokeTestMeetsTheGatesOfAClient(t *testing.T) {
	t.Parallel()
	c := serve(t)
	reader := c.bearer(c.issue("read").Key)
	smokeTest := func(as caller, path string, status int, parts ...string) {
		t.Helper()
		got := as.do(http.MethodGet, path, "")
		contains(t, got.body, parts...)
		if got.status != status {
			t.Errorf("%s: %+v, want status %d", path, got, status)
		}
	}
	smokeTest(c, "/test", 200, "Filters: id, status", "The first page has 3 rows.")
	smokeTest(c.admin(), "/test?write=1", 200, "Created TCK-1004.", "TCK-1004 is solved.")

	c.admin().must("update_settings", `{"toolGates":{"run_query":false}}`)
	smokeTest(c, "/test", 500, `{"name":"run_query tickets","ok":false,"detail":"run_query is switched off."}`)
	c.admin().must("update_settings", `{"toolGates":{"run_query":true,"create_ticket":false}}`)
	smokeTest(c.admin(), "/test?write=1", 500, "create_ticket is switched off.")

	c.admin().must("update_settings", `{"authMode":"all","toolScopeOverrides":{"run_query":"pii"}}`)
	smokeTest(reader, "/test", 500, "run_query needs the pii scope")
	smokeTest(c, "/test", 200, `"skipped":4`, "Not tried: run_query needs a credential")
	contains(t, c.page("/test").body, "Incomplete")
}
