package doctor_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mcpdesk/app/doctor"
	"mcpdesk/app/internal/apptest"
)

// logCase has an entry in the file config. In failed and worked, UTC, LOCAL and FOLDER stand for the time and the project.
type logCase struct{ config, root, log, failed, worked, says string }

const logEntry = `{"command": "sh", "env": {"API_KEY": "plain-words-here"}}`

var logCases = map[string]logCase{
	"vscode": {
		config: "CONFIG/Code/User/mcp.json", root: "servers", log: "CONFIG/Code/logs/1/window1/mcpServer.mcp.config.usrlocal.[a] b.log",
		failed: "LOCAL [info] Starting server [a] b\nLOCAL [warning] [server stderr] bad plain-words-here\n" +
			"LOCAL [info] Connection state: Error Process exited with code 3\n",
		worked: "LOCAL [info] Starting server [a] b\nLOCAL [warning] [server stderr] Error: harmless\nLOCAL [info] Discovered 2 tools\n",
		says:   "its log says: Process exited with code 3. The server printed: bad ***.",
	},
	"cursor": {
		config: apptest.CursorFile, root: "mcpServers", log: "CONFIG/Cursor/logs/1/window1/exthost/anysphere.cursor-mcp/MCP user-[a] b.log",
		failed: "LOCAL [info] Starting new stdio process with command: sh\nLOCAL [error] Client error for command spawn sh ENOENT\n",
		worked: "LOCAL [info] Starting new stdio process with command: sh\nLOCAL [info] Client closed for command\n" +
			"LOCAL [info] Successfully connected to stdio server\n",
		says: "spawn sh ENOENT",
	},
	"claude-desktop": {
		config: "CONFIG/Claude/claude_desktop_config.json", root: "mcpServers", log: "CONFIG/Claude/logs/mcp-server-[a] b.log",
		failed: "UTC [[a] b] [info] Initializing server... {\n  metadata: 1\n} %o\nno database\nUTC [[a] b] [error] Server disconnected. For…\n",
		worked: "UTC [[a] b] [info] Initializing server...\nUTC [[a] b] [info] Message from server: {}\nUTC [[a] b] [error] Server disconnected.\n",
		says:   "Server disconnected. The server printed: no database.",
	},
	"claude-code": {
		config: ".claude.json", root: "mcpServers", log: ".cache/claude-cli-nodejs/-p/mcp-logs--a--b/1.jsonl",
		failed: `{"debug":"Starting connection with timeout of 30000ms","timestamp":"UTC","cwd":"FOLDER"}` + "\n" +
			`{"error":"Connection failed (ENOENT): Executable not found in $PATH: \"sh\"","timestamp":"UTC"}` + "\n",
		worked: `{"debug":"Starting connection with timeout of 30000ms","timestamp":"UTC","cwd":"FOLDER"}` + "\n",
		says:   `not found in $PATH: "sh".`,
	},
	"kiro": {
		config: ".kiro/settings/mcp.json", root: "mcpServers", log: "CONFIG/Kiro/logs/1/window1/exthost/kiro.kiroAgent/Kiro - MCP Logs.log",
		failed: "[UTC] [info] [[a] b] Registering MCP server and starting connection\n[UTC] [info] [a b] Successfully connected\n" +
			"[UTC] [error] [[a] b] Error connecting to MCP server: Connection closed\n",
		worked: "[UTC] [info] [[a] b] Registering MCP server and starting connection\n[UTC] [error] [a b] Error connecting to MCP server\n",
		says:   "Connection closed",
	},
	"opencode": {
		config: ".config/opencode/opencode.json", root: "mcp", log: ".local/share/opencode/log/opencode.log",
		failed: "timestamp=UTC level=INFO run=1 message=\"creating instance\" directory=\"FOLDER\"\n" +
			"timestamp=UTC level=WARN run=1 message=\"server unavailable\" key=\"[a] b\" type=local status=failed\n",
		worked: "timestamp=UTC level=INFO run=2 message=\"creating instance\" directory=\"FOLDER\"\n",
		says:   "server unavailable",
	},
}

// warningAfter writes the entry and the log, each some time ago, and gives the diagnosis's warning. It launches nothing.
func (c logCase) warningAfter(user apptest.User, entryAge, launchAge time.Duration, log string) string {
	configDir, err := filepath.Rel(user.Home.Host.Home, user.Home.Host.ConfigDir())
	user.Check(err)
	launched, written := time.Now().Add(-launchAge), time.Now().Add(-entryAge)
	fill := strings.NewReplacer("CONFIG", configDir, "FOLDER", filepath.ToSlash(user.Path("project")),
		"UTC", launched.UTC().Format("2006-01-02T15:04:05.000Z"), "LOCAL", launched.Format("2006-01-02 15:04:05.000")).Replace
	entry := logEntry
	if c.root == "mcp" {
		entry = `{"type": "local", "command": ["sh"]}`
	}
	user.Write(fill(c.config), `{"`+c.root+`": {"[a] b": `+entry+`}}`)
	user.Check(os.Chtimes(user.Path(fill(c.config)), written, written))
	user.Write(fill(c.log), strings.Repeat(" older lines\n", 25_000)+fill(log))

	report, err := user.Doctor.Diagnose(context.Background(), doctor.Diagnosis{All: true})
	user.Check(err)
	for _, check := range report.Checks {
		if check.Cause == "failed-in-editor" {
			return check.Detail
		}
	}
	return ""
}

func TestOnlyTheLatestFreshFailureInAnEditorsLogIsTold(t *testing.T) {
	for editor, c := range logCases {
		t.Run(editor, func(t *testing.T) {
			user := apptest.NewUser(t)
			if got := c.warningAfter(user, time.Hour, time.Minute, c.worked+c.failed); !strings.Contains(got, c.says) {
				t.Errorf("got %q, want %q", got, c.says)
			}
			for situation, got := range map[string]string{
				"a later launch worked": c.warningAfter(user, time.Hour, time.Minute, c.failed+c.worked),
				"the entry is newer":    c.warningAfter(user, time.Minute, time.Hour, c.failed),
				"it was long ago":       c.warningAfter(user, 100*time.Hour, 50*time.Hour, c.failed),
			} {
				if got != "" {
					t.Errorf("%s, and yet: %s", situation, got)
				}
			}
		})
	}
}

func TestClaudeCodesBackupTellsWhetherTheEntryIsNewerThanTheLaunch(t *testing.T) {
	for entryThen, isTold := range map[string]bool{logEntry: true, `{"command": "misspelt"}`: false} {
		user := apptest.NewUser(t)
		const backup = ".claude/backups/.claude.json.backup.1"
		user.Write(backup, `{"mcpServers": {"[a] b": `+entryThen+`}}`)
		justBefore := time.Now().Add(-time.Hour - time.Second)
		user.Check(os.Chtimes(user.Path(backup), justBefore, justBefore))
		c := logCases["claude-code"]
		if got := c.warningAfter(user, time.Minute, time.Hour, c.failed); (got != "") != isTold {
			t.Errorf("with %s in the backup, got %q", entryThen, got)
		}
	}
}

func TestTheFailureOfAProjectsNamesakeIsNotTheUsersEntrys(t *testing.T) {
	user := apptest.NewUser(t)
	user.Write("project/.mcp.json", `{"mcpServers": {"[a] b": {"command": "other"}}}`)
	c := logCases["claude-code"]
	if got := c.warningAfter(user, time.Hour, time.Minute, c.failed); got != "" {
		t.Error(got)
	}
}
