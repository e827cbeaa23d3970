//go:build cgo

package ui

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"mcpdesk/app/internal/apptest"
	"mcpdesk/app/traffic"
	"mcpdesk/runtime/proxy"
)

// chooseRow moves down the table in front with the keys.
func (w *testWindow) chooseRow(number int) {
	w.ui.window.Canvas().Focus(w.ui.pages.traffic.current.table.list)
	w.press(fyne.KeyHome)
	w.press(slices.Repeat([]fyne.KeyName{fyne.KeyDown}, number)...)
}

func TestACallAppearsAsItHappensAndGetsItsAnswer(t *testing.T) {
	w := openWindow(t, apptest.NewUser(t))
	w.click("Traffic")
	w.awaitText("switch Watch on")

	session := recordSession(w.User)
	defer session.Close(traffic.Exit{})
	session.ask("find")
	w.awaitText("Cursor|notes|find|pending")
	w.chooseRow(0)
	w.awaitText(`"note": "n1"`, "It has no answer yet.")

	session.answer(`{"text":"**tea**"}`)
	w.awaitText("find|ok", `"text": "**tea**"`)
	w.click("Copy")
	if copied := w.ui.clipboard.system.Content(); !strings.Contains(copied, `"text": "**tea**"`) {
		t.Errorf("the clipboard has %q", copied)
	}
}

func TestTheRecordIsNotReadOnceThePageIsLeft(t *testing.T) {
	w := openWindow(t, apptest.NewUser(t))
	w.click("Traffic")
	w.awaitText("0 calls")
	w.click("History")
	session := recordSession(w.User)
	session.call("find", `{}`)
	session.Close(traffic.Exit{})

	left := time.Now()
	w.await("two turns to read", func() bool { return time.Since(left) > 2*trafficInterval })
	if rows := w.ui.pages.traffic.current.table.items; len(rows) > 0 {
		t.Errorf("the page read %d calls while it was out of sight", len(rows))
	}
	w.click("Traffic")
	w.awaitText("find|ok")
}

func TestFiltersAndTabsShowEachPartOfTheRecord(t *testing.T) {
	user := apptest.NewUser(t)
	session := recordSession(user)
	session.call("find", `{"text":"tea"}`)
	session.call("erase", `{"isError":true}`)
	session.Tap(proxy.FromStderr, []byte("out of ink\n"))
	session.Tap(proxy.FromServer, []byte("a banner\n"))
	session.Close(traffic.Exit{Status: 3})
	w := openWindow(t, user)
	w.click("Traffic")
	w.awaitText("2 calls")

	w.click("Errors only")
	w.awaitText("1 call|", "erase|error")
	w.ui.pages.traffic.filters.search.SetText("tea")
	w.awaitText("Nothing recorded fits")
	w.click("Errors only")
	w.awaitText("1 call|", "find|ok")
	w.ui.pages.traffic.filters.search.SetText("")

	w.click("Messages and stderr")
	w.awaitText("stderr|out of ink", "stray|a banner")
	w.click("Launches")
	w.awaitText("Exited with status 3")
	w.chooseRow(0)
	w.awaitText("Command: run-notes", "Variables: COLOUR|", "out of ink")
	w.click("By tool")
	w.awaitText("notes|erase|1|1", "notes|find|1|0")
	w.click("erase of notes")
	w.awaitText("1 call|", "erase|error")

	user.Write("mcpdesk/traffic/lost.7.dropped", "")
	w.awaitText("7 messages could not be recorded")
}

func TestNewCallsLeaveTheChosenOneWhereItIs(t *testing.T) {
	w := openWindow(t, apptest.NewUser(t))
	session := recordSession(w.User)
	defer session.Close(traffic.Exit{})
	callTools := func(count int) {
		for range count {
			session.call(fmt.Sprint("tool", session.lastID+1), `{}`)
		}
	}
	callTools(mostListed + 10)
	w.click("Traffic")
	w.awaitText("tool210|ok", "The newest 200 calls")
	w.click("Show older")
	w.awaitText("|210 calls")
	w.chooseRow(20)
	w.awaitText(`"note": "n190"`)
	before := w.text()

	callTools(30)
	w.awaitText("240 calls")
	if after := w.text(); after != strings.Replace(before, "210 calls", "240 calls", 1) {
		t.Errorf("the page showed\n%s\nand now shows\n%s", before, after)
	}
}

func TestALongAnswerIsLaidOutOnlyAsFarAsItIsInSight(t *testing.T) {
	user := apptest.NewUser(t)
	session := recordSession(user)
	session.call("find", `{"rows":[`+strings.Repeat("1,", 30_000)+`"the end"]}`)
	session.Close(traffic.Exit{})
	w := openWindow(t, user)
	w.click("Traffic")
	w.awaitText("find|ok")
	w.chooseRow(0)
	w.awaitText(`"rows": [`)
	if count := len(w.inSight()); count > 1000 {
		t.Errorf("the window has %d objects", count)
	}
	w.ui.window.Canvas().Focus(w.ui.pages.traffic.current.inspector.panes[1].code.list)
	w.press(fyne.KeyEnd)
	w.awaitText("the end")
}

func TestWrappedLinesKeepTheirIndentAndAllTheirText(t *testing.T) {
	for line, want := range map[string]string{
		"":                 "",
		"  abcdefghijk":    "  abcdefgh|  ijk",
		"green or red tea": "green or |red tea",
		"一二三四五六":           "一二三四五|六",
	} {
		if got := strings.Join(wrapLine(line, 10), "|"); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestARecordedCallIsRunAgainSavedExportedAndCleared(t *testing.T) {
	user := apptest.NewUser(t)
	notes := addNotesServer(t, user)
	session := recordSession(user)
	session.call("erase", `{"content":[]}`)
	session.Close(traffic.Exit{})
	w := openWindow(t, user)
	w.click("Traffic")
	w.awaitText("erase|ok")
	w.chooseRow(0)

	w.click("Run again")
	w.click("No")
	w.click("Traffic")
	w.chooseRow(0)
	w.click("Run again")
	w.click("Run once")
	w.awaitText("Erased n1")
	w.click("Traffic")
	if calls := notes.calls.Load(); calls != 1 {
		t.Errorf("the tool ran %d times, and was agreed to once", calls)
	}

	w.click("Save as a suite…")
	w.fillIn(user.Path("suite.yaml"))
	w.click("Save")
	w.awaitText("Saved 1 step")
	w.awaitInFile("suite.yaml", "n1")

	w.ui.pages.traffic.actions.exportTo(user.Path("traffic.json"), traffic.Filter{})
	w.awaitText("Exported 2 messages")
	w.awaitInFile("traffic.json", "run-notes")

	w.click("Clear…")
	w.awaitText("It cannot be undone.")
	w.click("Clear")
	w.awaitText("0 calls")
}
