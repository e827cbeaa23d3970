package container

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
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
	return nil, mostInformative(faults)
}

func (m machine) dial(ctx context.Context, s socket) (*engine, EngineStatus) {
	if !isOnThisMachine(s.host) {
		return nil, EngineStatus{
			State:   EngineUnusable,
			Problem: "DOCKER_HOST is not the unix://, npipe:// or tcp:// address of an engine on this machine.",
			Next:    "Correct or unset it. For a server on another machine, use the remote mode.",
		}
	}
	if m.isMissing(s) {
		return nil, m.absent(s)
	}
	connection, err := newClient(s.host)
	if err != nil {
		return nil, EngineStatus{
			State:   EngineUnusable,
			Problem: fmt.Sprintf("%s cannot be used: %v.", s.product.name, err),
			Next:    "Correct DOCKER_HOST and DOCKER_CERT_PATH, or unset them.",
		}
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	version, err := versionOf(ctx, connection, s)
	if err != nil {
		connection.Close()
		return nil, m.unreachable(s, err)
	}
	if version.Os != "linux" {
		connection.Close()
		return nil, m.wrongSystem(s, version.Os)
	}
	status := EngineStatus{State: EngineRunning, Name: engineName(version), Version: version.Version, Host: s.host}
	return &engine{Client: connection, status: status, arch: version.Arch}, status
}

// isMissing reports whether there is no file for a Unix socket.
func (m machine) isMissing(s socket) bool {
	path, isFile := s.path()
	if !isFile {
		return false
	}
	_, err := os.Stat(path)
	if errors.Is(err, fs.ErrPermission) {
		// A folder that is closed to us, as rootful Podman's is, says nothing of what it holds. Only DOCKER_HOST does.
		return m.chosenHost() == ""
	}
	return err != nil
}

func newClient(host string) (*client.Client, error) {
	var options []client.Opt
	if strings.HasPrefix(host, "tcp:") {
		options = append(options, client.WithTLSClientConfigFromEnv())
	}
	options = append(options, client.WithHost(host), client.WithAPIVersionNegotiation())
	return client.NewClientWithOpts(options...)
}

func engineName(version types.Version) string {
	for _, component := range version.Components {
		if strings.Contains(component.Name, podmanName) {
			return podmanName
		}
	}
	return "Docker"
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
	if err != nil {
		return types.Version{}, err
	}
	versions.Store(key, version)
	return version, nil
}

// isOnThisMachine matters because a port that an engine elsewhere maps to its loopback is out of our reach.
func isOnThisMachine(host string) bool {
	if strings.HasPrefix(host, "unix://") || strings.HasPrefix(host, "npipe://") {
		return true
	}
	address, err := url.Parse(host)
	if err != nil {
		return false
	}
	return address.Scheme == "tcp" && loopback.IsLocal(address)
}
