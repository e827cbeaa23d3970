package servers_test

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"mcpdesk/app/edits"
	"mcpdesk/app/internal/apptest"
	"mcpdesk/app/servers"
	"mcpdesk/ideconfig"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "2", "rapid.checks": "20", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil { // the command line is parsed later, and outranks these
			panic(err)
		}
	}
	m.Run()
}

// handWrittenFiles have every kind of switch, and the habits of people who write them by hand.
var handWrittenFiles = map[string]string{
	apptest.CursorFile: "\ufeff{\r\n\t// mine\r\n\t\"mcpServers\": {\r\n\t\t// café\r\n\t\t\"notes\": {\"command\": \"sh\", /* why */ \"args\": [\"a\"]},\r\n" +
		"\t\t\"docs\": {\"url\": \"https://example.invalid/mcp\"}, // the team's\r\n\t},\r\n}",
	apptest.GeminiFile: `{"theme": "dark", "mcp": {"excluded": ["docs"]},
  "mcpServers": {"docs": {"httpUrl": "https://example.invalid/mcp"}, "clock": {"command": "sh", "env": {"TZ": "UTC", "PIN": "a1b2c3d4"}}}}`,
	".codex/config.toml": "model = 'o' # mine\n\n# my notes\n[mcp_servers.notes]\ncommand = 'sh'\nenv = { LEVEL = '1', API_TOKEN = 'hunter22' }\n\n" +
		"[mcp_servers.clock]\ncommand = \"sh\"\nenabled = false\n\n[mcp_servers.clock.env]\nTZ = \"UTC\"\n\n[profiles.x]\nmodel = 'p'\n",
	".claude.json":                      `{"numStartups":3,"mcpServers":{"clock":{"type":"stdio","command":"sh","args":[]}}}`,
	".codeium/windsurf/mcp_config.json": "{\n    \"mcpServers\": {\n        \"notes\": {\"command\": \"sh\", \"disabled\": true}\n    }\n}\n",
	".config/opencode/opencode.json":    "{\n  \"mcp\": {\"notes\": {\"type\": \"local\", \"command\": [\"sh\", \"b\"]}}\n}\n",
	".config/goose/config.yaml": "extensions:\n  todo: {type: platform, name: todo, enabled: true}\n  # mine\n  notes:\n    name: notes\n" +
		"    type: stdio\n    enabled: true\n    cmd: 'sh' # why\n    args:\n    - a\n    envs: {}\nGOOSE_MODEL: x\n",
	".continue/config.yaml": "name: Mine\nmcpServers:\n  - uses: team/block\n  - name: docs # the team's\n    url: https://example.invalid/mcp\n" +
		"  - {name: clock, command: sh, env: {TZ: UTC}}\n",
	"project/.mcp.json":        `{"mcpServers": {"docs": {"type": "http", "url": "https://example.invalid/team"}}}`,
	"project/.cursor/mcp.json": `{"mcpServers": {"clock": {"command": "sh"}}}`,
}

func TestAnyCommandsUndoneRestoreEveryByteAndRedoneGiveThemAgain(t *testing.T) {
	made := map[string]int{}
	rapid.Check(t, func(draws *rapid.T) {
		user := newTypist(t, draws)
		states := []folderState{stateOf(user.User)}
		user.typeCommands(func(command string) {
			made[command]++
			states = append(states, stateOf(user.User))
		})
		for _, want := range slices.Backward(states[:len(states)-1]) {
			user.wantState("undo", user.Edits.Undo, want)
		}
		for _, want := range states[1:] {
			user.wantState("redo", user.Edits.Redo, want)
		}
	})
	// A short run draws too few cases to reach every command.
	if !testing.Short() && len(made) != len(commands) {
		t.Errorf("only these commands ever changed a file: %v", made)
	}
}

func TestAnyCommandsUndoneAfterAHandEditKeepItAndRestoreTheServers(t *testing.T) {
	rapid.Check(t, func(draws *rapid.T) {
		user := newTypist(t, draws)
		before, count := user.describeServers(), 0
		user.typeCommands(func(string) { count++ })
		const byHand = " \t \n" // which every editor takes, unlike a comment
		for path := range handWrittenFiles {
			user.Write(path, user.Read(path)+byHand)
		}
		for range count {
			if report, err := user.Edits.Undo(); err != nil || !report.OK {
				draws.Fatalf("%v %+v", err, report)
			}
		}
		if after := user.describeServers(); after != before {
			draws.Fatalf("the servers were\n%s\nand are\n%s", before, after)
		}
		for path := range handWrittenFiles {
			if !strings.Contains(user.Read(path), byHand) {
				draws.Fatalf("%s has lost the hand edit", path)
			}
		}
	})
}

func newTypist(t *testing.T, draws *rapid.T) typist {
	user := apptest.NewUser(t)
	for path, text := range handWrittenFiles {
		user.Write(path, text)
	}
	_, err := user.Sets.Save("first", edits.Scope{})
	user.Check(err)
	return typist{user, draws}
}

