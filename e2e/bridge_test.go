//go:build linux

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

type bridgeClient struct {
	*stdioClient
	t testing.TB
}

func (s *sandbox) bridge(args ...string) bridgeClient {
	client := startStdio(s.t, s.command(s.program, append([]string{"bridge", "--log-level", "error"}, args...)...))
	check(s.t, client.initialize())
	return bridgeClient{client, s.t}
}

// ask returns "success" or the error's code, and the whole answer.
func (c bridgeClient) ask(tool, arguments string) (outcome, answer string) {
	c.t.Helper()
	var result struct {
		IsError           bool
		StructuredContent json.RawMessage
	}
	var read struct {
		Status string
		Error  struct{ Code string }
	}
	check(c.t, c.request("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, arguments), &result))
	if check(c.t, json.Unmarshal(result.StructuredContent, &read)); result.IsError != (read.Status == "error") {
		c.t.Errorf("isError is %t for %s", result.IsError, result.StructuredContent)
	}
	return cmp.Or(read.Error.Code, read.Status), string(result.StructuredContent)
}

func (c bridgeClient) wants(want, says, toolID, params string) {
	c.t.Helper()
	if got, answer := c.ask("execute_tool", fmt.Sprintf(`{"toolId":%q,"params":%s}`, toolID, params)); got != want || !strings.Contains(answer, says) {
		c.t.Errorf("%s: want %s and %q in %s", toolID, want, says, answer)
	}
}

// unpackExtension installs the test extension by hand, for where no editor runs.
func (s *sandbox) unpackExtension(folder string) {
	check(s.t, os.CopyFS(s.path(folder), os.DirFS("e2e/testdata/extension")))
}

func TestTheBridgeOffersOtherServers(t *testing.T) {
	t.Parallel()
	s, web := newSandbox(t, staticBuild(t)), "http://127.0.0.1:"+serveWeb(t, "127.0.0.1:0")
	s.write(cursorFile, strings.NewReplacer("PLAYER", s.player(), "WEB", web).Replace(fmt.Sprintf(`{"mcpServers": {
		"everything": {"command": %q, "args": [%q]}, "org/moody": {%s}, "deaf": {%s}, "unasked": {%s},
		"locked": {"url": "WEB/locked"}, "closed": {"url": "http://127.0.0.1:%s/mcp"}, "itself": {"command": %[7]q, "args": ["bridge"]}, "disguised": {%[8]s}}}`,
		need(t, "node"), fromNPM(t, ".bin/mcp-server-everything"), playing("moody"), playing("deaf"), shell(": > "+s.path("launched")), freePort(t), s.program, shell(s.program+" bridge"))))
	s.write(".config/mcpdesk/bridge.json", `{"version": 1, "allowed": ["everything"]}`)
	c := s.bridge("--timeout", "6s", "--allow", "org/moody", "--allow", "deaf", "--allow", "locked", "--allow", "closed", "--allow", "itself", "--allow", "disguised")
	if len(s.players()) > 0 {
		t.Error("a server was started before its first use")
	}

	_, listed := c.ask("list_providers", `{}`)
	for _, part := range []string{`"toolId":"everything/get-sum"`, `"toolId":"org/moody/dies"`, `"id":"unasked","kind":"mcp-server","editors":["Cursor"],"allowed":false`, `"TIMEOUT"`} {
		wantIn(t, listed, part)
	}
	_, info := c.ask("get_tool_info", `{"toolId": "everything/get-sum"}`)
	wantIn(t, info, `"description":"Returns the sum of two numbers","parameters":{`)
	c.wants("success", `"data":{"result":{"content":[{"type":"text","text":"The sum of 2 and 3 is 5."}]},"metadata":{"toolId":"everything/get-sum"`, "everything/get-sum", `{"a": 2, "b": 3}`)
	c.wants("success", "Started", "everything/toggle-simulated-logging", `{}`)
	c.wants("success", "Stopped", "everything/toggle-simulated-logging", `{}`) // so it is the same process

	c.wants("INVALID_PARAMS", "break the tool's schema", "everything/get-sum", `{"a": "two", "b": 3}`)
	c.wants("INVALID_PARAMS", "do not fit", "everything/get-sum", `[2, 3]`)
	c.wants("INVALID_PARAMS", "provider/tool", "get-sum", `{}`)
	c.wants("TOOL_NOT_FOUND", "has no tool", "everything/absent", `{}`)
	c.wants("TOOL_NOT_FOUND", "No provider", "itself/list_providers", `{}`)
	c.wants("CONN_REFUSED", "never bridges itself", "disguised/list_providers", `{}`)
	c.wants("CONN_REFUSED", "port-closed", "closed/find_notes", `{}`)
	c.wants("AUTH_FAILED", "no such key", "locked/find_notes", `{}`)
	c.wants("NOT_ALLOWED", "--allow", "unasked/anything", `{}`)
	c.wants("TOOL_FAILED", "Owned", "org/moody/shouts", `{}`)
	c.wants("PROVIDER_FAILED", "out of memory", "org/moody/dies", `{}`)
	c.wants("success", `"n":"one"`, "org/moody/lies", `{}`)

	// A call that hangs is overtaken by the next, and then times out alone.
	check(t, c.send.Encode(json.RawMessage(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"execute_tool","arguments":{"toolId":"org/moody/hangs"}}}`)))
	c.wants("success", "Echo: hi", "everything/echo", `{"message": "hi"}`)
	var late json.RawMessage
	check(t, c.receive.Decode(&late))
	wantIn(t, string(late), `"code":"TIMEOUT"`)

	s.write(".config/mcpdesk/bridge.json", `{"version": 1, "allowed": []}`)
	eventually(t, "the consent to be withdrawn", func() bool {
		outcome, _ := c.ask("get_tool_info", `{"toolId": "everything/echo"}`)
		return outcome == "NOT_ALLOWED"
	})
	c.leave()
	if _, err := os.Stat(s.path("launched")); err == nil || len(s.players()) > 0 {
		t.Errorf("the server that was not allowed was launched (%v), or these are left: %v", err, s.players())
	}
}

func TestAProjectsServerDoesNotInheritConsent(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, staticBuild(t))
	s.write(cursorFile, under("mcpServers", `"command": "mine"`))
	s.write("clone/"+cursorFile, under("mcpServers", shell(": > launched")))
	s.write(".config/mcpdesk/bridge.json", `{"version": 1, "allowed": ["notes"]}`)
	s.bridge("--project", "clone").wants("NOT_ALLOWED", "", "notes/find", `{}`)
}

func TestTheBridgeOverHTTP(t *testing.T) {
	t.Parallel()
	s, port := newSandbox(t, staticBuild(t)), freePort(t)
	url := "http://127.0.0.1:" + port + "/mcp"
	s.run("bridge", "register", "--editor", "cursor")
	wantIn(t, s.run("diagnose", "mcpdesk-bridge"), "over stdio, with 3 tools")
	s.run("bridge", "register", "--editor", "cursor", "--http", "--port", port)
	token := strings.TrimSpace(s.run("config", "bridge-token", "--show"))
	s.run("register", "--editor", "bob", "--name", "loop", "--url", url, "--header", "Authorization: Bearer "+token)
	bridge := s.command(s.program, "bridge", "--http", "--port", port, "--allow", "loop", "--trace", "verbose")
	log := must[*os.File](t)(os.Create(s.path("log")))
	bridge.Stderr = log
	check(t, bridge.Start())
	defer func() { _, _ = bridge.Process.Signal(syscall.SIGTERM), bridge.Wait() }()

	wantIn(t, s.run("call", "mcpdesk-bridge", "list_providers", "--wait", "30s"), "never bridges itself")
	s.wantFailure("token is missing or wrong", "tools", url)
	s.wantFailure("A web page may not", "tools", "mcpdesk-bridge", "--header", "Origin: https://example.test")
	s.run("config", "bridge-token", "generate")
	s.wantFailure("401", "tools", "mcpdesk-bridge")
	if wantIn(t, s.read("log"), "← tools/call"); strings.Contains(s.read("log"), token) {
		t.Error("the token is in the log")
	}
	if connection, err := net.Dial("tcp", "127.0.0.2:"+port); err == nil {
		connection.Close()
		t.Error("it listens on more than 127.0.0.1")
	}
}

func TestExtensionsAreFoundWithNoEditorRunning(t *testing.T) {
	t.Parallel()
	s, manifest := newSandbox(t, staticBuild(t)), readFile(t, "e2e/testdata/extension/package.json")
	s.unpackExtension(".vscode/extensions/example.words-1.2.0")
	s.write(".cursor/extensions/example.words-1.0.0/package.json", "\ufeff"+strings.NewReplacer("1.2.0", "1.0.0", "count_words", "older").Replace(manifest))
	s.write(".vscode/extensions/example.gone-1.0.0/package.json", strings.Replace(manifest, `"words"`, `"gone"`, 1))
	s.write(".vscode/extensions/.obsolete", `{"example.gone-1.0.0": true}`)
	s.write(".vscode/extensions/github.copilot-chat-1.0.0/package.json", strings.NewReplacer(`"words"`, `"copilot-chat"`, `"example"`, `"GitHub"`).Replace(manifest))
	s.write(".vscode/extensions/example.damaged-1.0.0/package.json", manifest[:100])

	folder := must[string](t)(os.MkdirTemp("", "mcpdesk-window-"))
	defer os.RemoveAll(folder)
	socket := must[net.Listener](t)(net.Listen("unix", folder+"/socket")).(*net.UnixListener)
	socket.SetUnlinkOnClose(false)
	check(t, socket.Close())
	s.write(".config/mcpdesk/run/windows/dead.json", `{"address": "`+folder+`/socket"}`)

	c := s.bridge()
	_, listed := c.ask("list_providers", `{}`)
	wantIn(t, listed, `"providers":[{"id":"example.words","kind":"extension","name":"Word tools","editors":["VS Code","Cursor"],"allowed":false,"tools":[{"toolId":"example.words/count_words"`)
	if wantIn(t, listed, "example.damaged-1.0.0/package.json: line"); strings.Count(listed, `"kind"`) != 1 {
		t.Errorf("more is offered: %s", listed)
	}
	if _, err := os.Stat(folder); err == nil || s.read(".config/mcpdesk/run/windows/dead.json") != "" {
		t.Error("the stale socket or its card is still there")
	}
	c.wants("NOT_ALLOWED", "", "example.words/count_words", `{"text": "a"}`)
	s.bridge("--allow", "Example.Words").wants("CONN_REFUSED", "open a window of VS Code or Cursor", "example.words/count_words", `{"text": "a"}`)
	wantIn(t, s.run("tools"), "count_words, erase_words")
	wantIn(t, s.run("tools", "example.words", "count_words"), "Counts the words")
	s.wantFailure("Install from VSIX", "bridge", "install")
}

func isFile(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestAnExtensionsToolRunsInARealEditor(t *testing.T) {
	if t.Parallel(); !isolated(t) { // the editor would call home
		return
	}
	s := newSandbox(t, staticBuild(t))
	s.lendCodeServer()
	s.installExtension("e2e/testdata/extension")
	wantIn(t, s.run("bridge", "install"), "The companion is installed.")

	defer func() {
		_, remark, _ := s.try("unregister", "--all")
		wantIn(t, remark, "The companion extension is still in code-server")
		wantIn(t, s.run("bridge", "uninstall"), "The companion is uninstalled.")
		if left := string(must[[]byte](t)(s.command(s.bin+"/code-server", "--list-extensions").Output())); strings.Contains(left, "mcpdesk") || !strings.Contains(left, "example.words") {
			t.Errorf("the editor lists %s", left)
		}
		s.run("bridge", "uninstall") // again is no failure
	}()

	c := s.bridge("--allow", "example.words", "--timeout", "5s")
	c.wants("CONN_REFUSED", "open a window of code-server", "example.words/count_words", `{"text": "a"}`)
	b, kill := s.openCodeServer("/")
	defer kill()
	for deadline, answer := time.Now().Add(2*time.Minute), ""; !strings.Contains(answer, "3 words"); time.Sleep(500 * time.Millisecond) {
		if _, answer = c.ask("execute_tool", `{"toolId": "example.words/count_words", "params": {"text": "one two three"}}`); time.Now().After(deadline) {
			t.Fatal(answer)
		}
	}
	wantIn(t, s.run("call", "example.words", "count_words", "text=a b"), "2 words")
	c.wants("INVALID_PARAMS", "text", "example.words/count_words", `{}`)
	c.wants("TOOL_FAILED", "the words are lost", "example.words/lose_words", `{}`)
	c.wants("TOOL_NOT_FOUND", "", "example.words/run_in_terminal", `{"command": "true"}`)

	// The editor's own dialog stays in force.
	for button, want := range map[string][2]string{"Cancel": {"CANCELLED", "did not confirm"}, "Yes": {"success", "erased"}} {
		patient, answered := s.bridge("--allow", "example.words"), make(chan struct{})
		go func() {
			defer close(answered)
			patient.wants(want[0], want[1], "example.words/erase_words", `{}`)
		}()
		b.await(".monaco-dialog-box", "Erase them?")
		b.eval(fmt.Sprintf("[...document.querySelectorAll('.monaco-dialog-box .monaco-button')].find((b) => b.innerText == %q).click()", button))
		<-answered
	}
	c.wants("TIMEOUT", "answer a dialog", "example.words/erase_words", `{}`)
	c.wants("success", "1 words", "example.words/count_words", `{"text": "one"}`)

	cards := func() []string { return must[[]string](t)(filepath.Glob(s.path(".config/mcpdesk/run/windows/*"))) }
	var card struct{ Address, Token string }
	check(t, json.Unmarshal([]byte(readFile(t, cards()[0])), &card))
	if mode := must[os.FileInfo](t)(os.Stat(filepath.Dir(card.Address))).Mode().Perm(); mode != 0o700 {
		t.Errorf("the socket's folder has the mode %o", mode)
	}
	for request, want := range map[string]string{
		`{"token": "wrong", "extension": "example.words", "tool": "count_words", "input": {"text": "a"}}`:        `{"fault":"token"}`,
		`{"token": "` + card.Token + `", "extension": "example.words", "tool": "manage_todo_list", "input": {}}`: `{"fault":"absent"}`, // one of the editor's own
	} {
		socket := must[net.Conn](t)(net.Dial("unix", card.Address))
		fmt.Fprintln(socket, request)
		wantIn(t, string(must[[]byte](t)(io.ReadAll(socket))), want)
		socket.Close()
	}
	kill()
	eventually(t, "the dead window to be cleared", func() bool {
		outcome, _ := c.ask("execute_tool", `{"toolId": "example.words/count_words", "params": {"text": "a"}}`)
		return outcome == "CONN_REFUSED" && len(cards()) == 0 && !isFile(card.Address)
	})
}
