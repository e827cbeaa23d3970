//go:build linux

package e2e

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestScripts runs e2e/testdata/script. In a script, $WORK is the user's home, $DESK the app's folder in it,
// $LISTEN a free port that is already the setting, and $OLDER an older release of the program.
func TestScripts(t *testing.T) {
	program, older := staticBuild(t), olderBuild(t)
	tools := newSandbox(t, program)
	tools.lend("curl", "sh", "sleep", "cp")
	testscript.Run(t, testscript.Params{
		Dir: "e2e/testdata/script",
		Setup: func(env *testscript.Env) error {
			desk, port := filepath.Join(env.WorkDir, ".config", "mcpdesk"), freePort(t)
			for name, value := range map[string]string{
				"HOME": env.WorkDir, "DESK": desk, "LISTEN": port, "OTHER_PORT": freePort(t), "MCPDESK": program, "OLDER": older,
				"PATH": filepath.Dir(program) + ":" + tools.bin, "DOCKER_HOST": noEngine(env.WorkDir),
			} {
				env.Setenv(name, value)
			}
			run := func(args ...string) error {
				command := exec.Command(program, args...)
				command.Env = env.Vars
				return command.Run()
			}
			env.Defer(func() { _ = run("stop") })
			return run("config", "port", port)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exitsCommand, "findings": findingsCommand, "expand": expandCommand, "occupy": occupyCommand, "crash": crashCommand,
			"gunzip": gunzipCommand, "launch": launchCommand,
			"chat": func(ts *testscript.TestScript, _ bool, args []string) { chatCommand(t, ts, args) },
		},
	})
}

// exits STATUS PROGRAM ARG... runs a program and wants that exit status.
func exitsCommand(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	if exit, ok := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...)); ok {
		status = exit.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// findings CAUSE... wants exactly these causes in the diagnosis on stdout, as causesIn lists them.
func findingsCommand(ts *testscript.TestScript, _ bool, want []string) {
	got, err := causesIn(ts.ReadFile("stdout"))
	ts.Check(err)
	if !slices.Equal(got, want) {
		ts.Fatalf("found %v, want %v", got, want)
	}
}

// expand FROM TO copies a file, filling its variables in.
func expandCommand(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[1])), 0o755))
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o644))
}

// gunzip FROM TO unpacks a file of the checkout.
func gunzipCommand(ts *testscript.TestScript, _ bool, args []string) {
	packed, err := os.ReadFile(args[0])
	ts.Check(err)
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	ts.Check(err)
	content, err := io.ReadAll(reader)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), content, 0o600))
}

// occupy PORT serves a web page there until the script ends.
func occupyCommand(ts *testscript.TestScript, _ bool, args []string) {
	listener, err := net.Listen("tcp", "127.0.0.1:"+args[0])
	ts.Check(err)
	page := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Hello</html>") })}
	go page.Serve(listener) //nolint:errcheck // it ends when it is closed
	ts.Defer(func() { page.Close() })
}

// crash kills the background server, and waits until it is gone.
func crashCommand(ts *testscript.TestScript, _ bool, _ []string) {
	var status struct{ Server serverStatus }
	ts.Check(ts.Exec("mcpdesk", "status", "--json"))
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &status))
	ts.Check(status.Server.kill())
	for ts.Exec("mcpdesk", "status") == nil && !strings.Contains(ts.ReadFile("stdout"), "crashed") {
		ts.Logf("waiting")
	}
}

// chat FILE SUBJECT [CLIENT] makes a ticket through a file's entry. It introduces itself as CLIENT, or else by the subject.
func chatCommand(t *testing.T, ts *testscript.TestScript, args []string) {
	id, err := chat(t, ts.ReadFile(args[0]), "mcp-ticket-demo", args[len(args)-1], args[1])
	ts.Check(err)
	fmt.Fprintln(ts.Stdout(), id)
}
