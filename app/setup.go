package app

import (
	"cmp"
	"context"
	"slices"

	"mcpdesk/app/operate"
	"mcpdesk/assets"
	"mcpdesk/diagnose"
	"mcpdesk/diagnose/probe"
	"mcpdesk/ideconfig"
	runner "mcpdesk/runtime"
)

// DefaultTimeout is how long one check or call may take.
const DefaultTimeout = diagnose.DefaultTimeout

// setup is what most actions start from: the settings, the servers as they are now, and what follows from both.
type setup struct {
	settings  Settings
	server    runner.Status
	container runner.ContainerStatus
	ours      diagnose.Ours
	elsewhere []diagnose.Ours
	// noContainerStdio says why that mode's entry cannot be written.
	noContainerStdio error
	configs          []ideconfig.Config // only once look has read them

	probed   diagnose.Place
	probeURL string       // where the probed HTTP server answers, or would
	noProbe  error        // why there is nothing to probe
	probe    probe.Target // the server that the app itself talks to, with the credential that editors have
	quiet    probe.Target // the same, for reads that should not count as anybody's calls
	admin    probe.Target // our own background server or else a stdio child, as its admin
}

// observe always fills the setup in, with defaults where its error prevents better. It seldom asks an engine.
func (a *App) observe(ctx context.Context) (setup, error) {
	return a.observeWith(ctx, a.glanceAtContainer)
}

func (a *App) observeWith(ctx context.Context, look containerLook) (setup, error) {
	settings, err := a.Settings()
	program, programErr := a.program()
	s := setup{settings: settings, server: a.native.Status(ctx)}
	s.container = look(ctx, s)
	a.describeEntries(&s)
	s.chooseTargets(probe.Target{Command: program.running, Args: []string{"serve", "--stdio", "--home", a.home}, Env: runner.PlainEnvironment()})
	return s, cmp.Or(err, programErr)
}

// describeEntries works out what registering would write, for each place.
func (a *App) describeEntries(s *setup) {
	program, _ := a.program() // observe reports it
	homeFlag := a.homeFlag()
	digests := s.settings.keyDigests()
	at := func(place diagnose.Place, baseURL, key string) diagnose.Ours {
		named := ideconfig.Server{Name: assets.ServerName, Approved: assets.DeskTools()}
		if place != diagnose.Local {
			named.Name += "-" + string(place)
		}
		ours := diagnose.Ours{Place: place, Stdio: named, HTTP: named, Connect: named, Home: a.home, Store: a.StorePath(), Key: key, FormerKeys: digests}
		if baseURL != "" {
			ours.HTTP.URL = baseURL + "/mcp"
			ours.Connect.Command, ours.Connect.Args = program.lasting, append([]string{"connect", ours.HTTP.URL}, homeFlag...)
		}
		return ours
	}
	s.ours = at(diagnose.Local, s.serverURL(), s.settings.APIKey)
	s.ours.Stdio.Command, s.ours.Stdio.Args = program.lasting, append([]string{"serve", "--stdio"}, homeFlag...)
	s.ours.NeedsKey = s.server.NotOwner
	contained := at(diagnose.Container, s.containerURL(), s.settings.APIKey)
	contained.NeedsKey = true
	containersKey := s.container.Variables[apiKeyVariable]
	contained.RestartForKey = s.container.Alive() && (containersKey == "" || containersKey != s.settings.APIKey)
	contained.Stdio.Command, contained.Stdio.Args, s.noContainerStdio = a.container(s.settings).StdioCommand(s.container.Engine)
	s.elsewhere = []diagnose.Ours{contained}
	for _, host := range s.settings.remoteHosts() {
		s.elsewhere = append(s.elsewhere, at(host.place, host.url, host.usableKey()))
	}
}

func (s setup) serverURL() string { return cmp.Or(s.server.URL, runner.LocalURL(s.settings.Port)) }

func (s setup) containerURL() string {
	return cmp.Or(s.container.URL, runner.LocalURL(s.settings.containerPort()))
}

func (s setup) places() []diagnose.Ours { return slices.Concat([]diagnose.Ours{s.ours}, s.elsewhere) }

// owner finds the place whose entry this is.
func (s setup) owner(entry ideconfig.Entry) (diagnose.Ours, bool) {
	for _, ours := range s.places() {
		if ours.Owns(entry) {
			return ours, true
		}
	}
	return diagnose.Ours{}, false
}

func (s setup) at(place diagnose.Place) diagnose.Ours {
	places := s.places()
	return places[slices.IndexFunc(places, func(ours diagnose.Ours) bool { return ours.Place == place })]
}

// lacksKeyForServer holds where the running server asks for a key and the app has none, as after a change on its pages.
func (s setup) lacksKeyForServer() bool {
	return s.settings.APIKey == "" && s.server.Running && (s.server.NotOwner || s.server.AuthMode != authOff)
}

func asAdmin(baseURL, user, password string) probe.Target {
	return operate.Credential{User: user, Password: password}.On(probe.Target{URL: baseURL + "/mcp", Polling: true})
}

// chooseTargets sends an admin login only to a process or container of our own: anybody may be listening on a free port.
func (s *setup) chooseTargets(child probe.Target) {
	user, password := s.settings.AdminUser, s.settings.AdminPassword
	if s.admin = asAdmin(s.serverURL(), user, password); !s.server.Alive() {
		s.admin = operate.Credential{User: user, Password: password}.On(child)
		s.admin.Polling = true
	}

	auto := s.settings.ProbeTarget == probeAuto
	host, isRemote := s.settings.remoteHostOf(s.settings.ProbeTarget + "-url")
	switch {
	case isRemote:
		if s.probed, s.probeURL = host.place, host.url; host.url == "" {
			s.noProbe = host.errNoURL()
		}
	case s.settings.ProbeTarget == string(diagnose.Container), auto && !s.server.Alive() && s.container.Alive():
		if s.probed, s.probeURL = diagnose.Container, s.containerURL(); !s.container.Alive() {
			s.noProbe = errContainerStopped // and what listens on its port has other tickets
		}
	case auto:
		s.probeURL = s.serverURL()
	default:
		s.probeURL = cmp.Or(s.settings.LocalURL, s.serverURL())
	}
	s.probe = operate.Credential{Key: s.at(s.probed).Key}.On(probe.Target{URL: s.probeURL + "/mcp"})

	switch user, password := ContainerLogin(s.container); {
	case s.probed == diagnose.Container && s.container.Alive() && password != "":
		s.quiet = asAdmin(s.probeURL, user, password)
	case s.probed == diagnose.Local && s.probeURL == s.server.URL:
		s.quiet = s.admin
		if auto && s.lacksKeyForServer() {
			s.probe = child // which, like a stdio entry, needs none
		}
	case s.probed == diagnose.Local && auto:
		s.probe, s.quiet = child, s.admin
	default:
		s.quiet = s.probe
	}
}
