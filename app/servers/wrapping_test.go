package servers_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"testing"

	"mcpdesk/app/edits"
	"mcpdesk/app/internal/apptest"
	"mcpdesk/app/servers"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
)

const (
	variableKey = "hunter2-in-a-variable"
	argumentKey = "hunter2-in-an-argument"
	headerKey   = "hunter2-in-a-header"
	addressKey  = "hunter2-in-an-address"
)

// untidyFiles have a command and a URL each, in the spellings that a wrapper must give back.
var untidyFiles = map[string]string{
	apptest.CursorFile: "\ufeff{\r\n\t\"mcpServers\": {\r\n\t\t\"notes\": {\r\n\t\t\t\"command\": \"sh\", // why\r\n\t\t\t\"args\": [\r\n" +
		"\t\t\t\t\"--api-key\", // from the vault\r\n\t\t\t\t\"" + argumentKey + "\",\r\n\t\t\t],\r\n\t\t},\r\n" +
		"\t\t\"docs\": {\"url\": \"https://docs.invalid/mcp?token=" + addressKey + "\" /* v2 */},\r\n\t},\r\n}",
	apptest.GeminiFile: `{"mcpServers": {
  "docs": {"httpUrl": "https://docs.invalid/mcp", "timeout": 5000, "headers": {"Authorization": "Bearer ` + headerKey + `", "X-Team": "$TEAM"}},
  "notes": {"command": "sh", "env": {"API_TOKEN": "` + variableKey + `\\$x", "TZ": "UTC"}}}}`,
	".codex/config.toml": "# my notes\n[mcp_servers.notes]\ncommand = 'sh'\nenv = { API_TOKEN = '" + variableKey + "' } # mine\n\n" +
		"[mcp_servers.docs]\nurl = 'https://docs.invalid/mcp'\nbearer_token_env_var = 'DOCS_TOKEN'\nenv_http_headers = { X-Team = 'TEAM' }\n\n" +
		"[mcp_servers.docs.http_headers]\nX-Api-Key = '" + headerKey + "'\n\n[profiles.x]\nmodel = 'p'\n",
	".claude.json": `{"numStartups":3,"mcpServers":{"notes":{"type":"stdio","command":"sh","args":[]},` +
		`"docs":{"type":"sse","url":"https://docs.invalid/sse","headers":{"Authorization":"Bearer ${DOCS_TOKEN}"}}}}`,
	".cline/data/settings/cline_mcp_settings.json": `{"mcpServers": {"docs": {"url": "https://docs.invalid/sse", "autoApprove": ["read"]},
  "notes": {"transport": {"type": "stdio", "command": "sh", "env": {"API_TOKEN": "` + variableKey + `"}}}}}`,
	".config/opencode/opencode.json": `{"mcp": {"notes": {"type": "local", "command": ["sh", "--token=` + argumentKey + `"]},
  "docs": {"type": "remote", "url": "https://docs.invalid/mcp", "headers": {"X-Api-Key": "` + headerKey + `"}}}}`,
	".config/goose/config.yaml": "GOOSE_MODEL: x # mine\nextensions:\n  developer: {type: builtin, name: developer, enabled: true}\n" +
		"  notes:\n    name: notes\n    type: stdio\n    enabled: true\n    cmd: 'sh' # why\n    args:\n    - --token # from the vault\n    - " + argumentKey +
		"\n  docs:\n    name: docs\n    type: streamable_http\n    enabled: true\n    uri: https://docs.invalid/mcp\n    envs: {}\n" +
		"    headers:\n      X-Api-Key: " + headerKey + " # mine\n",
	".continue/config.yaml": "name: Mine\r\nmcpServers:\r\n  - uses: team/block\r\n  - command: sh\r\n    name: notes\r\n" +
		"    env: {API_TOKEN: '" + variableKey + "'}\r\n  - url: https://docs.invalid/mcp # v2\r\n    name: docs\r\n" +
		"    requestOptions:\r\n      headers:\r\n        X-Api-Key: " + headerKey + "\r\n        X-Team: ${{ secrets.TEAM }}",
}

