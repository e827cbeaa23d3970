package ticketapi

import (
	"context"
	"time"

	"mcpdesk/runtime/loopback"
)

// State is how a server is doing.
type State string

// The states of a server.
const (
	Stopped   State = "stopped"
	Running   State = "running"
	Unhealthy State = "unhealthy" // alive, but its health call fails
	Crashed   State = "crashed"   // gone without being stopped
)

// Status is one observation of a server.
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

// StatusOnPort is the status of a server that is known to be alive.
func StatusOnPort(ctx context.Context, port int) Status {
	status := Status{State: Unhealthy, URL: loopback.URL(port), Port: port}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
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
