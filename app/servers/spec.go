package servers

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"mcpdesk/app/catalog/paste"
	"mcpdesk/app/usage"
	"mcpdesk/ideconfig"
)

// Spec is a server as somebody types it: a command with its arguments, or else a URL.
type Spec struct {
	Command []string
	Env     []string // NAME=VALUE
	URL     string
	Headers []string // NAME:VALUE
	SSE     bool
}

// IsZero reports whether nothing was typed.
func (s Spec) IsZero() bool {
	return len(s.Command)+len(s.Env)+len(s.Headers) == 0 && s.URL == "" && !s.SSE
}

// HasTarget reports whether a command or a URL was typed.
func (s Spec) HasTarget() bool { return len(s.Command) > 0 || s.URL != "" }

// Entry is the server as an entry with no name and no file.
func (s Spec) Entry() (entry ideconfig.Entry, err error) {
	entry.URL = strings.TrimSpace(s.URL)
	if len(s.Command) > 0 {
		entry.Command, entry.Args = s.Command[0], s.Command[1:]
	}
	switch {
	case (entry.URL == "") == (strings.TrimSpace(entry.Command) == ""):
		return entry, usage.Errorf("the server needs either a URL or a command, as in --url URL or -- COMMAND ARG")
	case paste.IsAddCommand(s.Command):
		return entry, usage.Errorf("that command adds a server to one editor, and is not the server: " +
			"give the whole line to `mcpdesk register --snippet -`")
	case entry.URL != "" && !strings.Contains(entry.URL, "{") && !IsHTTPURL(entry.URL):
		return entry, usage.Errorf("that is not a server's URL: give one such as https://example.com/mcp")
	}
	return entry, s.AddTo(&entry)
}

// IsHTTPURL reports whether text is a whole http or https address.
func IsHTTPURL(text string) bool {
	address, err := url.Parse(text)
	return err == nil && address.Host != "" && (address.Scheme == "http" || address.Scheme == "https")
}

// AddTo gives an entry the variables and headers, in place of any that it has of those names.
func (s Spec) AddTo(entry *ideconfig.Entry) error {
	if entry.Command == "" && len(s.Env) > 0 {
		return usage.Errorf("a server with a URL takes no variables: give it a header")
	}
	if entry.Command != "" && (len(s.Headers) > 0 || s.SSE) {
		return usage.Errorf("headers and SSE are for a server with a URL: give a command variables")
	}
	env, headers := map[string]string{}, map[string]string{}
	maps.Copy(env, entry.Env)
	maps.Copy(headers, entry.Headers)
	for i, line := range s.Env {
		name, value, found := strings.Cut(line, "=")
		name = strings.TrimSpace(name)
		if !found || name == "" || strings.ContainsAny(name, " \t\n") {
			return usage.Errorf("variable %d is malformed: write it as NAME=VALUE", i+1)
		}
		env[name] = value
	}
	for i, line := range s.Headers {
		name, value, _ := strings.Cut(line, ":")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		if value == "" || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return usage.Errorf("header %d is malformed: write it as NAME:VALUE, on one line", i+1)
		}
		maps.DeleteFunc(headers, func(spelt, _ string) bool { return strings.EqualFold(spelt, name) })
		headers[name] = value
	}
	entry.Env, entry.Headers = env, headers
	entry.SSE = entry.SSE || s.SSE
	return nil
}

var assignment = regexp.MustCompile(`^\s*\w+\s*=`)

// SpecOf tells a URL from a command line, for a form with one field for both. Each line of extras is a variable or a header.
func SpecOf(text, extras string) (spec Spec) {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	if lower := strings.ToLower(text); strings.HasPrefix(lower, "http://") || strings.HasPrefix(lower, "https://") {
		spec.URL, spec.SSE = text, strings.HasSuffix(text, "/sse")
	} else {
		spec.Command = slices.DeleteFunc(ideconfig.SplitCommand(text), func(word string) bool { return word == `\` }) // it continues a line
		for len(spec.Command) > 0 && assignment.MatchString(spec.Command[0]) {
			spec.Env, spec.Command = append(spec.Env, spec.Command[0]), spec.Command[1:]
		}
	}
	for line := range strings.Lines(extras) {
		line = strings.TrimSpace(line)
		if assignment.MatchString(line) {
			name, value, _ := strings.Cut(line, "=")
			spec.Env = append(spec.Env, name+"="+strings.TrimSpace(value))
		} else if line != "" {
			spec.Headers = append(spec.Headers, line)
		}
	}
	return spec
}
