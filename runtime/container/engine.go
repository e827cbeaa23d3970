package container

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"mcpdesk/runtime/loopback"

	"github.com/docker/docker/api/types"
	"github.com/docker/docker/client"
)

// answerTimeout is how long an engine may take over a question. A socket-activated one must first wake.
const answerTimeout = 3 * time.Second

// EngineState is how this machine stands for a container engine.
type EngineState string

// The states of an engine, from the least to the most that can be said of it.
const (
	EngineNotInstalled EngineState = "not-installed"
	EngineNotRunning   EngineState = "not-running"
	EngineUnusable     EngineState = "unusable"
	EngineNoPermission EngineState = "no-permission"
	EngineRunning      EngineState = "running"
)

// EngineStatus is the engine that answers, or else why none does.
type EngineStatus struct {
	State   EngineState `json:"state"`
	Name    string      `json:"name,omitempty"`
	Version string      `json:"version,omitempty"`
	Host    string      `json:"host,omitempty"`
	Problem string      `json:"problem,omitempty"`
	Next    string      `json:"next,omitempty"`
}

// Err is nil for an engine that answers.
func (s EngineStatus) Err() error {
	if s.State == EngineRunning {
		return nil
	}
	return errors.New(s.Problem + " " + s.Next)
}

const podmanName = "Podman"

// engine is a connection to Docker or Podman. The finder must Close it.
type engine struct {
	*client.Client
	status EngineStatus
	arch   string
}

// findEngine returns the first engine that answers, unless a later one is wanted. With none, the status says why.
func (m machine) findEngine(ctx context.Context, wanted func(*engine) bool) (first *engine, _ EngineStatus) {
	var faults []EngineStatus
	for _, s := range m.sockets() {
		found, status := m.dial(ctx, s)
		switch {
		case found == nil:
			faults = append(faults, status)
		case wanted(found):
			if first != nil {
				first.Close()
			}
			return found, status
		case first == nil:
			first = found
		default:
			found.Close()
		}
	}
	if first != nil {
		return first, first.status
	}
	telling := []EngineState{EngineNotInstalled, EngineNotRunning, EngineUnusable, EngineNoPermission}
	return nil, slices.MaxFunc(faults, func(a, b EngineStatus) int { return slices.Index(telling, a.State) - slices.Index(telling, b.State) })
}

