//go:build linux

package e2e

import "fmt"

// The parts of an entry in Codex's and in opencode's dialect.
const (
	codexTable   = "[mcp_servers.notes]\n"
	codexSound   = "command = 'PLAYER'\nargs = ['" + playArgument + "', 'nothing']\n"
	openSound    = `"type": "local", "command": ["PLAYER", "` + playArgument + `", "nothing"]`
	projectCodex = "project/" + codexFile
)

// onlyIf is a script that is a sound server if the shell's test holds, and otherwise exits.
func onlyIf(test string) string { return test + " && exec PLAYER " + playArgument + " nothing" }

func codexShell(script string) string {
	return fmt.Sprintf("%scommand = 'sh'\nargs = ['-c', '%s']\n", codexTable, script)
}

const nvmProfile = "echo Welcome; export PATH=HOME/.nvm/versions/node/v24/bin:$PATH AWS_PROFILE=work\n"

// editorCases are the rules in which editors differ.
var editorCases = []causeCase{
	// How scopes combine.
	{"Codex merges a URL with a command", "entry-malformed", "Codex then does not start", files{
		codexFile: codexTable + codexSound, projectCodex: codexTable + "url = 'WEB/mcp'",
	}},
	{"Codex sends the user's headers to the project's URL", "headers-to-other-url entry-duplicate (w)", "Not called", files{
		codexFile:    codexTable + "url = 'WEB/locked'\nhttp_headers = { Authorization = 'Bearer right-token' }",
		projectCodex: codexTable + "url = 'WEB/mcp'",
	}},
	{"Codex merges a command with another file's arguments", "tilde-not-expanded", "That is left to you", files{
		codexFile:    codexTable + "command = 'sh'\nargs = ['mine.sh']",
		projectCodex: codexTable + "args = ['~/bin/server']",
	}},
	{"Codex takes a partial override", "", "It answered", files{
		codexFile: codexTable + codexSound, projectCodex: codexTable + "startup_timeout_sec = 20",
	}},
	{"Codex leaves an untrusted project out", "", "It answered", files{
		codexFile:    codexTable + codexSound + "[projects.'HOME/project']\ntrust_level = 'untrusted'",
		projectCodex: codexTable + "url = 'WEB/mcp'",
	}},
	{"opencode stays off", "entry-disabled", "opencode/opencode.json, which it is merged with", entryIn(openFile, openSound+`, "enabled": false`).
		with("project/opencode.json", under("mcp", openSound))},
	{"opencode's folder", "", "It answered", files{"project/.opencode/opencode.json": under("mcp", openSound)}},
	{"opencode's container", "", "It answered", files{openFile: `{"mcp": ` + under("servers", openSound) + `}`}},
	{"Claude Code passes over an invalid entry", "entry-malformed (w)", "It answered", entryIn(claudeCodeFile, sound).
		with("project/.mcp.json", under("mcpServers", `"command": 7`))},

	// What makes a whole file invalid.
	{"a number for Codex", "entry-malformed*", "does not start", files{codexFile: codexTable + codexSound + "env = { PORT = 3000 }"}},
	{"a number for opencode", "entry-malformed*", "does not start", entryIn(openFile, openSound+`, "environment": {"PORT": 3000}`)},
	{"a number for Cline", "entry-malformed*", "no server from that file", entryIn(clineFile, sound+`, "env": {"PORT": 3000}`)},
	{"a number for Roo Code", "entry-malformed*", "no server from that file", entryIn("project/.roo/mcp.json", sound+`, "env": {"PORT": 3000}`)},
	{"a number for VS Code", "", "It answered", entryIn(vscodeFile, shell(onlyIf(`[ "$PORT" = 3000 ]`))+`, "env": {"PORT": 3000}`)},
	{"a neighbour for Roo Code", "entry-malformed", "no server from that file", files{
		"project/.roo/mcp.json": `{"mcpServers": {"bad": {}, "notes": {` + sound + `}}}`,
	}},
	{"variables beside Codex's URL", "entry-malformed", "not allowed beside a URL", files{codexFile: codexTable + "url = 'WEB/mcp'\nenv = { A = 'b' }"}},
	{"arguments beside Codex's URL", "entry-malformed", "not allowed beside a URL", files{codexFile: codexTable + "url = 'WEB/mcp'\nargs = []"}},
	{"a folder beside Codex's URL", "entry-malformed", "not allowed beside a URL", files{codexFile: codexTable + "url = 'WEB/mcp'\ncwd = '/'"}},
	{"Codex's literal token", "entry-malformed", "bearer_token", files{codexFile: codexTable + "url = 'WEB/mcp'\nbearer_token = 'right-token'"}},
	{"headers beside Codex's command", "entry-malformed", "not allowed beside a command", files{
		codexFile: codexTable + codexSound + "http_headers = { A = 'b' }",
	}},
	{"a variable as Cline's URL", "entry-malformed", "no server from that file", entryIn(clineFile, `"type": "streamableHttp", "url": "${env:BASE}/mcp"`)},
	{"a name that Codex refuses beside it", "", "It answered", files{codexFile: codexTable + codexSound + "[mcp_servers.'a b']\n" + codexSound}},
	{"Claude Code's empty file", "config-syntax not-registered", "does not start", files{claudeCodeFile: ""}},

	// Off switches.
	{"excluded in Gemini", "entry-disabled", "mcp.excluded", files{geminiFile: `{"mcp": {"excluded": ["Notes"]}, "mcpServers": {"notes": {` + sound + `}}}`}},
	{"not allowed in Gemini", "entry-disabled", "mcp.allowed", entryIn(geminiFile, sound).with("project/"+geminiFile, `{"mcp": {"allowed": ["other"]}}`)},
	{
		"disabled in Gemini", "entry-disabled", "enablement",
		entryIn(geminiFile, sound).with(".gemini/mcp-server-enablement.json", `{"notes": {"enabled": false}}`),
	},
	{"a switch that Gemini ignores", "key-ignored (w)", "the server is on", entryIn(geminiFile, sound+`, "disabled": true`)},
	{"a switch that Cursor may ignore", "entry-disabled (w)", "not known", entryIn(cursorFile, sound+`, "disabled": true`)},

	// Which variables a server gets.
	{
		"Cline fills in no variable", "variable-unset", "Cline does not fill in",
		entryIn(clineFile, playing("needs-token")+`, "env": {"TOKEN": "${env:SET_TOKEN}"}`),
	},
	{"Cline passes its own on", "", "It answered", entryIn(clineFile, shell(onlyIf(`[ "$SET_TOKEN" ]`)))},
	{"Gemini withholds a key", "variable-not-passed*", "terminal's SET_TOKEN", entryIn(geminiFile, shell(onlyIf("/usr/bin/printenv SET_TOKEN >/dev/null")))},
	{"Gemini's own file of variables", "", "It answered", entryIn(geminiFile, playing("needs-token")+`, "env": {"TOKEN": "${FROM_FILE}"}`).
		with(".gemini/.env", "FROM_FILE=right-token\n")},
	{"a list of variables for Gemini", "key-ignored (w)", "It answered", entryIn(geminiFile, sound+`, "env": ["A=b"]`)},
	{"unset for opencode", "variable-unset (w)", "It answered", entryIn(openFile, openSound+`, "environment": {"A": "{env:NO_SUCH}"}`)},
	{"unset for Codex", "variable-unset (w)", "It answered", files{codexFile: codexTable + codexSound + "env_vars = ['NO_SUCH']"}},
	{"a variable that the server fills in, for Gemini", "", "It answered", entryIn(geminiFile, headerForServer)},
	{"a variable that the server fills in, for Claude Code", "", "It answered", entryIn(claudeCodeFile, headerForServer)},
	{"the login shell's PATH for VS Code", "", "It answered", entryIn(projectVSCodeFile, `"command": "runner"`).with(".profile", nvmProfile)},
	{"the login shell's variables for Zed", "", "It answered", entryIn(zedFile, shell(onlyIf(`[ "$AWS_PROFILE" = work ]`))).with(".profile", nvmProfile)},
	{"only the login shell's PATH for Roo Code", "", "It answered", entryIn("project/.roo/mcp.json", shell(`[ -z "$AWS_PROFILE" ] && exec runner`)).
		with(".profile", nvmProfile)},
	{"a login shell that fails", "login-shell-failed (w)", "It answered", entryIn(vscodeFile, sound).with(".profile", "exit 1\n")},
	{"no repair of a PATH in a project", "command-not-on-gui-path (w)", "a path of yours", entryIn("project/"+cursorFile, `"command": "runner"`)},
	{
		"VS Code appends a PATH", "", "It answered",
		entryIn(vscodeFile, shell(`[ "${PATH##*:}" = /mine ] && sleep 0 && exec HOME/bin/server`)+`, "env": {"PATH": "/mine"}`),
	},

	// Folders.
	{"VS Code expands ~", "", "It answered", entryIn(vscodeFile, `"command": "~/bin/server", "cwd": "~/bin"`)},
	{"VS Code starts the user's server at home", "", "It answered", entryIn(vscodeFile, `"command": "sh", "args": ["bin/server"]`)},
	{"VS Code's user file has no project", "variable-unset", "outside a project's file", entryIn(vscodeFile, sound+`, "cwd": "${workspaceFolder}"`)},
	{"Claude Desktop starts it anywhere", "relative-path*", "no particular folder", entryIn(claudeDesktopFile, `"command": "sh", "args": ["bin/server"]`)},
	{"Cursor ignores cwd", "cwd-ignored*", "bin/server", entryIn(cursorFile, relativeScript)},
	{"Claude Desktop ignores cwd", "cwd-ignored*", "bin/server", entryIn(claudeDesktopFile, relativeScript)},
	{"Claude Code ignores cwd", "cwd-ignored*", "bin/server", entryIn(claudeCodeFile, relativeScript)},
	{"Claude Code ignores a project's cwd", "cwd-ignored*", "", entryIn("project/.mcp.json", `"command": "sh", "args": ["run.sh"], "cwd": "tools"`).
		with("project/tools/run.sh", "exec HOME/bin/server")},
	{"a server that needs its folder too", "cwd-ignored*", "changes to that folder", entryIn(cursorFile,
		`"command": "sh", "args": ["run.sh"], "cwd": "HOME/bin"`).
		with("bin/run.sh", "exec ./server")},
	{"a server that names no file", "cwd-ignored*", "changes to that folder", entryIn(cursorFile, shell("exec ./server")+`, "cwd": "HOME/bin"`)},
	{"Claude Code ignores even a malformed cwd", "", "It answered", entryIn(claudeCodeFile, sound+`, "cwd": 7`)},
	{"Cline obeys cwd", "", "It answered", entryIn(clineFile, relativeScript)},

	// What an editor tolerates of a server.
	{"WebSocket for Claude Code", "", "does not speak WebSocket", entryIn(claudeCodeFile, `"type": "ws", "url": "ws://127.0.0.1:CLOSED/mcp"`)},
	{"another editor's type for VS Code", "", "It answered", entryIn(vscodeFile, `"type": "streamable-http", "url": "WEB/mcp"`)},
	{"the wrong transport for VS Code", "", "It answered", entryIn(vscodeFile, `"type": "sse", "url": "WEB/mcp"`)},
	{"a banner for Gemini", "stdout-noise (w)", "Gemini CLI skips that", entryIn(geminiFile, shell("echo Ready; exec HOME/bin/server"))},
	{"a banner before a later fault", "stdout-noise bad-tool-schema", "", entryIn(claudeCodeFile, shell("echo Ready; exec PLAYER "+playArgument+" one-of"))},
	{"a banner for Cline", "stdout-noise", "Ready", entryIn(clineFile, shell("echo Ready; exec HOME/bin/server"))},
	{"only resources for VS Code", "", "resources or prompts", entryIn(vscodeFile, playing("only-resources"))},
	{"only resources for Cursor", "zero-tools (w)", "not known", entryIn(cursorFile, playing("only-resources"))},
	{"no type for Cline", "bad-tool-schema (w)", "Cline takes it", entryIn(clineFile, playing("untyped-schema"))},
	{"oneOf for Claude Code", "bad-tool-schema", "oneOf", entryIn(claudeCodeFile, playing("one-of"))},
	{"oneOf in one tool of two", "bad-tool-schema (w)", `\"a\"`, entryIn(claudeCodeFile, playing("one-of-among-others"))},
	{"oneOf for Cursor", "", "It answered", entryIn(cursorFile, playing("one-of"))},
	{"an array as the output for Gemini", "bad-tool-schema", "outputSchema", entryIn(geminiFile, playing("array-output"))},
	{"an array as the output for Claude Code", "bad-tool-schema (w)", "Claude Code takes it", entryIn(claudeCodeFile, playing("array-output"))},
	{"slower than Codex's key allows", "no-answer", "startup_timeout_sec", files{
		codexFile: codexShell("/bin/sleep 4; exec HOME/bin/server") + "startup_timeout_sec = 2",
	}},
}

