package servers_test

import (
	"os"
	"strings"
	"testing"

	"mcpdesk/app/edits"
	"mcpdesk/app/internal/apptest"
	"mcpdesk/app/servers"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
)

// statesOf gives, for example, "cursor on, gemini off".
func statesOf(t *testing.T, user apptest.User, name string, editors ...string) string {
	t.Helper()
	all, err := user.Grid.Read(t.Context(), edits.Scope{Editors: editors})
	user.Check(err)
	one, err := all.Only(name)
	user.Check(err)
	var states []string
	for _, cell := range one.Servers[0].Entries {
		states = append(states, cell.Editor+map[bool]string{true: " on", false: " off"}[cell.Enabled])
	}
	return strings.Join(states, ", ")
}

func TestEveryEditorsServerCanBeSwitchedOffAndOn(t *testing.T) {
	for _, editor := range editors.All {
		user, scope := apptest.NewUser(t), edits.Scope{Editors: []string{editor.ID}}
		addition := servers.Addition{Scope: scope, Name: "notes", Spec: servers.Spec{Command: []string{"sh"}}}
		user.Apply(user.Servers.PlanAdd(t.Context(), addition))
		for _, turn := range []ideconfig.Turn{ideconfig.Off, ideconfig.On} {
			user.Apply(user.Servers.PlanSwitch(scope, turn, "notes"))
			if got, want := statesOf(t, user, "notes", editor.ID), editor.ID+" "+string(turn); !strings.Contains(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}

func TestOffAndOnGiveAHandWrittenFileBackAsItWas(t *testing.T) {
	for name, files := range map[string][]string{
		"notes": {apptest.CursorFile, ".codex/config.toml", ".config/opencode/opencode.json"},
		"docs":  {apptest.CursorFile},
		"clock": {".claude.json", apptest.GeminiFile},
	} {
		user := apptest.NewUser(t)
		for _, file := range files {
			user.Write(file, handWrittenFiles[file])
		}
		user.Apply(user.Servers.PlanSwitch(edits.Scope{}, ideconfig.Off, name))
		user.Apply(user.Servers.PlanSwitch(edits.Scope{}, ideconfig.On, name))
		for _, file := range files {
			if got := user.Read(file); got != handWrittenFiles[file] {
				t.Errorf("%s in %s: got %q", name, file, got)
			}
		}
	}
}

func TestAnEntryKeepsItsCommentsWhileItIsOffEvenWithoutTheHistory(t *testing.T) {
	user := apptest.NewUser(t)
	user.Write(apptest.CursorFile, handWrittenFiles[apptest.CursorFile])
	user.Apply(user.Servers.PlanSwitch(edits.Scope{}, ideconfig.Off, "notes"))
	if strings.Contains(user.Read(apptest.CursorFile), `"notes"`) {
		t.Fatal("Cursor still has the entry")
	}
	user.Check(os.RemoveAll(user.Edits.History.Dir))
	user.Apply(user.Servers.PlanSwitch(edits.Scope{}, ideconfig.On, "notes"))
	for _, comment := range []string{"// mine", "// café", "/* why */", "// the team's"} {
		if got := user.Read(apptest.CursorFile); strings.Count(got, comment) != 1 {
			t.Errorf("want %s once in %q", comment, got)
		}
	}
}

// A move makes its copy first, so a crash before its second write leaves the entry in both files.
func TestACrashBetweenTheTwoWritesOfASwitchLosesNothing(t *testing.T) {
	const original = `{"mcpServers": {"notes": {"command": "sh"}}}`
	for _, next := range []ideconfig.Turn{ideconfig.Off, ideconfig.On} {
		user := apptest.NewUser(t)
		user.Write(apptest.CursorFile, original)
		edit, err := user.Servers.PlanSwitch(edits.Scope{}, ideconfig.Off, "notes")
		user.Check(err)
		user.Edits.History.Apply("disable", edit.Changes()[:1])
		if got := statesOf(t, user, "notes"); got != "cursor on" || len(user.Edits.Parking.Names()) != 1 {
			t.Fatalf("after the crash: got %q, and %v are kept", got, user.Edits.Parking.Names())
		}

		user.Apply(user.Servers.PlanSwitch(edits.Scope{}, next, "notes"))
		if got := statesOf(t, user, "notes"); got != "cursor "+string(next) {
			t.Errorf("after switching it %s: got %q", next, got)
		}
		user.Apply(user.Servers.PlanSwitch(edits.Scope{}, ideconfig.On, "notes"))
		if got := user.Read(apptest.CursorFile); got != original || len(user.Edits.Parking.Names()) > 0 {
			t.Errorf("in the end: got %q, and %v are kept", got, user.Edits.Parking.Names())
		}
	}
}

func TestSwitchingSeveralInAnyOrderEndsWithTheFilesAsTheyWere(t *testing.T) {
	const original = `{"mcpServers": {"c": {"command": "sh"},  "a": {"command": "sh"}, /* b */ "b": {"command": "sh"}}}`
	files := []string{"project/" + apptest.CursorFile, "project/" + apptest.GeminiFile}
	user := apptest.NewUser(t)
	for _, file := range files {
		user.Write(file, original)
	}
	project := edits.Scope{Project: user.Path("project")}
	user.Apply(user.Servers.PlanSwitch(project, ideconfig.Off, "a", "c"))
	user.Apply(user.Servers.PlanSwitch(project, ideconfig.Off, "b"))
	user.Apply(user.Servers.PlanSwitch(project, ideconfig.On, "a"))
	user.Apply(user.Servers.PlanSwitch(project, ideconfig.On, "b", "c"))
	for _, file := range files {
		if got := user.Read(file); got != original {
			t.Errorf("%s has %s", file, got)
		}
	}
}

func TestACommentThatWasAddedWhileAServerWasOffStays(t *testing.T) {
	user := apptest.NewUser(t)
	user.Write(apptest.CursorFile, `{"mcpServers": {"a": {"command": "sh"}, "b": {"command": "sh"}}}`)
	user.Apply(user.Servers.PlanSwitch(edits.Scope{}, ideconfig.Off, "a"))
	user.Write(apptest.CursorFile, "// by hand\n"+user.Read(apptest.CursorFile))
	user.Apply(user.Servers.PlanSwitch(edits.Scope{}, ideconfig.Off, "b"))
	user.Apply(user.Servers.PlanSwitch(edits.Scope{}, ideconfig.On, "a", "b"))
	if got := user.Read(apptest.CursorFile); !strings.HasPrefix(got, "// by hand\n") {
		t.Errorf("got %s", got)
	}
}
