package doctor_test

import (
	"fmt"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"testing"

	"mcpdesk/app"
	"mcpdesk/app/doctor"
	"mcpdesk/app/internal/apptest"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/wiretest"
)

const codexFile = ".codex/config.toml"

func healthOfAll(t testing.TB, services app.Services) ([]ideconfig.Entry, []doctor.Health) {
	configs := services.Doctor.Files.All("")
	var entries []ideconfig.Entry
	for _, config := range configs {
		entries = append(entries, config.Entries...)
	}
	return entries, services.Health.Of(t.Context(), "", configs, entries)
}

// healthOfNotes is that of the first entry named notes.
func healthOfNotes(t *testing.T, user apptest.User) doctor.Health {
	t.Helper()
	entries, healths := healthOfAll(t, user.Services)
	for i, entry := range entries {
		if entry.Name == "notes" {
			return healths[i]
		}
	}
	t.Fatal("no editor has notes")
	return doctor.Health{}
}

func serve(t *testing.T) (*wiretest.Server, string) {
	server := &wiretest.Server{}
	web := httptest.NewServer(server)
	t.Cleanup(web.Close)
	return server, web.URL
}

func notesWith(members string) string { return `{"mcpServers": {"notes": {` + members + `}}}` }

func TestHealthTellsWhatShowsWithoutALaunch(t *testing.T) {
	const url = `"url": "http://127.0.0.1:1/mcp"`
	const codexNotes = "[mcp_servers.notes]\ncommand = 'no-such-program'\n"
	for name, c := range map[string]struct {
		file, text string
		status     diagnose.Status
		cause      string
	}{
		"sound":             {apptest.CursorFile, notesWith(url), diagnose.Skip, ""},
		"malformed":         {apptest.CursorFile, notesWith(`"command": 7`), diagnose.Fail, "entry-malformed"},
		"no such command":   {apptest.CursorFile, notesWith(`"command": "no-such-program"`), diagnose.Fail, "command-not-found"},
		"editor's variable": {apptest.CursorFile, notesWith(`"command": "${workspaceFolder}/run"`), diagnose.Skip, ""},
		"placeholder":       {apptest.CursorFile, notesWith(url + `, "headers": {"Key": "YOUR_API_KEY"}`), diagnose.Warn, "placeholder"},
		"switched off":      {codexFile, codexNotes + "enabled = false\n", diagnose.Skip, ""},
		"blocked by entry":  {codexFile, codexNotes + "[mcp_servers.other]\ncommand = 7\n", diagnose.Fail, "entry-malformed"},
		"blocked by file":   {apptest.GeminiFile, notesWith(url + ","), diagnose.Fail, "config-syntax"},
	} {
		user := apptest.NewUser(t)
		user.Write(c.file, c.text)
		if got := healthOfNotes(t, user); got.Status != c.status || got.Cause != c.cause || got.Title == "" {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestHealthRemembersALaunchUntilTheEntryChanges(t *testing.T) {
	user := apptest.NewUser(t)
	server, url := serve(t)
	entry := fmt.Sprintf("[mcp_servers.notes]\nurl = %q\nhttp_headers = {X-Word = 'open-sesame'}\n", url)
	user.Write(codexFile, entry)
	user.Write("mcpdesk/health.json", `{"records": {`)
	if got := healthOfNotes(t, user); got.Status != diagnose.Skip || server.Count("initialize") > 0 {
		t.Fatalf("before a diagnosis: %+v", got)
	}
	_, err := user.Doctor.Diagnose(t.Context(), doctor.Diagnosis{Names: []string{"notes"}})
	user.Check(err)
	if strings.Contains(user.Read("mcpdesk/health.json"), "open-sesame") {
		t.Error("the file has a header's value")
	}
	for _, step := range []struct {
		added     string
		isChecked bool
	}{{"", true}, {"enabled = false\n", false}, {"enabled = true\n", true}, {"env_http_headers = {X-Other = 'OTHER'}\n", false}} {
		user.Write(codexFile, entry+step.added)
		if got := healthOfNotes(t, user); got.CheckedAt.IsZero() == step.isChecked {
			t.Errorf("with %q: %+v", step.added, got)
		}
	}
}

func TestHealthStartsTheLoginShellOnce(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no editor asks a login shell there")
	}
	user := apptest.NewUser(t)
	user.Write("shell", "#!/bin/sh\necho started >> starts\n")
	user.Check(os.Chmod(user.Path("shell"), 0o755))
	home := user.Home
	home.Host.Getenv = func(name string) string { return map[string]string{"SHELL": user.Path("shell")}[name] }
	services := app.Assemble(home)
	for _, command := range []string{"no-such-program", "nor-this-other-one"} {
		user.Write(apptest.CursorFile, notesWith(`"command": "`+command+`"`))
		if _, healths := healthOfAll(t, services); !strings.Contains(healths[0].Detail, command) {
			t.Errorf("%s: %+v", command, healths[0])
		}
	}
	if starts := user.Read("starts"); starts != "started\n" {
		t.Errorf("the shell's log is %q", starts)
	}
}
