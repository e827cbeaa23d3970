package ideconfig

import (
	"strings"
	"testing"
)

func TestEachEditorGetsItsOwnDialect(t *testing.T) {
	const (
		command = `"command": "/opt/mcp desk/é", "args": ["serve", "--stdio"]`
		url     = `"http://127.0.0.1:8787/mcp"`
	)
	for id, want := range map[string][2]string{
		"vscode":   {`"type": "stdio", ` + command, `"type": "http", "url": ` + url},
		"cursor":   {`"type": "stdio", ` + command, `"url": ` + url},
		"bob":      {command + `, "alwaysAllow": ["run_query"]`, `"type": "streamable-http", "url": ` + url + `, "alwaysAllow": ["run_query"]`},
		"windsurf": {command, `"url": ` + url},
		"cline":    {command + `, "autoApprove": ["run_query"]`, `"type": "streamableHttp", "url": ` + url + `, "autoApprove": ["run_query"]`},
	} {
		for i, server := range []Server{stdioServer, httpServer} {
			b := benchWith(t, id, "")
			b.put(server)
			got := strings.Join(strings.Fields(b.text()), " ")
			if want := `{ "` + b.file.Dialect().Root + `": { "desk": { ` + want[i] + ` } } }`; got != want {
				t.Errorf("%s, %s:\n got %s\nwant %s", id, server.Transport(), got, want)
			}
		}
	}
}

func TestWhatTheUserAddedToOurEntryStays(t *testing.T) {
	entry := func(command string) string {
		return `{"mcpServers": {"desk": {
	"disabled": true, // for now
	"command": "` + command + `", /* moved */ "args": [ "serve","--stdio" ],
	"alwaysAllow": [], "env": {"MINE": "1"},
}}}`
	}
	b := benchWith(t, "bob", entry("/old"))
	b.put(stdioServer)
	b.want(entry(stdioServer.Command))
}

func TestClinesNestedEntryStaysNested(t *testing.T) {
	entry := func(command string) string {
		return `{"mcpServers": {"desk": {"autoApprove": [], "transport": {"type": "stdio", "command": "` + command + `", "args": ["serve", "--stdio"]}}}}`
	}
	b := benchWith(t, "cline", entry("/old"))
	b.put(stdioServer)
	b.want(entry(stdioServer.Command))
}

func TestAFileThatCannotBeReadIsLeftAlone(t *testing.T) {
	for text, want := range map[string]string{
		"{\r\n  \"é\": 1 \"b\": 2\r\n}":      "line 2, column 10",
		"{\"a\": \"C:\\Users\"}":             `write a backslash as \\`,
		"{\"token\": hunter2}":               "line 1, column 11: a word that needs double quotes",
		"{\"mcpServers\": {":                 "the file ends before",
		"[]":                                 "must hold one object",
		"{\"mcpServers\": []}":               "line 1, column 16",
		"\xff\xfe{\x00}\x00":                 "UTF-16",
		`{"a":` + strings.Repeat("[", 1<<20): "nested deeper than the limit of 200",
	} {
		b := benchWith(t, "cursor", text)
		err := b.apply(PlanPut(b.file, stdioServer)).Err
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), b.file.Path) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.30q: got %v, want the path and %q", text, err, want)
		}
		b.want(text)
	}
}

func TestDiffAndSummaryMaskSecrets(t *testing.T) {
	b := benchWith(t, "cursor", `{"mcpServers": {"other": {"env": {"A": "s3cret"}}, "desk": {
		"command": "old", "args": ["--api-key", "s3cret", "--token=s3cret", "https://me:s3cret@host/?key=s3cret&page=2"],
		"env": {"ANY": "s3cret"}, "headers": {"X": "s3cret"}, "custom": "s3cret"}}}`)
	change := PlanPut(b.file, stdioServer)
	for _, shown := range []string{change.Diff(), change.Previous.Summary()} {
		if strings.Contains(shown, "s3cret") || !strings.Contains(shown, "host/?key=***&page=2") {
			t.Errorf("shown:\n%s", shown)
		}
	}
}