func (u typist) typeCommands(onChange func(command string)) {
	for range rapid.IntRange(3, 8).Draw(u.draws, "commands") {
		command := u.pick(slices.Sorted(maps.Keys(commands))...)
		edit, err := commands[command](u)
		if err != nil {
			continue // such as a name that no editor has
		}
		report, err := u.Edits.Apply(edit, true)
		u.Check(err)
		if report.Changed() {
			onChange(command)
		}
	}
}

func (u typist) describeServers() (text string) {
	all, err := u.Grid.Read(u.draws.Context(), edits.Scope{Project: u.Path("project")})
	u.Check(err)
	for _, row := range all.Servers {
		for _, entry := range u.Grid.Details(all, row) {
			text += fmt.Sprintln(row.Name, entry.Editor, entry.Level, entry.Enabled, entry.Target, entry.Env, entry.Watched, entry.HeldKeys)
		}
	}
	return text
}

func (u typist) wantState(name string, step func() (edits.Report, error), want folderState) {
	if report, err := step(); err != nil || !report.OK {
		u.draws.Fatalf("%s: %v %+v", name, err, report)
	}
	got := stateOf(u.User)
	for _, path := range slices.Concat(slices.Collect(maps.Keys(got)), slices.Collect(maps.Keys(want))) {
		if got[path] != want[path] {
			u.draws.Fatalf("after the %s, %s is\n%q, and not\n%q", name, path, got[path], want[path])
		}
	}
}

// folderState has the permissions and bytes of each editor's file, and of each file with entries that are switched off.
type folderState map[string]string

func stateOf(user apptest.User) folderState {
	state := folderState{}
	user.Check(filepath.WalkDir(user.Path("."), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if inOurHome, _ := filepath.Rel(user.Home.Dir, path); filepath.IsLocal(inOurHome) && filepath.Dir(path) != user.Edits.Parking.Dir {
			return nil
		}
		info, err := entry.Info()
		user.Check(err)
		text, err := os.ReadFile(path)
		state[path] = fmt.Sprint(info.Mode(), " ", string(text))
		return err
	}))
	return state
}

// typist draws what a user gives a command.
type typist struct {
	apptest.User
	draws *rapid.T
}

func (u typist) pick(choices ...string) string {
	return rapid.SampledFrom(choices).Draw(u.draws, "choice")
}

func (u typist) name() string { return u.pick("notes", "docs", "clock", "other") }

func (u typist) editor() string {
	return u.pick("cursor", "gemini", "codex", "claude-code", "windsurf", "opencode")
}

func (u typist) scope() edits.Scope {
	scope := edits.Scope{Project: u.pick("", "", u.Path("project"))}
	if u.pick("every editor", "one editor") == "one editor" {
		scope.Editors = []string{u.editor()}
	}
	return scope
}

func (u typist) alter(change servers.Alteration) (*edits.Edit, error) {
	change.Scope, change.Name = u.scope(), u.name()
	return u.Servers.PlanAlter(u.draws.Context(), change)
}

var commands = map[string]func(typist) (*edits.Edit, error){
	"disable": func(u typist) (*edits.Edit, error) {
		return u.Servers.PlanSwitch(u.scope(), ideconfig.Off, u.name(), u.name())
	},
	"enable": func(u typist) (*edits.Edit, error) { return u.Servers.PlanSwitch(u.scope(), ideconfig.On, u.name()) },
	"edit --env": func(u typist) (*edits.Edit, error) {
		return u.alter(servers.Alteration{Spec: servers.Spec{Env: []string{u.pick("LEVEL=2", "API_TOKEN=opensesame")}}, UnsetEnv: []string{"TZ"}})
	},
	"edit --rename": func(u typist) (*edits.Edit, error) { return u.alter(servers.Alteration{Rename: u.name()}) },
	"edit the target": func(u typist) (*edits.Edit, error) {
		return u.alter(servers.Alteration{Spec: servers.SpecOf(u.pick("sh -c true", "https://example.invalid/v2"), "")})
	},
	"sync": func(u typist) (*edits.Edit, error) {
		return u.Servers.PlanSync(u.draws.Context(), u.scope(), u.editor())
	},
	"sets use": func(u typist) (*edits.Edit, error) { return u.Sets.PlanUse("first", u.scope()) },
	"import": func(u typist) (*edits.Edit, error) {
		export, err := u.Servers.Export(edits.Scope{}, u.name())
		if err != nil {
			return nil, err
		}
		return u.Servers.PlanImport(u.draws.Context(), servers.Addition{Scope: u.scope(), Snippet: export.Text})
	},
	"watch": func(u typist) (*edits.Edit, error) {
		return u.Servers.PlanWatch(u.draws.Context(), u.scope(), u.name())
	},
	"tools --hide": func(u typist) (*edits.Edit, error) {
		return u.Servers.PlanToolSwitches(u.draws.Context(), u.scope(), u.name(), ideconfig.ToolSwitches{Hide: []string{u.pick("read", "erase")}})
	},
	"secrets move": func(u typist) (*edits.Edit, error) {
		return u.Servers.PlanMoveKeys(u.draws.Context(), u.scope(), u.name())
	},
	"unregister": func(u typist) (*edits.Edit, error) { return u.Servers.PlanRemove(u.scope(), u.name()) },
}
