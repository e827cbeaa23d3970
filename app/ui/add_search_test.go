//go:build cgo

package ui

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"mcpdesk/app/catalog/registry/registrytest"
	"mcpdesk/app/internal/apptest"
)

const notesVariables = `"environmentVariables": [
	{"name": "NOTES_PASS", "description": "From your account page", "isRequired": true, "isSecret": true},
	{"name": "NOTES_REGION", "description": "Where the notes are kept"}]`

// newRegistry has a server with two ways, one that cannot be installed, and one that only mentions notes.
func newRegistry() *registrytest.Registry {
	listed := &registrytest.Registry{}
	listed.Publish("io.example/diary", "active", `"description": "A diary with **notes**", `+registrytest.Package("pypi", "diary", "2.0.0", ""))
	listed.Publish("io.example/notes-beta", "active", `"description": "Not pinned", `+registrytest.Package("npm", "notes-beta", "latest", ""))
	listed.Publish("io.example/notes", "active", `"description": "Keeps notes", `+registrytest.Package("npm", "notes", "1.2.0", notesVariables)+
		`, "remotes": [{"type": "streamable-http", "url": "https://notes.example/mcp"}]`)
	return listed
}

// newShopper is a user who has Cursor, Gemini CLI, and this registry on loopback.
func newShopper(t *testing.T, registry http.Handler) apptest.User {
	user := apptest.NewUser(t)
	web := httptest.NewServer(registry)
	t.Cleanup(web.Close)
	user.Set("registry-url", web.URL)
	user.Write(apptest.CursorFile, "{}")
	user.Write(apptest.GeminiFile, "{}")
	return user
}

func (w *testWindow) searchRegistry(words string) {
	w.click("Add server")
	w.fillIn(words)
	w.press(fyne.KeyReturn)
	w.awaitText("The copy of the registry was refreshed")
}

// chooseInMenu takes an item of the menu that is open.
func (w *testWindow) chooseInMenu(position int) {
	for range position {
		w.press(fyne.KeyDown)
	}
	w.press(fyne.KeyReturn)
}

func TestTheRegistryIsCalledOnlyByEnterAndThenSearchedAsYouType(t *testing.T) {
	listed := newRegistry()
	w := openWindow(t, newShopper(t, listed))
	w.click("Add server")
	w.fillIn("notes")
	w.awaitText("Nothing contacts the registry until you search.")
	if requests := listed.Requests(); len(requests) > 0 {
		t.Fatalf("the registry was called unasked: %v", requests)
	}

	w.press(fyne.KeyReturn)
	w.awaitText("1.2.0 · npm · remote", "It cannot be installed, as its package notes-beta names no single version", "A diary with **notes**")
	if shown := w.text(); strings.Index(shown, "Keeps notes") > strings.Index(shown, "io.example/diary") {
		t.Errorf("a match in a description comes before one in a name: %s", shown)
	}

	requests := len(listed.Requests())
	for _, typed := range []string{"d", "di", "nothing", "diary"} {
		w.fillIn(typed)
	}
	w.awaitNoText("Keeps notes")
	w.awaitText("io.example/diary")
	w.fillIn("nothing")
	w.awaitText("No server has all of those words")
	if more := listed.Requests()[requests:]; len(more) > 0 {
		t.Errorf("typing called the registry: %v", more)
	}
	w.press(fyne.KeyEscape)
	w.awaitText("Every server, in every editor.")
}

func TestARefreshThatFailsLeavesTheCopyInUse(t *testing.T) {
	listed := newRegistry()
	w := openWindow(t, newShopper(t, listed))
	w.searchRegistry("diary")
	listed.Fail(func(int) int { return http.StatusBadGateway })
	w.click("Refresh")
	w.awaitText("The refresh failed: the registry answers with HTTP 502. The copy of the registry was refreshed", "io.example/diary")

	listed.Fail(nil)
	listed.Publish("io.example/diary-two", "active", `"description": "Newly listed"`)
	w.click("Refresh")
	w.awaitText("Newly listed")
	w.awaitNoText("The refresh failed")
}

func TestASlowFirstFetchShowsProgressAndKeepsItsRowsWhenCancelled(t *testing.T) {
	listed := newRegistry()
	w := openWindow(t, newShopper(t, http.HandlerFunc(func(answer http.ResponseWriter, request *http.Request) {
		if request.FormValue("cursor") != "" {
			<-request.Context().Done()
			return
		}
		listed.ServeHTTP(answer, request)
	})))
	w.click("Add server")
	w.fillIn("diary")
	w.click("Search")
	w.awaitText("with 2 so far")
	w.click("Cancel")
	w.awaitText("Cancelled.", "io.example/diary", "The copy has only 2 of the registry's servers so far")
}

func TestUpdatesAreListedAndMadeOneByOne(t *testing.T) {
	listed := newRegistry()
	user := newShopper(t, listed)
	user.Write(apptest.CursorFile, `{"mcpServers": {
		"notes": {"command": "npx", "args": ["-y", "notes@1.0.0"]},
		"diary": {"command": "uvx", "args": ["diary==2.0.0"]},
		"mine": {"command": "my-server"}}}`)
	w := openWindow(t, user)
	w.click("More")
	w.chooseInMenu(4)
	w.awaitText("1.0.0 can be updated to 1.2.0.", "name no version: mine.")

	w.click("Update…")
	w.click("Update")
	w.awaitInFile(apptest.CursorFile, `"notes@1.2.0"`)
	w.awaitText("No newer version was found")
	w.click("Undo…")
	w.click("Undo")
	w.awaitText("1.0.0 can be updated to 1.2.0.")

	listed.Publish("io.example/diary", "deleted", registrytest.Package("pypi", "diary", "2.0.0", ""))
	w.click("Look again")
	w.awaitText("It was withdrawn.")
	w.click("Remove…")
	w.click("Remove")
	w.awaitText("Your servers, compared with the registry.")
	w.awaitNoText("It was withdrawn.")
	if file := user.Read(apptest.CursorFile); strings.Contains(file, "diary") {
		t.Errorf("the withdrawn server is still there: %s", file)
	}
}
