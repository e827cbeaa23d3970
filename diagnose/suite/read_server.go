package suite

import (
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"mcpdesk/ideconfig"
)

func (r *reader) readServer(written fileServer, at location) NamedServer {
	switch {
	case written.mixesForms():
		r.fault(at, "a server is a name, a command with args, env and cwd, or a url with headers and sse")
	case written.Name != "":
		return r.readServerName(written.Name, at)
	case written.Command != "" || written.URL != "":
		return NamedServer{Entry: r.readEntry(written, at)}
	}
	return NamedServer{}
}

// readStepServer gives steps that name the same server the same number, so that they share a launch.
func (r *reader) readStepServer(written fileServer, at location) (number int) {
	server := r.readServer(written, at)
	if server == (NamedServer{}) || reflect.DeepEqual(server, r.suite.Server) {
		return 0
	}
	place := slices.IndexFunc(r.suite.StepServers, func(other NamedServer) bool { return reflect.DeepEqual(other, server) })
	if place >= 0 {
		return place + 1
	}
	r.suite.StepServers = append(r.suite.StepServers, server)
	return len(r.suite.StepServers)
}

// mixesForms reports whether the keys fit none of a name, a command and a URL.
func (s fileServer) mixesForms() bool {
	forms := 0
	for _, form := range []string{s.Name, s.Command, s.URL} {
		if form != "" {
			forms++
		}
	}
	hasCommandKeys := len(s.Args) > 0 || len(s.Env) > 0 || s.Cwd != ""
	hasURLKeys := len(s.Headers) > 0 || s.SSE
	return forms > 1 || (hasCommandKeys && s.Command == "") || (hasURLKeys && s.URL == "")
}

// readServerName allows for a variable that holds a URL.
func (r *reader) readServerName(written string, at location) NamedServer {
	name := r.serverText(written, at.child("name"))
	if strings.Contains(name, "://") {
		return NamedServer{Entry: &ideconfig.Entry{Server: ideconfig.Server{URL: name}}}
	}
	return NamedServer{Name: name}
}

func (r *reader) readEntry(written fileServer, at location) *ideconfig.Entry {
	entry := &ideconfig.Entry{
		Cwd: r.serverText(written.Cwd, at.child("cwd")),
		Server: ideconfig.Server{
			Command: r.serverText(written.Command, at.child("command")),
			Env:     r.serverTable(written.Env, at.child("env")),
			URL:     r.serverText(written.URL, at.child("url")),
			Headers: r.serverTable(written.Headers, at.child("headers")),
			SSE:     written.SSE,
		},
	}
	for _, arg := range written.Args {
		entry.Args = append(entry.Args, r.serverText(arg, at.child("args")))
	}
	if !filepath.IsAbs(entry.Cwd) {
		suiteFolder, _ := filepath.Abs(filepath.Dir(r.Path)) // the file has just been read
		entry.Cwd = filepath.Join(suiteFolder, entry.Cwd)
	}
	hasFolder := entry.Command != "" && filepath.Base(entry.Command) != entry.Command
	if hasFolder && !filepath.IsAbs(entry.Command) {
		entry.Command = filepath.Join(entry.Cwd, entry.Command)
	}
	return entry
}

// serverText expands its variables at once, since every server is found before any step runs.
func (r *reader) serverText(written string, at location) string {
	value := r.readValue(written, at)
	variables := scope{values: r.suite.variables}
	text := asText(expand(value, variables.resolve))
	if r.captured[variables.firstMissing] {
		r.fault(at, "a server cannot use ${%s}, which a step captures", variables.firstMissing)
	}
	return text
}

func (r *reader) serverTable(written map[string]string, at location) map[string]string {
	table := maps.Clone(written)
	for name, value := range written {
		table[name] = r.serverText(value, at)
	}
	return table
}
