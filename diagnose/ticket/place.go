package ticket

import (
	"slices"
	"strings"

	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
)

// Place is where a ticket server runs. Each has its own tickets, and its own name in an editor's file.
type Place string

// The places. Any but the first two is a remote host.
const (
	Local      Place = ""
	Container  Place = "container"
	Remote     Place = "remote"
	CodeEngine Place = "codeengine"
)

// IsRemote reports whether somebody else runs the server there.
func (p Place) IsRemote() bool { return p != Local && p != Container }

// site is a place, with what a diagnosis has found out about it.
type site struct {
	Registration
	// These say that a fault has been reported which would fail every entry of that transport.
	httpDown, stdioDown bool
}

func (s *site) name() string { return s.Stdio.Name }

func (s *site) baseURL() string { return strings.TrimSuffix(s.HTTP.URL, "/mcp") }

// isCalledBy reports whether one of the entries expects the site's HTTP server.
func (s *site) isCalledBy(entries []ideconfig.Entry) bool {
	return s.HTTP.URL != "" && slices.ContainsFunc(entries, func(e ideconfig.Entry) bool {
		return e.Name == s.name() && s.URLOf(e) == s.HTTP.URL && !e.Disabled
	})
}

// entryFor is what registering for the site writes in a file, if nothing else is asked.
func (s *site) entryFor(file ideconfig.File) diagnose.Rewrite {
	return diagnose.Rewrite{File: file, Server: s.ToWriteIn(file, s.Place != Local)}
}

func (d *diagnosis) siteOf(name string) *site { return d.sites[d.Registrations.indexOfName(name)] }

func (d *diagnosis) siteAt(place Place) *site { return d.sites[d.Registrations.indexOfPlace(place)] }

func (d *diagnosis) local() *site { return d.sites[0] }

// probesOwnPort reports whether the probe goes where the background server answers, or would.
func (d *diagnosis) probesOwnPort() bool { return d.BaseURL == d.local().baseURL() }
