package ideconfig

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

var notInVariableName = regexp.MustCompile(`[^A-Z0-9]+`)

func variableName(words ...string) string {
	name := strings.Trim(notInVariableName.ReplaceAllString(strings.ToUpper(strings.Join(words, "_")), "_"), "_")
	if name == "" || name[0] <= '9' {
		return "MCP_" + name
	}
	return name
}

// ThroughConnect is a server with a URL as a command: `connect`, of the program that via names.
// Any arguments of via come last. A header's value goes in a variable, as arguments are public.
func (s Server) ThroughConnect(via Server) Server {
	through := Server{Name: s.Name, Command: via.Command, Args: []string{"connect", s.URL}, Env: map[string]string{}, Approved: s.Approved}
	if s.SSE {
		through.Args = append(through.Args, "--sse")
	}
	for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
		value := s.Headers[name]
		if mentionsEnv(value) {
			value = Entry{Server: Server{URL: value}}.mapVariables(func(v variable) string {
				if v.isEnv() {
					return "${" + v.name + "}"
				}
				return v.text
			}).URL
		} else {
			holder := variableName("HEADER", name)
			through.Env[holder], value = value, "${"+holder+"}"
		}
		through.Args = append(through.Args, "--header", name+":"+value)
	}
	through.Args = append(through.Args, via.Args...)
	return through
}

// MovedTo is what to write over an entry so that it calls another URL or transport, by itself or through connect.
func (e Entry) MovedTo(url string, sse bool, via Server) Server {
	moved := Server{Name: e.Name, URL: url, SSE: sse}
	if _, isConnect := e.Upstream(); isConnect {
		rest := slices.DeleteFunc(slices.Clone(e.Args[2:]), func(arg string) bool { return arg == "--sse" })
		return moved.ThroughConnect(Server{Command: e.Command, Args: rest})
	}
	if e.File.Takes(moved) {
		return moved
	}
	moved.Headers = e.withNamed(func(name string) string { return "${" + name + "}" }).Headers
	through := moved.ThroughConnect(via)
	through.Headers = map[string]string{}
	for name := range e.Headers {
		through.Headers[name] = ""
	}
	return through
}

// RunsMCPDesk reports whether the command is named like this program.
func (s Server) RunsMCPDesk() bool { return strings.HasPrefix(ProgramName(s.Command), "mcpdesk") }

// Upstream is the server that a `connect` entry stands for.
func (s Server) Upstream() (upstream Server, isConnect bool) {
	if len(s.Args) < 2 || s.Args[0] != "connect" || !s.RunsMCPDesk() {
		return Server{}, false
	}
	upstream = Server{Name: s.Name, URL: s.Args[1], SSE: slices.Contains(s.Args, "--sse"), Headers: map[string]string{}}
	for i, arg := range s.Args[1:] {
		if name, value, _ := strings.Cut(arg, ":"); s.Args[i] == "--header" {
			upstream.Headers[strings.TrimSpace(name)] = variablePattern.ReplaceAllStringFunc(strings.TrimSpace(value), func(text string) string {
				if own, isOwn := s.Env[parseVariable(text).name]; isOwn {
					return own
				}
				return text
			})
		}
	}
	return upstream, true
}
