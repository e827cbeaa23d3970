package servers_test

import (
	"strings"
	"testing"

	"mcpdesk/app/internal/apptest"
	"mcpdesk/app/servers"
)

func TestAHandEditDuringAnEditStaysAndOneUndoTakesBackTheRest(t *testing.T) {
	const before, byHand = `{"mcpServers": {"notes": {"command": "sh"}}}`, `{"mcpServers": {"notes": {"command": "mine"}}}`
	user := apptest.NewUser(t)
	user.Write(apptest.CursorFile, before)
	user.Write(apptest.GeminiFile, before)
	edit, err := user.Servers.PlanAlter(t.Context(), servers.Alteration{Name: "notes", Spec: servers.Spec{Env: []string{"LEVEL=2"}}})
	user.Check(err)
	user.Write(apptest.GeminiFile, byHand)

	report, err := user.Edits.Apply(edit, false)
	user.Check(err)
	if got := report.Summary(); got != "Updated Cursor. Could not update Gemini CLI." {
		t.Errorf("got %q", got)
	}
	_, err = user.Edits.Undo()
	user.Check(err)
	if cursor, gemini := user.Read(apptest.CursorFile), user.Read(apptest.GeminiFile); cursor != before || gemini != byHand {
		t.Errorf("got %q and %q", cursor, gemini)
	}
}

func TestUndoKeepsAValueThatWasChangedByHandSince(t *testing.T) {
	user := apptest.NewUser(t)
	user.Write(apptest.CursorFile, `{"mcpServers": {"notes": {"command": "sh", "env": {"A": "old", "B": "old"}}}}`)
	user.Apply(user.Servers.PlanAlter(t.Context(), servers.Alteration{Name: "notes", Spec: servers.Spec{Env: []string{"A=new", "B=new"}}}))
	user.Write(apptest.CursorFile, strings.Replace(user.Read(apptest.CursorFile), "new", "mine", 1))
	_, err := user.Edits.Undo()
	user.Check(err)
	if got := user.Read(apptest.CursorFile); !strings.Contains(got, `{"A": "mine", "B": "old"}`) {
		t.Errorf("got %s", got)
	}
}
