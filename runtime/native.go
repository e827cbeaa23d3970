// Package runtime runs the ticket server in the background, and observes it.
package runtime

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/moby/sys/atomicwriter"
)

// Loopback is the only address that the background server listens on.
const Loopback = "127.0.0.1"

// LocalURL is the address of a server on this machine.
func LocalURL(port int) string { return fmt.Sprintf("http://%s:%d", Loopback, port) }

// IsLoopback reports whether an address is on this machine, going by its spelling alone.
func IsLoopback(address *url.URL) bool {
	ip, err := netip.ParseAddr(address.Hostname())
	return strings.EqualFold(address.Hostname(), "localhost") || err == nil && ip.IsLoopback()
}

// Native is the background server of one home folder. It is alive exactly while a process holds
// its lock: a process id alone could belong to anything after a crash or a reboot.
type Native struct{ Home string }

// State is how the background server is doing.
type State string

// The states of the background server.
const (
	Stopped   State = "stopped"
	Running   State = "running"
	Unhealthy State = "unhealthy" // alive, but its health call fails
	Crashed   State = "crashed"   // gone without being stopped
)

// Status is one observation of the background server.
type Status struct {
	State   State  `json:"state"`
	Running bool   `json:"running"`
	URL     string `json:"url,omitempty"`
	Port    int    `json:"port,omitempty"`
	PID     int    `json:"pid,omitempty"`
	Version string `json:"version,omitempty"`
	StoreID string `json:"store_id,omitempty"`
	Problem string `json:"problem,omitempty"`

	// AuthMode and NotOwner are as in Health.
	AuthMode string `json:"-"`
	NotOwner bool   `json:"-"`
}

// Alive reports whether there is a process, healthy or not.
func (s Status) Alive() bool { return s.State == Running || s.State == Unhealthy }

// claim is what the server's process writes about itself while it holds the lock.
type claim struct {
	PID  int `json:"pid"`
	Port int `json:"port"`
}

func (n Native) file(name string) string { return filepath.Join(n.Home, "run", name) }
func (n Native) lockPath() string        { return n.file("server.lock") }
func (n Native) claimPath() string       { return n.file("server.json") }

// Claim marks the calling process as the background server, listening on port.
func (n Native) Claim(ctx context.Context, port int) (release func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second) // observers hold the lock for an instant
	defer cancel()
	lock, err := takeLock(ctx, n.lockPath())
	if err != nil {
		return nil, fmt.Errorf("another background server uses %s: %w", n.Home, err)
	}
	data, err := json.Marshal(claim{PID: os.Getpid(), Port: port})
	if err == nil {
		err = atomicwriter.WriteFile(n.claimPath(), data, 0o600)
	}
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return func() {
		_ = os.Remove(n.claimPath()) // at worst this clean exit shows as a crash
		_ = lock.Close()
	}, nil
}

func takeLock(ctx context.Context, path string) (*flock.Flock, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(path)
	_, err := lock.TryLockContext(ctx, pollInterval)
	return lock, err
}

func (n Native) alive() (bool, error) {
	lock := flock.New(n.lockPath(), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil && !free, err
}

func (n Native) readClaim() (found claim, ok bool) {
	data, err := os.ReadFile(n.claimPath())
	ok = err == nil && json.Unmarshal(data, &found) == nil && found.PID > 0
	return found, ok
}

// Status looks at the server now, whoever started it.
func (n Native) Status(ctx context.Context) Status {
	alive, err := n.alive()
	if err != nil {
		return Status{State: Stopped, Problem: err.Error()}
	}
	found, claimed := n.readClaim()
	switch {
	case !claimed:
		return Status{State: Stopped}
	case !alive:
		return Status{State: Crashed, Port: found.Port, Problem: "It ended without being stopped. Its log may say why."}
	}
	status := statusAt(ctx, found.Port)
	status.PID = found.PID
	return status
}

// statusAt is the status of a server that is known to be alive.
func statusAt(ctx context.Context, port int) Status {
	status := Status{State: Unhealthy, URL: LocalURL(port), Port: port}
	ctx, cancel := context.WithTimeout(ctx, healthTimeout)
	defer cancel()
	health, err := FetchHealth(ctx, status.URL)
	status.Version, status.StoreID = health.Version, health.StoreID
	status.AuthMode, status.NotOwner = health.AuthMode, health.NotOwner
	if err != nil {
		status.Problem = err.Error()
		return status
	}
	status.State, status.Running = Running, true
	return status
}
