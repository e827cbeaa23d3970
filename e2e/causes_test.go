//go:build linux

package e2e

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

const (
	cursorFile        = ".cursor/mcp.json"
	vscodeFile        = ".config/Code/User/mcp.json"
	clineFile         = ".cline/data/settings/cline_mcp_settings.json"
	claudeDesktopFile = ".config/Claude/claude_desktop_config.json"
	geminiFile        = ".gemini/settings.json"
	codexFile         = ".codex/config.toml"
	zedFile           = ".config/zed/settings.json"
	openFile          = ".config/opencode/opencode.json"
	windsurfFile      = ".codeium/windsurf/mcp_config.json"
	claudeCodeFile    = ".claude.json"

	projectVSCodeFile = "project/.vscode/mcp.json"
)

// files maps a path in the home folder to its text.
type files map[string]string

func (f files) with(path, text string) files {
	f[path] = text
	return f
}

// under is a config file that has the server "notes" under a root key. entry is the members of its object.
func under(root, entry string) string { return `{"` + root + `": {"notes": {` + entry + `}}}` }

// entryIn is one file that has the server "notes" under the root key that its editor reads.
func entryIn(file, entry string) files {
	root := "mcpServers"
	switch file {
	case vscodeFile, projectVSCodeFile:
		root = "servers"
	case zedFile:
		root = "context_servers"
	case openFile:
		root = "mcp"
	}
	return files{file: under(root, entry)}
}

// playing is an entry that starts the test program as a server with this fault. See playServer.
func playing(fault string) string {
	return `"command": "PLAYER", "args": ["` + playArgument + `", "` + fault + `"]`
}

func shell(script string) string { return fmt.Sprintf(`"command": "sh", "args": ["-c", %q]`, script) }

// sound is an entry with nothing wrong.
var sound = playing("nothing")

// causeCase is a set-up of the server "notes", and the causes that Diagnose must find in it. A * marks one with a repair.
// With no cause it is sound. If its causes end in (w) they are all warnings, and otherwise one is a failure.
// In its files, PLAYER stands for the test's own server, HOME for the home folder, MCPDESK for the program, WEB for serveWeb's
// URL and CLOSED for a free port. installTools has the programs in HOME/bin.
type causeCase struct {
	name, want, says string
	files            files
}

