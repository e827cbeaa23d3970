//go:build linux

package e2e

import (
	"bufio"
	"encoding/json"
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
	"syscall"
	"testing"
)

const (
	containerName = "mcp-ticket-demo"
	imageName     = "mcp-ticket-demo:local"
)

var engines = []string{"podman", "docker"}

func TestContainer(t *testing.T) {
	for _, name := range engines {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if !isolated(t) {
				return
			}
			e := newEngine(t, name)
			for _, scenario := range []struct {
				name string
				run  func(*testing.T, *engine, *sandbox)
			}{
				{"a failed build leaves nothing", failedBuild},
				{"an engine that dies leaves nothing", dyingEngine},
				{"from build to removal", containerLife},
				{"it is closed to other accounts", containerPrivacy},
				{"one that is open to all is fixed", openContainer},
				{"settings reach it", containerSettings},
				{"it takes turns with the native server", containerSwap},
				{"what is not ours is left alone", foreignContainerAndImage},
				{"diagnose mends it", containerRepairs},
				{"another server's that hangs is ended", hangingContainer},
				{"a newer app keeps the tickets", containerUpgrade},
				{"it is operated with its own login", containerOperated},
				{"the tray follows it", containerTray},
			} {
				t.Run(scenario.name, func(t *testing.T) { scenario.run(t, e, e.admit(newSandbox(t, staticBuild(t)))) })
			}
		})
	}
}

func containerPrivacy(t *testing.T, e *engine, s *sandbox) {
	s.run("register", "--editor", "cursor", "--mode", "container-http") // before there is a key or a container
	s.run("start", "--container")
	wantIn(t, s.read(cursorFile), "Bearer "+s.secret("api-key"))
	s.wantFindings()

	onBridge := e.run("inspect", "--format", "{{range .NetworkSettings.Networks}}{{.IPAddress}}{{end}}", containerName)
	for _, base := range []string{"http://127.0.0.1:" + s.port, "http://" + onBridge + ":8080"} {
		wantClosedTo(t, anotherAccount(t), base)
		wantIn(t, postAs(t, nil, base, readTickets, "--oauth2-bearer", s.secret("api-key")), "TCK-1001")
	}
	for range 13 { // 65 calls, which is past the default rate limit
		s.run("crud")
	}
}

// openContainer starts from what earlier releases made: a container that asks for nothing, and entries with no key.
func openContainer(t *testing.T, e *engine, s *sandbox) {
	s.run("register", "--editor", "bob", "--mode", "container-stdio") // which builds the image
	e.run("run", "--detach", "--name", containerName, "--label", "app.mcpdesk=server", "--env", "ADMIN_PASSWORD=made-earlier",
		"--publish", "127.0.0.1:"+s.port+":8080", "--volume", containerName+"-data:/data", imageName)
	base := "http://127.0.0.1:" + s.port
	eventually(t, "the container", func() bool {
		_, _, status := s.try("status", "--url", base)
		return status == 0
	})
	s.write(cursorFile, `{"mcpServers": {"mcp-ticket-demo-container": {"url": "`+base+`/mcp"}}}`)
	wantIn(t, s.run("crud"), "passed, with TCK-1004")

	s.wantDrift("unauthorized*")
	s.wantFailure("other accounts on this machine can reach its tickets", "diagnose")
	s.wantRepaired("stale-server*")
	s.wantDrift("")
	wantClosedTo(t, anotherAccount(t), base)
	wantIn(t, s.read(cursorFile), "Bearer "+s.secret("api-key"))
	wantIn(t, s.run("tickets"), "TCK-1004")
}

func containerOperated(t *testing.T, _ *engine, s *sandbox) {
	s.run("start", "--container")
	if applied := s.run("demo", "apply", "--yes"); strings.Contains(applied, "demo-pass") {
		t.Errorf("a container is beyond loopback:\n%s", applied)
	}
	s.run("demo", "check")
	s.run("crud")
	ready, _, _ := s.try("ready", "--yes") // no editor is registered, which fails it
	wantIn(t, ready, "The auth mode is write.")
	s.wantFailure("there is no ticket", "tickets", "TCK-1004")
	s.run("demo", "remove", "--yes")
	s.run("crud")
}

