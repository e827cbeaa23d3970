package container

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	containertypes "github.com/docker/docker/api/types/container"
	"github.com/docker/go-connections/nat"

	"mcpdesk/runtime/internal/background"
	"mcpdesk/runtime/loopback"
	"mcpdesk/runtime/wait"
)

const (
	originLabel     = ownLabel + ".origin" // what the container was made from, beyond its port and variables
	noNewPrivileges = "no-new-privileges"
)

// Options say how to run the container.
type Options struct {
	Port int
	// Variables go over the engine's socket, so no command line holds them. An empty one is not set.
	Variables map[string]string
	LogLevel  string
	Restart   bool
	Progress  func(string)
	// Vacate, if set, frees the port once the image is ready.
	Vacate func() error
}

// Start builds the image if need be, runs the container, and returns once it is healthy.
// A container that is out of date is made anew, with the same volume.
func (c Server) Start(ctx context.Context, options Options) (Status, error) {
	return c.control(ctx, func(e *engine, now Status) (Status, error) { return c.start(ctx, e, now, options) })
}

func (c Server) start(ctx context.Context, e *engine, now Status, options Options) (Status, error) {
	holdsPort := now.Alive() && now.Port == options.Port
	if !holdsPort && options.Vacate == nil {
		if err := loopback.CheckFree(options.Port); err != nil {
			return Status{}, err
		}
	}
	stamp, err := c.ensureImage(ctx, e, options.Progress)
	if err != nil {
		return Status{}, err
	}
	origin := strings.Join([]string{c.Image, stamp, options.LogLevel}, " ")
	isCurrent := now.Exists && now.origin == origin && now.Port == options.Port && !now.Lacks(options.Variables)
	if isCurrent && now.Running && !options.Restart {
		return now, nil
	}

	options.Progress("Starting the container " + c.Name)
	if err := e.end(ctx, now, !isCurrent); err != nil {
		return Status{}, err
	}
	if options.Vacate != nil {
		if err := options.Vacate(); err != nil {
			return Status{}, err
		}
	}
	if isCurrent {
		return c.run(ctx, e, now.id, options.Port)
	}
	id, err := c.create(ctx, e, origin, options)
	if err != nil {
		return Status{}, err
	}
	defer e.dropOldImages(ctx)
	return c.run(ctx, e, id, options.Port)
}

// Stop ends the container. Stopping one that is stopped or absent succeeds.
func (c Server) Stop(ctx context.Context) (Status, error) { return c.stop(ctx, false) }

// Remove ends the container and deletes it. Its volume stays.
func (c Server) Remove(ctx context.Context) (Status, error) { return c.stop(ctx, true) }

func (c Server) stop(ctx context.Context, remove bool) (Status, error) {
	return c.control(ctx, func(e *engine, now Status) (Status, error) {
		err := e.end(ctx, now, remove)
		return c.inspect(ctx, e), err
	})
}

// control gives one process at a time the right to change the container.
func (c Server) control(ctx context.Context, act func(e *engine, now Status) (Status, error)) (Status, error) {
	lock, err := background.TakeLock(ctx, filepath.Join(c.Home, "run", "container.lock"))
	if err != nil {
		return Status{}, err
	}
	defer lock.Close()
	e, now := c.connect(ctx)
	if e != nil {
		defer e.Close()
	}
	if err := cmp.Or(ctx.Err(), now.usable()); err != nil {
		return Status{}, err
	}
	return act(e, now)
}

func (e *engine) end(ctx context.Context, now Status, remove bool) (err error) {
	limited, cancel := context.WithTimeout(ctx, background.StartTimeout)
	defer cancel()
	if now.Alive() {
		graceSeconds := int(background.StopGrace.Seconds())
		err = e.ContainerStop(limited, now.id, containertypes.StopOptions{Timeout: &graceSeconds})
	}
	if remove && now.Exists { // a forced removal makes up for a stop that failed
		err = e.ContainerRemove(limited, now.id, containertypes.RemoveOptions{Force: true})
	}
	return e.explain(ctx, "stopping the container", err)
}

func (c Server) create(ctx context.Context, e *engine, origin string, options Options) (id string, err error) {
	config := &containertypes.Config{
		Image:        c.Image,
		Cmd:          []string{"serve", "--http", "--log-level", options.LogLevel},
		Env:          formatVariables(options.Variables),
		Labels:       map[string]string{ownLabel: "server", originLabel: origin},
		ExposedPorts: nat.PortSet{innerPort: {}},
	}
	hostConfig := &containertypes.HostConfig{
		Binds:          []string{c.volume() + ":" + dataFolder},
		PortBindings:   nat.PortMap{innerPort: {{HostIP: loopback.Address, HostPort: strconv.Itoa(options.Port)}}},
		ReadonlyRootfs: true,
		CapDrop:        []string{"ALL"},
		SecurityOpt:    []string{noNewPrivileges},
	}
	// Not to be cancelled: the engine would go on, and we would never learn what to remove.
	limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), background.StartTimeout)
	defer cancel()
	created, err := e.ContainerCreate(limited, config, hostConfig, nil, nil, c.Name)
	if err != nil {
		return "", e.explain(ctx, "making the container", err)
	}
	return created.ID, nil
}

func formatVariables(variables map[string]string) (environment []string) {
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if value := variables[name]; value != "" {
			environment = append(environment, name+"="+value)
		}
	}
	return environment
}

// run leaves a healthy container, or none.
func (c Server) run(ctx context.Context, e *engine, id string, port int) (Status, error) {
	status, err := c.startAndAwaitHealth(ctx, e, id, port)
	if err != nil {
		e.discard(ctx, id)
		return Status{}, err
	}
	return status, nil
}

func (c Server) startAndAwaitHealth(ctx context.Context, e *engine, id string, port int) (Status, error) {
	limited, cancel := context.WithTimeout(ctx, background.StartTimeout)
	defer cancel()
	if err := e.ContainerStart(limited, id, containertypes.StartOptions{}); err != nil {
		return Status{}, e.explain(ctx, "starting the container", err)
	}
	var status Status
	wait.Until(limited, 4*background.PollInterval, func() bool {
		status = c.inspect(limited, e)
		return status.Running || !status.Alive()
	})
	switch {
	case status.Running:
		return status, nil
	case ctx.Err() != nil:
		return status, ctx.Err()
	case limited.Err() != nil:
		return status, fmt.Errorf("the container did not become healthy on port %d: %s", port, e.lastLogLine(ctx, id))
	case status.Engine.Err() != nil:
		return status, e.explain(ctx, "starting the container", errors.New(status.Engine.Problem))
	}
	return status, errors.New("the container stopped as it started: " + e.lastLogLine(ctx, id))
}

// discard works even after ctx has ended.
func (e *engine) discard(ctx context.Context, id string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), background.StopGrace)
	defer cancel()
	// If the engine has gone, the next start uses the container.
	_ = e.ContainerRemove(ctx, id, containertypes.RemoveOptions{Force: true})
}

func (e *engine) lastLogLine(ctx context.Context, id string) string {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	lines, _ := e.log(ctx, id, 1) // an unreadable log gets the same words as an empty one
	return cmp.Or(strings.TrimPrefix(strings.Join(lines, ""), "mcpdesk: "), "it left nothing in its log")
}
