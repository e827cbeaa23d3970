package app

import (
	"context"
	"slices"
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
	probe    probe.Target // the server that the app itself talks to, with the credential that editors have
	quiet    probe.Target // the same, for reads that should not count as anybody's calls
	admin    probe.Target // our own background server or else a stdio child, as its admin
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

	var homeFlag []string
	if !a.homeNeedsNoFlag() {
		homeFlag = []string{"--home", a.home}
	}
	launched := func(args ...string) ideconfig.Server {
		return ideconfig.Server{Name: assets.ServerName, Command: program.lasting, Args: append(args, homeFlag...), Approved: assets.DeskTools()}
	}
	url := s.baseURL + "/mcp"
	s.ours = diagnose.Ours{
		Stdio: launched("serve", "--stdio"), Connect: launched("connect", url),
		HTTP: ideconfig.Server{Name: assets.ServerName, URL: url, Approved: assets.DeskTools()},
		Home: a.home, Store: a.StorePath(), Key: settings.APIKey, FormerKeys: settings.formerKeys,
	}
	s.chooseTargets(probe.Target{Command: program.running, Args: []string{"serve", "--stdio", "--home", a.home}, Env: runner.PlainEnvironment()})
	return s, err
}

// chooseTargets sends the admin login only to a process of our own: anybody may be listening on a free port.
func (s *setup) chooseTargets(child probe.Target) {
	user, password := s.settings.AdminUser, s.settings.AdminPassword
	s.probe = probe.Target{URL: s.ours.HTTP.URL}
	if s.settings.APIKey != "" {
		s.probe.Headers = map[string]string{"Authorization": "Bearer " + s.settings.APIKey}
	}
	s.admin = probe.Target{URL: s.probe.URL, Headers: map[string]string{"Authorization": basicAuth(user, password)}}
	if !s.server.Alive() {
		s.admin = child
		s.admin.Env = slices.Concat(child.Env, []string{"MCP_USERNAME=" + user, "MCP_PASSWORD=" + password})
	}
	s.admin.Polling = true
	s.quiet = s.admin
	if !s.server.Alive() && s.settings.ProbeTarget == probeAuto {
		s.probe = child
	} else if !s.server.Alive() {
		s.quiet = s.probe
	}
}
