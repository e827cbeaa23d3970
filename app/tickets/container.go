package tickets

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"mcpdesk/app/state"
	"mcpdesk/assets"
	"mcpdesk/runtime/container"
)

const (
	apiKeyVariable        = "API_KEY"
	adminUserVariable     = "ADMIN_USER"
	adminPasswordVariable = "ADMIN_PASSWORD"
)

// Container runs the ticket server in Docker or Podman.
type Container struct {
	Setups SetupReader
	Native Native
}

// ContainerStart is how to start the container.
type ContainerStart struct {
	// Port, unless it is 0, becomes the setting.
	Port    int
	Restart bool
	// Swap agrees to stop the native server, if that holds the port.
	Swap     bool
	Progress func(doing string)
}

// Start builds the image if need be, runs the container, and returns once it is healthy.
func (c Container) Start(ctx context.Context, start ContainerStart) (container.Status, error) {
	defer c.Setups.Home.Changed.Send()
	setup, err := c.Setups.ReadAskingEngine(ctx)
	if err := cmp.Or(err, ctx.Err(), setup.Container.Engine.Err()); err != nil {
		return container.Status{}, err
	}
	usualPort := setup.Settings.ContainerPortOrShared()
	port := cmp.Or(start.Port, usualPort)
	if setup.Native.Alive() && setup.Native.Port == port && !start.Swap {
		return container.Status{}, &SwapError{Port: port, holder: "native server", starter: "container"}
	}
	if err := c.makeCredentials(&setup.Settings); err != nil {
		return container.Status{}, err
	}
	variables, err := c.variables(ctx, setup)
	if err != nil {
		return container.Status{}, err
	}
	status, err := c.takeOverPort(ctx, setup, container.Options{
		Port:      port,
		Restart:   start.Restart,
		LogLevel:  setup.Settings.LogLevel,
		Variables: variables,
		Progress:  orQuiet(start.Progress),
	})
	if err == nil && port != usualPort {
		err = c.Setups.saveContainerPort(port)
	}
	return status, err
}

// takeOverPort starts the container. A native server on its port is stopped first, and comes back if the container fails.
func (c Container) takeOverPort(ctx context.Context, setup Setup, options container.Options) (container.Status, error) {
	stoppedNative := false
	if setup.Native.Port == options.Port { // a crashed server counts, or the tray would keep reviving it
		options.Vacate = func() error {
			stoppedNative = setup.Native.Alive()
			_, err := c.Setups.native().Stop(ctx)
			return err
		}
	}
	status, err := c.Setups.container(setup.Settings).Start(ctx, options)
	if err != nil && stoppedNative {
		_, restoreErr := c.Native.Start(context.WithoutCancel(ctx), options.Port)
		return status, errors.Join(err, restoreErr)
	}
	return status, err
}

// makeCredentials makes the password and the key, if there are none yet: the container never runs with published ones.
func (c Container) makeCredentials(settings *state.Settings) (err error) {
	settings.ContainerPassword, err = c.Setups.Settings.KeepOrMake(state.ContainerPasswordKey, rand.Text())
	if err != nil {
		return err
	}
	settings.APIKey, err = c.Setups.Settings.KeepOrMake(state.APIKeyKey, assets.NewKey())
	return err
}

// variables is what the container is told of the settings.
func (c Container) variables(ctx context.Context, setup Setup) (map[string]string, error) {
	facts, err := c.Setups.AskServer(ctx, setup)
	if err != nil {
		return nil, fmt.Errorf("the auth mode, which the container is to be given, cannot be read: %w", err)
	}
	authMode := facts.AuthMode
	if authMode == state.AuthOff {
		authMode = "" // so that a mode which the container's admin has set holds
	}
	return map[string]string{
		"AUTH_MODE":           authMode,
		apiKeyVariable:        setup.Settings.APIKey,
		"API_KEY_SCOPES":      "read,write,pii",
		"CORS_ORIGINS":        setup.Settings.CORSOrigins,
		adminUserVariable:     setup.Settings.AdminUser,
		adminPasswordVariable: setup.Settings.ContainerPassword,
		"MCP_PRIVATE":         "1",         // every account on this machine can reach its port, and its address on the bridge
		"ALLOWED_HOSTS":       "localhost", // calls come from the engine's bridge, where the server would accept any host name
	}, nil
}

// ContainerLogin is the admin's name and password as the container has them, which the settings may no longer.
func ContainerLogin(status container.Status) (user, password string) {
	return cmp.Or(status.Variables[adminUserVariable], assets.DefaultAdmin), status.Variables[adminPasswordVariable]
}

// Stop stops the container, if it is running.
func (c Container) Stop(ctx context.Context) (container.Status, error) {
	defer c.Setups.Home.Changed.Send()
	server, err := c.server()
	if err != nil {
		return container.Status{}, err
	}
	return server.Stop(ctx)
}

// Remove stops the container and deletes it. Its tickets stay in its volume.
func (c Container) Remove(ctx context.Context) (container.Status, error) {
	defer c.Setups.Home.Changed.Send()
	server, err := c.server()
	if err != nil {
		return container.Status{}, err
	}
	return server.Remove(ctx)
}

// Log returns the last lines of the container's log.
func (c Container) Log(ctx context.Context, lines int) ([]string, error) {
	server, err := c.server()
	if err != nil {
		return nil, err
	}
	return server.Log(ctx, lines)
}

func (c Container) buildImage(ctx context.Context, progress func(string)) error {
	server, err := c.server()
	if err != nil {
		return err
	}
	return server.BuildImage(ctx, orQuiet(progress))
}

func (c Container) server() (container.Server, error) {
	settings, err := c.Setups.Settings.Read()
	return c.Setups.container(settings), err
}

func orQuiet(progress func(string)) func(string) {
	if progress == nil {
		return func(string) {}
	}
	return progress
}
