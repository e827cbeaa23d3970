package diagnose

import (
	"slices"
	"strings"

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
	Ours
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
func (s *site) entryFor(file ideconfig.File) Rewrite {
	return Rewrite{file, s.In(file, s.Place != Local)}
}

// siteOf goes by an entry's name. Under any name but ours, the local site owns nothing.
func (r *run) siteOf(name string) *site {
	return r.sites[max(0, slices.IndexFunc(r.sites, func(s *site) bool { return s.name() == name }))]
}

func (r *run) siteAt(place Place) *site {
	return r.sites[max(0, slices.IndexFunc(r.sites, func(s *site) bool { return s.Place == place }))]
}

func (r *run) isOurName(name string) bool { return r.siteOf(name).name() == name }

// probesOwnPort reports whether the probe goes where the background server answers, or would.
func (r *run) probesOwnPort() bool { return r.BaseURL == r.siteAt(Local).baseURL() }