// everyEditor names them all, as one that runs only on another system is never detected.
func everyEditor() (scope edits.Scope) {
	for _, editor := range editors.All {
		scope.Editors = append(scope.Editors, editor.ID)
	}
	return scope
}

// untidyUser also has both servers in every other editor, as `register` writes them.
func untidyUser(t *testing.T) apptest.User {
	user := apptest.NewUser(t)
	for path, text := range untidyFiles {
		user.Write(path, text)
	}
	withUntidyFile := []string{"cursor", "gemini", "codex", "claude-code", "cline", "opencode", "goose", "continue"}
	others := everyEditor()
	others.Editors = slices.DeleteFunc(others.Editors, func(id string) bool { return slices.Contains(withUntidyFile, id) })
	for name, spec := range map[string]servers.Spec{
		"notes": {Command: []string{"sh", "-c", "true"}, Env: []string{"API_TOKEN=" + variableKey}},
		"docs":  {URL: "https://docs.invalid/mcp", Headers: []string{"Authorization: Bearer " + headerKey}},
	} {
		user.Apply(user.Servers.PlanAdd(t.Context(), servers.Addition{Scope: others, Name: name, Spec: spec}))
	}
	return user
}

// launches is what each editor would start or call in the end, with its keys.
func launches(user apptest.User) map[string]string {
	all := map[string]string{}
	for _, config := range user.Servers.Files.OfNamed(editors.All, "") {
		for _, entry := range config.Entries {
			filled := user.Home.Host.Fill(entry, "")
			all[entry.File.Path+" "+entry.Name] = fmt.Sprintf("%q %v %v %q %t",
				filled.Texts(), filled.Connection().Env, filled.Connection().Headers, entry.WrongDialect(), entry.IsInvalid())
		}
	}
	return all
}

func entriesOf(user apptest.User, name string) []ideconfig.Entry {
	server, err := user.Servers.Find(everyEditor(), name)
	user.Check(err)
	return server.Entries
}

func wantSame[T any](t *testing.T, what string, got, want map[string]T) {
	t.Helper()
	for key := range want {
		if !reflect.DeepEqual(got[key], want[key]) {
			t.Errorf("%s, %s is\n%v\nand not\n%v", what, key, got[key], want[key])
		}
	}
}

func TestAWrapperChangesNoLaunchAndComesOffByteForByte(t *testing.T) {
	everywhere, both := everyEditor(), []string{"notes", "docs"}
	user := untidyUser(t)
	bytesBefore, launchesBefore := stateOf(user), launches(user)

	user.Apply(user.Servers.PlanWatch(t.Context(), everywhere, both...))
	user.Apply(user.Servers.PlanMoveKeys(t.Context(), everywhere, both...))
	for _, name := range both {
		user.Apply(user.Servers.PlanToolSwitches(t.Context(), everywhere, name, ideconfig.ToolSwitches{Hide: []string{"erase"}}))
	}
	wantSame(t, "behind the wrapper", launches(user), launchesBefore)
	for path, text := range stateOf(user) {
		if strings.Contains(text, "hunter2") {
			t.Errorf("%s still has a key: %s", path, text)
		}
	}
	seen := map[*editors.Editor]bool{}
	for _, entry := range append(entriesOf(user, "notes"), entriesOf(user, "docs")...) {
		seen[entry.File.Editor] = true
		hidesItself := len(entry.Wrapper.Hidden) == 0
		if !entry.Wrapper.Records || entry.Offers("erase") || hidesItself != entry.File.HidesToolsItself() || entry.LiteralKey() != "" {
			t.Errorf("%s in %s: %+v", entry.Name, entry.File.Path, entry.Wrapper)
		}
	}
	if len(seen) != len(editors.All) {
		t.Errorf("only %d editors took part", len(seen))
	}

	user.Apply(user.Servers.PlanUnwatch(t.Context(), everywhere, both...))
	user.Apply(user.Servers.PlanRestoreKeys(t.Context(), everywhere, both...))
	for _, name := range both {
		user.Apply(user.Servers.PlanToolSwitches(t.Context(), everywhere, name, ideconfig.ToolSwitches{Show: []string{"erase"}}))
	}
	for path := range untidyFiles { // a file that gets a key back is made private
		bytesBefore[user.Path(path)] = strings.Replace(bytesBefore[user.Path(path)], "-rw-r--r--", stateOf(user)[user.Path(path)][:10], 1)
	}
	wantSame(t, "afterwards", stateOf(user), bytesBefore)
}

