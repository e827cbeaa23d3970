package app

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"regexp"
	"strconv"
	"sync"
	"time"

	"github.com/distribution/reference"

	"mcpdesk/assets"
	"mcpdesk/diagnose"
	runner "mcpdesk/runtime"
)

const (
	apiKeyVariable        = "API_KEY"
	adminUserVariable     = "ADMIN_USER"
	adminPasswordVariable = "ADMIN_PASSWORD"
)

var errContainerStopped = errors.New("the probe target is the container, which is not running: start it, or choose another in Settings")

// ContainerStart is how to start the container.
type ContainerStart struct {
	// Port, unless it is 0, becomes the setting.
	Port    int
	Restart bool
	// Swap agrees to stop the native server, if that holds the port.
	Swap     bool
	Progress func(doing string)
}

// SwapError says that the native server and the container want one port.
type SwapError struct {
	Port            int
	holder, starter string
}

func (e *SwapError) Error() string {
	return fmt.Sprintf("the %s holds port %d, and its tickets differ from the %s's: agree to swap them (--yes), or choose another --port", e.holder, e.Port, e.starter)
}

// Question offers the swap.
func (e *SwapError) Question() string {
	return fmt.Sprintf("The %s holds port %d. Its tickets differ from the %s's, and both sets are kept. Stop the %[1]s, and start the %[3]s?", e.holder, e.Port, e.starter)
}

func (s Settings) containerPort() int { return cmp.Or(s.ContainerPort, s.Port) }

func (a *App) container(settings Settings) runner.Container {
	program, _ := a.program() // without it, building the image fails and says so
	return runner.Container{Name: settings.ContainerName, Image: settings.Image, Home: a.home, Program: program.running}
}

// containerLook observes the container for a setup that so far has its settings and its server.
type containerLook func(context.Context, setup) runner.ContainerStatus

func (a *App) lookAtContainer(ctx context.Context, s setup) runner.ContainerStatus {
	return a.container(s.settings).Status(ctx)
}

// glanceAtContainer asks an engine only if the container may be running, so that a slow engine slows nothing else.
func (a *App) glanceAtContainer(ctx context.Context, s setup) runner.ContainerStatus {
	if s.settings.ProbeTarget != string(diagnose.Container) && !s.containerMayRun(ctx) {
		return runner.ContainerStatus{}
	}
	return a.lookAtContainer(ctx, s)
}

func (s setup) containerMayRun(ctx context.Context) bool {
	port := s.settings.containerPort()
	if s.server.Alive() && s.server.Port == port {
		return false
	}
	// Binding would tell at once, but could take the port from a server that is just starting.
	connection, err := (&net.Dialer{Timeout: 50 * time.Millisecond}).DialContext(ctx, "tcp", net.JoinHostPort(runner.Loopback, strconv.Itoa(port)))
	return err == nil && connection.Close() == nil
}

// containerVariables is what the container is told of the settings.
func (a *App) containerVariables(ctx context.Context, s setup) (map[string]string, error) {
	known, err := a.askServer(ctx, s)
	if err != nil {
		return nil, fmt.Errorf("the auth mode, which the container is to be given, cannot be read: %w", err)
	}
	if known.authMode == authOff {
		known.authMode = "" // so that a mode which the container's admin has set holds
	}
	return map[string]string{
		"AUTH_MODE": known.authMode, apiKeyVariable: s.settings.APIKey, "API_KEY_SCOPES": "read,write,pii", "CORS_ORIGINS": s.settings.CORSOrigins,
		adminUserVariable: s.settings.AdminUser, adminPasswordVariable: s.settings.ContainerPassword,
		"MCP_PRIVATE":   "1",         // every account on this machine can reach its port, and its address on the bridge
		"ALLOWED_HOSTS": "localhost", // calls come from the engine's bridge, where the server would accept any host name
	}, nil
}

