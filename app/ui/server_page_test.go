//go:build cgo

package ui

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/edits"
	"mcpdesk/app/internal/apptest"
)

func (w *testWindow) showsEye() bool {
	return slices.ContainsFunc(w.inSight(), func(object fyne.CanvasObject) bool {
		icon, isIcon := object.(*widget.Icon)
		return isIcon && icon.Resource != nil && strings.Contains(icon.Resource.Name(), "visibility")
	})
}

func TestWatchWrapsTheEntryAndLeadsToItsTraffic(t *testing.T) {
	user := apptest.NewUser(t)
	const entry = `{"mcpServers": {"notes": {"command": "notes-server"}}}`
	user.Write(apptest.CursorFile, entry)
	w := openWindow(t, user)
	if w.showsEye() {
		t.Error("an entry that is not watched has the mark")
	}
	w.click("notes")
	w.click("Watch")
	w.awaitInFile(apptest.CursorFile, `"wrap"`)
	w.awaitText("Watched in Cursor.")

	w.click("Show its traffic")
	w.awaitText("|notes|", "Waiting for traffic")
	w.click("Servers")
	w.await("the mark of a watched entry", w.showsEye)

	w.click("notes")
	w.click("Watch")
	w.awaitInFile(apptest.CursorFile, entry)
}

func TestKeysAreMovedOutChangedAndPutBack(t *testing.T) {
	user := apptest.NewUser(t)
	const first, second = "first-0123456789abcdef", "second-0123456789abcdef"
	user.Write(apptest.CursorFile, `{"mcpServers": {"notes": {"command": "notes-server", "env": {"API_TOKEN": "`+first+`"}}}}`)
	w := openWindow(t, user)
	w.click("notes")
	w.click("Move keys out of the files")
	w.awaitText("MCP Desk holds API_TOKEN.")
	w.awaitNoText("Move keys out of the files")

	w.click("Change a key…")
	w.click("Save")
	w.awaitText("Type the key's new value.")
	w.fillIn(second)
	if !w.ui.window.Canvas().Focused().(*textField).Password {
		t.Error("the new key is shown as it is typed")
	}
	w.click("Save")
	w.awaitNoText("Changing the key")
	if file := user.Read(apptest.CursorFile); strings.Contains(file, first) || strings.Contains(file, second) {
		t.Errorf("the file has a key: %s", file)
	}

	w.click("Put back…")
	w.click("Put back")
	w.awaitInFile(apptest.CursorFile, second)
}

func TestAThousandToolsAreListedSearchedAndSwitched(t *testing.T) {
	user := apptest.NewUser(t)
	notes := addNotesServer(t, user)
	for number := range 999 {
		notes.offer(fmt.Sprintf("read%03d", number), "Reads a note.")
	}
	w := openWindow(t, user)
	w.click("notes")
	w.click("Tools")
	w.awaitText("not known yet")
	w.click("List the tools")
	w.awaitText("Tools on: 1000 of 1000", "an estimate", "erase|~")
	if count := len(w.inSight()); count > 1000 {
		t.Errorf("the window has %d objects", count)
	}

	tools := w.ui.pages.servers.server.tools
	tools.search.SetText("READ998")
	w.ui.window.Canvas().Focus(tools.table.list)
	w.press(fyne.KeySpace)
	w.awaitInFile(apptest.CursorFile, "read998")
	w.awaitText("Tools on: 999 of 1000", "|Off|")
	w.click("Switch of read998")
	w.awaitInFile(apptest.CursorFile, notes.entry())
}

func TestAChangedToolIsFlaggedUntilTheChangeThatWasShownIsAccepted(t *testing.T) {
	user := apptest.NewUser(t)
	notes := addNotesServer(t, user)
	listAs := func(description string) {
		notes.offer("erase", description)
		_, err := user.Cost.RefreshTools(t.Context(), edits.Scope{}, "notes")
		user.Check(err)
	}
	listAs("Erases a note.")
	listAs("Erases the disk.")
	w := openWindow(t, user)
	w.click("Show the changes")
	w.awaitText("|Changed|", "-Erases a note.", "+Erases the disk.")

	listAs("Erases the mail.")
	w.click("Accept 1 change")
	w.awaitText("The tools have changed again")
	w.click("Close")
	w.awaitText("+Erases the mail.")
	w.click("Accept 1 change")
	w.awaitNoText("|Changed|")
	w.click("All servers")
	w.awaitNoText("Show the changes")
}

func TestTheGridAddsTokensUpAndWarnsOfAnEditorsCap(t *testing.T) {
	user := apptest.NewUser(t)
	notes := addNotesServer(t, user)
	for number := range 59 {
		notes.offer(fmt.Sprint("read", number), "Reads a note.")
	}
	user.Write(".codeium/windsurf/mcp_config.json", fmt.Sprintf(`{"mcpServers": {"notes": {"serverUrl": %q}, "work": {"serverUrl": %[1]q}}}`, notes.url))
	w := openWindow(t, user)
	if strings.Contains(w.text(), "Tokens") {
		t.Error("the grid has totals before any tools are known")
	}
	var tokens int
	for _, name := range []string{"notes", "work"} {
		tools, err := user.Cost.RefreshTools(t.Context(), edits.Scope{}, name)
		user.Check(err)
		tokens = tools.Offered().Tokens
	}
	one, both := shortTokens(tokens), shortTokens(2*tokens)
	w.awaitText("work|"+one, "Tokens, estimated|"+one+"|"+both+" (!)", "has too many tools", "120 tools together")

	w.ui.pages.servers.focusGrid()
	w.press(fyne.KeyEnd, fyne.KeyRight)
	w.awaitText("Cursor gets 60 tools, estimated at " + withCommas(tokens) + " tokens.")
}