// causeCases has a really broken file or server for each cause.
var causeCases = []causeCase{
	{"unparsed", "config-syntax", "line 1, column 17", files{cursorFile: `{"mcpServers": {,}}`}},
	{"unparsed TOML", "config-syntax", "line 2", files{codexFile: "[mcp_servers.notes]\ncommand = \"C:\\Users\""}},
	{"a comment for Cline", "config-syntax", "a comment", entryIn(clineFile, sound+" /* mine */")},
	{"a comment for Gemini", "", "", entryIn(geminiFile, sound+" /* mine */")},
	{"a trailing comma for Gemini", "config-syntax", "a trailing comma", entryIn(geminiFile, sound+", /* mine */")},
	{"empty for Gemini", "config-syntax not-registered", "it is empty", files{geminiFile: ""}},
	{"a BOM for Claude Desktop", "config-bom*", "byte order mark", files{claudeDesktopFile: "\ufeff" + under("mcpServers", sound)}},
	{"a BOM for VS Code", "", "", files{vscodeFile: "\ufeff" + under("servers", sound)}},
	{"VS Code's root", "config-wrong-root*", `reads only \"mcpServers\"`, files{cursorFile: under("servers", sound)}},
	{"a root in lower case", "config-wrong-root*", "mcpservers", files{cursorFile: under("mcpservers", sound)}},
	{"a fault behind another", "config-wrong-root*", "", files{cursorFile: under("servers", `"command": "PLAYER `+playArgument+` nothing"`)}},
	{"both roots", "config-wrong-root*", "", files{vscodeFile: `{"servers": {}, "mcpServers": {"notes": {` + sound + `}}}`}},
	{"JSON's root in TOML", "config-wrong-root*", "", files{codexFile: "[mcpServers.notes]\ncommand = 'PLAYER'\nargs = ['" + playArgument + "', '']\n"}},
	{"Bob's first file", "config-stranded*", "settings/mcp.json", files{".bob/settings/mcp_settings.json": under("mcpServers", sound)}},
	{"Bob's documented file", "config-stranded*", "", files{".bob/mcp_settings.json": under("mcpServers", sound)}},
	{"Bob's rumoured file", "config-stranded*", "", files{".bob/mcp.json": under("mcpServers", sound)}},

	{"malformed", "entry-malformed", "args", entryIn(cursorFile, `"command": "x", "args": "y"`)},
	{
		"a neighbour that spoils the file", "entry-malformed", "no server from that file",
		files{clineFile: `{"mcpServers": {"bad": 1, "notes": {` + sound + `}}}`},
	},
	{"a neighbour that does not", "", "", files{cursorFile: `{"mcpServers": {"bad": 1, "notes": {` + sound + `}}}`}},
	{"VS Code's type", "entry-wrong-type*", "streamableHttp", entryIn(clineFile, `"type": "http", "url": "WEB/mcp"`)},
	{"Windsurf's URL key", "entry-wrong-type*", "serverUrl", entryIn(cursorFile, `"serverUrl": "WEB/mcp"`)},
	{
		"a URL for Claude Desktop", "entry-wrong-type*", "only commands",
		entryIn(claudeDesktopFile, `"url": "WEB/locked", "headers": {"Authorization": "Bearer right-token"}`),
	},
	{"the usual shape for opencode", "entry-wrong-type*", "", entryIn(openFile, playing("needs-token")+`, "env": {"TOKEN": "right-token"}`)},
	{"Cline's nested shape", "", "", entryIn(clineFile, `"transport": {"type": "stdio", `+sound+`}`)},
	{"Cline's nested shape for Cursor", "entry-wrong-type*", "nested", entryIn(cursorFile, `"transport": {"type": "stdio", `+sound+`}`)},
	{"a Zed extension", "", "extension", entryIn(zedFile, `"settings": {"a": 1}`)},
	{"arguments in the command", "entry-args-in-command*", "", entryIn(cursorFile, `"command": "PLAYER `+playArgument+`", "args": ["nothing"]`)},
	{"a space after the command", "entry-args-in-command*", "", entryIn(cursorFile, strings.Replace(sound, "PLAYER", "PLAYER ", 1))},
	{"a pipeline as the command", "entry-args-in-command", "", entryIn(cursorFile, `"command": "cd x && ./run"`)},
	{"a tab in a path", "entry-bad-escape", `\\t`, entryIn(cursorFile, `"command": "C:\tools\\server.exe"`)},
	{"off", "entry-disabled", "", entryIn(clineFile, sound+`, "disabled": true`)},
	{"off in Codex", "entry-disabled", "", files{codexFile: "[mcp_servers.notes]\ncommand = 'x'\nenabled = false\n"}},
	{"twice", "entry-duplicate (w)", "twice", files{cursorFile: `{"mcpServers": {"notes": {"command": "x"}, "notes": {` + sound + `}}}`}},
	{
		"shadowed", "entry-duplicate (w)", "overrides",
		files{cursorFile: under("mcpServers", `"command": "x"`), "project/" + cursorFile: under("mcpServers", sound)},
	},
	{"shadowed by Claude Code's local scope", "entry-duplicate (w)", "local one", files{
		"project/.mcp.json": under("mcpServers", sound), ".claude.json": `{"projects": {"HOME/project": ` + under("mcpServers", playing("other")) + `}}`,
	}},
	{
		"in both of VS Code's files", "entry-duplicate (w)", "reads both",
		files{projectVSCodeFile: under("servers", sound), "project/.mcp.json": under("mcpServers", sound)},
	},
	{"unset", "variable-unset (w)", "NO_SUCH", entryIn(cursorFile, sound+`, "env": {"TOKEN": "${env:NO_SUCH}"}`)},
	{"a key as a default", "variable-unset (w)", "${K:-***}", entryIn(cursorFile, sound+`, "env": {"TOKEN": "${K:-right-token}"}`)},
	{"another syntax", "variable-unset (w)", "Write it as ${SET_TOKEN}", entryIn(geminiFile, sound+`, "env": {"TOKEN": "${env:SET_TOKEN}"}`)},
	{"a missing envFile", "variable-unset", ".env", entryIn(projectVSCodeFile, sound+`, "envFile": "${workspaceFolder}/.env"`)},
	{
		"an envFile", "", "",
		files{vscodeFile: under("servers", playing("needs-token")+`, "envFile": ".env"`), "project/.env": "\ufeff# keys\r\nexport TOKEN=\"right-token\"\r\n"},
	},
	{"a variable", "", "", entryIn(cursorFile, playing("needs-token")+`, "env": {"TOKEN": "${env:SET_TOKEN}"}`)},
	{"a default", "", "", entryIn(geminiFile, playing("needs-token")+`, "env": {"TOKEN": "${NO_SUCH:-right-token}"}`)},
	{"Codex's named variable", "", "", files{codexFile: "[mcp_servers.notes]\nurl = 'WEB/locked'\nbearer_token_env_var = 'SET_TOKEN'\n"}},
	{"a shell's own variable", "", "", entryIn(claudeDesktopFile, shell("P=PLAYER; exec ${P} "+playArgument+" nothing"))},
	{
		"a key in a project", "secret-in-project (w)", "TOKEN",
		files{"project/" + cursorFile: under("mcpServers", playing("needs-token")+`, "env": {"TOKEN": "right-token"}`)},
	},
	{"a stand-in with no key", "keys-withheld", "", entryIn(cursorFile, sound+`, "env": {"TOKEN": "__MCPDESK_KEY_TOKEN__"}`)},

	{"missing", "command-not-found", "", entryIn(cursorFile, `"command": "no-such-program"`)},
	{"a missing path with spaces", "command-not-found", "", entryIn(cursorFile, `"command": "/no such/server"`)},
	{"a text file", "command-not-executable", "", files{cursorFile: under("mcpServers", `"command": "HOME/notes.txt"`), "notes.txt": "hello"}},
	{"no folder", "cwd-missing", "", entryIn(vscodeFile, sound+`, "cwd": "nowhere"`)},
	{
		"the project as the folder", "", "",
		files{projectVSCodeFile: under("servers", shell("test -e marker && exec PLAYER "+playArgument+" nothing")), "project/marker": ""},
	},
	{"only on the shell's PATH", "command-not-on-gui-path* (w)", "only a shell", entryIn(cursorFile, `"command": "runner"`)},
	{
		"a script whose interpreter is", "command-not-on-gui-path* (w)", "engine",
		entryIn(claudeDesktopFile, `"command": "HOME/.nvm/versions/node/v24/bin/runner"`),
	},
	{"the shell's PATH in a terminal", "", "", entryIn(geminiFile, `"command": "runner"`)},
	{"a Windows path", "wrong-side", "Windows", entryIn(cursorFile, `"command": "node", "args": ["C:\\Users\\me\\server.js"]`)},
	{
		"a crash", "exited-early", "exit status 3) before it answered. Its stderr ends: bad token ***",
		entryIn(cursorFile, playing("needs-token")+`, "env": {"TOKEN": "wrong-token"}`),
	},
	{"a banner", "stdout-noise (w)", "Ready", entryIn(cursorFile, shell("echo Ready; exec PLAYER "+playArgument+" nothing"))},
	{"a JSON log with no newline", "stdout-noise", "level", entryIn(cursorFile, shell(`printf '{"level":30}'; sleep 60`))},
	{"silence", "no-answer", "", entryIn(cursorFile, playing("deaf"))},
	{"no -i", "container-no-stdin*", "", entryIn(geminiFile, `"command": "docker", "args": ["run", "--rm", "notes"]`)},
	{"a laptop path", "container-host-path", "", entryIn(cursorFile, `"command": "docker", "args": ["run", "-i", "notes", "HOME/project"]`)},

	{"closed", "port-closed", "", entryIn(cursorFile, `"url": "http://127.0.0.1:CLOSED/mcp"`)},
	{"closed behind connect", "port-closed", "", entryIn(claudeDesktopFile, `"command": "MCPDESK", "args": ["connect", "http://127.0.0.1:CLOSED/mcp"]`)},
	{"a home-made certificate", "tls-failed", "", entryIn(cursorFile, `"url": "SECURE/mcp"`)},
	{"IPv6 for IPv4", "address-mismatch*", "127.0.0.1", entryIn(cursorFile, `"url": "http://[::1]:PORT4/mcp"`)},
	{"no path", "wrong-path*", "/mcp", entryIn(cursorFile, `"url": "WEB"`)},
	{"a slash too many behind connect", "wrong-path*", "", entryIn(claudeDesktopFile, `"command": "MCPDESK", "args": ["connect", "WEB/mcp/"]`)},
	{"a redirect", "", "", entryIn(cursorFile, `"url": "WEB/moved"`)},
	{"SSE for Streamable HTTP", "wrong-transport*", "speaks Streamable", entryIn(clineFile, `"url": "WEB/mcp"`)},
	{"Streamable HTTP for SSE", "wrong-transport*", "speaks the legacy", entryIn(clineFile, `"type": "streamableHttp", "url": "WEB/sse"`)},
	{"SSE for an editor that has none", "wrong-transport*", "", files{codexFile: "[mcp_servers.notes]\nurl = 'WEB/sse'\n"}},
	{"SSE for an editor that falls back", "", "", entryIn(vscodeFile, `"type": "http", "url": "WEB/sse"`)},
	{"a web page", "not-mcp", "", entryIn(cursorFile, `"url": "PAGE/mcp"`)},
	{"a wrong key", "unauthorized", "no such key", entryIn(cursorFile, `"url": "WEB/locked", "headers": {"Authorization": "Bearer wrong-token"}`)},
	{"OAuth with no metadata", "oauth-metadata-missing", "OAuth", entryIn(cursorFile, `"url": "WEB/status/401"`)},
	{"forbidden", "forbidden", "the server's own reason", entryIn(cursorFile, `"url": "WEB/status/403"`)},
	{"limited", "rate-limited", "Wait 30 s", entryIn(cursorFile, `"url": "WEB/status/429"`)},

	{"no tools", "zero-tools", "", entryIn(cursorFile, playing("no-tools"))},
	{"no type", "bad-tool-schema", "", entryIn(cursorFile, playing("untyped-schema"))},
	{"no items for VS Code", "bad-tool-schema", "/properties/ids", entryIn(vscodeFile, playing("untyped-array"))},
	{"no items for Cursor", "", "", entryIn(cursorFile, playing("untyped-array"))},
	{"an older draft", "bad-tool-schema", "exclusiveMinimum", entryIn(vscodeFile, playing("draft-04"))},
	{"a space in a name", "bad-tool-name", "", entryIn(claudeDesktopFile, playing("spaced-name"))},
	{"a long name for Cursor", "bad-tool-name", "together", entryIn(cursorFile, playing("long-name"))},
	{"129 tools for VS Code", "too-many-tools (w)", "128", entryIn(vscodeFile, playing("129-tools"))},
	{"129 tools for Cursor", "", "", entryIn(cursorFile, playing("129-tools"))},

	{"endless pages", "no-answer", "no end", entryIn(cursorFile, playing("endless-pages"))},
	{"an endless line", "stdout-noise", "", entryIn(cursorFile, playing("floods-a-line"))},
	{"endless stderr", "no-answer", "warning", entryIn(cursorFile, playing("floods-stderr"))},
	{"endless notifications", "no-answer", "", entryIn(cursorFile, playing("floods-notifications"))},
	{"endless requests", "no-answer", "without end", entryIn(cursorFile, playing("floods-requests"))},
	{"an endless answer", "no-answer", "without end", entryIn(cursorFile, `"url": "WEB/flood"`)},
	{"children that break loose", "", "", entryIn(cursorFile, shell(
		"(setsid PLAYER "+playArgument+" deaf &); env -i setsid PLAYER "+playArgument+" deaf & exec PLAYER "+playArgument+" nothing"))},
}

