//go:build linux

package e2e

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
)

const trafficFolder = ".config/mcpdesk/traffic"

type recordedMessage struct{ Editor, Server, From, Method, Tool, Status, Call string }

func (s *sandbox) traffic(args ...string) (messages []recordedMessage, dropped int) {
	var output struct {
		Messages []recordedMessage
		Dropped  int
	}
	check(s.t, json.Unmarshal([]byte(s.run(append([]string{"traffic", "--json", "--limit=0"}, args...)...)), &output))
	return output.Messages, output.Dropped
}

func (s *sandbox) wrapped(server string, words ...string) *exec.Cmd {
	return s.command(s.program, append([]string{"wrap", "--server", server, "--"}, words...)...)
}

// talker is an editor that works in raw lines.
type talker struct {
	*exec.Cmd
	t      testing.TB
	input  io.WriteCloser
	pipe   io.ReadCloser
	output *bufio.Reader
}

func startTalker(t testing.TB, command *exec.Cmd) *talker {
	input, inputErr := command.StdinPipe()
	output, outputErr := command.StdoutPipe()
	check(t, cmp.Or(inputErr, outputErr, command.Start()))
	t.Cleanup(func() { killAndWait(command) })
	return &talker{Cmd: command, t: t, input: input, pipe: output, output: bufio.NewReader(output)}
}

func (e *talker) next() string {
	line, err := e.output.ReadString('\n')
	if err != nil {
		e.t.Errorf("%v after %.200q", err, line)
	}
	return line
}

func (e *talker) ask(line string) string {
	fmt.Fprintln(e.input, line)
	return e.next()
}

// closeOutput also drops what has been read ahead.
func (e *talker) closeOutput() {
	e.pipe.Close()
	e.output.Reset(e.pipe)
}

// ending ends the input, and tells the rest of the output and how the process ended.
func (e *talker) ending() string {
	e.input.Close()
	rest, _ := io.ReadAll(e.output) // the test may have closed it
	return fmt.Sprintf("%s%v", rest, e.Wait())
}

func awaitEnd(t *testing.T, pids string) {
	t.Helper()
	for pid := range strings.FieldsSeq(pids) {
		eventually(t, "the end of process "+pid, func() bool {
			stat, err := os.ReadFile("/proc/" + pid + "/stat")
			return err != nil || bytes.Contains(stat, []byte(") Z"))
		})
	}
}