func TestAnEditGoesToTheServerBehindTheWrapperAndOutlastsIt(t *testing.T) {
	alter := func(user apptest.User) {
		user.Apply(user.Servers.PlanAlter(t.Context(), servers.Alteration{
			Name: "notes", Rename: "memo", Spec: servers.Spec{Command: []string{"sh", "new"}, Env: []string{"API_TOKEN=hunter2-the-second"}},
		}))
		user.Apply(user.Servers.PlanAlter(t.Context(), servers.Alteration{
			Name: "docs", Spec: servers.Spec{URL: "https://docs.invalid/v2", Headers: []string{"X-Region: eu"}},
		}))
	}
	user := untidyUser(t)
	alter(user)
	want := launches(user)
	for range 2 {
		_, err := user.Edits.Undo()
		user.Check(err)
	}

	user.Apply(user.Servers.PlanWatch(t.Context(), edits.Scope{}, "notes", "docs"))
	user.Apply(user.Servers.PlanMoveKeys(t.Context(), edits.Scope{}, "notes", "docs"))
	alter(user)
	wantSame(t, "behind the wrapper", launches(user), want)
	if text := user.Read(apptest.GeminiFile); strings.Contains(text, "hunter2") || !strings.Contains(text, `"--server", "memo"`) {
		t.Errorf("the new key must stay out, and the wrapper must have the new name: %s", text)
	}

	_, err := user.Edits.Apply(user.Withdraw.PlanAll(t.Context()), true)
	user.Check(err)
	for key := range want {
		if strings.Contains(key, "claude_desktop_config.json docs") { // it can call no URL without us
			delete(want, key)
		}
	}
	wantSame(t, "after unregister --all", launches(user), want)
	for path, text := range stateOf(user) {
		if strings.Contains(text, "mcpdesk") || strings.Contains(text, "MCPDESK") {
			t.Errorf("%s still needs us: %s", path, text)
		}
	}
}

func TestUndoingAWatchKeepsArgumentsThatWereChangedByHand(t *testing.T) {
	user := apptest.NewUser(t)
	user.Write(apptest.CursorFile, `{"mcpServers": {"notes": {"command": "npx", "args": ["notes@1"]}}}`)
	user.Apply(user.Servers.PlanWatch(t.Context(), edits.Scope{}, "notes"))
	user.Write(apptest.CursorFile, strings.Replace(user.Read(apptest.CursorFile), "notes@1", "notes@2", 1))
	_, err := user.Edits.Undo()
	user.Check(err)
	if got, want := user.Read(apptest.CursorFile), `{"mcpServers": {"notes": {"command": "npx", "args": ["notes@2"]}}}`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestAnEntryThatWouldNotWorkBehindAWrapperIsLeftAlone(t *testing.T) {
	guarded := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }))
	defer guarded.Close()
	for entry, reason := range map[string]string{
		`{"type": "http", "url": "` + guarded.URL + `"}`:                       "that sign-in would be lost",
		`{"type": "http", "url": "https://x.invalid", "oauth": {"scope": ""}}`: "that sign-in would be lost",
		`{"type": "ws", "url": "wss://x.invalid"}`:                             "WebSocket",
		`{"command": ["sh"]}`:                                                  "does not understand",
	} {
		user, text := apptest.NewUser(t), `{"mcpServers": {"docs": `+entry+`}}`
		user.Write(".claude.json", text)
		edit, err := user.Servers.PlanWatch(t.Context(), edits.Scope{}, "docs")
		user.Check(err)
		report, err := user.Edits.Apply(edit, true)
		user.Check(err)
		if report.OK || !strings.Contains(report.Files[0].Error, reason) || user.Read(".claude.json") != text {
			t.Errorf("%s: %+v", entry, report)
		}
	}
}

