package grid_test

import (
	"fmt"
	"testing"

	"mcpdesk/app/edits"
	"mcpdesk/app/internal/apptest"
)

func TestOnlyAnotherMeaningIsADifference(t *testing.T) {
	user := apptest.NewUser(t)
	user.Write(apptest.CursorFile, `{"mcpServers": {"notes": {"command": "sh", "args": ["a"], "env": {"LEVEL": "${env:LEVEL}"}}}}`)
	user.Write(apptest.GeminiFile, `{"mcpServers": {"notes": {"command": "sh", "args": ["b"], "env": {"LEVEL": "$LEVEL"}}}}`)
	user.Write(".codex/config.toml", "[mcp_servers.notes]\ncommand = 'sh'\nargs = ['a']\nenv_vars = ['LEVEL']\n")
	all, err := user.Grid.Read(t.Context(), edits.Scope{})
	user.Check(err)
	for editor, want := range map[string]string{"cursor": "[]", "codex": "[]", "gemini": "[the arguments]"} {
		if cell, found := all.Servers[0].In(editor); !found || fmt.Sprint(cell.Differences) != want {
			t.Errorf("%s: got %v, want %s", editor, cell.Differences, want)
		}
	}
}

func TestEditorsThatShareACauseShareOneProblem(t *testing.T) {
	user := apptest.NewUser(t)
	for _, file := range []string{apptest.CursorFile, apptest.GeminiFile} {
		user.Write(file, `{"mcpServers": {"lost": {"command": "/uninstalled/server"}}}`)
	}
	user.Write(".codex/config.toml", "[mcp_servers.cut")
	all, err := user.Grid.Read(t.Context(), edits.Scope{})
	user.Check(err)
	var got []string
	for _, problem := range all.Problems() {
		got = append(got, fmt.Sprint(problem.Server, problem.Editors))
	}
	if want := "[[Codex] lost[Cursor Gemini CLI]]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}
