package servers_test

import (
	"slices"
	"testing"

	"mcpdesk/app/internal/apptest"
	"mcpdesk/app/servers"
	"mcpdesk/ideconfig"
)

func TestACommandSurvivesTheEditForm(t *testing.T) {
	words := []string{`C:\Program Files\node.exe`, `C:\plain\path`, "it's", `{"a": "b c"}`, "", "two\nlines", " padded "}
	lines := servers.WordsAsLines(ideconfig.Server{Command: words[0], Args: words[1:]}.Summary())
	if got := servers.WordsOfLines(lines); !slices.Equal(got, words) {
		t.Errorf("the lines\n%s\nare read as %q", lines, got)
	}
	if got := servers.WordsOfLines("node\r\n\n  my notes \n"); !slices.Equal(got, []string{"node", "my notes"}) {
		t.Errorf("typed lines are read as %q", got)
	}
}

func TestTheImportFormReadsAFileThatPowerShellHasSaved(t *testing.T) {
	user := apptest.NewUser(t)
	user.Write("servers.json", "\xff\xfe{\x00}\x00") // UTF-16
	if wanted, err := user.Servers.ReadImport(user.Path("servers.json")); wanted.Snippet != "{}" {
		t.Errorf("got %q, %v", wanted.Snippet, err)
	}
}