func (m machine) dial(ctx context.Context, s socket) (*engine, EngineStatus) {
	if !isOnThisMachine(s.host) {
		return nil, EngineStatus{
			State: EngineUnusable, Problem: "DOCKER_HOST is not the unix://, npipe:// or tcp:// address of an engine on this machine.",
			Next: "Correct or unset it. For a server on another machine, use the remote mode.",
		}
	}
	path, isFile := s.path()
	// A folder that is closed to us, as rootful Podman's is, says nothing of what it holds.
	if _, err := os.Stat(path); isFile && err != nil && (m.chosenHost() == "" || !errors.Is(err, fs.ErrPermission)) {
		return nil, m.absent(s)
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	options := []client.Opt{client.WithHost(s.host), client.WithAPIVersionNegotiation()}
	if strings.HasPrefix(s.host, "tcp:") {
		options = slices.Insert(options, 0, client.WithTLSClientConfigFromEnv())
	}
	connection, err := client.NewClientWithOpts(options...)
	if err != nil {
		return nil, EngineStatus{State: EngineUnusable, Problem: fmt.Sprintf("%s cannot be used: %v.", s.product, err), Next: "Correct DOCKER_HOST and DOCKER_CERT_PATH, or unset them."}
	}
	version, err := versionOf(ctx, connection, s)
	if status := m.judge(s, version, err); status.State != EngineRunning {
		connection.Close()
		return nil, status
	}
	status := EngineStatus{State: EngineRunning, Name: "Docker", Version: version.Version, Host: s.host}
	if slices.ContainsFunc(version.Components, func(c types.ComponentVersion) bool { return strings.Contains(c.Name, podmanName) }) {
		status.Name = podmanName
	}
	return &engine{Client: connection, status: status, arch: version.Arch}, status
}

// versions spares Podman the question, which costs it half a second.
var versions sync.Map // a socket, and what changes with the engine behind it → types.Version

func versionOf(ctx context.Context, connection *client.Client, s socket) (types.Version, error) {
	ping, err := connection.Ping(ctx)
	if err != nil {
		return types.Version{}, err
	}
	connection.NegotiateAPIVersionPing(ping)
	key := s.host + " " + ping.APIVersion
	path, _ := s.path()
	if info, err := os.Stat(path); err == nil {
		key += info.ModTime().String()
	}
	if known, ok := versions.Load(key); ok {
		return known.(types.Version), nil
	}
	version, err := connection.ServerVersion(ctx)
	if err == nil {
		versions.Store(key, version)
	}
	return version, err
}

func (m machine) judge(s socket, version types.Version, err error) EngineStatus {
	status := m.notRunning(s)
	switch {
	case err == nil && version.Os == "linux":
		return EngineStatus{State: EngineRunning}
	case err == nil && version.Os == "windows":
		status.State, status.Problem, status.Next = EngineUnusable, s.product+" runs Windows containers.", "Switch it to Linux containers with `docker desktop engine use linux`."
	case errors.Is(err, fs.ErrPermission):
		status.State, status.Problem, status.Next = EngineNoPermission, fmt.Sprintf("You have no permission to use the engine at %s.", s.host), m.howToGetAccess(s)
	case errors.Is(err, context.DeadlineExceeded):
		status.Problem = fmt.Sprintf("%s does not answer at %s.", s.product, s.host)
	case !client.IsErrConnectionFailed(err):
		status.State, status.Problem = EngineUnusable, fmt.Sprintf("What listens at %s does not answer as an engine does (%v).", s.host, cmp.Or(err, errors.New("it names no system")))
	case strings.HasPrefix(s.host, "npipe:"):
		return m.absent(s)
	}
	return status
}

func (m machine) notRunning(s socket) EngineStatus {
	next := "Start it with `" + s.start + "`."
	switch {
	case s.start != "":
	case m.chosenHost() != "":
		next = "Start it, or run `unset DOCKER_HOST` to have another one found."
	default:
		next = "Start it; `docker context ls` shows where it should listen."
	}
	return EngineStatus{State: EngineNotRunning, Host: s.host, Problem: fmt.Sprintf("%s is not running at %s.", s.product, s.host), Next: next}
}

func (m machine) absent(s socket) EngineStatus {
	if m.isInstalled(s) {
		return m.notRunning(s)
	}
	status := EngineStatus{State: EngineNotInstalled, Problem: "Docker or Podman is not installed."}
	status.Next = "Install one, as with `" + cmp.Or(map[string]string{"darwin": "brew install podman", "windows": "winget install RedHat.Podman"}[m.os], "sudo apt install podman") + "`."
	if m.chosenHost() != "" {
		status.Problem = "Docker or Podman is not installed, and there is nothing at DOCKER_HOST (" + s.host + ")."
	}
	return status
}

func (m machine) howToGetAccess(s socket) string {
	switch {
	case m.os == "windows":
		return "As an administrator, run `net localgroup docker-users %USERNAME% /add`, then sign in again."
	case m.os == "linux" && strings.Contains(s.host, "podman"):
		return "Start a Podman of your own with `systemctl --user enable --now podman.socket`."
	case m.os == "linux":
		return "Run `sudo usermod -aG docker $USER`, then log in again."
	}
	return "It belongs to another user: start one of your own, as with `podman machine start`."
}

// isOnThisMachine matters because a port that an engine elsewhere maps to its loopback is out of our reach.
func isOnThisMachine(host string) bool {
	address, err := url.Parse(host)
	return strings.HasPrefix(host, "unix://") || strings.HasPrefix(host, "npipe://") || err == nil && address.Scheme == "tcp" && loopback.IsLocal(address)
}

// explain tells an engine that has gone from one that has refused.
func (e *engine) explain(ctx context.Context, doing string, err error) error {
	if err == nil {
		return nil
	} else if ctx.Err() != nil {
		return ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	if _, gone := e.Ping(ctx); gone != nil {
		return fmt.Errorf("%s stopped answering while %s: start it, and try again", e.status.Name, doing)
	}
	return fmt.Errorf("%s failed while %s: %s", e.status.Name, doing, strings.TrimPrefix(err.Error(), "Error response from daemon: "))
}
