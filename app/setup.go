package app

import (
	"context"
	"time"

	"mcpdesk/assets"
	"mcpdesk/diagnose"
	"mcpdesk/diagnose/probe"
	"mcpdesk/ideconfig"
	runner "mcpdesk/runtime"
)

// DefaultTimeout is how long one check or call may take.
const DefaultTimeout = 10 * time.Second

// setup is what most actions start from: the settings, the server as it is now, and what follows from both.
type setup struct {
	settings Settings
	server   runner.Status
	baseURL  string // where the background server answers, or would
	ours     diagnose.Ours
	probe    probe.Target // the server that the app itself talks to
}

// observe always fills the setup in, with defaults where its error prevents better.
func (a *App) observe(ctx context.Context) (setup, error) {
	settings, err := a.Settings()
	program, programErr := a.program()
	if err == nil {
		err = programErr
	}
	s := setup{settings: settings, server: a.native.Status(ctx), baseURL: runner.LocalURL(settings.Port)}
	if s.server.Alive() {
		s.baseURL = s.server.URL
	}

	args := []string{"serve", "--stdio"}
	if !a.homeNeedsNoFlag() {
		args = append(args, "--home", a.home)
	}
	s.ours = diagnose.Ours{
		Stdio: ideconfig.Server{Name: assets.ServerName, Command: program.lasting, Args: args, Approved: assets.DeskTools()},
		HTTP:  ideconfig.Server{Name: assets.ServerName, URL: s.baseURL + "/mcp", Approved: assets.DeskTools()},
		Home:  a.home, Store: a.StorePath(),
	}

	s.probe = probe.Target{URL: s.ours.HTTP.URL}
	if settings.ProbeTarget == probeAuto && !s.server.Alive() {
		s.probe = probe.Target{Command: program.running, Args: []string{"serve", "--stdio", "--home", a.home}, Env: runner.PlainEnvironment()}
	}
	return s, err
}
