//go:build cgo

package ui

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"mcpdesk/app/edits"
	"mcpdesk/app/internal/apptest"
	"mcpdesk/runtime/oauth"
	"mcpdesk/runtime/oauth/oauthtest"
)

// openWithProtectedServer has Cursor call the server as "notes". No browser can be opened.
func openWithProtectedServer(t *testing.T, server *oauthtest.Server) *testWindow {
	user := apptest.NewUser(t)
	t.Setenv("BROWSER", "no-such-browser")
	web := httptest.NewServer(server)
	t.Cleanup(web.Close)
	user.Write(apptest.CursorFile, `{"mcpServers": {"notes": {"url": "`+web.URL+`/mcp"}, "clock": {"command": "mcpdesk-test-clock", "disabled": true}}}`)
	return openWindow(t, user)
}

func (w *testWindow) copySignInAddress() string {
	w.t.Helper()
	w.awaitText("No browser was opened")
	w.click("Copy")
	return w.ui.clipboard.system.Content()
}

// redirectOf is where a browser on another machine would end.
func redirectOf(t *testing.T, address string) string {
	answer, err := http.DefaultTransport.RoundTrip(httptest.NewRequestWithContext(t.Context(), http.MethodGet, address, nil))
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	return answer.Header.Get("Location")
}

func TestAServersPageSignsInByAPastedAddressSharesItAndSignsOut(t *testing.T) {
	w := openWithProtectedServer(t, &oauthtest.Server{})
	w.click("notes")
	w.awaitText("Not signed in.", "Not shared with Cursor.")
	w.click("Sign in")
	address := w.copySignInAddress()
	w.fillIn("http://127.0.0.1/callback?state=another")
	w.press(fyne.KeyReturn)
	w.awaitText("That is not the address of this sign-in.")
	w.fillIn(redirectOf(t, address))
	w.click("Finish")
	w.awaitText("Sign-inSigned in.")

	w.click("Share with editors")
	w.awaitText("Shared with Cursor.")
	w.click("Share with editors")
	w.awaitText("Not shared with Cursor.")
	w.click("Sign out")
	w.awaitText("Not signed in.")

	remote, err := w.SignIn.Find(t.Context(), edits.Scope{}, "notes")
	w.Check(err)
	_, err = w.SignIn.Login(t.Context(), remote, oauth.Login{Show: oauthtest.Browse})
	w.Check(err)
	w.awaitText("Sign-inSigned in.") // although it was made outside the window

	w.click("All servers")
	w.click("clock")
	w.awaitText("Watch records")
	if strings.Contains(w.text(), "Sign-in") {
		t.Error("a server that runs a command is offered a sign-in")
	}
}

func TestAServiceWithoutRegistrationLeadsToTheOptions(t *testing.T) {
	w := openWithProtectedServer(t, &oauthtest.Server{Edits: []string{"registration_endpoint", "unused"}})
	w.click("notes")
	w.click("Sign in")
	w.awaitText("does not let a client register itself", "give its ID here")
	w.fillIn("my-app")
	w.press(fyne.KeyReturn)
	if address := w.copySignInAddress(); !strings.Contains(address, "client_id=my-app") {
		t.Errorf("the address is %s", address)
	}
	w.press(fyne.KeyEscape)
	w.awaitText("Cancelled.")
}

func TestDiagnoseOffersTheSignInAndChecksAgain(t *testing.T) {
	w := openWithProtectedServer(t, &oauthtest.Server{})
	w.click("notes")
	w.click("Check")
	w.awaitText("not every entry was tried")
	w.click("Diagnose")
	w.click("Sign in")
	oauthtest.Browse(w.copySignInAddress())
	w.awaitText("No problems found.")
	w.awaitNoText("not every entry was tried")
}

func TestTheWorkbenchAndTheTrayOfferTheSignIn(t *testing.T) {
	server := &oauthtest.Server{}
	w := openWithProtectedServer(t, server)
	w.click("notes")
	w.click("Run a tool")
	w.awaitText("notes needs you to sign in.")
	w.click("Sign in")
	oauthtest.Browse(w.copySignInAddress())
	w.awaitText("Connected to notes")

	w.click("Servers")
	w.click("notes")
	w.click("Share with editors")
	w.awaitText("Shared with Cursor.")
	w.click("Workbench")
	server.Expire(http.StatusBadRequest)
	w.click("Restart")
	w.awaitText("notes needs you to sign in.")
	w.click("Cancel")
	server.Expire(0)
	menu := &tray{shell: w.ui.shell, pages: w.ui.pages}
	items := func() []*fyne.MenuItem { return menu.signInItems(w.ui.snapshot.Grid.Problems()) }
	w.await("the tray's item", func() bool { return len(items()) == 1 })
	items()[0].Action()
	oauthtest.Browse(w.copySignInAddress())
	w.await("the end of the tray's item", func() bool { return len(items()) == 0 })
}
