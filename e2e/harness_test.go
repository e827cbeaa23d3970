//go:build linux

// Package e2e drives the built program, in home folders and on ports of the tests' own.
// Paths in these tests start from the root of the checkout.
package e2e

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"
)

var buildFolder string

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == playArgument {
		playServer(os.Args[2])
		syscall.Exit(0) // the race detector would wait a second at any other exit
	}
	if len(os.Args) > 3 && os.Args[1] == recordArgument {
		playRecorder(os.Args[2], os.Args[3], os.Args[4:])
		syscall.Exit(0)
	}
	buildFolder = os.Getenv(isolatedVariable)
	if buildFolder != "" {
		m.Run()
		return
	}
	flag.Parse()
	if testing.Short() {
		fmt.Println("The end-to-end tests need outside components, and -short leaves them out.")
		return
	}
	if err := os.Chdir(".."); err != nil {
		panic(err)
	}
	var err error
	buildFolder, err = os.MkdirTemp("", "mcpdesk-test")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(buildFolder)
	m.Run()
}

// builder returns a function that builds the program on its first call, and gives its path.
func builder(name, cgo string, flags ...string) func(testing.TB) string {
	build := sync.OnceValues(func() (string, error) {
		path := filepath.Join(buildFolder, name, "mcpdesk")
		if os.Getenv(isolatedVariable) != "" {
			return path, nil
		}
		command := exec.Command("go", append(append([]string{"build", "-o", path}, flags...), ".")...)
		command.Env = append(os.Environ(), "CGO_ENABLED="+cgo)
		if output, err := command.CombinedOutput(); err != nil {
			return "", fmt.Errorf("%w: %s", err, output)
		}
		return path, nil
	})
	return func(t testing.TB) string {
		t.Helper()
		return must[string](t)(build())
	}
}

var (
	desktopBuild = builder("desktop", "1")
	staticBuild  = builder("static", "0")
	olderBuild   = builder("older", "0", "-ldflags", "-X mcpdesk/assets.Version=0.0.1")
	// inspectableBuild is the desktop build, and also tells a test where its controls are.
	inspectableBuild = builder("inspectable", "1", "-tags", "e2e")
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](t testing.TB) func(T, error) T {
	return func(value T, err error) T {
		t.Helper()
		check(t, err)
		return value
	}
}

// missing skips a test for want of a real component, which in CI is a failure.
func missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// need returns the path of a program that the test cannot do without.
func need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		missing(t, program+" is not installed; `make test` installs it")
	}
	return path
}

func freePort(t testing.TB) string {
	t.Helper()
	listener := must[net.Listener](t)(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// killAndWait ends a process, which may have ended by itself.
func killAndWait(command *exec.Cmd) {
	_ = command.Process.Kill()
	_ = command.Wait()
}

// patience is how long a test waits for something that should happen.
const patience = 30 * time.Second

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for !holds() {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
		time.Sleep(25 * time.Millisecond)
	}
}

// sandbox is a user of the program who has nothing but what a test gives them.
type sandbox struct {
	t       testing.TB
	program string
	home    string
	bin     string // the whole PATH, so that no real editor is ever found
	port    string
	env     []string
	user    *syscall.Credential // nil for the test's own
}

func newSandbox(t testing.TB, program string) *sandbox {
	t.Helper()
	s := &sandbox{t: t, program: program, home: t.TempDir(), bin: t.TempDir(), port: freePort(t)}
	s.env = []string{"HOME=" + s.home, "PATH=" + s.bin, "LANG=en_US.UTF-8", "DOCKER_HOST=" + noEngine(s.home)}
	s.run("config", "port", s.port)
	t.Cleanup(func() { s.run("stop") })
	return s
}

func noEngine(home string) string { return "unix://" + filepath.Join(home, "no-engine.sock") }

// lend puts real programs on the sandbox's PATH.
func (s *sandbox) lend(programs ...string) {
	for _, program := range programs {
		check(s.t, os.Symlink(need(s.t, program), filepath.Join(s.bin, program)))
	}
}

func (s *sandbox) path(relative string) string { return filepath.Join(s.home, relative) }

func (s *sandbox) write(relative, content string) {
	s.t.Helper()
	check(s.t, os.MkdirAll(filepath.Dir(s.path(relative)), 0o755))
	check(s.t, os.WriteFile(s.path(relative), []byte(content), 0o644))
}

func (s *sandbox) read(relative string) string {
	data, _ := os.ReadFile(s.path(relative)) // a missing file reads as empty
	return string(data)
}

// installEditors leaves the folders by which all five editors are detected.
func (s *sandbox) installEditors() {
	for _, folder := range []string{".config/Code/User", ".cursor", ".bob", ".codeium/windsurf", ".cline"} {
		check(s.t, os.MkdirAll(s.path(folder), 0o755))
	}
}

func (s *sandbox) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Env, command.Dir, command.SysProcAttr = s.env, s.home, &syscall.SysProcAttr{Credential: s.user}
	return command
}