// waitingCases end only with the time limit.
var waitingCases = []string{"silence", "a JSON log with no newline", "SSE for Streamable HTTP", "endless stderr", "endless notifications"}

func TestEachCauseIsNamedAloneAndEachRepairHolds(t *testing.T) {
	t.Parallel()
	page := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Hello</html>") }))
	secure := httptest.NewUnstartedServer(http.NotFoundHandler())
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	t.Cleanup(func() { page.Close(); secure.Close() })
	port := serveWeb(t, "127.0.0.1:0")

	for _, c := range slices.Concat(causeCases, editorCases, hiddenCauseCases) {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t, staticBuild(t))
			fill := strings.NewReplacer("PLAYER", s.player(), "HOME", s.home, `"MCPDESK"`, strconv.Quote(s.program), "WEB", "http://127.0.0.1:"+port, "PORT4", port,
				"CLOSED", freePort(t), "PAGE", page.URL, "SECURE", secure.URL).Replace
			s.env = append(s.env, "SET_TOKEN=right-token")
			if c.files[".profile"] != "" {
				s.env = append(s.env, "SHELL=/bin/sh")
			}
			s.write("project/README", "")
			s.installTools()
			for path, text := range c.files {
				s.write(path, fill(text))
			}
			timeout := "30s"
			if slices.Contains(waitingCases, c.name) {
				timeout = "4s"
			}
			args := []string{"notes", "--project", "project", "--timeout", timeout}

			got, report := s.diagnosed(args...)
			want, onlyWarns := strings.CutSuffix(c.want, " (w)")
			if got != want || strings.Contains(report, "right-token") || strings.Contains(report, "wrong-token") {
				t.Fatalf("found %q, want %q and no secret, in %s", got, c.want, report)
			}
			wantIn(t, report, c.says)
			wantIn(t, report, fmt.Sprintf(`"ok": %t`, onlyWarns || want == ""))
			eventually(t, "its processes to end", func() bool { return len(s.players()) == 0 })
			if !strings.HasSuffix(want, "*") {
				return
			}
			s.run(append([]string{"diagnose", "--fix", "--strict"}, args...)...)
			_, report = s.diagnosed(args...)
			wantIn(t, report, "It answered over")
			for path, text := range c.files {
				if strings.HasPrefix(path, "project/") && strings.Count(s.read(path), s.home) > strings.Count(fill(text), s.home) {
					t.Errorf("the repair put a personal path into %s:\n%s", path, s.read(path))
				}
			}
			s.run("undo")
			for path, text := range c.files {
				if s.read(path) != fill(text) {
					t.Errorf("after undo, %s is\n%s", path, s.read(path))
				}
			}
		})
	}
}

