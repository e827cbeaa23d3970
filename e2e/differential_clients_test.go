//go:build linux

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// realClient is how to set up and run one real program. It is written from that program, and not from our table.
type realClient struct {
	editor string
	// scopes are the places for an entry. The first is the user's file.
	scopes []scope

	commandEntry                   func(words []string) object
	urlEntry                       func(address string) object
	envKey, headersKey, timeoutKey string
	offSwitches                    []offSwitch
	// setVariable is CASE_SET as the client's files name a variable. It is plain text for a client that fills none in.
	setVariable string

	// prepare sets CASE_FROM_FILE where the client would look for it, and trusts the project if that takes a file.
	prepare func(s *sandbox, files configFiles)
	// startServers has the client, in the project's folder, connect to every server that it would use. It returns the client's output.
	startServers func(r *recorder) string
	// skipsBadEntries lets risky cases share a run. If that is not so, the witness shows it.
	skipsBadEntries bool
	// isSlow spares a client the runs that try each way of saving a file.
	isSlow bool
}

type scope struct {
	name, file string
	keys       []string // thisProject among them stands for the project's folder
}

const thisProject = "$PROJECT"

type offSwitch func(files configFiles, project, server string)

func commandWith(more object) func([]string) object {
	return func(words []string) object {
		entry := object{"command": words[0], "args": words[1:]}
		maps.Copy(entry, more)
		return entry
	}
}

func urlWith(more object) func(string) object {
	return func(address string) object {
		entry := object{"url": address}
		maps.Copy(entry, more)
		return entry
	}
}

const variableFile = "CASE_FROM_FILE=file-value\n"

var opencodeProgram = "opencode-linux-" + strings.Replace(runtime.GOARCH, "amd64", "x64-baseline", 1) + "/bin/opencode"

var realClients = []realClient{{
	editor: "codex",
	scopes: []scope{{"user", codexFile, []string{"mcp_servers"}}, {"project", "project/" + codexFile, []string{"mcp_servers"}}},

	commandEntry: commandWith(nil), urlEntry: urlWith(nil),
	envKey: "env", headersKey: "http_headers", timeoutKey: "startup_timeout_sec", setVariable: "plain",
	prepare:      func(s *sandbox, _ configFiles) { s.write(".codex/.env", variableFile) },
	startServers: startCodexThread,
}, {
	editor: "gemini", skipsBadEntries: true,
	scopes: []scope{{"user", geminiFile, []string{"mcpServers"}}, {"project", "project/" + geminiFile, []string{"mcpServers"}}},

	commandEntry: commandWith(nil), urlEntry: urlWith(object{"type": "http"}),
	envKey: "env", headersKey: "headers", timeoutKey: "timeout", setVariable: "${CASE_SET}",
	offSwitches: []offSwitch{
		func(files configFiles, _, server string) { appendTo(files.at(geminiFile, "mcp"), "excluded", server) },
		func(files configFiles, _, server string) {
			files.at(".gemini/mcp-server-enablement.json", server)["enabled"] = false
		},
	},
	prepare: func(s *sandbox, files configFiles) {
		files.at(".gemini/trustedFolders.json")[s.path("project")] = "TRUST_FOLDER"
		s.write(".gemini/.env", variableFile)
	},
	startServers: func(s *recorder) string { return s.runClient(fromNPM(s.t, ".bin/gemini"), "mcp", "list") },
}, {
	editor: "opencode",
	scopes: []scope{
		{"user", openFile, []string{"mcp"}},
		{"project", "project/opencode.json", []string{"mcp"}},
		{"folder", "project/.opencode/opencode.json", []string{"mcp"}},
		{"variable", "custom/opencode.json", []string{"mcp"}},
	},

	commandEntry: func(words []string) object { return object{"type": "local", "command": words} },
	urlEntry:     urlWith(object{"type": "remote"}),
	envKey:       "environment", headersKey: "headers", timeoutKey: "timeout", setVariable: "{env:CASE_SET}",
	prepare: func(s *sandbox, _ configFiles) {
		s.env = append(s.env, "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_CONFIG="+s.path("custom/opencode.json"))
	},
	startServers: func(s *recorder) string { return s.runClient(fromNPM(s.t, opencodeProgram), "mcp", "list") },
}, {
	editor: "cline",
	scopes: []scope{{"user", clineFile, []string{"mcpServers"}}},

	commandEntry: commandWith(nil), urlEntry: urlWith(object{"type": "streamableHttp"}),
	envKey: "env", headersKey: "headers", timeoutKey: "timeout", setVariable: "plain",
	prepare: func(*sandbox, configFiles) {},
	startServers: func(s *recorder) string {
		fromNPM(s.t, "@cline/core")
		return s.runClient(need(s.t, "node"), must[string](s.t)(filepath.Abs("testdata/node/cline.js")))
	},
}, {
	editor: "claude-code", skipsBadEntries: true,
	scopes: []scope{
		{"user", ".claude.json", []string{"mcpServers"}},
		{"project", "project/.mcp.json", []string{"mcpServers"}},
		{"local", ".claude.json", []string{"projects", thisProject, "mcpServers"}},
	},

	commandEntry: commandWith(nil), urlEntry: urlWith(object{"type": "http"}),
	envKey: "env", headersKey: "headers", timeoutKey: "timeout", setVariable: "${CASE_SET}",
	offSwitches: []offSwitch{
		func(files configFiles, project, server string) {
			appendTo(files.at(".claude.json", "projects", project), "disabledMcpServers", server)
		},
		func(files configFiles, _, server string) {
			appendTo(files.at("project/.claude/settings.local.json"), "disabledMcpjsonServers", server)
		},
	},
	prepare: func(s *sandbox, files configFiles) {
		files.at(".claude.json", "projects", s.path("project"))["hasTrustDialogAccepted"] = true
		files.at(".claude/settings.json")["enableAllProjectMcpServers"] = true
		files.at(".claude/settings.json", "env")["CASE_FROM_FILE"] = "file-value"
	},
	startServers: func(s *recorder) string {
		architecture := strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
		return s.runClient(fromNPM(s.t, "@anthropic-ai/claude-code-linux-"+architecture+"/claude"), "mcp", "list")
	},
}, {
	editor: "qwen", skipsBadEntries: true,
	scopes: []scope{{"user", qwenFile, []string{"mcpServers"}}, {"project", "project/" + qwenFile, []string{"mcpServers"}}},

	commandEntry: commandWith(nil), urlEntry: func(address string) object { return object{"httpUrl": address} },
	envKey: "env", headersKey: "headers", timeoutKey: "timeout", setVariable: "${CASE_SET}",
	offSwitches: []offSwitch{
		func(files configFiles, _, server string) { appendTo(files.at(qwenFile, "mcp"), "excluded", server) },
	},
	prepare:      func(s *sandbox, _ configFiles) { s.write(".qwen/.env", variableFile) },
	startServers: startQwenSession,
}, {
	editor: "copilot-cli", skipsBadEntries: true,
	scopes: []scope{
		{"user", ".copilot/mcp-config.json", []string{"mcpServers"}},
		{"project", "project/.mcp.json", []string{"mcpServers"}},
	},

	commandEntry: commandWith(nil), urlEntry: urlWith(object{"type": "http"}),
	envKey: "env", headersKey: "headers", timeoutKey: "timeout", setVariable: "${CASE_SET}",
	offSwitches: []offSwitch{
		func(files configFiles, _, server string) {
			appendTo(files.at(".copilot/settings.json"), "disabledMcpServers", server)
		},
	},
	prepare:      func(_ *sandbox, files configFiles) { files.at(".copilot/settings.json") },
	startServers: startCopilotSession,
}, {
	editor: "vscode", skipsBadEntries: true, isSlow: true,
	scopes: []scope{{"user", vscodeFile, []string{"servers"}}, {"project", "project/.vscode/mcp.json", []string{"servers"}}},

	commandEntry: commandWith(object{"type": "stdio"}), urlEntry: urlWith(object{"type": "http"}),
	envKey: "env", headersKey: "headers", timeoutKey: "timeout", setVariable: "${env:CASE_SET}",
	prepare:      prepareVSCode,
	startServers: startServersInVSCode,
}}

