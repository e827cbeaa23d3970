package app

import (
	"strings"

	"mcpdesk/diagnose"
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
	place      diagnose.Place
	overHTTP   bool
}

// Modes lists them, the default first.
var Modes = []Mode{
	{ModeStdio, "Each editor launches the server by itself.", diagnose.Local, false},
	{ModeHTTP, "Editors call the running server.", diagnose.Local, true},
	{"container-stdio", "Each editor runs a container by itself.", diagnose.Container, false},
	{"container-http", "Editors call the running container.", diagnose.Container, true},
	{"remote", "Editors call a host such as Render.", diagnose.Remote, true},
	{"codeengine", "Editors call IBM Code Engine.", diagnose.CodeEngine, true},
}

// FindMode finds a mode by its name, in any letter case.
func FindMode(name string) (Mode, error) {
	names := make([]string, len(Modes))
	for i, mode := range Modes {
		if names[i] = mode.Name; strings.EqualFold(strings.TrimSpace(name), mode.Name) {
			return mode, nil
		}
	}
	return Mode{}, Usagef("unknown mode %q: choose from %s", name, strings.Join(names, ", "))
}

// URLKey is the key of the setting that holds the mode's address, or empty if the app knows that by itself.
func (m Mode) URLKey() string {
	if !m.place.IsRemote() {
		return ""
	}
	return remoteHost{place: m.place}.urlSetting()
}

func modeOf(ours diagnose.Ours, entry ideconfig.Entry) (name string) {
	for _, mode := range Modes {
		if mode.place == ours.Place && (name == "" || ours.URLOf(entry) != "") {
			name = mode.Name
		}
	}
	return name
}
