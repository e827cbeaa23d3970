// Package container runs the ticket server in Docker or Podman, and observes it.
package container

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/containerd/errdefs"
	containertypes "github.com/docker/docker/api/types/container"
	"github.com/docker/docker/pkg/stdcopy"

	"mcpdesk/runtime/internal/background"
	"mcpdesk/runtime/ticketapi"
)

const (
	innerPort  = "8080/tcp"
	dataFolder = "/data"
)

// Server is the ticket server in Docker or Podman.
type Server struct {
	Name, Image string
	Home        string // the app's, for its lock
	Program     string // the running executable
}

// volume is where the container's tickets are kept. It outlasts the container and the image.
func (c Server) volume() string { return c.Name + "-data" }

// Status is one observation of the container. The zero value is that of no look at all.
type Status struct {
	ticketapi.Status
	Name   string       `json:"name"`
	Exists bool         `json:"exists"`
	Engine EngineStatus `json:"engine"`
	// NameTaken says that a container without our label has the name.
	NameTaken bool `json:"name_taken,omitempty"`
	// Variables are those that the container was made with.
	Variables map[string]string `json:"-"`

	id, origin string
}

// Lacks reports whether the container was made with other values than these, in which empty is not set.
func (s Status) Lacks(variables map[string]string) bool {
	for name, value := range variables {
		if s.Variables[name] != value {
			return true
		}
	}
	return false
}

// Status looks at the container now, whoever started it.
func (c Server) Status(ctx context.Context) Status {
	e, status := c.connect(ctx)
	if e != nil {
		e.Close()
	}
	return status
}

// connect prefers the engine that has the container. The caller must Close the engine, if there is one.
func (c Server) connect(ctx context.Context) (*engine, Status) {
	seen := map[*engine]Status{}
	e, engineStatus := thisMachine().findEngine(ctx, func(e *engine) bool {
		seen[e] = c.inspect(ctx, e)
		return seen[e].Exists
	})
	if e == nil {
		return nil, c.absentStatus(engineStatus)
	}
	return e, seen[e]
}

func (c Server) absentStatus(engine EngineStatus) Status {
	return Status{Status: ticketapi.Status{State: ticketapi.Stopped}, Name: c.Name, Engine: engine}
}

func (c Server) inspect(ctx context.Context, e *engine) Status {
	status := c.absentStatus(e.status)
	limited, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	found, err := e.ContainerInspect(limited, c.Name)
	switch {
	case errdefs.IsNotFound(err):
		return status
	case err != nil || !isComplete(found):
		status.Engine.State = EngineUnusable
		status.Engine.Problem = fmt.Sprintf("%s cannot describe the container %s (%v).", e.status.Name, c.Name, err)
		status.Engine.Next = "Restart it, and try again."
		return status
	case strings.TrimPrefix(found.Name, "/") != c.Name: // the name was taken for the start of an id
		return status
	case found.Config.Labels[ownLabel] == "":
		status.NameTaken = true
		status.Problem = "The name " + c.Name + " belongs to a container that is not ours, which was left alone. " +
			"Choose another with `mcpdesk config container-name NAME`."
		return status
	}
	status.Exists = true
	status.id = found.ID
	status.origin = found.Config.Labels[originLabel]
	status.Variables = parseVariables(found.Config.Env)
	status.Status = serverStatus(ctx, found)
	return status
}

func isComplete(found containertypes.InspectResponse) bool {
	return found.ContainerJSONBase != nil && found.Config != nil && found.State != nil && found.HostConfig != nil
}

func parseVariables(environment []string) map[string]string {
	variables := map[string]string{}
	for _, variable := range environment {
		name, value, _ := strings.Cut(variable, "=")
		variables[name] = value
	}
	return variables
}

// serverStatus is that of the ticket server inside the container.
func serverStatus(ctx context.Context, found containertypes.InspectResponse) ticketapi.Status {
	port := 0
	if bindings := found.HostConfig.PortBindings[innerPort]; len(bindings) > 0 {
		port, _ = strconv.Atoi(bindings[0].HostPort) // with none, its health call fails
	}
	if found.State.Running || found.State.Paused {
		return ticketapi.StatusOnPort(ctx, port)
	}
	status := ticketapi.Status{State: ticketapi.Stopped, Port: port}
	if found.State.ExitCode != 0 {
		status.Problem = fmt.Sprintf("It ended with status %d. Its log may say why.", found.State.ExitCode)
	}
	return status
}

// Log returns the last lines of the container's log.
func (c Server) Log(ctx context.Context, lines int) ([]string, error) {
	e, now := c.connect(ctx)
	if e != nil {
		defer e.Close()
	}
	if err := now.usable(); err != nil || !now.Exists {
		return []string{}, err
	}
	log, err := e.log(ctx, now.id, lines)
	return log, e.explain(ctx, "reading the container's log", err)
}

func (s Status) usable() error {
	if s.NameTaken {
		return errors.New(s.Problem)
	}
	return s.Engine.Err()
}

func (e *engine) log(ctx context.Context, id string, lines int) ([]string, error) {
	options := containertypes.LogsOptions{ShowStdout: true, ShowStderr: true, Tail: strconv.Itoa(max(lines, 1))}
	stream, err := e.ContainerLogs(ctx, id, options)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	var text strings.Builder
	_, err = stdcopy.StdCopy(&text, &text, io.LimitReader(stream, 16*background.MaxLogRead))
	all := background.SplitLines(text.String())
	return all[max(0, len(all)-lines):], err
}

// StdioCommand is the engine's own command that serves one client from the container's tickets.
// It names the engine, because an editor passes no DOCKER_HOST on.
func (c Server) StdioCommand(engine EngineStatus) (command string, args []string, err error) {
	if err := engine.Err(); err != nil {
		return "", nil, err
	}
	command, hostFlag := thisMachine().clientOf(engine)
	if command == "" {
		return "", nil, fmt.Errorf("%s answers, but the %s command is not on the PATH: install it, or use the container-http mode",
			engine.Name, strings.ToLower(engine.Name))
	}
	return command, []string{
		hostFlag, engine.Host,
		"run", "-i", "--rm", "--pull=never", "--no-healthcheck",
		"--read-only", "--cap-drop=ALL", "--security-opt=" + noNewPrivileges,
		"--volume=" + c.volume() + ":" + dataFolder,
		c.Image, "serve", "--stdio", "--own-key",
	}, nil
}

// clientOf finds a command for an engine, and its flag for the engine's address. The docker command serves Podman too.
func (m machine) clientOf(engine EngineStatus) (command, hostFlag string) {
	if engine.Name == podmanName {
		if podman := m.program("podman"); podman != "" {
			return podman, "--url"
		}
	}
	return m.program("docker"), "--host"
}

// HasImage reports whether the engine has an image of that name.
func (c Server) HasImage(ctx context.Context) (bool, error) {
	e, now := c.connect(ctx)
	if e == nil {
		return false, now.Engine.Err()
	}
	defer e.Close()
	_, err := e.ImageInspect(ctx, c.Image)
	if errdefs.IsNotFound(err) {
		return false, nil
	}
	if err != nil {
		return false, e.explain(ctx, "looking for the image "+c.Image, err)
	}
	return true, nil
}
