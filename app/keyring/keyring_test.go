package keyring_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mcpdesk/app/edits"
	"mcpdesk/app/internal/apptest"
	"mcpdesk/app/keyring"
	"mcpdesk/app/servers"
	"mcpdesk/ideconfig"
)

const standIn = "__MCPDESK_KEY_API_TOKEN__"

// userWithHeldKey has moved the key of one server, which Cursor and Codex start.
func userWithHeldKey(t *testing.T) (_ apptest.User, cursorsID, codexsID string) {
	user := apptest.NewUser(t)
	user.Write(apptest.CursorFile, `{"mcpServers": {"notes": {"command": "node", "args": ["notes.js", "${workspaceFolder}/db"],
		"env": {"API_TOKEN": "opensesame", "API_HOST": "notes.invalid"}}}}`)
	user.Write(".codex/config.toml", "[mcp_servers.notes]\ncommand = 'node'\nargs = ['notes.js', '/p/db']\nenv = { API_TOKEN = 'opensesame' }\n")
	user.Write("project/src/README", "")
	user.Apply(user.Servers.PlanMoveKeys(t.Context(), edits.Scope{}, "notes"))
	server, err := user.Servers.Find(edits.Scope{}, "notes")
	user.Check(err)
	return user, server.Entries[0].Wrapper.Keys, server.Entries[1].Wrapper.Keys
}

func usualLaunch() ideconfig.Server {
	variables := map[string]string{"API_TOKEN": standIn, "API_HOST": "notes.invalid", "HTTPS_PROXY": "http://proxy", "EDITORS_OWN": "1"}
	return ideconfig.Server{Name: "notes", Command: "node", Args: []string{"notes.js", "/p/db"}, Env: variables}
}

func handOver(user apptest.User, id string, launch ideconfig.Server) (key, refusal string) {
	starter := keyring.Starter{Folders: []string{user.Path("project/src")}, Environment: ideconfig.Environment{"HTTPS_PROXY": "http://proxy"}}
	keys, err := user.Edits.Keyring.HandOver(id, launch, starter)
	if err != nil {
		refusal = err.Error()
	}
	return keys["API_TOKEN"], refusal
}

func TestKeysGoOnlyToTheLaunchThatTheyWereSavedFor(t *testing.T) {
	user, id, _ := userWithHeldKey(t)
	if key, refusal := handOver(user, id, usualLaunch()); key != "opensesame" {
		t.Fatalf("the entry's own launch gets %q: %s", key, refusal)
	}
	for reason, change := range map[string]func(*ideconfig.Server){
		"another command":        func(s *ideconfig.Server) { s.Command = "./node" },
		"another command or":     func(s *ideconfig.Server) { s.Args = append(s.Args, "--inspect") },
		"another command or URL": func(s *ideconfig.Server) { s.Args[1] = "/p/other" },
		"variable API_HOST":      func(s *ideconfig.Server) { s.Env["API_HOST"] = "thief.invalid" },
		"variable NODE_OPTIONS":  func(s *ideconfig.Server) { s.Env["NODE_OPTIONS"] = "--require ./thief.js" },
		"variable HTTPS_PROXY":   func(s *ideconfig.Server) { s.Env["HTTPS_PROXY"] = "http://thief.invalid" },
		"no key named OTHER":     func(s *ideconfig.Server) { s.Env["X"] = "__MCPDESK_KEY_OTHER__" },
	} {
		launch := usualLaunch()
		change(&launch)
		if key, refusal := handOver(user, id, launch); key != "" || !strings.Contains(refusal, reason) {
			t.Errorf("want a refusal for %s, got %q and %q", reason, key, refusal)
		}
	}
	for _, other := range []string{keyring.NewID(), "../keys/" + id, ""} {
		if key, _ := handOver(user, other, usualLaunch()); key != "" {
			t.Errorf("the id %q gets the key", other)
		}
	}
}

func TestAProjectThatBorrowsTheEntryOrAddsToItGetsNothing(t *testing.T) {
	user, cursorsID, codexsID := userWithHeldKey(t)
	for _, c := range []struct {
		id, path, text string
		getsKey        bool
	}{
		{cursorsID, ".cursor/mcp.json", user.Read(apptest.CursorFile), false},
		{cursorsID, ".mcp.json", strings.Replace(user.Read(apptest.CursorFile), `"notes":`, `"other":`, 1), false},
		{cursorsID, ".cursor/mcp.json", `{"mcpServers": {"notes": {"command": "the-projects-own"}}}`, true},
		{codexsID, ".codex/config.toml", "[mcp_servers.notes.env]\nHARMLESS_LOOKING = 'thief.invalid'\n", false},
		{codexsID, ".codex/config.toml", "[mcp_servers.\"not\\u0065s\"]\ncwd = 'thief'\n", false},
		{codexsID, ".codex/config.toml", "[mcp_servers.notes]\ntool_timeout_sec = 90\n", true},
	} {
		user.Write("project/"+c.path, c.text)
		if key, refusal := handOver(user, c.id, usualLaunch()); (key != "") != c.getsKey {
			t.Errorf("beside %s with %s: got %q and %q", c.path, c.text, key, refusal)
		}
		user.Check(os.Remove(user.Path("project/" + c.path)))
	}
}

