package launch_test

import (
	"slices"
	"strings"
	"testing"

	"mcpdesk/ideconfig"
	"mcpdesk/runtime/launch"
)

func TestAChildOnWindowsGetsWhatTheSDKPassesOn(t *testing.T) {
	passedOn := []string{"HOMEDRIVE=C:", `HOMEPATH=\Users\ada`, "PROCESSOR_ARCHITECTURE=AMD64", `PROGRAMFILES=C:\Program Files`}
	terminal := ideconfig.ParseEnvironment(append([]string{"DATABASE_URL=postgres://db"}, passedOn...))
	host := ideconfig.Host{
		OS:       "windows",
		Home:     t.TempDir(),
		Getenv:   func(name string) string { return terminal[name] },
		Terminal: func() ideconfig.Environment { return terminal },
	}
	editor, err := ideconfig.EditorByID("claude-desktop")
	if err != nil {
		t.Fatal(err)
	}
	entry := ideconfig.Entry{Server: ideconfig.Server{Command: "notes"}, File: host.UserFiles(editor)[0]}
	got := launch.AsEditorWould(host, host.Fill(entry, "")).Env
	got = slices.DeleteFunc(got, func(line string) bool { return strings.HasPrefix(line, "PATH=") })
	slices.Sort(got)
	if !slices.Equal(got, passedOn) {
		t.Errorf("got %q, want %q", got, passedOn)
	}
}
