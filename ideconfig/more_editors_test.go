package ideconfig

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestARecordOfAnEarlierReleaseStillUndoesATOMLEdit(t *testing.T) {
	b := benchWith(t, "codex", "model = 'x'\n")
	b.put(stdioServer)
	records, err := filepath.Glob(filepath.Join(b.history.Dir, "*", "*.json"))
	check(t, err)
	record, err := os.ReadFile(records[0])
	check(t, err)
	older := regexp.MustCompile(`"file_format":\s*"toml",`).ReplaceAll(record, []byte(`"toml": true,`))
	if len(older) == len(record) {
		t.Fatalf("the record has no format: %s", record)
	}
	check(t, os.WriteFile(records[0], older, 0o600))
	b.write("# by hand\n" + b.text()) // so that the undo has to parse the file

	b.undo()
	b.want("# by hand\nmodel = 'x'\n")
}

func TestVisualStudiosServersAreMisplacedOnlyWhereItIsNotInstalled(t *testing.T) {
	home, project := t.TempDir(), t.TempDir()
	check(t, os.MkdirAll(filepath.Join(home, "AppData", "Local", "Microsoft", "VisualStudio"), 0o755))
	check(t, os.WriteFile(filepath.Join(project, ".mcp.json"), []byte(`{"servers": {"notes": {"command": "notes"}}}`), 0o644))
	count := func(system, id string) (entries, misplaced int) {
		for _, config := range new(Reader).Configs(hostWith(system, home, nil), editor(id), project) {
			entries, misplaced = entries+len(config.Entries), misplaced+len(config.Misplaced)
		}
		return entries, misplaced
	}
	for _, test := range []struct {
		system, id         string
		entries, misplaced int
	}{
		{"windows", "visual-studio", 1, 0},
		{"windows", "claude-code", 0, 0},
		{"windows", "vscode", 0, 0},
		{"linux", "visual-studio", 0, 0},
		{"linux", "claude-code", 0, 1},
	} {
		if entries, misplaced := count(test.system, test.id); entries != test.entries || misplaced != test.misplaced {
			t.Errorf("%s on %s has %d entries and %d misplaced", test.id, test.system, entries, misplaced)
		}
	}
}

func TestAKeyThatCrushGetsFromACommandIsNotInItsFile(t *testing.T) {
	const servers = `{"mcp": {"notes": {"type": "stdio", "command": "notes", "args": ["--token", "$(vault read a)"], "env": {"API_KEY": "VALUE"}}}}`
	for value, want := range map[string]string{"$(vault read b)": "", "hunter22": "the variable API_KEY"} {
		entry, _ := Read(benchWith(t, "crush", strings.Replace(servers, "VALUE", value, 1)).file).Entry("notes")
		if got := entry.LiteralKey(); got != want {
			t.Errorf("%s: got %q, want %q", value, got, want)
		}
	}
}

func TestGooseFillsHeadersInFromTheEntrysOwnVariables(t *testing.T) {
	b := benchWith(t, "goose", "extensions:\n  docs:\n    type: streamable_http\n    uri: https://docs.invalid/${TEAM}\n"+
		"    envs: {TEAM: ours}\n    env_keys: [KEY]\n    headers: {Authorization: Bearer $KEY}\n")
	entry, _ := Read(b.file).Entry("docs")
	filled := hostWith("linux", b.home, map[string]string{"KEY": "secret"}).Fill(entry, "")
	if filled.Gap != nil || filled.URL != "https://docs.invalid/ours" || filled.Headers["Authorization"] != "Bearer secret" {
		t.Errorf("got %+v and %v", filled.Server, filled.Gap)
	}
	if entry.CheckWrappable() == nil {
		t.Error("behind a wrapper, nothing would fill them in")
	}
}

func TestAmazonQFillsVariablesInOnlyInValues(t *testing.T) {
	b := newBench(t, t.TempDir(), "amazon-q")
	host := hostWith("linux", b.home, nil)
	spelt, err := host.Translate(Entry{Server: Server{Command: "notes", Env: map[string]string{"A": "${B}"}}}, b.file, Server{})
	if err != nil || spelt.Env["A"] != "${env:B}" {
		t.Errorf("got %v and %v", spelt.Env, err)
	}
	if _, err := host.Translate(Entry{Server: Server{Command: "notes", Args: []string{"${env:B}"}}}, b.file, Server{}); err == nil {
		t.Error("a variable in an argument was not refused")
	}
}
