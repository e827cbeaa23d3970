package tickets

import (
	"context"
	"strings"

	"mcpdesk/app/state"
	"mcpdesk/assets"
	"mcpdesk/diagnose/ticket"
	"mcpdesk/ideconfig"
)

// describeRegistrations works out what registering would write, for each place.
func (r SetupReader) describeRegistrations(setup *Setup) {
	settings := setup.Settings

	local := r.registration(ticket.Local, setup.NativeURL(), settings.APIKey, settings)
	serve := r.Program.Command("serve", "--stdio")
	local.Stdio.Command, local.Stdio.Args = serve.Command, serve.Args
	local.NeedsKey = setup.Native.NotOwner

	contained := r.registration(ticket.Container, setup.ContainerURL(), settings.APIKey, settings)
	contained.Stdio.Command, contained.Stdio.Args, setup.containerStdioFault = r.container(settings).StdioCommand(setup.Container.Engine)
	contained.NeedsKey = true
	containersKey := setup.Container.Variables[apiKeyVariable]
	contained.RestartForKey = setup.Container.Alive() && (containersKey == "" || containersKey != settings.APIKey)

	setup.Registrations = ticket.Registrations{local, contained}
	for _, host := range settings.RemoteHosts() {
		setup.Registrations = append(setup.Registrations, r.registration(host.Place, host.URL, host.UsableKey(), settings))
	}
}

// registration describes the entries that reach one place over HTTP. baseURL is empty for a host that has none yet.
func (r SetupReader) registration(place ticket.Place, baseURL, key string, settings state.Settings) ticket.Registration {
	named := ideconfig.Server{Name: assets.ServerName, Approved: assets.DeskTools()}
	if place != ticket.Local {
		named.Name += "-" + string(place)
	}
	registration := ticket.Registration{
		Place:      place,
		Stdio:      named,
		HTTP:       named,
		Connect:    named,
		Home:       r.Home.Dir,
		Store:      r.Home.StorePath(),
		Key:        key,
		FormerKeys: settings.KeyDigests(),
	}
	if baseURL != "" {
		registration.HTTP.URL = baseURL + "/mcp"
		connect := r.Program.Command("connect", registration.HTTP.URL)
		registration.Connect.Command, registration.Connect.Args = connect.Command, connect.Args
	}
	return registration
}

// Owns reports whether an entry is the ticket server's, however outdated.
func (r SetupReader) Owns(ctx context.Context, entry ideconfig.Entry) bool {
	if !strings.HasPrefix(entry.Name, assets.ServerName) {
		return false // which saves reading the set-up
	}
	setup, _ := r.Read(ctx) // with a fault, the entry is taken for any other server's
	return setup.Registrations.Owns(entry)
}
