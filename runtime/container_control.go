package runtime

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

	"github.com/docker/docker/api/types/container"
	"github.com/docker/go-connections/nat"
)

const (
	originLabel     = ownLabel + ".origin" // what the container was made from, beyond its port and variables
	noNewPrivileges = "no-new-privileges"
)

// ContainerLaunch is how to run the container.
type ContainerLaunch struct {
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
func (c Container) Start(ctx context.Context, launch ContainerLaunch) (status ContainerStatus, err error) {
	err = c.control(ctx, func(e *engine, now ContainerStatus) error {
		if launch.Vacate == nil && (!now.Alive() || now.Port != launch.Port) {
			if err := checkPortFree(launch.Port); err != nil {
				return err
			}
		}
		stamp, err := c.ensureImage(ctx, e, launch.Progress)
		if err != nil {
			return err
		}
		origin := strings.Join([]string{c.Image, stamp, launch.LogLevel}, " ")
		current := now.Exists && now.origin == origin && now.Port == launch.Port && !now.Lacks(launch.Variables)
		if current && now.Running && !launch.Restart {
			status = now
			return nil
		}
		launch.Progress("Starting the container " + c.Name)
		if err := e.end(ctx, now, !current); err != nil {
			return err
		}
		if launch.Vacate != nil {
			if err := launch.Vacate(); err != nil {
				return err
			}
		}
		if !current {
			if now.id, err = c.create(ctx, e, origin, launch); err != nil {
				return err
			}
			defer e.dropOldImages(ctx)
		}
		status, err = c.run(ctx, e, now.id, launch.Port)
		return err
	})
	return status, err
}

// Stop ends the container. Stopping one that is stopped or absent succeeds.
func (c Container) Stop(ctx context.Context) (ContainerStatus, error) { return c.stop(ctx, false) }

// Remove ends the container and deletes it. Its volume stays.
func (c Container) Remove(ctx context.Context) (ContainerStatus, error) { return c.stop(ctx, true) }

func (c Container) stop(ctx context.Context, remove bool) (status ContainerStatus, err error) {
	err = c.control(ctx, func(e *engine, now ContainerStatus) error {
		err := e.end(ctx, now, remove)
		status = c.inspect(ctx, e)
		return err
	})
	return status, err
}

// control gives one process at a time the right to change the container.
func (c Container) control(ctx context.Context, act func(*engine, ContainerStatus) error) error {
	turn, err := takeLock(ctx, filepath.Join(c.Home, "run", "container.lock"))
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

func (e *engine) end(ctx context.Context, now ContainerStatus, remove bool) (err error) {
	limited, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	if now.Alive() {
		err = e.ContainerStop(limited, now.id, container.StopOptions{Timeout: new(int(stopGrace.Seconds()))})
	}
	if remove && now.Exists {
		err = e.ContainerRemove(limited, now.id, container.RemoveOptions{Force: true})
	}
	return e.explain(ctx, "stopping the container", err)
}

func (c Container) create(ctx context.Context, e *engine, origin string, launch ContainerLaunch) (id string, err error) {
	config := &container.Config{
		Image: c.Image, Cmd: []string{"serve", "--http", "--log-level", launch.LogLevel},
		Labels: map[string]string{ownLabel: "server", originLabel: origin}, ExposedPorts: nat.PortSet{innerPort: {}},
	}
	for _, name := range slices.Sorted(maps.Keys(launch.Variables)) {
		if value := launch.Variables[name]; value != "" {
			config.Env = append(config.Env, name+"="+value)
		}
	}
	// Not to be cancelled: the engine would go on, and we would never learn what to remove.
	limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), startTimeout)
	defer cancel()
	made, err := e.ContainerCreate(limited, config, &container.HostConfig{
		Binds:          []string{c.volume() + ":" + dataFolder},
		PortBindings:   nat.PortMap{innerPort: {{HostIP: Loopback, HostPort: strconv.Itoa(launch.Port)}}},
		ReadonlyRootfs: true, CapDrop: []string{"ALL"}, SecurityOpt: []string{noNewPrivileges},
	}, nil, nil, c.Name)
	if err != nil {
		return "", e.explain(ctx, "making the container", err)
	}
	return made.ID, nil
}

// run leaves a healthy container, or none.
func (c Container) run(ctx context.Context, e *engine, id string, port int) (ContainerStatus, error) {
	limited, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	err := e.explain(ctx, "starting the container", e.ContainerStart(limited, id, container.StartOptions{}))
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
			time.Sleep(4 * pollInterval)
		}
	}
	cleaning, cancelCleaning := context.WithTimeout(context.WithoutCancel(ctx), stopGrace)
	defer cancelCleaning()
	_ = e.ContainerRemove(cleaning, id, container.RemoveOptions{Force: true}) // if the engine has gone, the next start uses the container
	return ContainerStatus{}, err
}

func (e *engine) lastLogLine(ctx context.Context, id string) string {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	lines, _ := e.log(ctx, id, 1) // an unreadable log gets the same words as an empty one
	return cmp.Or(strings.TrimPrefix(strings.Join(lines, ""), "mcpdesk: "), "it left nothing in its log")
}
