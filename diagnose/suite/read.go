package suite

import (
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"
	"time"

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

const maxMistakesReported = 20

// Read checks all that can be checked before anything runs. Its error has a *Mistake for each fault.
func Read(reading Reading) (*Suite, error) {
	written, src, err := readSource(reading.Path, reading.Text)
	if err != nil {
		return nil, err
	}
	fileName := strings.TrimSuffix(filepath.Base(reading.Path), filepath.Ext(reading.Path))
	suite := &Suite{Name: cmp.Or(written.Name, fileName), keepGoing: written.KeepGoing, variables: map[string]any{}}
	r := &reader{Reading: reading, source: src, suite: suite, captured: map[string]bool{}}
	r.readFile(written)
	reported := r.mistakes[:min(len(r.mistakes), maxMistakesReported)]
	return suite, errors.Join(reported...)
}

func (r *reader) readFile(written file) {
	if len(written.Steps) == 0 {
		r.fault(location{"steps"}, "the suite has no steps: list some under steps")
	}
	if !r.OtherServer {
		r.suite.Server = r.readServer(written.Server, location{"server"})
	}
	timeout := r.readTimeout(written.Timeout, DefaultTimeout, location{"timeout"})
	isTaken := map[string]bool{}
	for i, step := range written.Steps {
		at := location{"steps", i}
		name := strings.TrimSpace(step.Name)
		if name != "" && isTaken[name] {
			r.fault(at.child("name"), "an earlier step is also named %q", name)
		}
		isTaken[name] = true
		r.suite.steps = append(r.suite.steps, r.readStep(step, timeout, at))
	}
	for i, step := range written.Cleanup {
		cleanup := r.readStep(step, timeout, location{"cleanup", i})
		cleanup.isCleanup = true
		r.suite.cleanup = append(r.suite.cleanup, cleanup)
	}
}

func (r *reader) fault(at location, format string, args ...any) {
	r.mistakes = append(r.mistakes, r.mistake(r.lineOf(at), format, args...))
}

func (r *reader) readTimeout(text string, fallback time.Duration, at location) time.Duration {
	if text == "" {
		return fallback
	}
	timeout, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(text, " ", "")))
	if err != nil || timeout <= 0 {
		r.fault(at, "%q is no time limit: write one such as 500ms or 10s", text)
	}
	return timeout
}

// readValue gives a value as JSON would have it. Its variables are checked, and left to be expanded later.
func (r *reader) readValue(written any, at location) any {
	encoded, err := json.Marshal(written)
	if err != nil {
		r.fault(at, "JSON has no such value: put it in quotes")
	}
	value := decode(encoded)
	expand(value, func(ref reference) any {
		r.readVariable(ref, at)
		return ""
	})
	return value
}

// readVariable takes a variable from the environment, unless an earlier step captures it or its default applies.
func (r *reader) readVariable(ref reference, at location) {
	if r.captured[ref.name] {
		return
	}
	value, isSet := r.LookUp(ref.name)
	if ref.hasDefault && (!isSet || value == "") {
		return
	}
	if !isSet {
		r.fault(at, "${%s} is not set, and no earlier step captures it. For the text itself, write $${%[1]s}", ref.name)
		return
	}
	r.suite.variables[ref.name] = value
	if redact.IsSecretName(ref.name) {
		r.suite.secrets = append(r.suite.secrets, value)
	}
}