// try runs mcpdesk, and returns both of its outputs and its exit status.
func (s *sandbox) try(args ...string) (stdout, stderr string, status int) {
	s.t.Helper()
	var out, errOut bytes.Buffer
	command := s.command(s.program, args...)
	command.Stdout, command.Stderr = &out, &errOut
	if err := command.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		s.t.Fatal(err)
	}
	return out.String(), errOut.String(), command.ProcessState.ExitCode()
}

func (s *sandbox) run(args ...string) string {
	s.t.Helper()
	stdout, stderr, status := s.try(args...)
	if status != 0 {
		s.t.Fatalf("mcpdesk %v: exit %d\n%s%s", args, status, stdout, stderr)
	}
	return stdout
}

type serverStatus struct {
	State string
	PID   int
	Port  int
}

// kill ends a server that the test started. With no server the id is 0, which would mean our whole process group.
func (s serverStatus) kill() error {
	if s.State != "running" || s.PID <= 1 {
		return fmt.Errorf("there is no server to kill: %+v", s)
	}
	return syscall.Kill(s.PID, syscall.SIGKILL)
}

func (s *sandbox) server() serverStatus {
	s.t.Helper()
	var status struct{ Server serverStatus }
	check(s.t, json.Unmarshal([]byte(s.run("status", "--json")), &status))
	return status.Server
}

// stdioClient is the least of an MCP client, written apart from the one in the product.
type stdioClient struct {
	process *exec.Cmd
	send    *json.Encoder
	receive *json.Decoder
	stdin   io.WriteCloser
}

func startStdio(t testing.TB, command *exec.Cmd) *stdioClient {
	t.Helper()
	stdin, stdinErr := command.StdinPipe()
	stdout, stdoutErr := command.StdoutPipe()
	command.Stderr = os.Stderr
	check(t, cmp.Or(stdinErr, stdoutErr, command.Start()))
	client := &stdioClient{process: command, send: json.NewEncoder(stdin), receive: json.NewDecoder(stdout), stdin: stdin}
	t.Cleanup(client.kill)
	return client
}

// adminOverStdio is a server process of its own on the sandbox's store, with its admin signed in.
func (s *sandbox) adminOverStdio() *stdioClient {
	command := s.command(s.program, "serve", "--stdio")
	command.Env = slices.Concat(s.env, []string{"MCP_USERNAME=demo", "MCP_PASSWORD=demo"})
	return startStdio(s.t, command)
}

func (c *stdioClient) kill() {
	if c.process.ProcessState == nil {
		killAndWait(c.process)
	}
}

// leave ends the server's input, as an editor does, and waits for it to finish.
func (c *stdioClient) leave() {
	c.stdin.Close()
	_ = c.process.Wait() // its answers have been judged
}

func (c *stdioClient) request(method, params string, result any) error {
	message := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params)
	if err := c.send.Encode(json.RawMessage(message)); err != nil {
		return err
	}
	reply := struct {
		Result any
		Error  json.RawMessage
	}{Result: result}
	if err := c.receive.Decode(&reply); err != nil {
		return err
	}
	if reply.Error != nil {
		return fmt.Errorf("%s: %s", method, reply.Error)
	}
	return nil
}

func (c *stdioClient) initialize() error { return c.initializeAs("test") }

func (c *stdioClient) initializeAs(name string) error {
	return c.request("initialize", fmt.Sprintf(`{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":%q,"version":"1"}}`, name), nil)
}

func (c *stdioClient) mustCall(t testing.TB, tool, arguments string) (text string) {
	t.Helper()
	var result struct {
		IsError           bool
		StructuredContent json.RawMessage
	}
	check(t, c.request("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, arguments), &result))
	if result.IsError {
		t.Fatalf("%s: %s", tool, result.StructuredContent)
	}
	return string(result.StructuredContent)
}

func (c *stdioClient) createTicket(subject string) (id string, err error) {
	var result struct {
		StructuredContent struct {
			Error  string
			Ticket struct{ ID string }
		}
	}
	err = c.request("tools/call", fmt.Sprintf(`{"name":"create_ticket","arguments":{"subject":%q,"body":"made by a test"}}`, subject), &result)
	if err == nil && result.StructuredContent.Error != "" {
		err = errors.New(result.StructuredContent.Error)
	}
	return result.StructuredContent.Ticket.ID, err
}
