package suite

import (
	"maps"
	"path/filepath"
	"strings"

	"mcpdesk/ideconfig"
)

func (r *reader) readServer(written fileServer) {
	switch {
	case written.mixesForms():
		r.fault(location{"server"}, "a server is a name, a command with args, env and cwd, or a url with headers and sse")
	case written.Name != "":
		r.readServerName(written.Name)
	case written.Command != "" || written.URL != "":
		r.suite.Server = r.readEntry(written)
	}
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
func (r *reader) readServerName(written string) {
	name := r.serverText(written, "name")
	if strings.Contains(name, "://") {
		r.suite.Server = &ideconfig.Entry{Server: ideconfig.Server{URL: name}}
		return
	}
	r.suite.ServerName = name
}

func (r *reader) readEntry(written fileServer) *ideconfig.Entry {
	entry := &ideconfig.Entry{
		Cwd: r.serverText(written.Cwd, "cwd"),
		Server: ideconfig.Server{
			Command: r.serverText(written.Command, "command"),
			Env:     r.serverTable(written.Env, "env"),
			URL:     r.serverText(written.URL, "url"),
			Headers: r.serverTable(written.Headers, "headers"),
			SSE:     written.SSE,
		},
	}
	for _, arg := range written.Args {
		entry.Args = append(entry.Args, r.serverText(arg, "args"))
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

// serverText expands its variables at once, since no step has run to capture any.
func (r *reader) serverText(written, key string) string {
	value := r.readValue(written, location{"server", key})
	variables := scope{values: r.suite.variables}
	return asText(expand(value, variables.resolve))
}

func (r *reader) serverTable(written map[string]string, key string) map[string]string {
	table := maps.Clone(written)
	for name, value := range written {
		table[name] = r.serverText(value, key)
	}
	return table
}
