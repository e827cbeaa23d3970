package withdraw_test

import (
	"slices"
	"testing"

	"mcpdesk/app/edits"
	"mcpdesk/app/internal/apptest"
)

func TestLeavingTakesOnlyTheEntriesThatNeedUs(t *testing.T) {
	user := apptest.NewUser(t)
	user.Write(apptest.CursorFile, `{"mcpServers": {
		"mcp-ticket-demo": {"command": "/opt/mcpdesk", "args": ["serve", "--stdio"]},
		"docs": {"command": "/opt/mcpdesk", "args": ["connect", "https://example.com/mcp"]},
		"notes": {"command": "notes"}}}`)
	wantLeft := func(want ...string) {
		t.Helper()
		list, err := user.Servers.List(edits.Scope{})
		user.Check(err)
		var got []string
		for _, server := range list.Servers {
			got = append(got, server.Name)
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	user.Apply(user.Withdraw.PlanOurs(t.Context(), edits.Scope{}))
	wantLeft("docs", "notes")
	_, err := user.Edits.Apply(user.Withdraw.PlanAll(t.Context()), true)
	user.Check(err)
	wantLeft("notes")
}
