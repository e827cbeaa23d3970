//go:build linux

package e2e

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// isolatedVariable holds the folder of builds, in a test binary that was started in namespaces of its own.
const isolatedVariable = "MCPDESK_TEST_ISOLATED"

// isolated runs the calling test again with only loopback, its own mounts and its own processes, which all end with it.
// It returns true in there.
func isolated(t testing.TB) bool {
	t.Helper()
	if os.Getenv(isolatedVariable) != "" {
		check(t, exec.Command(need(t, "ip"), "link", "set", "lo", "up").Run())
		return true
	}
	if os.Getuid() != 0 {
		missing(t, "a private network or container engine needs root")
	}
	staticBuild(t) // no module can be fetched in there
	olderBuild(t)
	desktopBuild(t)
	inspectableBuild(t)
	only := "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
	flags := []string{"-test.v", "-test.run", only, fmt.Sprint("-seed=", *differentialSeed)}
	_, isBenchmark := t.(*testing.B)
	if isBenchmark {
		flags = []string{"-test.run", "^$", "-test.bench", only, "-test.benchtime", "20x"}
	}
	// The shell is process 1, and reaps what the engine orphans.
	namespaces := []string{"--net", "--mount", "--pid", "--mount-proc", "--kill-child"}
	underShell := []string{"sh", "-c", `"$@"; exit`, "-", os.Args[0]}
	command := exec.Command(need(t, "unshare"), slices.Concat(namespaces, underShell, flags)...)
	command.Env = append(os.Environ(), isolatedVariable+"="+buildFolder)
	output, err := command.CombinedOutput()
	switch {
	case err != nil:
		t.Fatalf("%v\n%s", err, output)
	case isBenchmark:
		fmt.Printf("%s", output)
		t.SkipNow() // the figures above are the result
	case !strings.Contains(string(output), "--- PASS: "+t.Name()+" "):
		missing(t, string(output))
	default:
		t.Logf("%s", output)
	}
	return false
}

// engine is a real Docker or Podman at its usual socket, in a /run that only the test sees.
type engine struct {
	t            testing.TB
	name, socket string
	env          []string
	daemon       *exec.Cmd
}

const engineStorage = "/run/storage"

func newEngine(t testing.TB, name string) *engine {
	t.Helper()
	for _, folder := range []string{"/run", engineStorage, "/etc/docker", "/var/lib/containers"} {
		if folder == engineStorage {
			check(t, os.Mkdir(folder, 0o755))
		}
		if _, err := os.Stat(folder); err == nil {
			check(t, syscall.Mount("tmpfs", folder, "tmpfs", 0, "mode=755"))
		}
	}
	// crun refuses hybrid cgroups, and Podman's own limits may be above the machine's.
	check(t, os.WriteFile("/run/containers.conf", []byte(`
containers.default_ulimits = ["nofile=4096:4096", "nproc=4096:4096"]
network.network_backend = "netavark"
engine.runtime = "runc"
engine.events_logger = "file"
`), 0o644))
	check(t, os.WriteFile("/run/storage.conf", []byte("[storage]\ndriver = 'overlay'\nrunroot = '/run/containers'\ngraphroot = '"+engineStorage+"'\n"), 0o644))
	check(t, os.Mkdir("/run/podman", 0o700))
	e := &engine{t: t, name: name, socket: "/run/docker.sock"}
	if name == "podman" {
		e.socket = "/run/podman/podman.sock"
	}
	e.env = []string{"HOME=/run", "PATH=" + os.Getenv("PATH"), "CONTAINERS_CONF=/run/containers.conf", "CONTAINERS_STORAGE_CONF=/run/storage.conf"}
	e.start()
	return e
}

func (e *engine) start() {
	e.t.Helper()
	if e.name == "podman" {
		e.daemon = exec.Command(need(e.t, "podman"), "system", "service", "--time=0", "unix://"+e.socket)
	} else {
		e.daemon = exec.Command(need(e.t, "dockerd"), "--data-root", engineStorage)
	}
	e.daemon.Env, e.daemon.SysProcAttr = e.env, &syscall.SysProcAttr{Setpgid: true}
	check(e.t, e.daemon.Start())
	eventually(e.t, e.name+" to answer", func() bool { return e.command("ps").Run() == nil })
}

func (e *engine) kill() {
	check(e.t, syscall.Kill(-e.daemon.Process.Pid, syscall.SIGKILL))
	_ = e.daemon.Wait() // it was killed
}

func (e *engine) command(args ...string) *exec.Cmd {
	hostFlag := "--host"
	if e.name == "podman" {
		hostFlag = "--url"
	}
	command := exec.Command(need(e.t, e.name), slices.Concat([]string{hostFlag, "unix://" + e.socket}, args)...)
	command.Env = e.env
	return command
}

// run is the engine's own command line, as a user would type it.
func (e *engine) run(args ...string) string {
	e.t.Helper()
	var complaints strings.Builder
	command := e.command(args...)
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		e.t.Fatalf("%s %v: %v: %s", e.name, args, err, &complaints)
	}
	return strings.TrimSpace(string(output))
}

func (e *engine) containers() string { return e.run("ps", "--all", "--format", "{{.Names}}") }

// admit lets a sandbox find the engine by itself, and empties the engine after the test.
func (e *engine) admit(s *sandbox) *sandbox {
	s.env = slices.DeleteFunc(s.env, func(variable string) bool { return strings.HasPrefix(variable, "DOCKER_HOST=") })
	s.lend(e.name)
	s.t.Cleanup(func() {
		for _, name := range strings.Fields(e.containers()) {
			e.run("rm", "--force", name)
		}
		for _, name := range strings.Fields(e.run("volume", "ls", "--quiet")) {
			e.run("volume", "rm", name)
		}
	})
	return s
}

// copyProgram puts a build in a folder of its own, where any user may run it.
func copyProgram(t testing.TB, from, folder, name string) string {
	path := filepath.Join("/run", folder, cmp.Or(name, "mcpdesk"))
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, must[[]byte](t)(os.ReadFile(from)), 0o755))
	return path
}