func containerLife(t *testing.T, e *engine, s *sandbox) {
	_, progress, _ := s.try("start", "--container")
	wantIn(t, progress, "Building the image, step 2/")
	wantIn(t, s.run("crud"), "passed, with TCK-1004")

	const userAndMounts = "{{.Config.User}} {{.HostConfig.ReadonlyRootfs}} {{range .Mounts}}{{.Name}}{{end}}"
	wantIn(t, e.run("inspect", "--format", userAndMounts, containerName), "65532:65532 true mcp-ticket-demo-data")
	wantIn(t, e.run("port", containerName), "8080/tcp -> 127.0.0.1:"+s.port)
	process := "/proc/" + e.run("inspect", "--format", "{{.State.Pid}}", containerName)
	wantIn(t, readFile(t, process+"/status"), "CapBnd:\t0000000000000000")
	wantIn(t, readFile(t, process+"/root/etc/ssl/cert.pem"), "BEGIN CERTIFICATE")
	if size := must[int](t)(strconv.Atoi(e.run("image", "inspect", "--format", "{{.Size}}", imageName))); size >= 40e6 {
		t.Errorf("the image has %d bytes", size)
	}
	var healthCheck []string
	check(t, json.Unmarshal([]byte(e.run("inspect", "--format", "{{json .Config.Healthcheck.Test}}", containerName)), &healthCheck))
	wantIn(t, e.run(slices.Concat([]string{"exec", containerName}, healthCheck[1:])...), "is healthy")

	s.run("restart", "--container")
	wantIn(t, s.run("tickets"), "TCK-1004")
	wantIn(t, s.run("logs", "--container"), "listening")

	s.run("register", "--editor", "cursor", "--mode", "container-stdio")
	s.run("register", "--editor", "vscode", "--mode", "container-http")
	if id := s.chatThrough(".cursor/mcp.json", containerName+"-container"); id != "TCK-1005" {
		t.Errorf("the stdio entry made %s", id)
	}
	s.wantFindings()

	s.run("stop", "--container", "--remove")
	eventually(t, "no container to be left", func() bool { return e.containers() == "" })
	if tickets := s.run("tickets"); strings.Contains(tickets, "TCK-1004") {
		t.Errorf("the container's ticket is in the app's own store:\n%s", tickets)
	}
	s.run("start", "--container")
	wantIn(t, s.run("tickets"), "TCK-1005")
	wantIn(t, s.run("stop", "--container"), "is stopped.\n")
}

