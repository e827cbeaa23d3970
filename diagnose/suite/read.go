package suite

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"mcpdesk/ideconfig"
	"mcpdesk/runtime/redact"
)

// Reading is a suite's file, and what it is read with.
type Reading struct {
	Path, Text string
	LookUp     func(variable string) (string, bool)
	// OtherServer says that the suite's own is not needed, and so neither are its variables.
	OtherServer bool
}

// reader turns a file into a suite, and gathers every mistake on the way.
type reader struct {
	Reading
	source
	suite    *Suite
	captured map[string]bool
	mistakes []error
}

// Read checks all that can be checked before anything runs. Its error has a *Mistake for each fault.
func Read(reading Reading) (*Suite, error) {
	written, from, err := readSource(reading.Path, reading.Text)
	if err != nil {
		return nil, err
	}
	name := strings.TrimSuffix(filepath.Base(reading.Path), filepath.Ext(reading.Path))
	r := &reader{Reading: reading, source: from, captured: map[string]bool{}}
	r.suite = &Suite{Name: cmp.Or(written.Name, name), keepGoing: written.KeepGoing, variables: map[string]any{}}
	if len(written.Steps) == 0 {
		r.fault([]any{"steps"}, "the suite has no steps: list some under steps")
	}
	if !reading.OtherServer {
		r.readServer(written.Server)
	}
	limit := r.duration(written.Timeout, DefaultTimeout, []any{"timeout"})
	named := map[string]bool{}
	for i, each := range written.Steps {
		if name := strings.TrimSpace(each.Name); name != "" && named[name] {
			r.fault([]any{"steps", i, "name"}, "an earlier step is also named %q", name)
		}
		r.suite.steps, named[strings.TrimSpace(each.Name)] = append(r.suite.steps, r.readStep(each, limit, "steps", i)), true
	}
	for i, each := range written.Cleanup {
		r.suite.cleanup = append(r.suite.cleanup, r.readStep(each, limit, "cleanup", i))
	}
	const mostTold = 20
	return r.suite, errors.Join(r.mistakes[:min(len(r.mistakes), mostTold)]...)
}

func (r *reader) fault(at []any, format string, args ...any) {
	r.mistakes = append(r.mistakes, r.mistake(r.lineOf(at...), format, args...))
}

func (r *reader) duration(text string, usual time.Duration, at []any) time.Duration {
	if text == "" {
		return usual
	}
	length, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(text, " ", "")))
	if err != nil || length <= 0 {
		r.fault(at, "%q is no time limit: write one such as 500ms or 10s", text)
	}
	return length
}

// value is something written as JSON would have it. Each variable in it must be captured earlier, be set, or have a default.
func (r *reader) value(written any, at []any) any {
	encoded, err := json.Marshal(written)
	if err != nil {
		r.fault(at, "JSON has no such value: put it in quotes")
	}
	value := decode(encoded)
	fill(value, func(name, fallback string) any {
		switch set, isSet := r.LookUp(name); {
		case r.captured[name]:
		case isSet && (set != "" || fallback == ""):
			if r.suite.variables[name] = set; redact.IsSecretName(name) {
				r.suite.secrets = append(r.suite.secrets, set)
			}
		case fallback == "":
			r.fault(at, "${%s} is not set, and no earlier step captures it. For the text itself, write $${%[1]s}", name)
		}
		return ""
	}, nil)
	return value
}

func (r *reader) readServer(written fileServer) {
	at := []any{"server"}
	text := func(written string, key string) string {
		return asText(fill(r.value(written, append(at, key)), lookUpIn(r.suite.variables, new(string)), nil))
	}
	table := func(written map[string]string, key string) map[string]string {
		for name, value := range written {
			written[name] = text(value, key)
		}
		return written
	}
	ways := len(slices.DeleteFunc([]string{written.Name, written.Command, written.URL}, func(way string) bool { return way == "" }))
	switch forCommand, forURL := len(written.Args)+len(written.Env) > 0 || written.Cwd != "", len(written.Headers) > 0 || written.SSE; {
	case ways > 1, forCommand && written.Command == "", forURL && written.URL == "":
		r.fault(at, "a server is a name, a command with args, env and cwd, or a url with headers and sse")
	case written.Name != "":
		if r.suite.ServerName = text(written.Name, "name"); strings.Contains(r.suite.ServerName, "://") {
			r.suite.ServerName, r.suite.Server = "", &ideconfig.Entry{Server: ideconfig.Server{URL: r.suite.ServerName}}
		}
	case ways == 1:
		entry := ideconfig.Entry{Cwd: text(written.Cwd, "cwd"), Server: ideconfig.Server{
			Command: text(written.Command, "command"), Env: table(written.Env, "env"), URL: text(written.URL, "url"), Headers: table(written.Headers, "headers"), SSE: written.SSE,
		}}
		for _, arg := range written.Args {
			entry.Args = append(entry.Args, text(arg, "args"))
		}
		folder, _ := filepath.Abs(filepath.Dir(r.Path)) // the file has just been read
		if !filepath.IsAbs(entry.Cwd) {
			entry.Cwd = filepath.Join(folder, entry.Cwd)
		}
		if !filepath.IsAbs(entry.Command) && filepath.Base(entry.Command) != entry.Command && entry.Command != "" {
			entry.Command = filepath.Join(entry.Cwd, entry.Command)
		}
		r.suite.Server = &entry
	}
}

