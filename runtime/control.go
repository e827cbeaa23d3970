package runtime

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"time"
)

const (
	pollInterval  = 5 * time.Millisecond
	healthTimeout = 2 * time.Second
	startTimeout  = 30 * time.Second
	stopGrace     = 5 * time.Second
)

// Launch is how to run the background server.
type Launch struct {
	Executable string
	Port       int
	Store      string
	LogLevel   string
	Origins    string // as CORS_ORIGINS lists them
}

// Start runs the server and returns once it is healthy. A server that is already alive is left as it is.
func (n Native) Start(ctx context.Context, launch Launch) (Status, error) {
	return n.control(ctx, func(now Status) error {
		if now.Alive() {
			return nil
		}
		return n.spawn(ctx, launch)
	})
}

// Revive starts the server again only if it is still crashed, so that it never undoes a Stop.
func (n Native) Revive(ctx context.Context, launch Launch) (Status, error) {
	return n.control(ctx, func(now Status) error {
		if now.State != Crashed {
			return nil
		}
		return n.spawn(ctx, launch)
	})
}

// Restart stops the server and starts it. If the new port is taken, the old server keeps running.
func (n Native) Restart(ctx context.Context, launch Launch) (Status, error) {
	return n.control(ctx, func(now Status) error {
		if now.Alive() && now.Port != launch.Port {
			if err := checkPortFree(launch.Port); err != nil {
				return err
			}
		}
		if err := n.end(ctx, now); err != nil {
			return err
		}
		return n.spawn(ctx, launch)
	})
}

// Stop ends the server, and returns once its port is free. Stopping a stopped server succeeds.
func (n Native) Stop(ctx context.Context) (Status, error) {
	return n.control(ctx, func(now Status) error { return n.end(ctx, now) })
}

// control gives one process at a time the right to start or stop the server.
func (n Native) control(ctx context.Context, act func(now Status) error) (Status, error) {
	turn, err := takeLock(ctx, n.file("control.lock"))
	if err != nil {
		return Status{State: Stopped}, err
	}
	defer turn.Close()
	err = act(n.Status(ctx))
	return n.Status(ctx), err
}

func (n Native) spawn(ctx context.Context, launch Launch) error {
	if err := checkPortFree(launch.Port); err != nil {
		return err
	}
	log, logStart, err := n.openLog()
	if err != nil {
		return err
	}
	defer log.Close()

	command := exec.Command(launch.Executable, "serve", "--http", "--background", "--host", Loopback, //nolint:noctx // it outlives us
		"--port", strconv.Itoa(launch.Port), "--store", launch.Store, "--home", n.Home, "--log-level", launch.LogLevel)
	command.Dir, command.Env, command.SysProcAttr = n.Home, append(PlainEnvironment(), "CORS_ORIGINS="+launch.Origins), detached()
	command.Stdout, command.Stderr = log, log
	if err := command.Start(); err != nil {
		return fmt.Errorf("cannot start the server: %w", err)
	}
	exited := make(chan struct{})
	go func() {
		_ = command.Wait() // its log says why it ended
		close(exited)
	}()

	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for !n.Status(ctx).Running {
		select {
		case <-exited:
			return fmt.Errorf("the server stopped as it started: %s", n.lastLogLine(logStart))
		case <-ctx.Done():
			_ = command.Process.Kill() // it may have just exited
			<-exited
			return errors.Join(fmt.Errorf("the server did not become healthy (see `mcpdesk logs`): %w", ctx.Err()), n.dropClaim())
		case <-time.After(pollInterval):
		}
	}
	return nil
}

func (n Native) end(ctx context.Context, now Status) error {
	if now.Alive() {
		// The id is safe to use: the holder of the lock wrote it.
		process, err := os.FindProcess(now.PID)
		if err != nil {
			return err
		}
		defer process.Release()
		if err := askToStop(process); err != nil && !errors.Is(err, os.ErrProcessDone) {
			return fmt.Errorf("cannot stop the server, which only the user who started it may do: %w", err)
		}
		if !n.waitGone(ctx) && (process.Kill() != nil || !n.waitGone(ctx)) {
			return fmt.Errorf("the server (process %d) did not stop", now.PID)
		}
	}
	return n.dropClaim()
}

func (n Native) dropClaim() error {
	if err := os.Remove(n.claimPath()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (n Native) waitGone(ctx context.Context) bool {
	for deadline := time.Now().Add(stopGrace); time.Now().Before(deadline) && ctx.Err() == nil; time.Sleep(pollInterval) {
		if alive, err := n.alive(); err == nil && !alive {
			return true
		}
	}
	return false
}

// PlainEnvironment is the few variables that any program needs. The rest of the shell's stay out,
// so that a developer's own PORT or DATABASE_URL never steers a server.
func PlainEnvironment() []string {
	environment := []string{}
	for _, name := range []string{
		"HOME", "LANG", "LOGNAME", "PATH", "SHELL", "TMPDIR", "TZ", "USER", "XDG_CONFIG_HOME",
		"APPDATA", "COMSPEC", "LOCALAPPDATA", "PATHEXT", "SYSTEMDRIVE", "SYSTEMROOT", "TEMP", "USERNAME", "USERPROFILE",
	} {
		if value, ok := os.LookupEnv(name); ok {
			environment = append(environment, name+"="+value)
		}
	}
	return environment
}
