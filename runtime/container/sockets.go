package container

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// product is one way to have an engine, such as Docker Desktop.
type product struct {
	name   string
	marker string // a program's name or a path, which shows that it is installed
	start  string // the command that starts it
}

// socket is an address at which an engine may listen.
type socket struct {
	host    string
	product product
}

func (p product) atPath(parts ...string) socket {
	return socket{host: "unix://" + filepath.Join(parts...), product: p}
}

func (p product) atPipe(name string) socket {
	return socket{host: "npipe:////./pipe/" + name, product: p}
}

func (s socket) path() (string, bool) { return strings.CutPrefix(s.host, "unix://") }

// sockets lists the addresses to try, best first.
func (m machine) sockets() []socket {
	usual := m.usualSockets()
	if host := m.chosenHost(); host != "" {
		return []socket{socketAt(host, usual, "The engine that DOCKER_HOST names")}
	}
	var named []socket
	for _, found := range m.dockerContexts() {
		if host := found.Endpoints.Docker.Host; isOnThisMachine(host) {
			named = append(named, socketAt(host, usual, "The engine of the Docker context "+found.Name))
		}
	}
	others := slices.DeleteFunc(usual, func(s socket) bool { return slices.Contains(named, s) })
	return append(named, others...)
}

// socketAt knows the product if the host is a usual one.
func socketAt(host string, usual []socket, fallbackName string) socket {
	for _, s := range usual {
		if s.host == host {
			return s
		}
	}
	return socket{host: host, product: product{name: fallbackName}}
}

// The products that are found and started in the same way on every system.
var (
	colima         = product{name: "Colima", marker: "colima", start: "colima start"}
	rancherDesktop = product{name: "Rancher Desktop", marker: "rdctl", start: "rdctl start"}
	podmanMachine  = product{name: "Podman machine", marker: "podman", start: "podman machine start"}
)

func (m machine) usualSockets() []socket {
	switch m.os {
	case "windows":
		return m.windowsSockets()
	case "darwin":
		return m.macSockets()
	}
	return slices.Concat(m.linuxDockerSockets(), m.limaSockets(), m.linuxPodmanSockets(), m.podmanMachineSockets())
}

func (m machine) windowsSockets() []socket {
	desktop := product{
		name:   "Docker Desktop",
		marker: filepath.Join(m.getenv("ProgramFiles"), "Docker", "Docker"),
		start:  "docker desktop start",
	}
	return []socket{
		desktop.atPipe("dockerDesktopLinuxEngine"),
		rancherDesktop.atPipe("docker_engine"),
		podmanMachine.atPipe("podman-machine-default"),
	}
}

func (m machine) macSockets() []socket {
	desktop := product{name: "Docker Desktop", marker: filepath.Join(m.root, "Applications/Docker.app"), start: "open -a Docker"}
	docker := product{name: "Docker"}
	sockets := []socket{desktop.atPath(m.home, ".docker/run/docker.sock")}
	sockets = append(sockets, m.limaSockets()...)
	sockets = append(sockets, podmanMachine.atPath(m.getenv("TMPDIR"), "podman/podman-machine-default-api.sock"))
	sockets = append(sockets, m.podmanMachineSockets()...)
	return append(sockets, docker.atPath(m.root, "var/run/docker.sock"))
}

func (m machine) linuxDockerSockets() []socket {
	desktop := product{
		name:   "Docker Desktop",
		marker: filepath.Join(m.root, "opt/docker-desktop"),
		start:  "systemctl --user start docker-desktop",
	}
	rootless := product{
		name:   "Rootless Docker",
		marker: filepath.Join(m.home, ".config/systemd/user/docker.service"),
		start:  "systemctl --user start docker",
	}
	rootful := product{name: "Docker", marker: "dockerd", start: "sudo systemctl start docker"}
	return []socket{
		desktop.atPath(m.home, ".docker/desktop/docker.sock"),
		rootless.atPath(m.runtimeDir(), "docker.sock"),
		rootful.atPath(m.root, "var/run/docker.sock"),
	}
}

func (m machine) linuxPodmanSockets() []socket {
	rootless := product{name: podmanName, marker: "podman", start: "systemctl --user enable --now podman.socket"}
	rootful := product{name: podmanName, marker: "podman", start: "sudo systemctl enable --now podman.socket"}
	sockets := []socket{
		rootless.atPath(m.runtimeDir(), "podman/podman.sock"),
		rootful.atPath(m.root, "run/podman/podman.sock"),
	}
	if m.uid == 0 {
		slices.Reverse(sockets)
	}
	return sockets
}

// limaSockets are those of the products that run their engine in a Lima machine.
func (m machine) limaSockets() []socket {
	colimaHome := cmp.Or(m.getenv("COLIMA_HOME"), filepath.Join(m.home, ".colima"))
	return []socket{
		colima.atPath(colimaHome, "default/docker.sock"),
		colima.atPath(m.home, ".config/colima/default/docker.sock"),
		rancherDesktop.atPath(m.home, ".rd/docker.sock"),
	}
}

func (m machine) podmanMachineSockets() []socket {
	return []socket{
		podmanMachine.atPath(m.home, ".local/share/containers/podman/machine/podman.sock"),
		podmanMachine.atPath(m.home, ".local/share/containers/podman/machine/qemu/podman.sock"),
	}
}

func (m machine) runtimeDir() string {
	return cmp.Or(m.getenv("XDG_RUNTIME_DIR"), filepath.Join(m.root, "run/user", strconv.Itoa(m.uid)))
}
