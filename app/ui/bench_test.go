//go:build cgo

package ui

import (
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"mcpdesk/app/internal/apptest"
)

const serverFile = "source/server.sh"

func openWithScript(t *testing.T, script string) *testWindow {
	t.Helper()
	user := apptest.NewUser(t)
	user.Write(serverFile, script)
	w := openWindow(t, user)
	w.connectTo("sh " + user.Path(serverFile))
	return w
}

func openWithGreeter(t *testing.T, body string) *testWindow {
	t.Helper()
	w := openWithScript(t, apptest.ScriptServer("Greets", body))
	w.awaitText("Running greeter 1", "It has 1 tool.")
	return w
}

func (w *testWindow) runAndTrust() {
	w.click("Run")
	w.click("Run, and don't ask again")
}

func TestAnAuthorMendsACrashAndSavesATestThatCanFail(t *testing.T) {
	w := openWithGreeter(t, `printf 'Traceback:\n  File "server.py"\nKeyError: name\n' >&2; exit 3`)
	w.typeArgument("name", "Ada")
	w.press(fyne.KeyReturn)
	w.click("Run, and don't ask again")
	w.awaitText("Failed in", `Traceback:|  File "server.py"|KeyError: name`, "Stopped. The server ended (exit status 3).")

	w.Write(serverFile, apptest.ScriptServer("Greets warmly", "say hello"))
	w.pressRestartInField()
	w.awaitText("Running greeter 1", "1 tool changed", "Greets warmly")
	run := w.awaitRun(func() { w.press(fyne.KeyReturn) })
	if string(run.Arguments) != `{"name":"Ada"}` {
		t.Errorf("after the restart, the arguments were %s", run.Arguments)
	}
	w.awaitText("Succeeded in", "|hello|")
	w.click("Changes (1)")
	w.awaitText("Changed: greet", "+Greets warmly")
	w.click("Tools")

	w.click("Save as test")
	w.awaitText("line 1|hello")
	w.click("Save")
	w.click("Run the suite")
	w.awaitText("The suite passed: 1 passed")

	w.Write(serverFile, apptest.ScriptServer("Greets warmly", "say goodbye"))
	w.click("Run suite")
	w.awaitText("0 passed, 1 failed", "goodbye")

	w.click("Earlier runs")
	w.pick("greet failed")
	w.awaitText("KeyError: name")
	w.click("Report")
	w.click("Make the report")
	w.awaitText("These arguments have none: ", "Cost in tokens")
}

func TestASavedTestLeavesOutWhatVariesAndTrustsNoOtherAuthor(t *testing.T) {
	w := openWithGreeter(t, `reply "{\"content\":[],\"structuredContent\":{\"id\":$id,\"text\":\"tea\",\"day\":\"Monday\"}}"`)
	w.Write("suite.yaml", "server: {command: sh, args: [other.sh]}\nsteps:\n  - ping: true\n")
	w.awaitRun(w.runAndTrust)
	w.awaitRun(func() { w.click("Run again") })
	w.click("Save as test")
	w.click("json.day")
	w.click("Save")
	w.click("Run the suite")
	w.awaitText("Do you trust this suite?", "other.sh")
	saved := w.Read("suite.yaml")
	for _, check := range []string{"json.day exists: true", "json.id exists: true", `json.text equals: "tea"`} {
		if !strings.Contains(singleSpaced(saved), check) {
			t.Errorf("there is no %s in\n%s", check, saved)
		}
	}
}

func TestAServerThatDoesNotStartShowsItsStderrUntilItsSourceIsMended(t *testing.T) {
	w := openWithScript(t, "echo 'SyntaxError: line 3' >&2; exit 1")
	w.awaitText("The server did not start", "SyntaxError: line 3")
	w.click("More")
	w.pick("Restart when the source changes")
	w.click("Watch")
	w.await("the watch", func() bool { return w.bench().connection.View().Watching == w.Path("source") })
	w.Write(serverFile, apptest.ScriptServer("Greets", "say hello"))
	w.awaitText("It restarts when its source changes.", "Filter 1 tool")

	w.click("Connect")
	w.pick("sh ~/source/server.sh")
	w.awaitText("Connect to a server", w.Path(serverFile))
}

