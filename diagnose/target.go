package diagnose

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"mcpdesk/diagnose/probe"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
	"mcpdesk/runtime/redact"
)

// launch is an entry as its editor would start or call it.
type launch struct {
	probe.Target
	// upstream is what a `connect` entry calls. Asked directly, it tells a cause sooner and more surely.
	upstream probe.Target
	triesSSE bool
	wait     time.Duration // for the handshake and the list of tools
	secrets  []string      // values that a report must not repeat
}

func (r *run) launchOf(entry ideconfig.Entry) launch { return r.launchFilled(entry, r.fill(entry)) }

func (r *run) launchFilled(entry ideconfig.Entry, filled ideconfig.Filled) launch {
	ours := r.siteOf(entry.Name)
	foreign := !ours.Owns(entry) && !ours.holdsOurKey(entry)
	l := launch{triesSSE: entry.TriesSSE(), wait: r.waitFor(filled), secrets: filled.Secrets}
	calling := func(server ideconfig.Server) probe.Target {
		return probe.Target{URL: strings.TrimSpace(server.URL), SSE: server.SSE, Headers: server.Headers, Foreign: foreign}
	}
	if entry.Command == "" {
		l.Target = calling(filled.Server)
		l.SSE = l.SSE && !entry.File.Dialect().GuessesType // it then tries both, whatever the entry says
		return l
	}
	if upstream, isConnect := filled.Upstream(); isConnect {
		l.upstream = calling(upstream)
	}
	found := r.searchPaths(filled).resolve(filled.Command)
	environment := maps.Clone(filled.Environment)
	environment["PATH"] = found.pathVariable()
	l.Target = probe.Target{
		Command: cmp.Or(found.program, filled.Command), Args: filled.Args, Env: environment.Lines(),
		SkipsNoise: entry.File.Launcher().SkipsNoise != editors.No, Foreign: foreign,
	}
	if r.Given == nil {
		l.Dir = filled.Cwd
	}
	return l
}

// hide keeps the server's own words from giving the entry's secrets away.
func (l launch) hide(text string) string {
	const shortest = 6 // shorter values, such as "1" or "debug", would riddle the text
	secrets := redact.Secrets(slices.Clone(l.secrets))
	for _, variable := range l.Env {
		if name, value, _ := strings.Cut(variable, "="); redact.HoldsKey(name, value) {
			secrets = append(secrets, value)
		}
	}
	return slices.DeleteFunc(secrets, func(secret string) bool { return len(secret) < shortest }).Hide(text)
}
