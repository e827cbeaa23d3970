package cost_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"mcpdesk/app/cost"
	"mcpdesk/app/edits"
	"mcpdesk/app/internal/apptest"
	"mcpdesk/app/toolbook"
	"mcpdesk/diagnose"
)

// wrapperSees is a wrapper in another process, which lists that many tools of the command `sh SERVER`.
func wrapperSees(user apptest.User, editor, server string, count int) {
	listing := toolbook.Listing{Server: server, Editor: editor, Launch: []string{"sh", server}, Capabilities: []string{"roots"}}
	for i := range count {
		listing.Tools = append(listing.Tools, json.RawMessage(fmt.Sprintf(`{"name": "t%d", "description": "Adds."}`, i)))
	}
	_, err := toolbook.New(user.Home).See(listing)
	user.Check(err)
}

func TestTheCapIsForTheServersThatAreOnAndTheToolsThatAreOffered(t *testing.T) {
	for more, want := range map[string]int{``: 101, `, "disabledTools": ["t0"]`: 100, `, "disabled": true`: 60} {
		user := apptest.NewUser(t)
		user.Write(".codeium/windsurf/mcp_config.json",
			`{"mcpServers": {"a": {"command": "sh", "args": ["a"]}, "b": {"command": "sh", "args": ["b"]`+more+`}}}`)
		wrapperSees(user, "windsurf", "a", 60)
		wrapperSees(user, "windsurf", "b", 41)
		report, err := user.Cost.Count(t.Context(), cost.Request{})
		user.Check(err)
		shown, err := user.Grid.Read(t.Context(), edits.Scope{Editors: []string{"windsurf"}})
		user.Check(err)
		total, column := report.Editors[0], shown.Editors[0]
		isOver := want > 100
		if total.Tools != want || column.Cost != total.Total || (total.Warning != "") != isOver || (column.TooManyTools != "") != isOver {
			t.Errorf("with %q: got %+v and %+v, want %d tools", more, total, column, want)
		}
	}
}

func TestAChangeThatAWrapperSawShowsUntilItIsAccepted(t *testing.T) {
	user := apptest.NewUser(t)
	user.Write(apptest.GeminiFile, `{"mcpServers": {"a": {"command": "sh", "args": ["a"], "excludeTools": ["t0"]}}}`)
	isFlagged := func() bool {
		shown, err := user.Grid.Read(t.Context(), edits.Scope{})
		user.Check(err)
		return shown.Servers[0].Entries[0].Health.Cause == diagnose.ToolsChanged
	}
	wrapperSees(user, "gemini", "a", 2)
	before := isFlagged()
	wrapperSees(user, "gemini", "a", 1)
	after := isFlagged()

	page, err := user.Cost.ToolsOf(edits.Scope{}, "a")
	user.Check(err)
	if len(page.Tools) != 2 || fmt.Sprint(page.Tools[0].HiddenIn) != "[gemini]" || page.Tools[1].Changes[0].Kind != toolbook.Removed {
		t.Errorf("the page has %+v", page)
	}
	if _, err := user.Cost.RefreshTools(t.Context(), edits.Scope{}, "a"); err == nil || !strings.Contains(err.Error(), "sh") {
		t.Errorf("a server that cannot start gave %v", err)
	}
	_, err = user.Toolbook.Accept("a")
	user.Check(err)
	if before || !after || isFlagged() {
		t.Errorf("flagged: %t at first, %t after the change, %t once accepted", before, after, isFlagged())
	}
}