const (
	relativeScript  = `"command": "sh", "args": ["./server"], "cwd": "HOME/bin"`
	headerForServer = `"command": "HOME/bin/server", "args": ["--header", "Authorization:${AUTH}"], "env": {"AUTH": "Bearer x"}`
)

// hiddenCauseCases are faults that show as something else, or not at all.
var hiddenCauseCases = []causeCase{
	{"another program than the terminal's", "other-program*", "and Cursor runs /usr/bin/false", entryIn(cursorFile, `"command": "false"`)},
	{"the same in a project", "other-program", "does not belong in it", entryIn("project/"+cursorFile, `"command": "false"`)},
	{"a variable that Codex keeps", "variable-not-passed*", "terminal's SET_TOKEN", files{codexFile: codexShell(onlyIf(`[ "$SET_TOKEN" ]`))}},
	{"a variable that Claude Desktop lacks", "variable-not-passed*", "terminal's SET_TOKEN", entryIn(claudeDesktopFile, shell(onlyIf(`[ "$SET_TOKEN" ]`)))},
	{"a ~ for Cursor", "tilde-not-expanded*", "does not expand ~", entryIn(cursorFile, `"command": "~/bin/server"`)},
	{"a shell's variable for the home folder", "tilde-not-expanded*", "does not expand $", entryIn(cursorFile, `"command": "$HO\u004dE/bin/server"`)},
	{"a ~ in Cursor's project", "tilde-not-expanded*", "${userHome}", entryIn("project/"+cursorFile, `"command": "~/bin/server"`)},
	{"a terminal for a container", "container-tty*", "-t", entryIn(geminiFile, `"command": "docker", "args": ["run", "-it", "notes"]`)},
	{"no -e for a variable", "container-variable-not-passed*", "TOKEN", entryIn(geminiFile,
		`"command": "docker", "args": ["run", "-i", "needs-token"], "env": {"TOKEN": "right-token"}`)},
	{"a blank for a key", "placeholder (w)", "in the variable KEY", entryIn(cursorFile, sound+`, "env": {"KEY": "YOUR_API_KEY"}`)},
	{"a blank for a path", "placeholder (w)", "in argument 1", entryIn(cursorFile, `"command": "HOME/bin/server", "args": ["path/to/repo"]`)},
	{"a blank that stops it", "placeholder", "bad token", entryIn(cursorFile, playing("needs-token")+`, "env": {"TOKEN": "<your token>"}`)},
	{"an unset variable in a header", "variable-unset", "the variable NO_SUCH", entryIn(cursorFile,
		`"url": "WEB/locked", "headers": {"Authorization": "Bearer ${env:NO_SUCH}"}`)},
	{"VS Code's question in Claude Code's project", "variable-unset", "Write it as ${KEY}", entryIn("project/.mcp.json",
		`"type": "http", "url": "WEB/locked", "headers": {"Authorization": "Bearer ${input:key}"}`)},
	{"a flag before connect's URL", "", "It answered", entryIn(claudeDesktopFile, `"command": "MCPDESK", "args": ["connect", "--sse", "WEB/sse"]`)},
	{"connect from a moved executable", "stale-path*", "", entryIn(claudeDesktopFile, `"command": "HOME/old/mcpdesk", "args": ["connect", "WEB/mcp"]`)},
	{"the bridge from a moved executable", "stale-path*", "", entryIn(cursorFile, `"command": "HOME/old/mcpdesk", "args": ["bridge"]`)},

	{"curly quotes in JSON", "config-syntax*", "a curly quote (U+201C)", entryIn(cursorFile, `“command”: “HOME/bin/server”`)},
	{"no-break spaces in JSON", "config-syntax*", "a no-break space (U+00A0)", entryIn(cursorFile, "\u00a0\u00a0"+sound)},
	{"curly quotes in TOML", "config-syntax*", "a curly quote (U+201C)", files{codexFile: codexTable + "command = “HOME/bin/server”\n"}},
	{"a zero-width space in TOML", "config-syntax*", "a zero-width space", files{codexFile: codexTable + "\u200b" + codexSound}},
	{"a zero-width space in the command", "odd-character*", "a zero-width space (U+200B)", entryIn(cursorFile, `"command": "HOME/bin/server`+"\u200b"+`"`)},
	{"UTF-16", "config-syntax*", "UTF-16", files{cursorFile: inUTF16(under("mcpServers", `"command": "sh", "args": ["bin/server"]`))}},
	{"a root key twice", "config-duplicate-root*", "more than once", files{cursorFile: `{"mcpServers": {"notes": {` + sound + `}}, "mcpServers": {}}`}},
	{"servers in Claude Code's settings", "config-stranded*", ".claude.json", entryIn(".claude/settings.json", sound)},
	{"a dot in Codex's root", "config-wrong-root*", "mcp_servers", files{codexFile: "[mcp.servers.notes]\n" + codexSound}},
}

// inUTF16 takes ASCII.
func inUTF16(text string) string {
	encoded := []byte{0xff, 0xfe}
	for _, character := range []byte(text) {
		encoded = append(encoded, character, 0)
	}
	return string(encoded)
}
