package ideconfig

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"mcpdesk/ideconfig/jsonc"
	"mcpdesk/runtime/redact"
)

// words is the server's command line, or its URL as the only word.
func (s Server) words() []string { return append([]string{cmp.Or(s.Command, s.URL)}, s.Args...) }

// Summary is the server's command line or URL, safe to show.
func (s Server) Summary() string {
	if s.Command == "" {
		return redact.Text(s.URL)
	}
	words := redact.Args(s.words())
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \t\n\r\"") {
			words[i] = jsonc.Format(word)
		}
	}
	return strings.Join(words, " ")
}

// hiddenValues is all that the server is given and Summary does not show.
func (s Server) hiddenValues() []string {
	values := redact.HiddenInArgs(s.words())
	values = slices.AppendSeq(values, maps.Values(s.Env))
	values = slices.AppendSeq(values, maps.Values(s.Headers))
	for _, value := range values {
		values = append(values, redact.WithoutScheme(value))
	}
	return slices.DeleteFunc(values, redact.IsOnlyVariables) // a variable's name is no secret, and a finding may need it
}

// HasKeyInline reports whether the command line or URL itself has what looks like a literal key.
func (s Server) HasKeyInline() bool { return redact.ArgsHoldKey(s.withVariablesForKeys().words()) }

// LiteralKey passes over a value that the editor gets from a command, which is a way to keep a key out of the file.
func (e Entry) LiteralKey() string {
	if !e.File.Dialect().Variables.Shell {
		return e.Server.LiteralKey()
	}
	runsCommand := func(text string) bool { return strings.Contains(text, "$(") }
	server := Server{Command: e.Command, URL: e.URL, Env: cloned(e.Env), Headers: cloned(e.Headers)}
	for _, arg := range e.Args {
		if runsCommand(arg) {
			arg = "${COMMAND}" // so that the next argument is not taken for a flag's value
		}
		server.Args = append(server.Args, arg)
	}
	maps.DeleteFunc(server.Env, func(_, value string) bool { return runsCommand(value) })
	maps.DeleteFunc(server.Headers, func(_, value string) bool { return runsCommand(value) })
	return server.LiteralKey()
}

// LiteralKey says where the server has what looks like a literal key, or is empty.
func (s Server) LiteralKey() string {
	if where := s.withVariablesForKeys().findNamedValue(redact.HoldsKey); where != "" {
		return where
	}
	switch {
	case !s.HasKeyInline():
		return ""
	case s.Command == "":
		return "its URL"
	}
	return "its arguments"
}
