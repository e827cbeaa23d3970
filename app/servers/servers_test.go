package servers_test

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"mcpdesk/app/edits"
	"mcpdesk/app/internal/apptest"
	"mcpdesk/app/servers"
)

func TestAServerIsItsEntriesAcrossEditors(t *testing.T) {
	user := apptest.NewUser(t)
	user.Write(apptest.CursorFile, `{"mcpServers": {"same": {"command": "a"}, "other": {"args": ["no command"]}}}`)
	user.Write(apptest.GeminiFile, `{"mcpServers": {"same": {"command": "a"}, "other": {"command": "b"}}}`)
	for name, want := range map[string]string{"same": "2 entries, differs false, cursor", "other": "2 entries, differs true, gemini"} {
		server, err := user.Servers.Find(edits.Scope{}, name)
		user.Check(err)
		got := fmt.Sprintf("%d entries, differs %t, %s", len(server.Entries), server.Differs(), server.Preferred().File.Editor.ID)
		if got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	if _, err := user.Servers.Find(edits.Scope{}, "absent"); !errors.Is(err, servers.ErrNotRegistered) {
		t.Errorf("got %v", err)
	}
}

func TestTheListHoldsNoSecret(t *testing.T) {
	user := apptest.NewUser(t)
	user.Write(apptest.CursorFile, `{"mcpServers": {"a": {"command": "notes", "args": ["--token", "opensesame"], "env": {"KEY": "opensesame"}}}}`)
	list, err := user.Servers.List(edits.Scope{})
	user.Check(err)
	if text := fmt.Sprint(list); !strings.Contains(text, "notes --token") || strings.Contains(text, "opensesame") {
		t.Errorf("got %s", text)
	}
}

func TestOneFieldTakesAURLACommandOrASnippet(t *testing.T) {
	for text, want := range map[string]servers.Addition{
		" HTTPS://example.com/sse ":   {Spec: servers.Spec{URL: "HTTPS://example.com/sse", SSE: true}},
		`KEY=1 npx -y "my server"`:    {Spec: servers.Spec{Command: []string{"npx", "-y", "my server"}, Env: []string{"KEY=1"}}},
		"\ufeff" + `{"command": "a"}`: {Snippet: `{"command": "a"}`},
	} {
		if got := servers.AdditionOf("", text, ""); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func TestAnEditorsInstallCommandIsNotTakenForTheServer(t *testing.T) {
	for line, isRefused := range map[string]bool{
		"claude mcp add clock -- python3 s.py":        true,
		`claude mcp add-json clock '{"command":"a"}'`: true,
		"codex mcp add docs --url https://a.example":  true,
		`code --add-mcp '{"name":"a"}'`:               true,
		"claude mcp serve":                            false,
	} {
		if _, err := servers.AdditionOf("a", line, "").Spec.Entry(); (err != nil) != isRefused {
			t.Errorf("%s: got %v", line, err)
		}
	}
}