// StartContainer builds the image if need be, runs the container, and returns once it is healthy.
func (a *App) StartContainer(ctx context.Context, start ContainerStart) (status runner.ContainerStatus, err error) {
	defer a.changed()
	s, err := a.observeWith(ctx, a.lookAtContainer)
	if err := cmp.Or(err, ctx.Err(), s.container.Engine.Err()); err != nil {
		return status, err
	}
	launch := runner.ContainerLaunch{Port: cmp.Or(start.Port, s.settings.containerPort()), Restart: start.Restart, LogLevel: s.settings.LogLevel, Progress: orQuiet(start.Progress)}
	swapped := false
	if s.server.Port == launch.Port { // a crashed server counts, or the tray would keep reviving it
		if s.server.Alive() && !start.Swap {
			return status, &SwapError{Port: launch.Port, holder: "native server", starter: "container"}
		}
		launch.Vacate = func() error {
			swapped = s.server.Alive()
			_, err := a.native.Stop(ctx)
			return err
		}
	}
	if s.settings.ContainerPassword, err = a.keepOrMake(ContainerPasswordKey, rand.Text()); err != nil {
		return status, err
	}
	if s.settings.APIKey, err = a.keepOrMake(apiKeyKey, assets.NewKey()); err != nil {
		return status, err
	}
	if launch.Variables, err = a.containerVariables(ctx, s); err != nil {
		return status, err
	}
	if status, err = a.container(s.settings).Start(ctx, launch); err != nil && swapped {
		_, back := a.Start(context.WithoutCancel(ctx), launch.Port)
		return status, errors.Join(err, back)
	}
	if err == nil && launch.Port != s.settings.containerPort() {
		err = a.save(mustFind(containerPortKey), Settings{ContainerPort: launch.Port})
	}
	return status, err
}

func orQuiet(progress func(string)) func(string) {
	if progress == nil {
		return func(string) {}
	}
	return progress
}

// ContainerLogin is the admin's name and password as the container has them, which the settings may no longer.
func ContainerLogin(status runner.ContainerStatus) (user, password string) {
	return cmp.Or(status.Variables[adminUserVariable], assets.DefaultAdmin), status.Variables[adminPasswordVariable]
}

// ContainerPort is the port that the container holds now, or 0.
func (a *App) ContainerPort(ctx context.Context) int {
	if s, _ := a.observe(ctx); s.container.Alive() { // with unreadable settings, the default one is looked for
		return s.container.Port
	}
	return 0
}

// StopContainer stops the container, if it is running.
func (a *App) StopContainer(ctx context.Context) (runner.ContainerStatus, error) {
	return a.onContainer(ctx, runner.Container.Stop)
}

// RemoveContainer stops the container and deletes it. Its tickets stay in its volume.
func (a *App) RemoveContainer(ctx context.Context) (runner.ContainerStatus, error) {
	return a.onContainer(ctx, runner.Container.Remove)
}

func (a *App) onContainer(ctx context.Context, act func(runner.Container, context.Context) (runner.ContainerStatus, error)) (runner.ContainerStatus, error) {
	defer a.changed()
	settings, err := a.Settings()
	if err != nil {
		return runner.ContainerStatus{}, err
	}
	return act(a.container(settings), ctx)
}

// ContainerLog returns the last lines of the container's log.
func (a *App) ContainerLog(ctx context.Context, lines int) ([]string, error) {
	settings, err := a.Settings()
	if err != nil {
		return nil, err
	}
	return a.container(settings).Log(ctx, lines)
}

func (a *App) buildImage(ctx context.Context, progress func(string)) error {
	settings, err := a.Settings()
	if err != nil {
		return err
	}
	return a.container(settings).BuildImage(ctx, orQuiet(progress))
}

var containerNamePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9_.-]{1,99}$`) })

func checkContainerName(name string) error {
	if name != "" && !containerNamePattern().MatchString(name) {
		return errors.New("container-name must be 2 to 100 letters, digits, dots, dashes or underscores, and start with a letter or digit")
	}
	return nil
}

func checkImage(name string) error {
	parsed, err := reference.ParseNormalizedNamed(name)
	if _, hasDigest := parsed.(reference.Digested); name != "" && (err != nil || hasDigest) {
		return errors.New("image must be a name in lower case with perhaps a tag, such as mcp-ticket-demo:local")
	}
	return nil
}
