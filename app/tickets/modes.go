package tickets

import (
	"slices"
	"strings"

	"mcpdesk/app/state"
	"mcpdesk/app/usage"
	"mcpdesk/diagnose/ticket"
	"mcpdesk/ideconfig"
)

// The ways in which an editor can reach the ticket server on this machine, outside a container.
const (
	ModeStdio = "stdio"
	ModeHTTP  = "http"
)

// Mode is a way in which an editor can reach a ticket server.
type Mode struct {
	Name, Help string
	place      ticket.Place
	overHTTP   bool
}

// Modes lists them, the default first.
var Modes = []Mode{
	{Name: ModeStdio, Help: "Each editor launches the server by itself.", place: ticket.Local},
	{Name: ModeHTTP, Help: "Editors call the running server.", place: ticket.Local, overHTTP: true},
	{Name: "container-stdio", Help: "Each editor runs a container by itself.", place: ticket.Container},
	{Name: "container-http", Help: "Editors call the running container.", place: ticket.Container, overHTTP: true},
	{Name: "remote", Help: "Editors call a host such as Render.", place: ticket.Remote, overHTTP: true},
	{Name: "codeengine", Help: "Editors call IBM Code Engine.", place: ticket.CodeEngine, overHTTP: true},
}

// FindMode finds a mode by its name, in any letter case.
func FindMode(name string) (Mode, error) {
	var names []string
	for _, mode := range Modes {
		if strings.EqualFold(strings.TrimSpace(name), mode.Name) {
			return mode, nil
		}
		names = append(names, mode.Name)
	}
	return Mode{}, usage.Errorf("unknown mode %q: choose from %s", name, strings.Join(names, ", "))
}

// URLKey is the key of the setting that holds the mode's address, or empty if the app knows that by itself.
func (m Mode) URLKey() string {
	if !m.place.IsRemote() {
		return ""
	}
	return state.RemoteHost{Place: m.place}.URLSetting()
}

// modeOf is the mode in which one of our entries was registered.
func modeOf(registration ticket.Registration, entry ideconfig.Entry) Mode {
	overHTTP := registration.Place.IsRemote() || registration.URLOf(entry) != ""
	index := slices.IndexFunc(Modes, func(mode Mode) bool {
		return mode.place == registration.Place && mode.overHTTP == overHTTP
	})
	return Modes[index]
}