func TestArgumentsPassBetweenTheFieldsAndJSONAndARunCanBeCancelled(t *testing.T) {
	w := openWithGreeter(t, ":") // it never answers
	form := w.bench().browser.form
	w.typeArgument("name", "")
	field := w.ui.window.Canvas().Focused().(*linesField)
	field.TypedRune('a')
	field.KeyDown(&fyne.KeyEvent{Name: desktop.KeyShiftLeft})
	w.press(fyne.KeyReturn)
	field.KeyUp(&fyne.KeyEvent{Name: desktop.KeyShiftLeft})
	field.TypedRune('b')
	w.click("As JSON")
	w.awaitText(`"name": "a\nb"`)

	form.json.SetText(`{"name": "a", "unknown": 1}`)
	w.click("As JSON")
	w.awaitText("The form has no place for all of these arguments.")
	run := w.awaitRun(func() {
		w.runAndTrust()
		w.awaitText("Running…")
		w.click("Cancel")
	})
	if string(run.Arguments) != `{"name":"a","unknown":1}` {
		t.Errorf("got the arguments %s", run.Arguments)
	}
	w.awaitText("It was cancelled.")
}

// wantLittleDrawn fails if the window holds more than a few screens' worth.
func (w *testWindow) wantLittleDrawn() {
	w.t.Helper()
	if objects, letters := len(w.inSight()), len(w.text()); objects > 1000 || letters > 10_000 {
		w.t.Errorf("the window has %d objects and %d letters", objects, letters)
	}
}

func TestAFloodOfStderrAndAHugeResultAreShownInPart(t *testing.T) {
	w := openWithGreeter(t, `yes "a line of noise" | head -c 8000000 >&2; echo "the last line" >&2
printf '{"jsonrpc":"2.0","id":%s,"result":{"content":[{"type":"text","text":"' "$id"; head -c 20000000 /dev/zero | tr '\0' x; echo '"}]}}'`)
	w.awaitRun(w.runAndTrust)
	w.awaitText("This is the start of 20 MB.", "xxxxxxxx")
	w.wantLittleDrawn()
	w.click("Copy")
	w.await("all of it on the clipboard", func() bool { return len(w.ui.clipboard.system.Content()) == 20_000_000 })

	w.click("Stderr •")
	w.awaitText("a line of noise|the last line")
	w.wantLittleDrawn()
	if held := len(w.bench().runs.streams.openStream().text); held > 129<<10 {
		t.Errorf("the page holds %d bytes of stderr", held)
	}
}

func TestAThousandToolsAreFilteredAndKeepTheirArguments(t *testing.T) {
	var tools strings.Builder
	for i := range 999 {
		fmt.Fprintf(&tools, `{"name":"tool-%d","inputSchema":{"type":"object"}},`, i)
	}
	w := openWithScript(t, strings.Replace(apptest.ScriptServer("Greets", "say hello"), `"tools":[`, `"tools":[`+tools.String(), 1))
	w.awaitText("Filter 1,000 tools", "It has 1000 tools.")
	w.wantLittleDrawn()
	w.press(fyne.KeyEnd, fyne.KeyReturn)
	w.typeArgument("name", "Ada")

	filter := w.bench().browser.filter
	filter.SetText("L-77")
	w.click("tool tool-777")
	w.awaitNoText("Ada")
	filter.SetText("greet")
	w.awaitText("Greets", "Ada")
	filter.SetText("no such")
	w.awaitText("Nothing fits")
}

func TestALongFormScrollsToTheFieldThatHasTheFocus(t *testing.T) {
	var properties strings.Builder
	for i := range 12 {
		fmt.Fprintf(&properties, `"count%d":{"type":"integer","minimum":1,"maximum":9,"default":3},`, i)
	}
	w := openWithScript(t, strings.Replace(apptest.ScriptServer("Greets", "say hello"), `"properties":{`, `"properties":{`+properties.String(), 1))
	w.awaitText("From 1 to 9. Default: 3")
	w.typeArgument("name", "Ada")
	scroll := w.bench().browser.form.scroll
	if hidden := scroll.Content.Size().Height - scroll.Size().Height - scroll.Offset.Y; scroll.Offset.Y == 0 || hidden > 1 {
		t.Errorf("it has scrolled by %v, and %v are still out of sight", scroll.Offset.Y, hidden)
	}
	w.typeArgument("count0", "many")
	w.press(fyne.KeyReturn)
	w.awaitText(`must be a whole number, not "many"`)
}
