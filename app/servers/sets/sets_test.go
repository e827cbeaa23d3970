package sets_test

import (
	"strings"
	"testing"

	"mcpdesk/app/edits"
	"mcpdesk/app/internal/apptest"
	"mcpdesk/ideconfig"
)

const twoServers = `{"mcpServers": {"notes": {"command": "sh"}, "clock": {"command": "sh"}}}`

func TestASetForOneEditorLeavesTheOthersAlone(t *testing.T) {
	user := apptest.NewUser(t)
	user.Write(apptest.CursorFile, twoServers)
	user.Write(apptest.GeminiFile, twoServers)
	_, err := user.Sets.Save("Café work", edits.Scope{Editors: []string{"cursor"}})
	user.Check(err)
	user.Apply(user.Servers.PlanSwitch(edits.Scope{}, ideconfig.Off, "clock"))

	user.Apply(user.Sets.PlanUse(" cafe\u0301  WORK", edits.Scope{}))
	all, err := user.Grid.Read(t.Context(), edits.Scope{})
	user.Check(err)
	inCursor, _ := all.Servers[0].In("cursor")
	inGemini, _ := all.Servers[0].In("gemini")
	if !inCursor.Enabled || inGemini.Enabled {
		t.Errorf("got %+v", all.Servers[0])
	}
}

func TestAProjectsSetSwitchesNothingElsewhere(t *testing.T) {
	user := apptest.NewUser(t)
	user.Write(".claude.json", twoServers)
	user.Write("project/README", "")
	project := edits.Scope{Project: user.Path("project")}
	user.Apply(user.Servers.PlanSwitch(project, ideconfig.Off, "clock"))
	_, err := user.Sets.Save("quiet", project)
	user.Check(err)
	user.Apply(user.Servers.PlanSwitch(project, ideconfig.On, "clock"))

	user.Apply(user.Sets.PlanUse("quiet", edits.Scope{}))
	for scope, wantOn := range map[string]bool{"": true, project.Project: false} {
		all, err := user.Grid.Read(t.Context(), edits.Scope{Project: scope})
		user.Check(err)
		if cell, _ := all.Servers[0].In("claude-code"); cell.Enabled != wantOn {
			t.Errorf("in %q: got %+v", scope, cell)
		}
	}
}

func TestADamagedFileOfSetsIsNotOverwritten(t *testing.T) {
	const damaged = `{"sets": {"mine": {"on": 3}}}`
	user := apptest.NewUser(t)
	user.Write(apptest.CursorFile, twoServers)
	user.Write("mcpdesk/sets.json", damaged)
	_, err := user.Sets.Save("new", edits.Scope{})
	if err == nil || !strings.Contains(err.Error(), "line 1") || user.Read("mcpdesk/sets.json") != damaged {
		t.Errorf("got %v", err)
	}
}