func TestServersGiveTheSameSessionThroughWrap(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, staticBuild(t))
	s.lend("node")
	const modern = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",` +
		`"io.modelcontextprotocol/clientInfo":{"name":"Cursor","version":"1"},"io.modelcontextprotocol/clientCapabilities":{}}`
	for name, c := range map[string]struct {
		words    []string
		tool     string
		isModern bool
	}{
		"everything": {words: []string{fromNPM(t, ".bin/mcp-server-everything")}, tool: "get-env"},
		"memory":     {words: []string{fromNPM(t, ".bin/mcp-server-memory")}, tool: "read_graph"},
		"filesystem": {words: []string{fromNPM(t, ".bin/mcp-server-filesystem"), "."}, tool: "list_allowed_directories"},
		"tickets":    {words: []string{s.program, "serve", "--stdio"}, tool: "describe_server", isModern: true},
	} {
		opening := `"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"Cursor","version":"1"}}`
		meta := `"_meta":{}`
		if c.isModern {
			opening, meta = `"server/discover","params":{`+modern+`}`, modern
		}
		play := func(command *exec.Cmd) (session string) {
			var stderr strings.Builder
			command.Stderr = &stderr
			editor := startTalker(t, command)
			for id, request := range []string{opening, `"tools/list","params":{` + meta + `}`, `"tools/call","params":{"name":"` + c.tool + `","arguments":{},` + meta + `}`} {
				session += editor.ask(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%s}`, id, request))
			}
			session += editor.ending()
			if c.isModern {
				return session // its log has the time in it
			}
			return session + stderr.String()
		}
		if direct, wrapped := play(s.command(c.words[0], c.words[1:]...)), play(s.wrapped(name, c.words...)); direct != wrapped {
			t.Errorf("%s says\n%s\nand through wrap\n%s", name, direct, wrapped)
		}
		messages, _ := s.traffic(name, "--tool", c.tool, "--editor", "cursor")
		if len(messages) != 2 || messages[0].From != "editor" || messages[1].Status != "ok" {
			t.Errorf("%s: the record has %+v", name, messages)
		}
	}
}

func TestAScriptCannotTellThatItIsWrapped(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, staticBuild(t))
	s.lend("sh", "cat", "env", "yes", "head", "tr")
	for _, script := range []string{
		`printf 'half'; cat; printf 'warning\r\nno end' >&2; exit 7`,
		`env; pwd; tr '\0' ' ' </proc/$$/cmdline`,
		`yes | head -c 3000000`,
		`kill -KILL $$`, `kill -TERM $$`, `kill -USR1 $$`, `ulimit -c 0; kill -SEGV $$`,
	} {
		play := func(command *exec.Cmd) string {
			var stdout, stderr strings.Builder
			command.Stdin, command.Stdout, command.Stderr = strings.NewReader("{not json\r\n\n\xff\x00[1,"), &stdout, &stderr
			err := command.Run()
			return fmt.Sprintf("%v|%s|%s", err, &stderr, &stdout)
		}
		direct := s.command(filepath.Join(s.bin, "sh"), "-c", script)
		direct.Args[0] = "sh"
		if want, got := play(direct), play(s.wrapped("script", "sh", "-c", script)); got != want {
			t.Errorf("%s: got %.300q, want %.300q", script, got, want)
		}
	}

	s.write("here", "echo found")
	s.env = append(s.env, "PATH=:"+s.bin)
	for program, want := range map[string]int{"absent": 127, "here": 126} {
		if _, stderr, status := s.try("wrap", "--", program); status != want || !strings.Contains(s.run("traffic", program, "--launches"), strings.TrimSpace(stderr)) {
			t.Errorf("%s: exit %d, %s", program, status, stderr)
		}
	}
	check(t, os.Chmod(s.path("here"), 0o755))
	wantIn(t, s.run("wrap", "--", "here"), "found")
}

func TestAWrapperLeavesNoProcessHoweverItEnds(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, staticBuild(t))
	s.lend("sh", "sleep", "yes")
	const request = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	for name, c := range map[string]struct {
		script string // prints the processes that must end
		end    func(*talker)
		want   string
	}{
		"killed-wrapper": {`read line; echo $$; exec sleep 600`, func(e *talker) { _ = e.Process.Kill() }, "signal: killed"},
		"killed-server":  {`read line; echo $$; kill -KILL $$`, func(*talker) {}, "signal: killed"},
		"killed-editor":  {`trap '' TERM; read line; sleep 600 & echo $$ $!; wait`, (*talker).closeOutput, "signal: killed"},
		"closed-output":  {`read line; echo $$; exec yes`, (*talker).closeOutput, "signal: broken pipe"},
		"signalled": {
			`trap 'echo bye; exit 3' TERM; read line; echo $$; while :; do sleep 0.05; done`,
			func(e *talker) { _ = e.Process.Signal(syscall.SIGTERM) }, "bye\nexit status 3",
		},
	} {
		editor := startTalker(t, s.wrapped(name, "sh", "-c", c.script))
		pids := editor.ask(request)
		if name == "killed-wrapper" {
			eventually(t, "the pending call", func() bool { return strings.Contains(s.run("traffic", name), "pending") })
		}
		c.end(editor)
		if got := editor.ending(); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		awaitEnd(t, pids)
		wantIn(t, s.run("traffic", name, "--errors", "--search", "ping"), "unanswered")
	}

	var grandchild int
	must[int](t)(fmt.Sscan(s.run("wrap", "--", "sh", "-c", "sleep 600 & echo $!"), &grandchild))
	check(t, syscall.Kill(grandchild, syscall.SIGKILL)) // it held the pipes, and the wrapper did not wait for it
}

// answeringServer answers each call with its own params, and puts the id last, as the TypeScript SDK does.
func answeringServer(t testing.TB) []string {
	return []string{need(t, "sed"), "-u", `s/^{"id":\([0-9]*\),"method":"tools.call","params"\(.*\)}$/{"result"\2,"id":\1}/`}
}

func (e *talker) callTool(id int, text string) {
	answer := e.ask(fmt.Sprintf(`{"id":%d,"method":"tools/call","params":{"name":"echo","text":"%s"},"jsonrpc":"2.0"}`, id, text))
	if answer != fmt.Sprintf(`{"result":{"name":"echo","text":"%s"},"jsonrpc":"2.0","id":%d}`+"\n", text, id) {
		e.t.Errorf("call %d was answered with %.200s", id, answer)
	}
}

func TestEightWrappersRecordEveryCallAndNoSecret(t *testing.T) {
	t.Parallel()
	const wrappers, calls, secret = 8, 100, "open-sesame"
	s := newSandbox(t, staticBuild(t))
	s.env = append(s.env, "NOTES_TOKEN="+secret)
	var talking sync.WaitGroup
	for range wrappers {
		editor := startTalker(t, s.wrapped("notes", answeringServer(t)...))
		talking.Go(func() {
			for id := range calls {
				editor.callTool(id, "say "+secret)
			}
			editor.ending()
		})
	}
	talking.Wait()

	// cat gives the editor's lines back, so the editor writes the answer too.
	editor := startTalker(t, s.wrapped("large", need(t, "cat")))
	text := strings.Repeat(secret+" ", 10_000_000/len(secret))
	for _, members := range []string{`"method":"tools/call","params":{"name":"echo","text":"`, `"result":{"text":"`} {
		line := `{"jsonrpc":"2.0",` + members + text + `"},"id":1}` + "\n"
		talking.Go(func() { fmt.Fprint(editor.input, line) })
		if editor.next() != line {
			t.Error("a message of 10 MB was changed")
		}
		talking.Wait()
	}
	editor.ending()

	messages, dropped := s.traffic("--tool", "echo")
	isNotOK := func(message recordedMessage) bool { return message.Status != "ok" }
	if len(messages) != 2*wrappers*calls+4 || dropped > 0 || slices.ContainsFunc(messages, isNotOK) {
		t.Errorf("%d messages were recorded and %d dropped, or one is not ok", len(messages), dropped)
	}
	check(t, filepath.WalkDir(s.path(trafficFolder), func(path string, entry fs.DirEntry, err error) error {
		if must[fs.FileInfo](t)(entry.Info()).Mode().Perm()&0o077 != 0 || !entry.IsDir() && strings.Contains(readFile(t, path), "sesame") {
			t.Errorf("%s is not private, or holds the secret", path)
		}
		return err
	}))
}

func TestARecordThatCannotBeWrittenBreaksNoCall(t *testing.T) {
	t.Parallel()
	for name, spoil := range map[string]func(path string) error{
		"full":  func(path string) error { return os.Symlink("/dev/full", path) },
		"stuck": func(path string) error { return syscall.Mkfifo(path, 0o600) },
	} {
		s := newSandbox(t, staticBuild(t))
		editor := startTalker(t, s.wrapped("notes", answeringServer(t)...))
		editor.callTool(0, "first")
		eventually(t, "the first call", func() bool { return strings.Contains(s.run("traffic"), "← echo") })
		segment := must[[]string](t)(filepath.Glob(s.path(trafficFolder + "/*.log")))[0]
		check(t, cmp.Or(os.Remove(segment), spoil(segment)))
		for id := 1; id <= 10; id++ {
			editor.callTool(id, "more")
		}
		ending := editor.ending()
		if _, dropped := s.traffic(); ending != "<nil>" || dropped < 20 {
			t.Errorf("%s: it ended with %s, and counted %d as dropped", name, ending, dropped)
		}
	}

	s := newSandbox(t, staticBuild(t))
	s.write(trafficFolder, "a file in the folder's place")
	startTalker(t, s.wrapped("notes", answeringServer(t)...)).callTool(0, "first")
	s.wantFailure("cannot be read", "traffic")
}

func TestWrapHidesAToolWithoutRecording(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, staticBuild(t))
	editor := startTalker(t, s.command(s.program, "wrap", "--server=show", "--no-record", "--hide=echo", "--", s.program, "serve", "--showcase"))
	listing := editor.ask(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)
	wantIn(t, editor.ask(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"echo"}}`), "mcpdesk tools show --show echo")
	editor.ending()
	if messages, _ := s.traffic(); len(messages) > 0 || strings.Contains(listing, `"name":"echo"`) || !strings.Contains(listing, "roll-dice") {
		t.Errorf("the record has %+v, and the listing is %s", messages, listing)
	}
}

func TestTrafficFollowsRepeatsExportsAndClears(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, staticBuild(t))
	wantIn(t, s.run("traffic", "--json"), `"messages": []`)
	s.write(cursorFile, fmt.Sprintf(`{"mcpServers": {"show": {"command": %q, "args": ["serve", "--showcase"]}}}`, s.program))
	follower := startTalker(t, s.command(s.program, "traffic", "--follow", "--tool", "echo"))
	wantIn(t, follower.next(), "STATUS")
	s.run("call", "echo", "message=tea\u202e", "--", s.program, "wrap", "--server", "show", "--", s.program, "serve", "--showcase")
	wantIn(t, follower.next(), `{"message":"tea`+"\ufffd")

	messages, _ := s.traffic("--tool", "echo")
	wantIn(t, s.run("traffic", "--again", messages[0].Call), "tea")
	wantIn(t, s.run("traffic", "--stats"), "show    echo  1      0")
	s.run("traffic", "--save-suite", "suite.yaml")
	wantIn(t, s.run("test", "suite.yaml"), "1 passed")
	s.run("traffic", "--export", "traffic.json")
	wantIn(t, s.read("traffic.json"), `"closed_by_editor":true`)
	s.run("traffic", "--clear")
	wantIn(t, s.run("traffic", "--json"), `"messages": []`)
}
