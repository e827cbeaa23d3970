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
	"time"

	containertypes "github.com/docker/docker/api/types/container"
	"github.com/docker/go-connections/nat"

	"mcpdesk/runtime/internal/background"
	"mcpdesk/runtime/loopback"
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
func (c Server) Start(ctx context.Context, options Options) (status Status, err error) {
	err = c.control(ctx, func(e *engine, now Status) error {
		if options.Vacate == nil && (!now.Alive() || now.Port != options.Port) {
			if err := loopback.CheckFree(options.Port); err != nil {
				return err
			}
		}
		stamp, err := c.ensureImage(ctx, e, options.Progress)
		if err != nil {
			return err
		}
		origin := strings.Join([]string{c.Image, stamp, options.LogLevel}, " ")
		current := now.Exists && now.origin == origin && now.Port == options.Port && !now.Lacks(options.Variables)
		if current && now.Running && !options.Restart {
			status = now
			return nil
		}
		options.Progress("Starting the container " + c.Name)
		if err := e.end(ctx, now, !current); err != nil {
			return err
		}
		if options.Vacate != nil {
			if err := options.Vacate(); err != nil {
				return err
			}
		}
		if !current {
			if now.id, err = c.create(ctx, e, origin, options); err != nil {
				return err
			}
			defer e.dropOldImages(ctx)
		}
		status, err = c.run(ctx, e, now.id, options.Port)
		return err
	})
	return status, err
}

// Stop ends the container. Stopping one that is stopped or absent succeeds.
func (c Server) Stop(ctx context.Context) (Status, error) { return c.stop(ctx, false) }

// Remove ends the container and deletes it. Its volume stays.
func (c Server) Remove(ctx context.Context) (Status, error) { return c.stop(ctx, true) }

func (c Server) stop(ctx context.Context, remove bool) (status Status, err error) {
	err = c.control(ctx, func(e *engine, now Status) error {
		err := e.end(ctx, now, remove)
		status = c.inspect(ctx, e)
		return err
	})
	return status, err
}

// control gives one process at a time the right to change the container.
func (c Server) control(ctx context.Context, act func(*engine, Status) error) error {
	turn, err := background.TakeLock(ctx, filepath.Join(c.Home, "run", "container.lock"))
	if err != nil {
		return err
	}
	defer turn.Close()
	e, now := c.connect(ctx)
	if e != nil {
		defer e.Close()
	}
	if err := cmp.Or(ctx.Err(), now.usable()); err != nil {
		return err
	}
	return act(e, now)
}

func (e *engine) end(ctx context.Context, now Status, remove bool) (err error) {
	limited, cancel := context.WithTimeout(ctx, background.StartTimeout)
	defer cancel()
	if now.Alive() {
		err = e.ContainerStop(limited, now.id, containertypes.StopOptions{Timeout: new(int(background.StopGrace.Seconds()))})
	}
	if remove && now.Exists {
		err = e.ContainerRemove(limited, now.id, containertypes.RemoveOptions{Force: true})
	}
	return e.explain(ctx, "stopping the container", err)
}

func (c Server) create(ctx context.Context, e *engine, origin string, options Options) (id string, err error) {
	config := &containertypes.Config{
		Image: c.Image, Cmd: []string{"serve", "--http", "--log-level", options.LogLevel},
		Labels: map[string]string{ownLabel: "server", originLabel: origin}, ExposedPorts: nat.PortSet{innerPort: {}},
	}
	for _, name := range slices.Sorted(maps.Keys(options.Variables)) {
		if value := options.Variables[name]; value != "" {
			config.Env = append(config.Env, name+"="+value)
		}
	}
	// Not to be cancelled: the engine would go on, and we would never learn what to remove.
	limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), background.StartTimeout)
	defer cancel()
	made, err := e.ContainerCreate(limited, config, &containertypes.HostConfig{
		Binds:          []string{c.volume() + ":" + dataFolder},
		PortBindings:   nat.PortMap{innerPort: {{HostIP: loopback.Address, HostPort: strconv.Itoa(options.Port)}}},
		ReadonlyRootfs: true, CapDrop: []string{"ALL"}, SecurityOpt: []string{noNewPrivileges},
	}, nil, nil, c.Name)
	if err != nil {
		return "", e.explain(ctx, "making the container", err)
	}
	return made.ID, nil
}

// run leaves a healthy container, or none.
func (c Server) run(ctx context.Context, e *engine, id string, port int) (Status, error) {
	limited, cancel := context.WithTimeout(ctx, background.StartTimeout)
	defer cancel()
	err := e.explain(ctx, "starting the container", e.ContainerStart(limited, id, containertypes.StartOptions{}))
	for err == nil {
		switch status := c.inspect(limited, e); {
		case status.Running:
			return status, nil
		case limited.Err() != nil:
			err = cmp.Or(ctx.Err(), fmt.Errorf("the container did not become healthy on port %d: %s", port, e.lastLogLine(ctx, id)))
		case status.Engine.Err() != nil:
			err = e.explain(ctx, "starting the container", errors.New(status.Engine.Problem))
		case !status.Alive():
			err = errors.New("the container stopped as it started: " + e.lastLogLine(ctx, id))
		default:
			time.Sleep(4 * background.PollInterval)
		}
	}
	cleaning, cancelCleaning := context.WithTimeout(context.WithoutCancel(ctx), background.StopGrace)
	defer cancelCleaning()
	_ = e.ContainerRemove(cleaning, id, containertypes.RemoveOptions{Force: true}) // if the engine has gone, the next start uses the container
	return Status{}, err
}

func (e *engine) lastLogLine(ctx context.Context, id string) string {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	lines, _ := e.log(ctx, id, 1) // an unreadable log gets the same words as an empty one
	return cmp.Or(strings.TrimPrefix(strings.Join(lines, ""), "mcpdesk: "), "it left nothing in its log")
}
