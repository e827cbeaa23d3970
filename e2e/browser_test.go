//go:build linux

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func (s *sandbox) url() string { return "http://127.0.0.1:" + s.port }

func browseServer(t *testing.T) (*sandbox, *browser) {
	t.Helper()
	s := newSandbox(t, staticBuild(t))
	s.run("start")
	return s, newBrowser(t, s.url())
}

func TestAKeyFromTheDeskWorksInTryUntilItsToolIsOff(t *testing.T) {
	s, b := browseServer(t)
	s.run("settings", "set", "authMode=write")
	b.signIn("/admin/accounts", "demo", "demo")
	b.fill("#issue [name=label]", "For Try")
	b.click("#issue [value=write]")
	b.click("#issue button")
	key := b.await(".secret", "mcpk_")
	b.await("#keys", "For Try")
	b.open("/admin/accounts")
	if strings.Contains(b.eval("document.documentElement.outerHTML"), key) {
		t.Error("the key is shown a second time")
	}

	try := func(key, want string) {
		t.Helper()
		b.open("/tools")
		b.click("#create_ticket summary")
		b.fill("#credential [name=key]", key)
		b.fill("#create_ticket [name=subject]", "Tried")
		b.fill("#create_ticket [name=body]", "From the browser")
		b.click("#create_ticket button")
		b.await("#create_ticket output", want)
	}
	try("", "Denied, 401") // the sign-in is not used unasked
	try(key, `"attribution": "service_account"`)

	b.open("/admin/settings")
	b.click(`[name="toolGates.create_ticket"]`)
	b.click("#save-tools")
	b.await("output", "Saved.")
	try(key, "Denied, 503: create_ticket is switched off.")
	b.open("/log?book=errors")
	b.await("#entries", "503 denied")
	b.await("#counters", "create_ticket")

	b.click("header button")
	b.await("h1", "Sign in")
	b.open("/log")
	b.await("h1", "Sign in")
}

func TestATicketWithMarkupStaysTextAndArrivesLive(t *testing.T) {
	const markup = `<img src=x onerror=alert(1)></textarea><script>alert(2)</script>"'&amp;`
	s, b := browseServer(t)
	b.signIn("/admin", "demo", "demo")
	s.run("crud", "--subject", markup, "--body", "\n"+markup+"\r\nline two", "--requester", "")
	wantIn(t, b.await("#tickets", markup), "service_account")
	b.click("#open-TCK-1004")
	b.await("#thread article", markup)
	b.settle()

	b.fill("#edit [name=requester_email]", "not an address")
	b.click("#save")
	b.await("output", `“Requester's email” "not an address" is not an email address`)
	b.wantComplaint("400")
	if kept := b.eval("document.activeElement.value"); kept != "not an address" {
		t.Errorf("after the mistake the focused field holds %q", kept)
	}
	b.fill("#edit [name=requester_email]", "Sam@example.com")
	b.click("#save")
	b.await("#thread", "sam@example.com")
	wantIn(t, s.run("tickets", "TCK-1004", "--json"), `\r\nline two`) // an untouched body keeps its line ends
	wantIn(t, s.run("tickets", "TCK-1004", "--json"), `"attribution": "customer"`)

	for _, path := range []string{"/admin", "/log", "/admin/tickets/TCK-1004"} {
		b.open(path)
		if b.eval("document.querySelectorAll('main img, main script').length") != "0" {
			t.Errorf("%s took the ticket for markup", path)
		}
	}
	b.click("#remove")
	b.await("#tickets", "TCK-1003")
	s.wantFailure("there is no ticket", "tickets", "TCK-1004")
}

func TestAPageOnAnotherOriginIsAllowedOrRefused(t *testing.T) {
	s, b := browseServer(t)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!doctype html><title>A page</title>") }))
	defer site.Close()
	friend, stranger := strings.Replace(site.URL, "127.0.0.1", "friend.test", 1), strings.Replace(site.URL, "127.0.0.1", "stranger.test", 1)
	s.wantFailure("cors add "+friend, "cors", "test", friend)
	s.run("cors", "add", friend)
	s.wantFailure("reads when it starts", "cors", "test", friend)
	s.run("restart")
	s.run("cors", "test", friend+"/any/page.html")
	key := strings.TrimSpace(s.run("keys", "issue", "page"))
	snippet := strings.NewReplacer("YOUR_API_KEY", key, "console.log", "return JSON.stringify").Replace(s.run("cors", "snippet"))
	callFrom := func(origin string) string {
		b.do(chromedp.Navigate(origin))
		return b.eval("(async () => {" + snippet + "})().catch(String)")
	}
	wantIn(t, callFrom(friend), "TCK-1001")
	wantIn(t, callFrom(stranger), "Failed to fetch")
	b.wantComplaint("CORS policy")
	b.wantComplaint("ERR_FAILED")

	// Another port of the same host gets the admin's cookie sent along, and still cannot use it.
	b.signIn("/admin", "demo", "demo")
	s.run("crud")
	b.do(chromedp.Navigate(site.URL))
	b.eval(fmt.Sprintf(`(() => {
		const form = Object.assign(document.createElement("form"), {method: "post", action: %q});
		document.body.append(form);
		form.submit()
	})()`, s.url()+"/admin/api/reset"))
	b.await("main", "Another site may not send this form.")
	b.wantComplaint("403")
	s.run("tickets", "TCK-1004")
}