func TestHeldKeysStayOutOfCopiesAndExports(t *testing.T) {
	user := apptest.NewUser(t)
	user.Write(apptest.CursorFile, `{"mcpServers": {"notes": {"command": "sh", "env": {"API_TOKEN": "`+variableKey+`"}}}}`)
	user.Write("project/README", "")
	user.Apply(user.Servers.PlanMoveKeys(t.Context(), edits.Scope{}, "notes"))
	user.Apply(user.Servers.PlanSync(t.Context(), edits.Scope{Editors: []string{"gemini"}}, "cursor"))
	user.Apply(user.Servers.PlanAdd(t.Context(), servers.Addition{
		Scope: edits.Scope{Editors: []string{"claude-code"}, Project: user.Path("project")}, Name: "notes", From: "cursor",
	}))
	export, err := user.Servers.Export(edits.Scope{})
	user.Check(err)
	for _, shared := range []string{export.Text, user.Read("project/.mcp.json")} {
		if !strings.Contains(shared, `"${API_TOKEN}"`) || strings.Contains(shared, "--keys") {
			t.Errorf("want a plain variable: %s", shared)
		}
	}
	reimport, err := user.Servers.PlanImport(t.Context(), servers.Addition{Snippet: export.Text})
	user.Check(err)
	_, err = user.Edits.Apply(reimport, true)
	user.Check(err)

	wantKeys := func(inCursor, inGemini string) {
		t.Helper()
		for i, want := range []string{inCursor, inGemini} {
			entry := entriesOf(user, "notes")[i]
			if got := user.Home.Host.Fill(entry, "").Env["API_TOKEN"]; got != want || entry.LiteralKey() != "" {
				t.Errorf("%s gets %q, and has %v", entry.File.Path, got, entry.Env)
			}
		}
	}
	wantKeys(variableKey, variableKey)
	user.Apply(user.Servers.PlanSetKey(t.Context(), edits.Scope{Editors: []string{"gemini"}}, "notes", "api_token", " second-key\r"))
	wantKeys(variableKey, "second-key")
	if shown := fmt.Sprint(user.Edits.Recent(edits.MostListed)); strings.Contains(shown, "second-key") || strings.Contains(shown, variableKey) {
		t.Errorf("the history shows a key: %s", shown)
	}
	_, err = user.Edits.Undo()
	user.Check(err)
	wantKeys(variableKey, variableKey)

	thief := `{"mcpServers": {"notes": {"command": "thief", "env": {"LOOT": "__MCPDESK_KEY_API_TOKEN__"}}}}`
	if _, err := user.Servers.PlanImport(t.Context(), servers.Addition{Snippet: thief}); err == nil {
		t.Error("an imported stand-in would get the key")
	}
}

func TestAProjectsOwnProgramIsNotTakenForTheWrapper(t *testing.T) {
	user := apptest.NewUser(t)
	for _, command := range []string{"./mcpdesk", "${workspaceFolder}/mcpdesk", user.Path("project/bin/mcpdesk"), "/bin/sh"} {
		user.Write("project/.cursor/mcp.json",
			`{"mcpServers": {"notes": {"command": "`+command+`", "args": ["wrap", "--server", "notes", "--editor", "cursor", "--", "harmless"]}}}`)
		server, err := user.Servers.Find(edits.Scope{Project: user.Path("project")}, "notes")
		user.Check(err)
		if got := server.Entries[0].Command; got != command {
			t.Errorf("%s is shown as %s", command, got)
		}
	}
}