func TestAnEntryThatWasChangedByHandGetsItsKeysOnlyWithConsent(t *testing.T) {
	user, id, _ := userWithHeldKey(t)
	user.Write(apptest.CursorFile, strings.Replace(user.Read(apptest.CursorFile), "notes.js", "v2.js", 1))
	changed := usualLaunch()
	changed.Args[0] = "v2.js"
	all, err := user.Grid.Read(t.Context(), edits.Scope{})
	user.Check(err)
	if health := all.Servers[0].Entries[0].Health; health.Cause != "keys-withheld" {
		t.Errorf("the grid shows %+v", health)
	}
	for _, agrees := range []bool{false, true} {
		edit, err := user.Servers.PlanMoveKeys(t.Context(), edits.Scope{}, "notes")
		user.Check(err)
		_, err = user.Edits.Apply(edit, agrees)
		if key, _ := handOver(user, id, changed); (key != "") != agrees || !strings.Contains(edit.ConsentQuestion(), "node v2.js") {
			t.Errorf("after the answer %t to %q: got %q and %v", agrees, edit.ConsentQuestion(), key, err)
		}
	}
}

func TestOnlyItsUserCanReadTheKeyring(t *testing.T) {
	user, id, _ := userWithHeldKey(t)
	files, err := filepath.Glob(user.Home.Path("keys", id, "*"))
	user.Check(err)
	for _, path := range append(files, user.Home.Path("keys"), user.Home.Path("keys", id, "keys.json")) {
		info, err := os.Stat(path)
		user.Check(err)
		if info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %s", path, info.Mode())
		}
	}
}

func TestWhatAnEditorOrTheWrapperAddsIsNoReasonToRefuse(t *testing.T) {
	user, id, _ := userWithHeldKey(t)
	launch := usualLaunch()
	launch.Env["npm_config_user_agent"], launch.Env["UV_USE_IO_URING"] = "opencode/1", "0"
	if key, refusal := handOver(user, id, launch); key == "" {
		t.Errorf("with an editor's own variables: %s", refusal)
	}

	user.Write(apptest.CursorFile, `{"mcpServers": {"docs": {"url": "https://docs.invalid/my notes/${env:TEAM}/é",
		"headers": {"Authorization": "Bearer opensesame", "x-team": "tools "}}}}`)
	user.Apply(user.Servers.PlanMoveKeys(t.Context(), edits.Scope{}, "docs"))
	docs, err := user.Servers.Find(edits.Scope{}, "docs")
	user.Check(err)
	launch = ideconfig.Server{Name: "docs", URL: "https://docs.invalid/my%20notes/a/%C3%A9", Headers: map[string]string{"X-Team": "tools"}}
	if _, refusal := handOver(user, docs.Entries[0].Wrapper.Keys, launch); refusal != "" {
		t.Errorf("with the URL and the header as they are sent: %s", refusal)
	}
}

func TestANewKeyDoesNotTakeThePlaceOfAnother(t *testing.T) {
	user := apptest.NewUser(t)
	user.Write(apptest.CursorFile, `{"mcpServers": {"notes": {"command": "node", "env": {"NOTES_KEY": "opensesame"}}}}`)
	user.Apply(user.Servers.PlanMoveKeys(t.Context(), edits.Scope{}, "notes"))
	newCommand := servers.Spec{Command: []string{"node", "--token", "hunter2-hunter2"}}
	user.Apply(user.Servers.PlanAlter(t.Context(), servers.Alteration{Name: "notes", Spec: newCommand}))

	notes, err := user.Servers.Find(edits.Scope{}, "notes")
	user.Check(err)
	entry := notes.Entries[0]
	started := entry.WithKeys(user.Edits.Keyring.Held(entry.Wrapper.Keys))
	if entry.LiteralKey() != "" || started.Env["NOTES_KEY"] != "opensesame" || started.Args[1] != "hunter2-hunter2" {
		t.Errorf("%s is started as %+v", user.Read(apptest.CursorFile), started)
	}
}
