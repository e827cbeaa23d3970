package ideconfig

import (
	"slices"
	"strings"
	"testing"
)

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestASnippetIsReadInAnyShape(t *testing.T) {
	const entry = `{"command": "npx", "args": ["-y", "notes"], "env": {"A": "1"}}`
	for _, snippet := range []string{
		`{"mcpServers": {"notes": ` + entry + `}}`,
		"\ufeff{\r\n\u00a0\u00a0\"servers\": {\"notes\": " + entry + ",}, // for VS Code\r\n\"inputs\": []}",
		`{"McpServers": {"notes ": ` + strings.Replace(entry, "npx", " npx ", 1) + `}}`,
		`{"mcp": {"servers": {"notes": ` + entry + `}}}`,
		"Add this:\n```json\n\"notes\": " + entry + ",\n```\nand restart.",
		`"mcpServers": {"notes": ` + entry + `}`,
		`{"name": "notes", ` + entry[1:],
		`{"mcpServers": {"notes": {"transport": ` + entry + `}}}`,
		`{"context_servers": {"notes": {"command": {"path": "npx", "args": ["-y", "notes"], "env": {"A": "1"}}}}}`,
		`{"$schema": "x", "mcp": {"notes": {"type": "local", "command": ["npx", "-y", "notes"], "environment": {"A": "1"}}}}`,
		"[mcp_servers.notes]\ncommand = 'npx'\nargs = ['-y', 'notes']\n[mcp_servers.notes.env]\nA = '1'",
	} {
		entries, err := ReadSnippet(snippet)
		if err != nil || len(entries) != 1 || entries[0].Name != "notes" || entries[0].Summary() != "npx -y notes" || entries[0].Env["A"] != "1" {
			t.Errorf("%s\ngives %+v, %v", snippet, entries, err)
		}
	}
	for snippet, want := range map[string]string{
		`{"mcpServers": {}}`: "has no server",
		"{\n\"a\" 1}":        "line 2",
		`{"a": {"command": "x", "args": "-y x"}}`: "array of strings",
	} {
		if _, err := ReadSnippet(snippet); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", snippet, err, want)
		}
	}
}

