package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	runner "mcpdesk/runtime"
)

// Start starts the background server unless it is running, and returns once it is healthy.
// A port other than 0 becomes the setting, so that HTTP entries keep finding the server.
func (a *App) Start(ctx context.Context, port int) (runner.Status, error) {
	return a.launch(ctx, port, a.native.Start)
}

// Restart is Start, after stopping the server if it is alive.
func (a *App) Restart(ctx context.Context, port int) (runner.Status, error) {
	return a.launch(ctx, port, a.native.Restart)
}

// SwapForContainer is Restart, after stopping the container.
func (a *App) SwapForContainer(ctx context.Context, port int) (runner.Status, error) {
	if _, err := a.StopContainer(ctx); err != nil {
		return runner.Status{}, err
	}
	return a.Restart(ctx, port)
}

// Stop stops the background server, if it is running.
func (a *App) Stop(ctx context.Context) (runner.Status, error) {
	defer a.changed()
	return a.native.Stop(ctx)
}

// Log returns the last lines of the background server's log.
func (a *App) Log(lines int) ([]string, error) { return a.native.Log(lines) }

// ClaimBackground makes the calling process the background server, until release.
func (a *App) ClaimBackground(ctx context.Context, port int) (release func(), err error) {
	return a.native.Claim(ctx, port)
}

func (a *App) launch(ctx context.Context, port int, how func(context.Context, runner.Launch) (runner.Status, error)) (runner.Status, error) {
	defer a.changed()
	settings, err := a.Settings()
	if err != nil {
		return runner.Status{}, err
	}
	executable, err := a.installProgram()
	if err != nil {
		return runner.Status{}, err
	}
	status, err := how(ctx, runner.Launch{Executable: executable, Port: cmp.Or(port, settings.Port), Store: a.StorePath(), LogLevel: settings.LogLevel, Origins: settings.CORSOrigins})
	if err == nil && status.NotOwner {
		err = a.makeOwnersCredentials()
	}
	taken, isTaken := errors.AsType[*runner.PortTakenError](err)
	switch {
	case isTaken && a.ContainerPort(ctx) == taken.Port:
		return status, &SwapError{Port: taken.Port, holder: "container", starter: "native server"}
	case err != nil:
		return status, err
	case status.State == runner.Unhealthy:
		return status, fmt.Errorf("the server is running but does not answer well (%s): restart it", status.Problem)
	case port == 0:
		return status, nil
	case status.Port != port:
		return status, fmt.Errorf("the server is already running on port %d: to move it, run `mcpdesk restart --port %d`", status.Port, port)
	}
	_, err = a.Set(ctx, portKey, strconv.Itoa(port))
	return status, err
}
