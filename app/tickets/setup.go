// Package tickets manages MCP Desk's own ticket server: it starts it natively or in a container,
// registers it with editors, and reads what it holds.
package tickets

import (
	"cmp"
	"context"
	"net"
	"strconv"
	"time"

	"mcpdesk/app/state"
	"mcpdesk/diagnose/ticket"
	"mcpdesk/runtime/container"
	"mcpdesk/runtime/loopback"
	"mcpdesk/runtime/native"
	"mcpdesk/runtime/ticketapi"
)

// Setup is what most actions start from: the settings, the servers as they are now, and what follows from both.
type Setup struct {
	Settings  state.Settings
	Native    ticketapi.Status
	Container container.Status
	// Registrations is what registering would write, for each place where the server can run.
	Registrations ticket.Registrations
	// Probe is the server that the app itself talks to.
	Probe Probe

	// containerStdioFault says why the entry of the container-stdio mode cannot be written.
	containerStdioFault error
	// admin reaches our own background server, or else a stdio child, as its admin.
	admin ticketapi.Target
}

// NativeURL is where the background server answers, or would.
func (s Setup) NativeURL() string {
	return cmp.Or(s.Native.URL, loopback.URL(s.Settings.Port))
}

// ContainerURL is where the container answers, or would.
func (s Setup) ContainerURL() string {
	return cmp.Or(s.Container.URL, loopback.URL(s.Settings.ContainerPortOrShared()))
}

// lacksKeyForNative holds where the running server asks for a key and the app has none, as after a change on its pages.
func (s Setup) lacksKeyForNative() bool {
	asksForKey := s.Native.NotOwner || s.Native.AuthMode != state.AuthOff
	return s.Native.Running && asksForKey && s.Settings.APIKey == ""
}

// containerMayRun says whether anything other than the native server listens on the container's port.
func (s Setup) containerMayRun(ctx context.Context) bool {
	port := s.Settings.ContainerPortOrShared()
	if s.Native.Alive() && s.Native.Port == port {
		return false
	}
	// Binding would tell at once, but could take the port from a server that is just starting.
	dialer := net.Dialer{Timeout: 50 * time.Millisecond}
	connection, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(loopback.Address, strconv.Itoa(port)))
	return err == nil && connection.Close() == nil
}

// SetupReader finds out the present Setup.
type SetupReader struct {
	Home     state.Home
	Settings state.Store
	Program  state.Program
}

// containerLook observes the container for a setup that so far has its settings and its native server.
type containerLook func(context.Context, Setup) container.Status

// Read always fills the setup in, with defaults where its error prevents better.
// It asks an engine only if the container may be running, so that a slow engine slows nothing else.
func (r SetupReader) Read(ctx context.Context) (Setup, error) {
	return r.readWith(ctx, r.askEngineIfNeeded)
}

// ReadAskingEngine is Read, but learns the state of the engine and of a stopped container as well.
func (r SetupReader) ReadAskingEngine(ctx context.Context) (Setup, error) {
	return r.readWith(ctx, r.askEngine)
}

func (r SetupReader) readWith(ctx context.Context, look containerLook) (Setup, error) {
	settings, settingsErr := r.Settings.Read()
	program, programErr := r.Program.Running()
	setup := Setup{Settings: settings, Native: r.native().Status(ctx)}
	setup.Container = look(ctx, setup)
	r.describeRegistrations(&setup)

	child := ticketapi.Child(program, r.Home.Dir)
	setup.admin = setup.nativeAdmin(child)
	setup.Probe = setup.chooseProbe(child)
	return setup, cmp.Or(settingsErr, programErr)
}

func (r SetupReader) askEngine(ctx context.Context, setup Setup) container.Status {
	return r.container(setup.Settings).Status(ctx)
}

func (r SetupReader) askEngineIfNeeded(ctx context.Context, setup Setup) container.Status {
	if setup.Settings.ProbeTarget == string(ticket.Container) || setup.containerMayRun(ctx) {
		return r.askEngine(ctx, setup)
	}
	return container.Status{}
}

func (r SetupReader) native() native.Server {
	return native.Server{Home: r.Home.Dir}
}

func (r SetupReader) container(settings state.Settings) container.Server {
	program, _ := r.Program.Running() // without it, building the image fails and says so
	return container.Server{Name: settings.ContainerName, Image: settings.Image, Home: r.Home.Dir, Program: program}
}
