//go:build linux

package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"mcpdesk/ideconfig/editors"
)

// fromNPM is a program that `make test` has installed.
func fromNPM(t testing.TB, path string) string {
	t.Helper()
	path = must[string](t)(filepath.Abs(filepath.Join("testdata/node/node_modules", path)))
	if _, err := os.Stat(path); err != nil {
		missing(t, filepath.Base(path)+" is not installed; `make test` installs it")
	}
	return path
}

// serveEverything runs the official test server over a transport, and gives its address.
func (s *sandbox) serveEverything(transport, path string) string {
	port := freePort(s.t)
	server := s.command(fromNPM(s.t, ".bin/mcp-server-everything"), transport)
	server.Env = slices.Concat(s.env, []string{"PORT=" + port})
	check(s.t, server.Start())
	s.t.Cleanup(func() { killAndWait(server) })
	url := "http://127.0.0.1:" + port + path
	awaitServer := []string{"diagnose", "--strict", "--wait", "60s", "--url", url}
	if transport == "sse" {
		awaitServer = append(awaitServer, "--sse")
	}
	s.run(awaitServer...)
	return url
}

var everyEditor = func() (ids []string) {
	for _, editor := range editors.All {
		ids = append(ids, editor.ID)
	}
	return ids
}()

func hasNoKnownLimits(id string) bool {
	return editors.All[slices.Index(everyEditor, id)].Limits == editors.Limits{}
}

func (s *sandbox) registerIn(editors []string, args ...string) {
	s.run(slices.Concat([]string{"register", "--editor", strings.Join(editors, ",")}, args)...)
}

func TestNoFalseAlarmOnTheOfficialServers(t *testing.T) {
	t.Parallel()
	if !isolated(t) { // they listen on every address
		return
	}
	s, node := newSandbox(t, staticBuild(t)), need(t, "node")
	s.lend("node")
	want := 0
	for name, server := range map[string][]string{
		"everything": {"--", node, fromNPM(t, ".bin/mcp-server-everything"), "stdio"},
		"filesystem": {"--", node, fromNPM(t, ".bin/mcp-server-filesystem"), s.home},
		"memory":     {"--env", "MEMORY_FILE_PATH=" + s.path("memory.jsonl"), "--", node, fromNPM(t, ".bin/mcp-server-memory")},
		"http":       {"--url", s.serveEverything("streamableHttp", "/mcp")},
		"sse":        {"--url", s.serveEverything("sse", "/sse"), "--sse"},
	} {
		ids := everyEditor
		if server[0] != "--url" { // each launch of Node takes a while, so only the editors with limits of their own get these
			ids = slices.DeleteFunc(slices.Clone(ids), hasNoKnownLimits)
		}
		s.registerIn(ids, append([]string{"--name", name}, server...)...)
		want += len(ids) + 1 // Windsurf has two files
	}
	causes, report := s.diagnosed("--all", "--yes", "--timeout", "2m", "--editor", strings.Join(everyEditor, ","))
	if answers := strings.Count(report, "It answered over"); causes != "" || answers != want {
		t.Errorf("found %q, and %d answers of %d, in %s", causes, answers, want, report)
	}
	if desktop := s.read(claudeDesktopFile); strings.Contains(desktop, `"url"`) || strings.Count(desktop, `"connect"`) != 2 {
		t.Errorf("Claude Desktop has %s", desktop)
	}
}

func TestRealClientsAcceptWhatWeWrite(t *testing.T) {
	t.Parallel()
	if !isolated(t) { // they would call home
		return
	}
	for _, client := range []struct {
		editor, program, file, existing string
		args                            []string
		// success is what it prints once for each server that it has read or, if it connects, reached.
		success string
	}{
		{"cline", ".bin/cline", clineFile, "{\r\n\t\"mcpServers\": {}\r\n}", []string{"config", "mcp", "--json"}, `"name":`},
		{"gemini", ".bin/gemini", geminiFile, "// mine\n{\"ui\": {}}", []string{"mcp", "list"}, "- Connected"},
		{"codex", ".bin/codex", codexFile, "\ufeff# mine\r\nmodel = 'x'\r\n[features]", []string{"mcp", "list", "--json"}, `"enabled": true`},
		{"opencode", opencodeProgram, openFile, "{ // mine\n  \"autoupdate\": false,\n}", []string{"mcp", "list"}, "connected"},
	} {
		t.Run(client.editor, func(t *testing.T) {
			s, editors := newSandbox(t, staticBuild(t)), []string{client.editor}
			s.lend("node", "sh")
			s.env = append(s.env, "GEMINI_CLI_TRUST_WORKSPACE=true", "OPENCODE_DISABLE_MODELS_FETCH=1", "TOKEN=right-token", "NO_COLOR=1")
			s.write(client.file, client.existing)
			s.write("work/README", "")
			web := "http://127.0.0.1:" + serveWeb(t, "127.0.0.1:0")
			list := func() (string, error) {
				ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
				defer cancel()
				command := exec.CommandContext(ctx, fromNPM(t, client.program), client.args...)
				command.Env, command.Dir, command.WaitDelay = s.env, s.path("work"), time.Second
				output, err := command.CombinedOutput()
				return string(output), err
			}
			wantAll := func(count int) {
				t.Helper()
				if output, err := list(); err != nil || strings.Count(output, client.success) != count || strings.Contains(output, "Invalid") {
					t.Fatalf("%v; want %q %d times in:\n%s\nfrom:\n%s", err, client.success, count, output, s.read(client.file))
				}
			}

			s.registerIn(editors)
			s.registerIn(editors, "--name", "local", "--env", "TOKEN=${TOKEN}", "--env", `ODD=é "C:\x"`, "--", s.player(), playArgument, "needs-token")
			s.registerIn(editors, "--name", "locked", "--url", web+"/locked", "--header", "Authorization: Bearer ${env:TOKEN}")
			s.registerIn(editors, "--name", "legacy", "--url", web+"/sse", "--sse")
			wantAll(4)

			s.run("config", "api-key", "generate")
			s.run("start")
			s.registerIn(editors, "--mode", "http")
			s.run("unregister", "--editor", client.editor, "--name", "legacy")
			wantAll(3)

			s.write(client.file, s.read(client.file)+"]")
			if output, _ := list(); strings.Count(output, client.success) == 3 {
				t.Errorf("a damaged file passes too:\n%s", output)
			}
		})
	}
}
