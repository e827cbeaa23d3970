//go:build unix

package container

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// pretend is a machine in a folder, on which engines answer only the question of their version.
type pretend struct {
	machine
	t   *testing.T
	env map[string]string
}

func newPretend(t *testing.T, system string) pretend {
	root, err := os.MkdirTemp("", "m") // a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(root) })
	env := map[string]string{"PATH": filepath.Join(root, "bin"), "TMPDIR": filepath.Join(root, "tmp")}
	return pretend{machine{os: system, root: root, home: filepath.Join(root, "me"), uid: 1000, getenv: func(name string) string { return env[name] }}, t, env}
}

func (p pretend) write(path, content string) string {
	path = filepath.Join(p.root, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil || os.WriteFile(path, []byte(content), 0o755) != nil {
		p.t.Fatal(path, err)
	}
	return path
}

func (p pretend) listen(path string) (host string) {
	path = p.write(path, "")
	os.Remove(path)
	listener, err := net.Listen("unix", path)
	if err != nil {
		p.t.Fatal(err)
	}
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"Os":"linux"}`) })}
	go server.Serve(listener) //nolint:errcheck // it ends when it is closed
	p.t.Cleanup(func() { server.Close() })
	return "unix://" + path
}

func (p pretend) want(state EngineState, part string) {
	p.t.Helper()
	found, status := p.findEngine(p.t.Context(), func(*engine) bool { return false })
	if found != nil {
		found.Close()
	}
	if status.State != state || !strings.Contains(fmt.Sprint(status), part) {
		p.t.Errorf("found %+v, want %s with %q", status, state, part)
	}
}

func TestEachEngineIsFoundWhereItListens(t *testing.T) {
	for system, paths := range map[string][]string{
		"linux": {
			"var/run/docker.sock", "run/user/1000/docker.sock", "me/.docker/desktop/docker.sock", "me/.rd/docker.sock", "me/.colima/default/docker.sock",
			"run/user/1000/podman/podman.sock", "run/podman/podman.sock",
		},
		"darwin": {
			"me/.docker/run/docker.sock", "me/.colima/default/docker.sock", "me/.config/colima/default/docker.sock", "me/.rd/docker.sock",
			"tmp/podman/podman-machine-default-api.sock", "me/.local/share/containers/podman/machine/podman.sock", "var/run/docker.sock",
		},
	} {
		for _, path := range paths {
			p := newPretend(t, system)
			p.want(EngineRunning, p.listen(path))
		}
	}
}

func TestDockerHostOutranksContextsWhichOutrankTheRest(t *testing.T) {
	p := newPretend(t, "linux")
	p.listen("var/run/docker.sock")
	for name, host := range map[string]string{"a": p.listen("a.sock"), "b": p.listen("b.sock"), "far": "ssh://example.com"} {
		p.write("me/.docker/contexts/meta/"+name+"/meta.json", fmt.Sprintf(`{"Name":%q,"Endpoints":{"docker":{"Host":%q}}}`, name, host))
	}
	p.write("me/.docker/config.json", `{"currentContext":"b"}`)
	p.want(EngineRunning, "b.sock")
	p.env["DOCKER_CONTEXT"] = "far"
	p.want(EngineRunning, "a.sock")

	p.env["DOCKER_HOST"] = p.listen("chosen.sock")
	p.want(EngineRunning, "chosen.sock")
	p.env["DOCKER_HOST"] = "unix://" + p.write("dead.sock", "")
	p.want(EngineNotRunning, "unset DOCKER_HOST")
	for _, host := range []string{"ssh://me@example.com", "tcp://192.0.2.1:2375", "/var/run/docker.sock"} {
		p.env["DOCKER_HOST"] = host
		p.want(EngineUnusable, "on this machine")
	}
}

func TestAMissingEngineIsToldFromAStoppedOne(t *testing.T) {
	newPretend(t, "linux").want(EngineNotInstalled, "apt install podman")
	newPretend(t, "darwin").want(EngineNotInstalled, "brew install podman")
	for _, row := range [][3]string{
		{"linux", "usr/sbin/dockerd", "sudo systemctl start docker"},
		{"linux", "bin/podman", "systemctl --user enable --now podman.socket"},
		{"linux", "opt/docker-desktop/bin", "systemctl --user start docker-desktop"},
		{"linux", "me/.rd/bin/rdctl", "rdctl start"},
		{"darwin", "Applications/Docker.app/Contents", "open -a Docker"},
		{"darwin", "opt/homebrew/bin/colima", "colima start"},
		{"darwin", "opt/podman/bin/podman", "podman machine start"},
	} {
		p := newPretend(t, row[0])
		p.write(row[1], "")
		p.want(EngineNotRunning, row[2])
	}
}

func TestTheDockerfileEndsAsTheAppsImageDoes(t *testing.T) {
	shipped, err := os.ReadFile("../../Dockerfile")
	_, settings, found := strings.Cut(string(recipe), "\nLABEL")
	if err != nil || !found || !strings.HasSuffix(string(shipped), settings) {
		t.Errorf("the Dockerfile (%v) does not end with:\nLABEL%s", err, settings)
	}
}
