package container

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/docker/docker/client"
)

// mostInformative picks the fault that says most about why no engine answers.
func mostInformative(faults []EngineStatus) EngineStatus {
	leastToMost := []EngineState{EngineNotInstalled, EngineNotRunning, EngineUnusable, EngineNoPermission}
	return slices.MaxFunc(faults, func(a, b EngineStatus) int {
		return slices.Index(leastToMost, a.State) - slices.Index(leastToMost, b.State)
	})
}

// unreachable explains why a socket did not give its engine's version.
func (m machine) unreachable(s socket, err error) EngineStatus {
	status := m.notRunning(s)
	switch {
	case errors.Is(err, fs.ErrPermission):
		status.State = EngineNoPermission
		status.Problem = fmt.Sprintf("You have no permission to use the engine at %s.", s.host)
		status.Next = m.howToGetAccess(s)
	case errors.Is(err, context.DeadlineExceeded):
		status.Problem = fmt.Sprintf("%s does not answer at %s.", s.product.name, s.host)
	case !client.IsErrConnectionFailed(err):
		return m.notAnEngine(s, err.Error())
	case strings.HasPrefix(s.host, "npipe:"):
		return m.absent(s)
	}
	return status
}

// wrongSystem explains an engine whose containers are not Linux's.
func (m machine) wrongSystem(s socket, system string) EngineStatus {
	if system != "windows" {
		return m.notAnEngine(s, "it names no system")
	}
	return EngineStatus{
		State:   EngineUnusable,
		Host:    s.host,
		Problem: s.product.name + " runs Windows containers.",
		Next:    "Switch it to Linux containers with `docker desktop engine use linux`.",
	}
}

func (m machine) notAnEngine(s socket, reason string) EngineStatus {
	return EngineStatus{
		State:   EngineUnusable,
		Host:    s.host,
		Problem: fmt.Sprintf("What listens at %s does not answer as an engine does (%s).", s.host, reason),
		Next:    m.howToStart(s),
	}
}

func (m machine) notRunning(s socket) EngineStatus {
	return EngineStatus{
		State:   EngineNotRunning,
		Host:    s.host,
		Problem: fmt.Sprintf("%s is not running at %s.", s.product.name, s.host),
		Next:    m.howToStart(s),
	}
}

// absent explains a socket that is not there.
func (m machine) absent(s socket) EngineStatus {
	if m.isInstalled(s.product) {
		return m.notRunning(s)
	}
	problem := "Docker or Podman is not installed."
	if m.chosenHost() != "" {
		problem = "Docker or Podman is not installed, and there is nothing at DOCKER_HOST (" + s.host + ")."
	}
	return EngineStatus{State: EngineNotInstalled, Problem: problem, Next: "Install one, as with `" + m.installCommand() + "`."}
}

func (m machine) installCommand() string {
	switch m.os {
	case "darwin":
		return "brew install podman"
	case "windows":
		return "winget install RedHat.Podman"
	}
	return "sudo apt install podman"
}

func (m machine) howToStart(s socket) string {
	switch {
	case s.product.start != "":
		return "Start it with `" + s.product.start + "`."
	case m.chosenHost() != "":
		return "Start it, or run `unset DOCKER_HOST` to have another one found."
	}
	return "Start it; `docker context ls` shows where it should listen."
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

// explain tells an engine that has gone from one that has refused.
func (e *engine) explain(ctx context.Context, doing string, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	if _, pingErr := e.Ping(ctx); pingErr != nil {
		return fmt.Errorf("%s stopped answering while %s: start it, and try again", e.status.Name, doing)
	}
	reason := strings.TrimPrefix(err.Error(), "Error response from daemon: ")
	return fmt.Errorf("%s failed while %s: %s", e.status.Name, doing, reason)
}