// clientCommand runs in the project's folder, and takes its children with it when it is stopped.
func (s *sandbox) clientCommand(program string, args ...string) (_ *exec.Cmd, stop func()) {
	ctx, stop := context.WithTimeout(s.t.Context(), 3*time.Minute)
	command := exec.CommandContext(ctx, program, args...)
	command.Env, command.Dir, command.WaitDelay = s.env, s.path("project"), time.Second
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	return command, stop
}

func (s *sandbox) runClient(program string, args ...string) string {
	command, stop := s.clientCommand(program, args...)
	defer stop()
	output, _ := command.CombinedOutput() // a refusal is an answer too
	return string(output)
}

// startCodexThread goes through the interface that Codex's own editor extension uses, since `codex mcp list` starts nothing.
func startCodexThread(s *recorder) string {
	trust := fmt.Sprintf(`projects={%q={trust_level="trusted"}}`, s.path("project"))
	command, stop := s.clientCommand(fromNPM(s.t, ".bin/codex"), "--config", trust, "app-server")
	requests := json.NewEncoder(must[io.WriteCloser](s.t)(command.StdinPipe()))
	replies := json.NewDecoder(must[io.ReadCloser](s.t)(command.StdoutPipe()))
	check(s.t, command.Start())
	defer func() {
		stop()
		_ = command.Wait() // it has been killed
	}()

	var reply struct {
		ID     string
		Result struct{ Thread struct{ ID string } }
		Error  struct{ Message string }
	}
	succeeds := func(method string, params object) bool {
		if requests.Encode(object{"id": method, "method": method, "params": params}) != nil {
			return false
		}
		for reply.ID != method {
			if replies.Decode(&reply) != nil {
				return false
			}
		}
		return reply.Error.Message == ""
	}
	if succeeds("initialize", object{"clientInfo": object{"name": "test", "version": "1"}}) &&
		succeeds("thread/start", object{"cwd": s.path("project"), "ephemeral": true}) {
		succeeds("mcpServerStatus/list", object{"threadId": reply.Result.Thread.ID, "detail": "toolsAndAuthOnly"})
	}
	return reply.Error.Message
}