func TestTranslation(t *testing.T) {
	const (
		refused = "(not written)"
		local   = `{"command": "x", "env": {"KEY": "${env:KEY}"}}`
		remote  = `{"url": "https://h/mcp", "headers": {"Authorization": "Bearer {env:KEY}"}}`
		keyed   = `{"url": "https://h/mcp", "headers": {"Authorization": "Bearer 0123456789"}}`
	)
	for _, c := range []struct{ snippet, editor, project, want, note string }{
		{local, "claude-code", "", `"command": "x", "args": [], "env": { "KEY": "${KEY}" }`, ""},
		{local, "opencode", "", `"type": "local", "command": ["x"], "environment": { "KEY": "{env:KEY}" }`, ""},
		{local, "codex", "", `command = "x" args = [] env_vars = ["KEY"]`, ""},
		{local, "claude-desktop", "", refused, "does not fill in ${env:KEY}"},
		{local, "cline", "", `"command": "x", "args": [] }`, "passes its own on: set KEY"},
		{local, "bob", "", `"command": "x", "args": [] }`, "not known whether Bob passes KEY on"},
		{`{"command": "x", "env": {"T": "${TOKEN}"}}`, "cline", "", refused, "does not fill in ${TOKEN}"},
		{`{"command": "x", "env": {"T": "${TOKEN}"}}`, "codex", "", refused, "does not fill in ${TOKEN}"},
		{`{"url": "${BASE}/mcp"}`, "cline", "", refused, "does not fill in ${BASE}"},
		{`{"command": "x", "env": {"KEY": "$KEY"}}`, "cursor", "", `"KEY": "${env:KEY}"`, ""},
		{`{"command": "x", "env": {"NOTES_KEY": "${input:key}"}}`, "codex", "", `env_vars = ["NOTES_KEY"]`, "now the variable NOTES_KEY"},
		{`{"command": "x", "args": ["${input:key}"]}`, "codex", "", refused, "does not fill in"},
		{`{"command": "x", "args": ["${DIR:-/srv}"]}`, "cursor", "", refused, "does not fill in ${DIR:-"},
		{`{"command": "x", "args": ["${DIR:-/srv}"], "env": {"DIR": "/data"}}`, "cursor", "", refused, "does not fill in ${DIR:-/srv}"},
		{`{"command": "x", "args": ["${DIR}"], "env": {"DIR": "/data"}}`, "codex", "", refused, "by its command or URL"},
		{`{"command": "x", "env": {"HF_TOKEN": "${HF_TOKEN:-}"}}`, "claude-code", "p", `"${HF_TOKEN:-}"`, ""},
		{`{"command": "x", "args": ["${OPT:-}"]}`, "cursor", "", refused, "does not fill in ${OPT:-}"},
		{`{"command": "x", "args": ["${OPT:-}"]}`, "vscode", "", `["${env:OPT}"]`, ""},
		{`{"command": "x", "env": {"DB_PASSWORD": "hunter2"}}`, "cursor", "p", `"DB_PASSWORD": "${env:DB_PASSWORD}"`, "set DB_PASSWORD"},
		{`{"command": "x", "args": ["-p", "hunter2"]}`, "cursor", "p", refused, "may be a key"},
		{`{"command": "x", "envFile": "/w/.env"}`, "codex", "", refused, "cannot read variables from /w/.env"},
		{`{"command": "x", "env": {"PYTHONPATH": "/w"}}`, "gemini", "", refused, "lets no entry set PYTHONPATH"},
		{`{"type": "ws", "url": "ws://h/mcp"}`, "claude-code", "", `"type": "ws"`, ""},
		{`{"type": "ws", "url": "ws://h/mcp"}`, "cursor", "", refused, "WebSocket"},
		{`{"command": "x", "disabled_tools": ["rm"]}`, "gemini", "", `"excludeTools": ["rm"]`, ""},
		{`{"command": "x", "includeTools": ["ls"]}`, "codex", "", `enabled_tools = ["ls"]`, ""},
		{`{"command": "x", "excludeTools": ["rm"]}`, "cursor", "", `"args": [] }`, "the tools that the original leaves out"},
		{`{"command": "x", "sandboxEnabled": true}`, "cursor", "", `"args": [] }`, "without the original's sandbox"},
		{`{"command": "x", "disabled": true}`, "claude-code", "", `"args": [] }`, "it would be on"},
		{`{"command": "x", "startup_timeout_sec": 60, "tool_timeout_sec": 5}`, "codex", "", `startup_timeout_sec = 60 tool_timeout_sec = 5`, ""},
		{`{"command": "x", "startup_timeout_sec": 60}`, "opencode", "", `"timeout": 60000`, ""},
		{`{"command": "x", "startup_timeout_sec": 60}`, "claude-code", "", refused, "Claude Code waits 30s"},
		{`{"url": "https://h/mcp", "headers": {"A": "${A}", "B": "Token ${B}"}}`, "codex", "", `"B:Token ${B}"] env_vars = ["A", "B"]`, "through"},
		{remote, "claude-desktop", "", refused, "does not fill in {env:KEY}"},
		{remote, "gemini", "", `"type": "http", "url": "https://h/mcp", "headers": { "Authorization": "Bearer ${KEY}" }`, ""},
		{remote, "roo", "", `"type": "streamable-http", "url": "https://h/mcp", "headers": { "Authorization": "Bearer ${env:KEY}" }`, ""},
		{remote, "codex", "", `url = "https://h/mcp" bearer_token_env_var = "KEY"`, ""},
		{remote, "zed", "", `"args": ["connect", "https://h/mcp", "--header", "Authorization:Bearer ${KEY}"]`, "set KEY where it is started"},
		{keyed, "codex", "", `http_headers = { Authorization = "Bearer 0123456789" }`, ""},
		{keyed, "claude-desktop", "", `"Authorization:${HEADER_AUTHORIZATION}"], "env": { "HEADER_AUTHORIZATION": "Bearer 0123456789" }`, "through `mcpdesk connect`"},
		{keyed, "cursor", "p", `"Authorization": "Bearer ${env:NOTES_TOKEN}"`, "set NOTES_TOKEN"},
		{"[mcp_servers.a]\nurl = 'https://h/mcp'\nbearer_token_env_var = 'KEY'", "kiro", "", `"Authorization": "Bearer ${KEY}"`, ""},
		{`{"type": "sse", "url": "https://h/sse"}`, "cline", "", `"type": "sse", "url"`, ""},
		{`{"type": "sse", "url": "https://h/sse"}`, "codex", "", `args = ["connect", "https://h/sse", "--sse"]`, "through"},
		{`{"url": "https://h/sse"}`, "claude-code", "", `"type": "sse"`, "ends in /sse"},
		{`{"command": "x", "env": {"API_KEY": "${K:-0123456789}"}}`, "gemini", "p", `"API_KEY": "${API_KEY}"`, "set API_KEY"},
		{`{"command": "x", "env": {"A": "${input:api-key}"}}`, "cursor", "", `"A": "${env:API_KEY}"`, "now the variable API_KEY"},
		{`{"command": "x", "env": {"A": "${A:-1}"}}`, "vscode", "", refused, "does not fill in ${A:-***}"},
		{`{"command": "x", "env": {"A": "pa$word"}}`, "gemini", "", `"A": "pa\\$word"`, ""},
		{`{"command": "x", "args": ["${workspaceFolder}"]}`, "gemini", "p", `/p"]`, "written out"},
		{`{"command": "x", "args": ["--header", "A:${B}"], "env": {"B": "1"}}`, "cursor", "", `"A:${B}"`, ""},
		{`{"command": "x", "cwd": "/w", "timeout": 5, "autoApprove": ["rm"]}`, "cline", "", `"args": [], "cwd": "/w" }`, "Not carried over: timeout, autoApprove."},
		{`{"command": "x", "cwd": "/w", "disabled": true}`, "zed", "", `"command": "/bin/sh", "args": ["-c", "cd \"$0\" && exec \"$@\"", "/w", "x"], "enabled": false }`, "a shell changes to it"},
		{`{"command": "x", "env": {"API_KEY": "<YOUR_KEY>"}}`, "cursor", "p", `"<YOUR_KEY>"`, "blank to fill in"},
	} {
		b := newBench(t, t.TempDir(), c.editor)
		host := hostWith("linux", b.home, nil)
		if c.project != "" {
			b.file = host.Files(b.file.Editor, b.home+"/p")[1]
		}
		entries, err := ReadSnippet(c.snippet)
		check(t, err)
		entries[0].Name = "notes"
		translation, err := host.Translate(entries[0], b.file, Server{Command: "/bin/mcpdesk"})
		if c.want == refused {
			if err == nil || !strings.Contains(err.Error(), c.note) {
				t.Errorf("%s for %s: got %v, want a refusal with %q", c.snippet, c.editor, err, c.note)
			}
			continue
		}
		check(t, err)
		spelt, notes := translation.Entry, slices.Concat(translation.Notes, translation.Loosened)
		check(t, b.apply(PlanEntry(spelt)).Err)
		if said := strings.Join(notes, " "); !strings.Contains(oneLine(b.text()), c.want) || !strings.Contains(said, c.note) || c.note == "" && said != "" {
			t.Errorf("%s for %s:\n got %s, and %q\nwant %s, and %q", c.snippet, c.editor, oneLine(b.text()), said, c.want, c.note)
		}
		if read, _ := Read(b.file).Entry("notes"); read.Fault != nil || read.WrongDialect() != "" || PlanEntry(spelt).Action() != "none" {
			t.Errorf("%s for %s does not read back: %v %s", c.snippet, c.editor, read.Fault, read.WrongDialect())
		}
	}
}
