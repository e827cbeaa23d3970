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

func TestOneFieldTakesAURLOrACommand(t *testing.T) {
	for text, want := range map[string]servers.Spec{
		" HTTPS://example.com/sse ": {URL: "HTTPS://example.com/sse", SSE: true},
		`KEY=1 npx -y "my server"`:  {Command: []string{"npx", "-y", "my server"}, Env: []string{"KEY=1"}},
	} {
		if got := servers.SpecOf(text, ""); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func TestAPastedExampleIsAskedForAndNeverWritten(t *testing.T) {
	user := apptest.NewUser(t)
	user.Write(apptest.CursorFile, "{}")
	wanted := servers.Addition{Snippet: `claude mcp add notes -e TOKEN=$(gh auth token) -- npx notes --key=YOUR_API_KEY /path/to/notes`}
	_, err := user.Servers.PlanAdd(t.Context(), wanted)
	for _, name := range []string{"TOKEN: ", "API_KEY: ", "NOTES_ARGUMENT_3: "} {
		if err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("want to be asked for %s, got %v", name, err)
		}
	}
	wanted.Spec.Env = []string{"TOKEN=first", "API_KEY=second", "NOTES_ARGUMENT_3=/srv/your-team"}
	user.Apply(user.Servers.PlanAdd(t.Context(), wanted))
	if got := fmt.Sprint(entriesOf(user, "notes")[0].Texts()); got != "[npx  notes --key=second /srv/your-team first]" {
		t.Errorf("got %s", got)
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
		if _, err := servers.SpecOf(line, "").Entry(); (err != nil) != isRefused {
			t.Errorf("%s: got %v", line, err)
		}
	}
}
