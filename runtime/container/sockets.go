package container

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// machine is where engines are looked for.
type machine struct {
	os, home string
	root     string // of the file system
	uid      int
	getenv   func(string) string
}

func thisMachine() machine {
	home, _ := os.UserHomeDir() // without one, only the system's engines are found
	return machine{os: runtime.GOOS, home: home, root: "/", uid: os.Getuid(), getenv: os.Getenv}
}

// socket is an address at which an engine may listen.
type socket struct {
	host, product string
	sign          string // a program's name or a path, which shows that the product is installed
	start         string // the command that starts it
}

func (s socket) path() (string, bool) { return strings.CutPrefix(s.host, "unix://") }

// sockets lists the addresses to try, best first.
func (m machine) sockets() []socket {
	usual := m.usualSockets()
	describe := func(host, product string) socket {
		if i := slices.IndexFunc(usual, func(s socket) bool { return s.host == host }); i >= 0 {
			return usual[i]
		}
		return socket{host: host, product: product}
	}
	if host := m.chosenHost(); host != "" {
		return []socket{describe(host, "The engine that DOCKER_HOST names")}
	}
	var named []socket
	for _, found := range m.dockerContexts() {
		if host := found.Endpoints.Docker.Host; isOnThisMachine(host) {
			named = append(named, describe(host, "The engine of the Docker context "+found.Name))
		}
	}
	return slices.Concat(named, slices.DeleteFunc(slices.Clone(usual), func(s socket) bool { return slices.Contains(named, s) }))
}

func (m machine) chosenHost() string { return strings.TrimSpace(m.getenv("DOCKER_HOST")) }

func (m machine) usualSockets() []socket {
	const machineStart, docker, desktop, podman, podmanMachine = "podman machine start", "Docker", "Docker Desktop", "Podman", "Podman machine"
	unix := func(parts ...string) string { return "unix://" + filepath.Join(parts...) }
	if m.os == "windows" {
		return []socket{
			{"npipe:////./pipe/dockerDesktopLinuxEngine", desktop, filepath.Join(m.getenv("ProgramFiles"), "Docker", "Docker"), "docker desktop start"},
			{"npipe:////./pipe/docker_engine", "Rancher Desktop", "rdctl", "rdctl start"},
			{"npipe:////./pipe/podman-machine-default", podmanMachine, "podman", machineStart},
		}
	}
	anywhere := []socket{
		{unix(cmp.Or(m.getenv("COLIMA_HOME"), filepath.Join(m.home, ".colima")), "default/docker.sock"), "Colima", "colima", "colima start"},
		{unix(m.home, ".config/colima/default/docker.sock"), "Colima", "colima", "colima start"},
		{unix(m.home, ".rd/docker.sock"), "Rancher Desktop", "rdctl", "rdctl start"},
	}
	machines := []socket{
		{unix(m.home, ".local/share/containers/podman/machine/podman.sock"), podmanMachine, "podman", machineStart},
		{unix(m.home, ".local/share/containers/podman/machine/qemu/podman.sock"), podmanMachine, "podman", machineStart},
	}
	if m.os == "darwin" {
		return slices.Concat(
			[]socket{{unix(m.home, ".docker/run/docker.sock"), desktop, filepath.Join(m.root, "Applications/Docker.app"), "open -a Docker"}},
			anywhere,
			[]socket{{unix(m.getenv("TMPDIR"), "podman/podman-machine-default-api.sock"), podmanMachine, "podman", machineStart}},
			machines,
			[]socket{{host: unix(m.root, "var/run/docker.sock"), product: docker}})
	}
	runDir := cmp.Or(m.getenv("XDG_RUNTIME_DIR"), filepath.Join(m.root, "run/user", strconv.Itoa(m.uid)))
	podmans := []socket{
		{unix(runDir, "podman/podman.sock"), podman, "podman", "systemctl --user enable --now podman.socket"},
		{unix(m.root, "run/podman/podman.sock"), podman, "podman", "sudo systemctl enable --now podman.socket"},
	}
	if m.uid == 0 {
		slices.Reverse(podmans)
	}
	return slices.Concat([]socket{
		{unix(m.home, ".docker/desktop/docker.sock"), desktop, filepath.Join(m.root, "opt/docker-desktop"), "systemctl --user start docker-desktop"},
		{unix(runDir, "docker.sock"), "Rootless Docker", filepath.Join(m.home, ".config/systemd/user/docker.service"), "systemctl --user start docker"},
		{unix(m.root, "var/run/docker.sock"), docker, "dockerd", "sudo systemctl start docker"},
	}, anywhere, podmans, machines)
}

type dockerContext struct {
	Name      string
	Endpoints struct{ Docker struct{ Host string } }
}

// dockerContexts reads the docker command's contexts, the current one first. Their faults are that command's to report.
func (m machine) dockerContexts() (contexts []dockerContext) {
	read := func(path string, into any) bool {
		data, err := os.ReadFile(path)
		return err == nil && json.Unmarshal(data, into) == nil
	}
	folder := cmp.Or(m.getenv("DOCKER_CONFIG"), filepath.Join(m.home, ".docker"))
	var config struct{ CurrentContext string }
	read(filepath.Join(folder, "config.json"), &config)
	metas, _ := os.ReadDir(filepath.Join(folder, "contexts", "meta"))
	for _, meta := range metas {
		var found dockerContext
		if !read(filepath.Join(folder, "contexts", "meta", meta.Name(), "meta.json"), &found) {
			continue
		}
		at := len(contexts)
		if found.Name == cmp.Or(m.getenv("DOCKER_CONTEXT"), config.CurrentContext) {
			at = 0
		}
		contexts = slices.Insert(contexts, at, found)
	}
	return contexts
}

// program finds an engine's command, also where installers put it and a desktop program's PATH does not reach.
func (m machine) program(name string) string {
	folders := append(filepath.SplitList(m.getenv("PATH")), filepath.Join(m.home, ".docker/bin"), filepath.Join(m.home, ".rd/bin"))
	if name == "dockerd" {
		folders = append(folders, filepath.Join(m.root, "usr/sbin"))
	}
	if m.os == "darwin" {
		folders = append(folders, filepath.Join(m.root, "usr/local/bin"), filepath.Join(m.root, "opt/homebrew/bin"), filepath.Join(m.root, "opt/podman/bin"))
	}
	for _, folder := range folders {
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}

func (m machine) isInstalled(s socket) bool {
	switch {
	case filepath.IsAbs(s.sign):
		_, err := os.Stat(s.sign)
		return err == nil
	case s.sign != "":
		return m.program(s.sign) != ""
	}
	return m.chosenHost() != "" && (m.program("docker") != "" || m.program("podman") != "")
}
