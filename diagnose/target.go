package diagnose

import (
	"cmp"
	"maps"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	"mcpdesk/diagnose/probe"
	"mcpdesk/ideconfig"
	runner "mcpdesk/runtime"
)

// launch is an entry as its editor would start or call it.
type launch struct {
	probe.Target
	// upstream is what a `connect` entry calls. Asked directly, it tells a cause sooner and more surely.
	upstream probe.Target
	triesSSE bool
	secrets  []string // values that a report must not repeat
}

func (r *run) launchOf(entry ideconfig.Entry) launch {
	filled, ours := r.Host.Fill(entry, r.Project), r.siteOf(entry.Name)
	foreign := !ours.Owns(entry) && !ours.holdsOurKey(entry)
	l := launch{triesSSE: entry.TriesSSE(), secrets: filled.Secrets}
	calling := func(server ideconfig.Server) probe.Target {
		return probe.Target{URL: strings.TrimSpace(server.URL), SSE: server.SSE, Headers: server.Headers, Foreign: foreign}
	}
	if entry.Command == "" {
		l.Target = calling(filled.Server)
		return l
	}
	if upstream, isConnect := filled.Upstream(); isConnect {
		l.upstream = calling(upstream)
	}
	found := r.searchPaths(filled).resolve(filled.Command)
	l.Target = probe.Target{Command: cmp.Or(found.program, filled.Command), Args: filled.Args, Env: inherited(entry), Foreign: foreign}
	if r.Given == nil {
		l.Dir = filled.Cwd
	}
	for _, name := range slices.Sorted(maps.Keys(filled.Env)) {
		l.Env = append(l.Env, name+"="+filled.Env[name])
	}
	l.Env = append(l.Env, "PATH="+found.pathVariable())
	return l
}

// inherited is what the entry's editor hands on of its own environment.
func inherited(entry ideconfig.Entry) []string {
	editor := entry.File.Editor
	if editor != nil && !editor.Launcher.PassesAll {
		return runner.PlainEnvironment()
	}
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return editor != nil && editor.Launcher.KeepsSecrets && ideconfig.IsSecretName(name)
	})
}

// hide keeps the server's own words from giving the entry's secrets away.
func (l launch) hide(text string) string {
	const shortest = 6 // shorter values, such as "1" or "debug", would riddle the text
	secrets := slices.Clone(l.secrets)
	for _, variable := range l.Env {
		if name, value, _ := strings.Cut(variable, "="); ideconfig.IsSecretName(name) {
			secrets = append(secrets, value)
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	for _, secret := range secrets {
		if len(secret) < shortest {
			break
		}
		quoted := strconv.Quote(secret)
		for _, spelt := range []string{secret, quoted[1 : len(quoted)-1], url.QueryEscape(secret), strings.Join(strings.Fields(secret), " ")} {
			text = strings.ReplaceAll(text, cmp.Or(spelt, secret), "***")
		}
		for cut := min(len(secret), len(text)); cut >= shortest; cut-- { // a quotation may end in the middle of one
			text = strings.ReplaceAll(text, secret[:cut]+`"…`, `***"…`)
		}
	}
	return ideconfig.MaskText(text)
}