// installTools gives the user a script from a version manager, a server of their own, a stand-in for docker that
// treats -i, -t and -e as the real one does, and a working `false` that only the terminal's PATH leads to.
func (s *sandbox) installTools() {
	play := "exec " + s.player() + " " + playArgument + " nothing"
	for path, script := range map[string]string{
		".nvm/versions/node/v24/bin/runner": "#!/usr/bin/env engine\n",
		".nvm/versions/node/v24/bin/engine": "#!/bin/sh\n" + play,
		"bin/server":                        "#!/bin/sh\n" + play,
		"tools/docker": "#!/bin/sh\n" +
			`case " $* " in *' -it '*) exit 1;; *' -e TOKEN '*) ;; *' needs-token '*) exit 3;; esac` + "\n" +
			`case " $* " in *' -i '*) ` + play + ";; esac",
	} {
		syscall.ForkLock.Lock() // a file that another test's fork holds open for writing cannot be run
		s.write(path, script)
		syscall.ForkLock.Unlock()
		check(s.t, os.Chmod(s.path(path), 0o755))
	}
	check(s.t, os.Symlink(s.path("tools/docker"), s.bin+"/docker"))
	check(s.t, os.Symlink(s.path("bin/server"), s.bin+"/false"))
}

func TestToolsAreCountedAcrossServers(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, staticBuild(t))
	entry := strings.ReplaceAll(playing("60-tools"), "PLAYER", s.player())
	s.write(windsurfFile, `{"mcpServers": {"a": {`+entry+`}, "b": {`+entry+`}}}`)
	if got, report := s.diagnosed("--all", "--yes"); got != "too-many-tools" {
		t.Errorf("found %q in %s", got, report)
	}
}

