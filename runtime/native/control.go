package native

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strconv"

	"mcpdesk/runtime/internal/background"
	"mcpdesk/runtime/launch"
	"mcpdesk/runtime/loopback"
	"mcpdesk/runtime/ticketapi"
	"mcpdesk/runtime/wait"
)

// Options say how to run the background server.
type Options struct {
	Executable string
	Port       int
	Store      string
	LogLevel   string
	Origins    string // as CORS_ORIGINS lists them
}

// Start runs the server and returns once it is healthy. A server that is already alive is left as it is.
func (s Server) Start(ctx context.Context, options Options) (ticketapi.Status, error) {
	return s.control(ctx, func(now ticketapi.Status) error {
		if now.Alive() {
			return nil
		}
		return s.spawn(ctx, options)
	})
}

// Revive starts the server again only if it is still crashed, so that it never undoes a Stop.
func (s Server) Revive(ctx context.Context, options Options) (ticketapi.Status, error) {
	return s.control(ctx, func(now ticketapi.Status) error {
		if now.State != ticketapi.Crashed {
			return nil
		}
		return s.spawn(ctx, options)
	})
}

// Restart stops the server and starts it. If the new port is taken, the old server keeps running.
func (s Server) Restart(ctx context.Context, options Options) (ticketapi.Status, error) {
	return s.control(ctx, func(now ticketapi.Status) error {
		if now.Alive() && now.Port != options.Port {
			if err := loopback.CheckFree(options.Port); err != nil {
				return err
			}
		}
		if err := s.end(ctx, now); err != nil {
			return err
		}
		return s.spawn(ctx, options)
	})
}

// Stop ends the server, and returns once its port is free. Stopping a stopped server succeeds.
func (s Server) Stop(ctx context.Context) (ticketapi.Status, error) {
	return s.control(ctx, func(now ticketapi.Status) error { return s.end(ctx, now) })
}

// control gives one process at a time the right to start or stop the server.
func (s Server) control(ctx context.Context, act func(now ticketapi.Status) error) (ticketapi.Status, error) {
	lock, err := background.TakeLock(ctx, s.file("control.lock"))
	if err != nil {
		return ticketapi.Status{State: ticketapi.Stopped}, err
	}
	defer lock.Close()
	err = act(s.Status(ctx))
	return s.Status(ctx), err
}

func (s Server) spawn(ctx context.Context, options Options) error {
	if err := loopback.CheckFree(options.Port); err != nil {
		return err
	}
	log, logStart, err := s.openLog()
	if err != nil {
		return err
	}
	defer log.Close()

	args := []string{
		"serve", "--http", "--background",
		"--host", loopback.Address,
		"--port", strconv.Itoa(options.Port),
		"--store", options.Store,
		"--home", s.Home,
		"--log-level", options.LogLevel,
	}
	command := exec.Command(options.Executable, args...) //nolint:noctx // it outlives us
	command.Dir = s.Home
	command.Env = append(launch.PlainEnvironment(), "CORS_ORIGINS="+options.Origins)
	command.SysProcAttr = launch.Detached()
	command.Stdout = log
	command.Stderr = log
	if err := command.Start(); err != nil {
		return fmt.Errorf("cannot start the server: %w", err)
	}
	return s.awaitHealth(ctx, command, logStart)
}

// awaitHealth leaves a healthy server, or none.
func (s Server) awaitHealth(ctx context.Context, command *exec.Cmd, logStart int64) error {
	exited := make(chan struct{})
	go func() {
		_ = command.Wait() // its log says why it ended
		close(exited)
	}()
	ctx, cancel := context.WithTimeout(ctx, background.StartTimeout)
	defer cancel()
	var stopped error
	isSettled := wait.Until(ctx, background.PollInterval, func() bool {
		select {
		case <-exited:
			stopped = fmt.Errorf("the server stopped as it started: %s", s.lastLogLine(logStart))
			return true
		default:
			return s.Status(ctx).Running
		}
	})
	if isSettled {
		return stopped
	}
	_ = command.Process.Kill() // it may have just exited
	<-exited
	unhealthy := fmt.Errorf("the server did not become healthy (see `mcpdesk logs`): %w", ctx.Err())
	return errors.Join(unhealthy, s.dropClaim())
}

func (s Server) end(ctx context.Context, now ticketapi.Status) error {
	if now.Alive() {
		// The id is safe to use: the holder of the lock wrote it.
		if err := s.stopProcess(ctx, now.PID); err != nil {
			return err
		}
	}
	return s.dropClaim()
}

// stopProcess asks first, and kills a server that does not go.
func (s Server) stopProcess(ctx context.Context, pid int) error {
	process, err := os.FindProcess(pid)
	if err != nil {
		return err
	}
	defer process.Release()
	if err := askToStop(process); err != nil && !errors.Is(err, os.ErrProcessDone) {
		return fmt.Errorf("cannot stop the server, which only the user who started it may do: %w", err)
	}
	if s.waitGone(ctx) {
		return nil
	}
	if err := process.Kill(); err != nil || !s.waitGone(ctx) {
		return fmt.Errorf("the server (process %d) did not stop", pid)
	}
	return nil
}

func (s Server) dropClaim() error {
	if err := os.Remove(s.claimPath()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (s Server) waitGone(ctx context.Context) bool {
	return wait.AtMost(ctx, background.StopGrace, background.PollInterval, func() bool {
		alive, err := s.alive()
		return err == nil && !alive
	})
}
