package tickets

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"

	"mcpdesk/app/state"
	"mcpdesk/assets"
	"mcpdesk/runtime/loopback"
	"mcpdesk/runtime/native"
	"mcpdesk/runtime/ticketapi"
)

// Native runs the ticket server as a background process.
type Native struct {
	Setups       SetupReader
	Configurator Configurator
}

// Start starts the server unless it is running, and returns once it is healthy.
// A port other than 0 becomes the setting, so that HTTP entries keep finding the server.
func (n Native) Start(ctx context.Context, port int) (ticketapi.Status, error) {
	return n.launch(ctx, port, n.Setups.native().Start)
}

// Restart is Start, after stopping the server if it is alive.
func (n Native) Restart(ctx context.Context, port int) (ticketapi.Status, error) {
	return n.launch(ctx, port, n.Setups.native().Restart)
}

// Stop stops the server, if it is running.
func (n Native) Stop(ctx context.Context) (ticketapi.Status, error) {
	defer n.Setups.Home.Changed.Send()
	return n.Setups.native().Stop(ctx)
}

// Log returns the last lines of the server's log.
func (n Native) Log(lines int) ([]string, error) {
	return n.Setups.native().Log(lines)
}

// Claim makes the calling process the background server, until release.
func (n Native) Claim(ctx context.Context, port int) (release func(), err error) {
	return n.Setups.native().Claim(ctx, port)
}

type nativeStarter func(context.Context, native.Options) (ticketapi.Status, error)

func (n Native) launch(ctx context.Context, port int, start nativeStarter) (ticketapi.Status, error) {
	defer n.Setups.Home.Changed.Send()
	options, err := n.options(port)
	if err != nil {
		return ticketapi.Status{}, err
	}
	status, err := start(ctx, options)
	if err != nil {
		return status, n.blameContainer(ctx, err)
	}
	if status.NotOwner {
		if err := n.makeOwnersCredentials(); err != nil {
			return status, err
		}
	}
	switch {
	case status.State == ticketapi.Unhealthy:
		return status, fmt.Errorf("the server is running but does not answer well (%s): restart it", status.Problem)
	case port == 0:
		return status, nil
	case status.Port != port:
		return status, fmt.Errorf("the server is already running on port %d: to move it, run `mcpdesk restart --port %d`", status.Port, port)
	}
	_, err = n.Configurator.Set(ctx, state.PortKey, strconv.Itoa(port))
	return status, err
}

func (n Native) options(port int) (native.Options, error) {
	settings, err := n.Setups.Settings.Read()
	if err != nil {
		return native.Options{}, err
	}
	executable, err := n.Setups.Program.Install()
	if err != nil {
		return native.Options{}, err
	}
	return native.Options{
		Executable: executable,
		Port:       cmp.Or(port, settings.Port),
		Store:      n.Setups.Home.StorePath(),
		LogLevel:   settings.LogLevel,
		Origins:    settings.CORSOrigins,
	}, nil
}

// blameContainer turns a taken port into the offer of a swap, if it is our container that holds it.
func (n Native) blameContainer(ctx context.Context, startErr error) error {
	taken, isTaken := errors.AsType[*loopback.PortTakenError](startErr)
	if isTaken && n.Setups.ContainerPort(ctx) == taken.Port {
		return &SwapError{Port: taken.Port, holder: "container", starter: "native server"}
	}
	return startErr
}

// makeOwnersCredentials is for a system on which the server cannot tell its owner from other accounts.
// There the owner needs a key, and a password that is not published.
func (n Native) makeOwnersCredentials() error {
	if _, err := n.Setups.Settings.KeepOrMake(state.APIKeyKey, assets.NewKey()); err != nil {
		return err
	}
	_, err := n.Setups.Settings.KeepOrMake(state.AdminPasswordKey, rand.Text())
	return err
}
