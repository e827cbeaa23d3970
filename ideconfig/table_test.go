package ideconfig

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mcpdesk/ideconfig/editors"
)

// These tests cover each row of the table of editors, so that a slip in a new one shows at once.

// editorsOwnVariables are those by which a user moves an editor's files. A new one belongs here.
var editorsOwnVariables = []string{
	"CONTINUE_GLOBAL_DIR", "CRUSH_GLOBAL_CONFIG", "GOOSE_PATH_ROOT", "QWEN_HOME", "WINCONFIG", "WINLOCAL",
	"CLAUDE_CONFIG_DIR", "CLINE_DATA_DIR", "CLINE_DIR", "CLINE_MCP_SETTINGS_PATH", "CODEX_HOME", "COPILOT_HOME", "GEMINI_CLI_HOME", "LOCALAPPDATA", "OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR", "VSCODE_APPDATA", "VSCODE_EXTENSIONS", "VSCODE_PORTABLE", "XDG_DATA_HOME",
}

func TestEachEditorsRowIsWhole(t *testing.T) {
	manual, err := os.ReadFile("../docs/editors.md")
	check(t, err)
	host := hostWith("linux", t.TempDir(), nil)
	for _, row := range editors.All {
		if row.Name == "" || row.NextStep == "" || len(row.ClientNames) == 0 || len(host.UserFiles(row)) == 0 {
			t.Errorf("%s needs a Name, a NextStep, ClientNames and a user file on Linux", row.ID)
		}
		if !strings.Contains(string(manual), "`"+row.ID+"`") {
			t.Errorf("docs/editors.md does not have the id `%s`", row.ID)
		}
		paths := slices.Clone(row.Folders)
		for _, file := range row.Files() {
			paths = append(paths, file.Paths...)
			for form := range strings.FieldsSeq(file.Dialect.Variables.Forms) {
				if !slices.Contains(slices.Concat(envForms, fileForms), form) && parseVariable(form).form != form {
					t.Errorf("%s: %s is no form of variable that we know", row.ID, form)
				}
			}
		}
		for _, path := range paths {
			name, _, _ := strings.Cut(strings.TrimPrefix(string(path), "$"), "/")
			if !isInProject(path) && host.pathVariable(name) == "" && !slices.Contains(editorsOwnVariables, name) {
				t.Errorf("%s: %s starts with a variable that we do not know", row.ID, path)
			}
		}
	}
}

func TestEachEditorReadsBackWhatIsWrittenForIt(t *testing.T) {
	local := Server{Name: "local", Command: "notes", Args: []string{"--flag"}, Env: map[string]string{"MODE": "demo"}}
	remote := Server{Name: "remote", URL: "https://example.com/mcp", Headers: map[string]string{"X-Team": "demo"}}
	for _, row := range editors.All {
		for i := range row.Files() {
			file := File{Editor: row, Path: filepath.Join(t.TempDir(), "config"), spec: row.Files()[i]}
			for _, server := range []Server{local, remote} {
				if server.URL != "" && file.Dialect().StdioOnly {
					continue
				}
				check(t, os.WriteFile(file.Path, []byte(Snippet(file.Dialect(), server)), 0o644))
				got, _ := Read(file).Entry(server.Name)
				isSame := got.SameServer(server) && maps.Equal(got.Env, server.Env) && maps.Equal(got.Headers, server.Headers)
				if !isSame || got.IsInvalid() || got.Ignored() != "" || file.Dialect().Root == "" {
					t.Errorf("%s, %s: %s reads as %+v", row.ID, file.spec.Paths[0], Snippet(file.Dialect(), server), got.Server)
				}
			}
		}
	}
}