func containerSettings(t *testing.T, e *engine, s *sandbox) {
	s.run("config", "auth-mode", "write")
	s.run("config", "cors-origins", "App.example.com/")
	s.run("start", "--container")
	key, password := strings.TrimSpace(s.run("config", "api-key", "--show")), strings.TrimSpace(s.run("config", "container-password", "--show"))
	wantIn(t, s.run("crud"), "passed")

	base := "http://127.0.0.1:" + s.port
	call := func(tool, arguments string, env ...string) string {
		command := s.command(s.program, "connect", base+"/mcp", "--home", t.TempDir())
		command.Env = slices.Concat(s.env, env)
		client := startStdio(t, command)
		check(t, client.initialize())
		var result json.RawMessage
		err := client.request("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, arguments), &result)
		return fmt.Sprint(string(result), err)
	}
	wantIn(t, call("create_ticket", `{"subject":"a","body":"b"}`), "401")
	wantIn(t, call("update_settings", `{"authMode":"write"}`, "MCP_USERNAME=demo", "MCP_PASSWORD=demo"), "401")
	wantIn(t, call("update_settings", `{"authMode":"write"}`, "MCP_USERNAME=demo", "MCP_PASSWORD="+password), `"ok":true`)
	for origin, want := range map[string]int{"https://app.example.com": http.StatusOK, "https://other.example.com": http.StatusForbidden} {
		request := must[*http.Request](t)(http.NewRequest(http.MethodGet, base+"/health", nil))
		request.Header.Set("Origin", origin)
		response := must[*http.Response](t)(http.DefaultClient.Do(request)) //nolint:bodyclose // on the next line
		response.Body.Close()
		if response.StatusCode != want {
			t.Errorf("a page at %s got %d, want %d", origin, response.StatusCode, want)
		}
	}

	s.run("register", "--editor", "cursor", "--mode", "container-stdio")
	s.chatThrough(".cursor/mcp.json", containerName+"-container") // under the mode that the admin has just stored
	shown := s.read(".cursor/mcp.json") + s.run("logs", "--container") + s.run("status", "--json") + s.run("config")
	for _, path := range must[[]string](t)(filepath.Glob("/proc/[0-9]*/cmdline")) {
		arguments, _ := os.ReadFile(path) // it may have ended
		shown += string(arguments)
	}
	if len(password) < 20 || strings.Contains(shown, key) || strings.Contains(shown, password) {
		t.Errorf("the password is short, or a secret shows in:\n%s", shown)
	}

	_, remark, _ := s.try("config", "api-key", "generate")
	wantIn(t, remark, "when it is restarted")
	s.wantFindings("stale-server*")
	before := e.run("ps", "--quiet")
	s.run("start", "--container")
	wantIn(t, s.run("crud"), "passed")
	if e.run("ps", "--quiet") == before {
		t.Error("the container was not made anew")
	}
}

func containerSwap(t *testing.T, e *engine, s *sandbox) {
	s.run("start")
	s.run("crud")
	s.wantFailure("its tickets differ", "start", "--container")
	if state := s.server().State; state != "running" || e.containers() != "" {
		t.Fatalf("without consent the server is %s, beside the containers %q", state, e.containers())
	}
	s.run("start", "--container", "--yes")
	if strings.Contains(s.run("tickets"), "TCK-1004") || s.server().State != "stopped" {
		t.Error("the native server still answers")
	}
	s.wantFailure("the container holds port", "start")
	s.run("start", "--port", freePort(t))
	if port := s.run("config", "container-port"); port != s.port+"\n" {
		t.Errorf("when the native server moved, the container's port became %s", port)
	}
	s.run("restart", "--port", s.port, "--yes")
	wantIn(t, s.run("tickets"), "TCK-1004")

	// A container that cannot start gives the port back.
	folder := e.run("volume", "inspect", "--format", "{{.Mountpoint}}", containerName+"-data")
	check(t, os.WriteFile(filepath.Join(folder, "tickets.db"), []byte(strings.Repeat("not a database ", 100)), 0o666))
	s.wantFailure("the container stopped as it started: ", "start", "--container", "--yes")
	if state := s.server().State; state != "running" || e.containers() != "" {
		t.Fatalf("after a failed swap the server is %s, beside the containers %q", state, e.containers())
	}

	s.run("config", "container-name", "second")
	other := freePort(t)
	wantIn(t, s.run("start", "--container", "--port", other), "127.0.0.1:"+other)
	if status := s.server(); status.State != "running" || s.run("config", "port") != s.port+"\n" {
		t.Errorf("beside a container on another port, the server is %+v", status)
	}
}

func foreignContainerAndImage(t *testing.T, e *engine, s *sandbox) {
	listener := must[net.Listener](t)(net.Listen("tcp", "127.0.0.1:"+s.port))
	s.wantFailure("already in use by another program", "start", "--container")
	listener.Close()

	archive := filepath.Join(t.TempDir(), "empty.tar")
	check(t, os.WriteFile(archive, make([]byte, 1024), 0o644))
	e.run("import", archive, "docker.io/library/theirs:1")
	theirs := e.run("create", "--name", containerName, "theirs:1", "/nothing")
	for _, args := range [][]string{{"start"}, {"restart"}, {"stop"}, {"stop", "--remove"}, {"logs"}} {
		s.wantFailure("not ours", append(args, "--container")...)
	}
	s.run("config", "probe-target", "container")
	s.wantFindings("not-registered", "container-name-taken")

	s.run("config", "container-name", "mine")
	s.run("config", "image", "theirs:1")
	s.wantFailure("an image that is not ours", "start", "--container")
	if now := e.run("ps", "--all", "--quiet", "--no-trunc"); now != theirs {
		t.Errorf("the containers are %q, want only %q", now, theirs)
	}
}

func containerRepairs(t *testing.T, e *engine, s *sandbox) {
	s.run("register", "--editor", "cursor", "--mode", "container-stdio")
	s.wantFindings()
	entry := s.read(".cursor/mcp.json")
	s.write(".cursor/mcp.json", strings.Replace(entry, `"-i", `, "", 1))
	s.wantRepaired("container-no-stdin*")
	if now := s.read(".cursor/mcp.json"); now != entry {
		t.Errorf("the repaired entry is %s", now)
	}
	s.run("config", "image", "other-name")
	s.run("register", "--editor", "cursor", "--mode", "container-stdio")
	e.run("rmi", "other-name")
	s.wantRepaired("image-missing*")

	s.run("register", "--editor", "vscode", "--mode", "container-http")
	s.wantRepaired("port-closed*")
	s.run("register", "--editor", "bob")
	s.wantRepaired("split-store*")
}

func hangingContainer(t *testing.T, e *engine, s *sandbox) {
	s.run("register", "--editor", "cursor", "--mode", "container-stdio") // which builds the image
	register := []string{"register", "--editor", "cursor", "--name", "deaf"}
	for _, variable := range e.env {
		register = append(register, "--env", variable)
	}
	runArgs := strings.Fields("run -i --sig-proxy=false --name deaf --network none " + imageName + " serve --http --store memory")
	s.run(slices.Concat(register, []string{"--", need(t, e.name)}, runArgs)...)
	s.wantFailure("no-answer", "diagnose", "deaf", "--timeout", "5s")
	eventually(t, "the container to end", func() bool { return e.run("inspect", "--format", "{{.State.Status}}", "deaf") == "exited" })
	e.run("rm", "deaf")
}

func containerUpgrade(t *testing.T, e *engine, s *sandbox) {
	s.program = olderBuild(t)
	s.run("start", "--container")
	s.run("crud")
	s.run("register", "--editor", "cursor", "--mode", "container-http")
	older := e.run("image", "inspect", "--format", "{{.Id}}", imageName)
	s.program = staticBuild(t)
	s.wantRepaired("stale-server*")
	wantIn(t, s.run("tickets"), "TCK-1004")
	if e.command("image", "inspect", older).Run() == nil {
		t.Error("the stale image still takes up room")
	}
}

func containerTray(t *testing.T, e *engine, _ *sandbox) {
	d, _ := newTrayDesktop(t)
	e.admit(d.sandbox)
	d.program = copyProgram(t, d.program, "tray", "")
	copyProgram(t, staticBuild(t), "tray", "mcpdesk-static")
	d.run("start")
	d.launch()
	d.awaitMenu("No container yet")
	d.clickMenu("Start container")
	d.awaitMenu("Port " + d.port + " has room for one server")
	d.pressDefault("Swap")
	eventually(t, "the swap", func() bool { return d.server().State == "stopped" })
	d.awaitMenu("Container running on port " + d.port)
	d.clickMenu("Run CRUD test")
	d.awaitMenu("The CRUD test passed")

	e.run("kill", containerName)
	d.awaitMenu("Container stopped")
	e.run("start", containerName)
	d.awaitMenu("Container running")
	d.clickMenu("Remove container")
	d.awaitMenu("No container yet")
}

func failedBuild(t *testing.T, e *engine, s *sandbox) {
	resize := func(size string) { check(t, syscall.Mount("", engineStorage, "", syscall.MS_REMOUNT, "size="+size)) }
	resize("10m")
	defer resize("2g")
	s.wantFailure("no space left", "start", "--container")
	if e.containers() != "" || e.command("image", "inspect", imageName).Run() == nil {
		t.Errorf("there is an image, or the containers %q", e.containers())
	}
}

func dyingEngine(t *testing.T, e *engine, s *sandbox) {
	start := s.command(s.program, "start", "--container")
	said := bufio.NewReader(must[io.ReadCloser](t)(start.StderrPipe()))
	check(t, start.Start())
	wantIn(t, must[string](t)(said.ReadString('\n')), "Building the image")
	e.kill()
	wantIn(t, string(must[[]byte](t)(io.ReadAll(said))), "stopped answering while building the image")
	if start.Wait() == nil {
		t.Error("it succeeded")
	}
	s.run("register", "--editor", "cursor", "--mode", "container-http")
	s.wantFindings("engine-not-running")
	s.wantFailure("systemctl", "start", "--container")
	wantIn(t, s.run("crud"), "passed")
	e.start()
	if left := e.containers(); left != "" {
		t.Errorf("the containers %q were left", left)
	}
}

func TestTheImagesBinaryIsFoundOrBuilt(t *testing.T) {
	t.Parallel()
	if !isolated(t) {
		return
	}
	e := newEngine(t, "docker")
	s := e.admit(newSandbox(t, copyProgram(t, desktopBuild(t), "alone", "")))
	s.wantFailure("CGO_ENABLED=0 GOOS=linux", "start", "--container")

	goEnv := strings.Fields(string(must[[]byte](t)(exec.Command("go", "env", "GOROOT", "GOCACHE", "GOMODCACHE").Output())))
	check(t, os.Symlink(filepath.Join(goEnv[0], "bin/go"), filepath.Join(s.bin, "go")))
	s.env = append(s.env, "GOCACHE="+goEnv[1], "GOMODCACHE="+goEnv[2])
	_, progress, _ := s.try("start", "--container")
	wantIn(t, progress, "Compiling the server")
	wantIn(t, s.run("crud"), "passed")
	_, progress, _ = s.try("restart", "--container")
	if strings.Contains(progress, "Compiling") {
		t.Error("it was compiled again")
	}

	copyProgram(t, olderBuild(t), "alone", "mcpdesk-linux")
	wantIn(t, s.run("start", "--container"), "version 0.0.1")

	// Somebody who is not in the group that owns the socket.
	stranger := exec.Command(s.program, "start", "--container", "--home", "/run/nobody")
	stranger.Env, stranger.SysProcAttr = []string{}, &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	output, _ := stranger.CombinedOutput() // it fails
	wantIn(t, string(output), "no permission to use the engine at unix:///var/run/docker.sock. Run `sudo usermod -aG docker $USER`")
}

// The peer is the engine's own command, followed by the same wait for health.
func BenchmarkContainerToHealthy(b *testing.B) {
	for _, name := range engines {
		b.Run(name, func(b *testing.B) {
			if !isolated(b) {
				return
			}
			e := newEngine(b, name)
			s := e.admit(newSandbox(b, staticBuild(b)))
			s.run("start", "--container")
			measure := func(title string, start func()) {
				b.Run(title, func(b *testing.B) {
					for b.Loop() {
						b.StopTimer()
						s.run("stop", "--container", "--remove")
						b.StartTimer()
						start()
					}
				})
			}
			measure("mcpdesk", func() { s.run("start", "--container") })
			measure("engine", func() {
				e.run("run", "--detach", "--name", containerName, "--publish", "127.0.0.1:"+s.port+":8080", "--volume", containerName+"-data:/data", imageName)
				eventually(b, "health", func() bool {
					response, err := http.Get("http://127.0.0.1:" + s.port + "/health")
					return err == nil && response.Body.Close() == nil
				})
			})
		})
	}
}