// twentyServers gives Cursor twenty, of which the first five by name hang.
func (s *sandbox) twentyServers() {
	var entries []string
	for i := range 20 {
		fault := "nothing"
		if i < 5 {
			fault = "deaf"
		}
		entries = append(entries, fmt.Sprintf(`"s%02d": {%s, "env": {"N": "%[1]d"}}`, i, strings.ReplaceAll(playing(fault), "PLAYER", s.player())))
	}
	s.write(cursorFile, `{"mcpServers": {`+strings.Join(entries, ",")+`}}`)
}

func TestHangingServersHoldNoOtherUp(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, staticBuild(t))
	s.twentyServers()
	command := s.command(s.program, "diagnose", "--all", "--yes", "--timeout", "5m")
	output := must[io.ReadCloser](t)(command.StdoutPipe())
	check(t, command.Start())
	answered := 0
	for lines := bufio.NewScanner(output); answered < 15 && lines.Scan(); {
		answered += strings.Count(lines.Text(), "It answered over stdio")
	}
	eventually(t, "all five to hang at once", func() bool { return len(s.players()) == 5 })
	check(t, command.Process.Signal(os.Interrupt))
	_, _ = io.Copy(io.Discard, output)
	if err := command.Wait(); err == nil || answered != 15 || len(s.players()) > 0 {
		t.Errorf("it ended with %v, %d answered, and %v are left", err, answered, s.players())
	}
}
