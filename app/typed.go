package app

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"mcpdesk/ideconfig"
)

// Typed is a server as somebody types it: a command with its arguments, or else a URL.
type Typed struct {
	Command []string
	Env     []string // NAME=VALUE
	URL     string
	Headers []string // NAME:VALUE
	SSE     bool
}

// IsZero reports whether nothing was typed.
func (t Typed) IsZero() bool {
	return len(t.Command)+len(t.Env)+len(t.Headers) == 0 && t.URL == "" && !t.SSE
}

// HasTarget reports whether a command or a URL was typed.
func (t Typed) HasTarget() bool { return len(t.Command) > 0 || t.URL != "" }

func (t Typed) entry() (entry ideconfig.Entry, err error) {
	entry.URL = strings.TrimSpace(t.URL)
	if len(t.Command) > 0 {
		entry.Command, entry.Args = t.Command[0], t.Command[1:]
	}
	address, malformed := url.Parse(entry.URL)
	switch {
	case (entry.URL == "") == (strings.TrimSpace(entry.Command) == ""):
		return entry, Usagef("the server needs either a URL or a command, as in --url URL or -- COMMAND ARG")
	case entry.URL != "" && !strings.Contains(entry.URL, "{") && (malformed != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https"):
		return entry, Usagef("that is not a server's URL: give one such as https://example.com/mcp")
	}
	return entry, t.addTo(&entry)
}

// addTo gives an entry the variables and headers, in place of any that it has of those names.
func (t Typed) addTo(entry *ideconfig.Entry) error {
	if entry.Command == "" && len(t.Env) > 0 {
		return Usagef("a server with a URL takes no variables: give it a header")
	}
	if entry.Command != "" && (len(t.Headers) > 0 || t.SSE) {
		return Usagef("headers and SSE are for a server with a URL: give a command variables")
	}
	env, headers := map[string]string{}, map[string]string{}
	maps.Copy(env, entry.Env)
	maps.Copy(headers, entry.Headers)
	for i, line := range t.Env {
		name, value, found := strings.Cut(line, "=")
		if name = strings.TrimSpace(name); !found || name == "" || strings.ContainsAny(name, " \t\n") {
			return Usagef("variable %d is malformed: write it as NAME=VALUE", i+1)
		}
		env[name] = value
	}
	for i, line := range t.Headers {
		name, value, _ := strings.Cut(line, ":")
		if name, value = strings.TrimSpace(name), strings.TrimSpace(value); value == "" || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return Usagef("header %d is malformed: write it as NAME:VALUE, on one line", i+1)
		}
		maps.DeleteFunc(headers, func(spelt, _ string) bool { return strings.EqualFold(spelt, name) })
		headers[name] = value
	}
	entry.Env, entry.Headers, entry.SSE = env, headers, entry.SSE || t.SSE
	return nil
}

var (
	startsAsSnippet = regexp.MustCompile("^(?:[{\\[#]|```|/[/*]|\"[^\"]*\"\\s*:)")
	assignment      = regexp.MustCompile(`^\s*\w+\s*=`)
)

// AdditionOf tells a URL, a command line and a snippet apart, for a form with one field for all three.
// Each line of extras is a variable or a header.
func AdditionOf(name, text, extras string) Addition {
	addition, text := Addition{Name: name}, strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	switch lower := strings.ToLower(text); {
	case startsAsSnippet.MatchString(text) || strings.Contains(text, "```"):
		addition.Snippet = text
	case strings.HasPrefix(lower, "http://") || strings.HasPrefix(lower, "https://"):
		addition.Typed.URL, addition.Typed.SSE = text, strings.HasSuffix(text, "/sse")
	default:
		words := slices.DeleteFunc(ideconfig.SplitCommand(text), func(word string) bool { return word == `\` }) // it continues a line
		for len(words) > 0 && assignment.MatchString(words[0]) {
			addition.Typed.Env, words = append(addition.Typed.Env, words[0]), words[1:]
		}
		addition.Typed.Command = words
	}
	for line := range strings.Lines(extras) {
		if line = strings.TrimSpace(line); assignment.MatchString(line) {
			name, value, _ := strings.Cut(line, "=")
			addition.Typed.Env = append(addition.Typed.Env, name+"="+strings.TrimSpace(value))
		} else if line != "" {
			addition.Typed.Headers = append(addition.Typed.Headers, line)
		}
	}
	return addition
}
