package ideconfig

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcpdesk/runtime/redact"
)

// Server is how to reach an MCP server, in no editor's dialect: a command, or else a URL.
type Server struct {
	Name    string
	Command string
	Args    []string
	Env     map[string]string
	URL     string
	Headers map[string]string // when the server is written, an empty value removes that header
	// Approved names the tools that may run without asking, in editors that have such a list.
	Approved []string
	SSE      bool // the URL speaks the legacy transport, not Streamable HTTP
}

// Transport is "stdio", "http" or "sse".
func (s Server) Transport() string {
	switch {
	case s.Command != "":
		return "stdio"
	case s.SSE:
		return "sse"
	}
	return "http"
}

// SameServer reports whether two entries run the same command or call the same URL.
func (s Server) SameServer(other Server) bool {
	return s.Command == other.Command && slices.Equal(s.Args, other.Args) && s.URL == other.URL
}

// ProgramName is a command's file name in lower case, without .exe, on any system.
func ProgramName(command string) string {
	fileName := command[strings.LastIndexAny(command, `/\`)+1:]
	return strings.TrimSuffix(strings.ToLower(fileName), ".exe")
}

// Texts lists everything in the server that a person has typed as a value.
func (s Server) Texts() []string {
	env := slices.Sorted(maps.Values(s.Env))
	headers := slices.Sorted(maps.Values(s.Headers))
	return slices.Concat([]string{s.Command, s.URL}, s.Args, env, headers)
}

// Placeholder says where the server still has a README's blank, such as YOUR_API_KEY. It is empty if there is none.
func (s Server) Placeholder() string {
	isBlank := redact.IsPlaceholder
	if where := s.findNamedValue(func(_, value string) bool { return isBlank(value) }); where != "" {
		return where
	}
	if i := slices.IndexFunc(s.Args, isBlank); i >= 0 {
		return fmt.Sprint("argument ", i+1)
	}
	switch {
	case isBlank(s.Command):
		return "the command"
	case isBlank(s.URL):
		return "the URL"
	}
	return ""
}

// HasTarget reports whether the server has a command or a URL.
func (s Server) HasTarget() bool { return s.Command != "" || s.URL != "" }

// findNamedValue names the first variable or header that matches. It is empty if none does.
func (s Server) findNamedValue(matches func(name, value string) bool) string {
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		if matches(name, s.Env[name]) {
			return "the variable " + name
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
		if matches(name, s.Headers[name]) {
			return "the header " + name
		}
	}
	return ""
}