func TestTheDemoIsAppliedFromOneFaceAndCheckedFromAnother(t *testing.T) {
	s, b := browseServer(t)
	b.signIn("/admin/lab", "demo", "demo")
	b.click("#demo-apply button")
	b.await("output", "demo-pass")
	wantIn(t, s.run("demo", "check"), "exactly what was applied")
	s.run("demo", "remove", "--yes")
	b.await("#applied", "not applied")

	s.run("demo", "apply", "--yes")
	b.click("#demo-check button")
	b.await("output", "exactly what was applied")
	s.run("settings", "set", "authMode=off")
	b.click("#demo-check button")
	b.await("output", "should be denied")

	// The page knows nothing of the key that the app took. Diagnose mends that.
	s.installEditors()
	s.run("register", "--editor", "cursor")
	s.run("register", "--editor", "vscode", "--mode", "http")
	b.click("#demo-remove button")
	b.await("output", "Keys revoked: 4.")
	s.wantFailure("revoked", "crud")
	s.run("diagnose", "--fix")
	s.chatThrough(".cursor/mcp.json", "mcp-ticket-demo")
}

func TestTheBrowserClientAndTheSettingsForms(t *testing.T) {
	s, b := browseServer(t)
	b.open("/clients/browser.html")
	b.await("#connection", "lists 19 tools")
	b.click("#runner button")
	b.await("#runner output", `"principal": "anonymous"`)
	b.fill("#credential [name=username]", "demo")
	b.fill("#credential [name=password]", "demo")
	b.click("#ready details:last-child summary")
	b.fill(`[name="rateLimit.limit"]`, "7\r")
	b.await("#ready output", `"limit": 7`)

	b.signIn("/admin/settings", "demo", "demo")
	s.write("saved.json", "\ufeff"+b.await("#export", `"limit": 7`))
	b.fill(`[name="rateLimit.windowMs"]`, "5\r")
	b.await("output", "“Window, in ms” must be from 100")
	s.run("settings", "set", "rateLimit.limit=9")
	b.await("#export", `"limit": 9`)
	if kept := b.eval(`document.querySelector('[name="rateLimit.windowMs"]').value`); kept != "5" {
		t.Errorf("a live update replaced what was typed with %q", kept)
	}
	b.do(chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), []string{s.path("saved.json")}))
	eventually(t, "the file to be read", func() bool { return b.eval("document.querySelector('[name=settings]').value") != "" })
	b.click("#import button")
	b.await("#export", `"limit": 7`)

	b.open("/admin/events")
	b.click("#kinds [value=logs]")
	b.click("#save-kinds")
	b.await("output", "Saved.")
	b.fill("#line [name=message]", "<b>a line</b>\r")
	b.await("#latest", "<b>a line</b>")
}

func TestTheDesksOtherFormsDoWhatTheySay(t *testing.T) {
	s, b := browseServer(t)
	s.run("keys", "issue", "doomed")
	b.signIn("/admin", "demo", "demo")
	b.click("summary")
	b.fill("#new-ticket [name=body]", "From the desk")
	b.fill("#new-ticket [name=subject]", "New\r")
	wantIn(t, b.await("output", "TCK-1004 is open."), "No “Requester's email” was given")

	b.open("/admin/accounts")
	b.fill("#add-user [name=username]", "Zoë <b>")
	b.fill("#add-user [name=password]", "secret\r")
	b.await("#users", "zoë <b>")
	b.click("#users button")
	b.await("output", "zoë <b> is deleted.")
	b.click("#keys button")
	b.await("#keys", "revoked")

	b.open("/admin/lab")
	b.click("#generate button")
	b.await("output", "Sample tickets made: 25.")
	b.click("#traffic button")
	b.await("output", "5 good, 5 bad, 5 denied")
	b.click("#reset button")
	b.await("output", "tickets.db.reset-")
	s.wantFailure("there is no ticket", "tickets", "TCK-1004")
}

var everyPage = strings.Fields(`/admin /admin/tickets/TCK-1002 /admin/settings /admin/accounts /admin/events /admin/lab /log /log?book=trace /log?book=errors
	/health /test /help /tools /clients/ /clients/vscode.html /clients/windsurf.html /clients/browser.html /clients/cli.html`)

func TestEveryPageFitsAPhoneNamesItsFieldsAndKeepsItsTheme(t *testing.T) {
	s, b := browseServer(t)
	s.run("demo", "apply", "--yes")
	s.run("crud", "--subject", strings.Repeat("W", 300))
	b.signIn("/admin", "demo-admin", "demo-pass")
	b.do(chromedp.SendKeys(chromedp.CSS("#theme"), "d"), chromedp.EmulateViewport(360, 740))
	for _, path := range everyPage {
		b.open(path)
		got := b.eval(`[document.documentElement.scrollWidth <= innerWidth, getComputedStyle(document.body).backgroundColor,
			[...document.querySelectorAll("input:not([type=hidden]), select, textarea")].filter((f) => !f.labels.length && !f.ariaLabel).map((f) => f.name)]`)
		if got != "true,rgb(20, 22, 28)," {
			t.Errorf("%s: fits, background and unnamed fields are %s", path, got)
		}
	}
}

func TestALongLabelWrapsInTheLogAndItsFilterWorks(t *testing.T) {
	s, b := browseServer(t)
	label := strings.Repeat("W", 60)
	s.env = append(s.env, "MCP_API_KEY="+strings.TrimSpace(s.run("keys", "issue", label, "--scopes", "admin")))
	s.run("events", "ticket")
	b.signIn("/log", "demo", "demo")
	b.fill("#filter [name=ticket_id]", "TCK-1004\r")
	b.await("#filter", "Clear")
	if shown := b.await("#entries", "key:"+label); strings.Contains(shown, "issue_api_key") {
		t.Errorf("the filter let another call through:\n%s", shown)
	}
	if b.eval(`document.querySelector("#entries .lead").offsetWidth > 300`) != "true" {
		t.Error("the label squeezes the Detail column")
	}
}