var captureName = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)

func (r *reader) readStep(written fileStep, limit time.Duration, list string, index int) step {
	at := func(keys ...any) []any { return append([]any{list, index}, keys...) }
	s := step{line: r.lineOf(at()...), timeout: r.duration(written.Timeout, limit, at("timeout"))}
	kinds := 0
	for kind, subject := range map[string]string{callTool: written.Tool, readResource: written.Resource, getPrompt: written.Prompt, ping: map[bool]string{true: ping}[written.Ping]} {
		if subject = strings.TrimSpace(subject); subject != "" {
			s.kind, s.subject, kinds = kind, asText(r.value(subject, at(kind))), kinds+1
		}
	}
	if s.name = cmp.Or(strings.TrimSpace(written.Name), s.subject); kinds != 1 {
		r.fault(at(), "a step needs exactly one of tool, resource, prompt and ping")
	} else if written.Arguments != nil && s.kind != callTool && s.kind != getPrompt {
		r.fault(at("arguments"), "only a tool or a prompt takes arguments")
	}
	s.arguments, _ = r.value(written.Arguments, at("arguments")).(map[string]any)
	s.answer, _ = r.value(written.Answer, at("answer")).(map[string]any)
	switch wanted := r.value(written.Error, at("error")).(type) {
	case nil:
	case bool:
		s.wantsError = wanted
	case string, json.Number:
		s.wantsError, s.errorText = true, asText(wanted)
	default:
		r.fault(at("error"), "error is true, or a piece of the error's text")
	}
	for i, each := range written.Expect {
		s.expect = append(s.expect, r.readExpectation(each, at("expect", i))...)
	}
	for _, name := range slices.Sorted(maps.Keys(written.Capture)) {
		text, optional := strings.CutSuffix(written.Capture[name], "?")
		where, err := parsePath(text)
		if err != nil {
			r.fault(at("capture", name), "%v", err)
		} else if !captureName.MatchString(name) {
			r.fault(at("capture", name), "a captured value's name has only letters, digits, _ and -")
		}
		s.capture, r.captured[name] = append(s.capture, capture{name, where, optional}), true
	}
	s.says = asText(r.value(written.Says, at("says")))
	return s
}

func (r *reader) readExpectation(written map[string]any, at []any) (all []expectation) {
	where, err := parsePath(fmt.Sprint(cmp.Or(written["path"], any("text"))))
	if err != nil {
		r.fault(append(at, "path"), "%v", err)
	}
	for _, operator := range slices.Sorted(maps.Keys(written)) {
		here := append(slices.Clip(at), operator)
		value := r.value(written[operator], here)
		_, isSwitch := value.(bool)
		switch operator {
		case "path":
			continue
		case equals:
		case contains, matches:
			if value == nil || value == "" {
				r.fault(here, "%s needs a value, or it could never fail", operator)
			} else if _, err := regexp.Compile(asText(fill(value, func(string, string) any { return "x" }, regexp.QuoteMeta))); operator == matches && err != nil {
				r.fault(here, "%v", err)
			}
		case exists:
			if !isSwitch {
				r.fault(here, "exists is true or false")
			}
		default:
			r.fault(here, "unknown key %q. An expectation has path, equals, contains, matches, exists", operator)
		}
		all = append(all, expectation{path: where, operator: operator, value: value})
	}
	if len(all) == 0 {
		r.fault(at, "an expectation needs equals, contains, matches or exists")
	}
	return all
}

// lookUpIn notes the name of a variable that has neither a value nor a default.
func lookUpIn(variables map[string]any, missing *string) func(name, fallback string) any {
	return func(name, fallback string) any {
		value, has := variables[name]
		if has {
			return value
		}
		if fallback == "" {
			*missing = cmp.Or(*missing, name)
		}
		return strings.TrimPrefix(fallback, ":-")
	}
}
