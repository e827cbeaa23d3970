package servers_test

import (
	"fmt"
	"strings"
	"testing"

	"mcpdesk/app/edits"
	"mcpdesk/app/internal/apptest"
	"mcpdesk/app/servers"
)

func TestNoSecretLeavesInAnExport(t *testing.T) {
	const secret = "Zx81hunter2Qw77Lm"
	for _, entry := range []string{
		`{"command": "a", "env": {"GITHUB_TOKEN": "HIDDEN"}}`,
		`{"command": "a", "env": {"password": "HIDDEN"}}`,
		`{"command": "a", "env": {"ANYTHING": "ghp_HIDDENabcdefghijklmnopqrs"}}`,
		`{"command": "a", "env": {"DATABASE_URL": "postgres://me:HIDDEN@db/app"}}`,
		`{"command": "a", "env": {"API_KEY": "${env:KEY}HIDDEN"}}`,
		`{"command": "a", "env": {"OPENAPI_MCP_HEADERS": "{\"Authorization\": \"Bearer HIDDEN\"}"}}`,
		`{"command": "a", "args": ["--api-key", "HIDDEN"]}`,
		`{"command": "a", "args": ["--token=HIDDEN"]}`,
		`{"command": "a", "args": ["postgres://me:HIDDEN@db/app"]}`,
		`{"command": "a", "args": ["--config", "{\"apiKey\":\"HIDDEN\"}"]}`,
		`{"command": "docker", "args": ["run", "-e", "SLACK_TOKEN=HIDDEN", "image"]}`,
		`{"command": "npx", "args": ["mcp-remote", "https://a.example", "--header", "Authorization: Bearer HIDDEN"]}`,
		`{"command": "sh", "args": ["-c", "API_KEY=HIDDEN server"]}`,
		`{"command": "server --password HIDDEN"}`,
		`{"command": "a" /* my key is HIDDEN */, "description": "key HIDDEN"}`,
		`{"url": "https://a.example/mcp?api_key=HIDDEN"}`,
		`{"url": "https://me:HIDDEN@a.example/mcp"}`,
		`{"url": "https://a.example/api/mcp/s/HIDDENHIDDEN/mcp"}`,
		`{"url": "https://a.example", "headers": {"Authorization": "Bearer HIDDEN"}}`,
		`{"url": "https://a.example", "headers": {"Cookie": "session=HIDDEN"}}`,
		`{"url": "https://a.example", "auth": {"CLIENT_SECRET": "HIDDEN"}}`,
	} {
		user := apptest.NewUser(t)
		user.Write(apptest.CursorFile, `{"mcpServers": {"one": `+strings.ReplaceAll(entry, "HIDDEN", secret)+`}}`)
		export, err := user.Servers.Export(edits.Scope{})
		user.Check(err)
		if strings.Contains(fmt.Sprint(export), secret) {
			t.Errorf("%s is exported as %s", entry, export.Text)
		}
	}
}

func TestAnExportBecomesTheSameServersInAnotherHome(t *testing.T) {
	author, reader := apptest.NewUser(t), apptest.NewUser(t)
	entryOf := func(user apptest.User, key string) string {
		return fmt.Sprintf(`{"command": "sh", "args": [%q], "env": {"API_TOKEN": %q}}`, user.Path("notes/run.sh"), key)
	}
	author.Write(apptest.CursorFile, `{"mcpServers": {"notes": `+entryOf(author, "authors-key")+`}}`)
	export, err := author.Servers.Export(edits.Scope{})
	author.Check(err)

	wanted := servers.Addition{Scope: edits.Scope{Editors: []string{"codex"}}, Snippet: export.Text}
	if blanks, err := reader.Servers.Blanks(wanted); len(blanks) != 1 || blanks[0].Name != "API_TOKEN" {
		t.Fatalf("the blanks are %v, %v", blanks, err)
	}
	wanted.Values = map[string]string{"API_TOKEN": "readers-key"}
	edit, err := reader.Servers.PlanImport(t.Context(), wanted)
	reader.Check(err)
	if question := edit.ConsentQuestion(); !strings.Contains(question, "notes: sh ") || strings.Contains(question, "readers-key") {
		t.Errorf("it asks %q", question)
	}
	_, err = reader.Edits.Apply(edit, true)
	reader.Check(err)
	if got := reader.Read(".codex/config.toml"); !strings.Contains(got, reader.Path("notes/run.sh")) || !strings.Contains(got, "readers-key") {
		t.Errorf("got %s", got)
	}
}

func TestImportingAnExportAgainKeepsTheWorkingKeys(t *testing.T) {
	const original = `{"mcpServers": {
  "notes": {"command": "sh", "args": ["--token", "opensesame"], "env": {"API_TOKEN": "hunter2222"}},
  "docs": {"url": "https://a.example/mcp", "headers": {"Authorization": "Bearer hunter3333"}},
  "other": {"command": "sh", "env": {"API_TOKEN": "hunter4444"}}}}`
	user := apptest.NewUser(t)
	user.Write(apptest.CursorFile, original)
	export, err := user.Servers.Export(edits.Scope{})
	user.Check(err)
	scope := edits.Scope{Editors: []string{"claude-code", "cursor"}}
	edit, err := user.Servers.PlanImport(t.Context(), servers.Addition{Scope: scope, Snippet: export.Text})
	user.Check(err)
	report, err := user.Edits.Apply(edit, true)
	user.Check(err)
	if got := user.Read(apptest.CursorFile); got != original || report.Summary() != "Updated Claude Code." {
		t.Errorf("%s Cursor has %s", report.Summary(), got)
	}
}

func TestAnImportKeepsAKeyOnlyForTheSameServer(t *testing.T) {
	const present = `{"mcpServers": {"docs": {"url": "https://a.example/mcp", "headers": {"X-Api-Key": "hunter2222"}}}}`
	for address, keepsKey := range map[string]bool{"https://a.example/mcp": true, "https://b.example/mcp": false} {
		user := apptest.NewUser(t)
		user.Write(apptest.CursorFile, present)
		file := `{"mcpServers": {"docs": {"url": "` + address + `", "headers": {"X-Api-Key": "${DOCS_KEY}", "X-Team": "tools"}}}}`
		edit, err := user.Servers.PlanImport(t.Context(), servers.Addition{Snippet: file})
		user.Check(err)
		_, err = user.Edits.Apply(edit, true)
		user.Check(err)
		if got := user.Read(apptest.CursorFile); strings.Contains(got, "hunter2222") != keepsKey || !strings.Contains(got, "X-Team") {
			t.Errorf("%s: got %s", address, got)
		}
	}
}
