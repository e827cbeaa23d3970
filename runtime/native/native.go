// Package native runs the ticket server as a background process, and observes it.
package native

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/moby/sys/atomicwriter"

	"mcpdesk/runtime/internal/background"
	"mcpdesk/runtime/ticketapi"
)

// Server is the background server of one home folder. It is alive exactly while a process holds
// its lock: a process id alone could belong to anything after a crash or a reboot.
type Server struct{ Home string }

// claim is what the server's process writes about itself while it holds the lock.
type claim struct {
	PID  int `json:"pid"`
	Port int `json:"port"`
}

func (s Server) file(name string) string { return filepath.Join(s.Home, "run", name) }
func (s Server) lockPath() string        { return s.file("server.lock") }
func (s Server) claimPath() string       { return s.file("server.json") }

// Claim marks the calling process as the background server, listening on port.
func (s Server) Claim(ctx context.Context, port int) (release func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second) // observers hold the lock for an instant
	defer cancel()
	lock, err := background.TakeLock(ctx, s.lockPath())
	if err != nil {
		return nil, fmt.Errorf("another background server uses %s: %w", s.Home, err)
	}
	if err := s.writeClaim(claim{PID: os.Getpid(), Port: port}); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return func() {
		_ = os.Remove(s.claimPath()) // at worst this clean exit shows as a crash
		_ = lock.Close()
	}, nil
}

func (s Server) alive() (bool, error) {
	lock := flock.New(s.lockPath(), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return !free, nil
}

func (s Server) writeClaim(c claim) error {
	data, err := json.Marshal(c)
	if err != nil {
		return err
	}
	return atomicwriter.WriteFile(s.claimPath(), data, 0o600)
}

func (s Server) readClaim() (found claim, ok bool) {
	data, err := os.ReadFile(s.claimPath())
	if err != nil {
		return claim{}, false
	}
	if err := json.Unmarshal(data, &found); err != nil {
		return claim{}, false
	}
	return found, found.PID > 0
}

// Status looks at the server now, whoever started it.
func (s Server) Status(ctx context.Context) ticketapi.Status {
	alive, err := s.alive()
	if err != nil {
		return ticketapi.Status{State: ticketapi.Stopped, Problem: err.Error()}
	}
	found, claimed := s.readClaim()
	switch {
	case !claimed:
		return ticketapi.Status{State: ticketapi.Stopped}
	case !alive:
		return ticketapi.Status{
			State:   ticketapi.Crashed,
			Port:    found.Port,
			Problem: "It ended without being stopped. Its log may say why.",
		}
	}
	status := ticketapi.StatusOnPort(ctx, found.Port)
	status.PID = found.PID
	return status
}
