package suite

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
)

func (r *reader) readStep(written fileStep, defaultTimeout time.Duration, at location) step {
	s := step{line: r.lineOf(at)}
	s.server = r.readStepServer(written.Server, at.child("server"))
	s.timeout = r.readTimeout(written.Timeout, defaultTimeout, at.child("timeout"))
	s.kind, s.subject = r.readAction(written, at)
	s.name = cmp.Or(strings.TrimSpace(written.Name), s.subject)
	s.arguments, _ = r.readValue(written.Arguments, at.child("arguments")).(map[string]any)
	s.answer, _ = r.readValue(written.Answer, at.child("answer")).(map[string]any)
	s.wantsError, s.errorText = r.readError(written.Error, at.child("error"))
	for i, expectations := range written.Expect {
		s.expect = append(s.expect, r.readExpectations(expectations, at.child("expect", i))...)
	}
	for _, name := range slices.Sorted(maps.Keys(written.Capture)) {
		s.capture = append(s.capture, r.readCapture(name, written.Capture[name], at.child("capture", name)))
	}
	s.says = asText(r.readValue(written.Says, at.child("says"))) // last, as it may use this step's captures
	return s
}

// readAction reads what a step does, and to which tool, resource or prompt.
func (r *reader) readAction(written fileStep, at location) (kind, subject string) {
	subjects := map[string]string{callTool: written.Tool, readResource: written.Resource, getPrompt: written.Prompt}
	if written.Ping {
		subjects[ping] = ping
	}
	count := 0
	for key, text := range subjects {
		text = strings.TrimSpace(text)
		if text == "" {
			continue
		}
		kind = key
		subject = asText(r.readValue(text, at.child(key)))
		count++
	}
	switch {
	case count != 1:
		r.fault(at, "a step needs exactly one of tool, resource, prompt and ping")
	case written.Arguments != nil && kind != callTool && kind != getPrompt:
		r.fault(at.child("arguments"), "only a tool or a prompt takes arguments")
	}
	return kind, subject
}

func (r *reader) readError(written any, at location) (wantsError bool, text string) {
	switch value := r.readValue(written, at).(type) {
	case nil:
		return false, ""
	case bool:
		return value, ""
	case string, json.Number:
		return true, asText(value)
	}
	r.fault(at, "error is true, or a piece of the error's text")
	return false, ""
}

// readExpectations reads one item of expect, which is a path and any number of operators.
func (r *reader) readExpectations(written map[string]any, at location) (all []expectation) {
	pathText := "text"
	if written["path"] != nil {
		pathText = fmt.Sprint(written["path"])
	}
	where, err := parsePath(pathText)
	if err != nil {
		r.fault(at.child("path"), "%v", err)
	}
	for _, key := range slices.Sorted(maps.Keys(written)) {
		value := r.readValue(written[key], at.child(key))
		if key == "path" {
			continue
		}
		if err := checkOperator(key, value); err != nil {
			r.fault(at.child(key), "%v", err)
		}
		all = append(all, expectation{path: where, operator: key, value: value})
	}
	if len(all) == 0 {
		r.fault(at, "an expectation needs equals, contains, matches or exists")
	}
	return all
}

func checkOperator(operator string, value any) error {
	switch operator {
	case equals:
		return nil
	case contains, matches:
		if value == nil || value == "" {
			return fmt.Errorf("%s needs a value, or it could never fail", operator)
		}
		if operator == matches {
			return checkPattern(value)
		}
		return nil
	case exists:
		if _, isBool := value.(bool); !isBool {
			return errors.New("exists is true or false")
		}
		return nil
	}
	return fmt.Errorf("unknown key %q. An expectation has path, equals, contains, matches, exists", operator)
}

// checkPattern puts a letter in place of each variable, whose value is not yet known.
func checkPattern(value any) error {
	pattern := expandPattern(value, func(reference) any { return "x" })
	_, err := regexp.Compile(asText(pattern))
	return err
}

var captureName = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)

func (r *reader) readCapture(name, written string, at location) capture {
	pathText, optional := strings.CutSuffix(written, "?")
	where, err := parsePath(pathText)
	switch {
	case err != nil:
		r.fault(at, "%v", err)
	case !captureName.MatchString(name):
		r.fault(at, "a captured value's name has only letters, digits, _ and -")
	}
	r.captured[name] = true
	return capture{name: name, path: where, optional: optional}
}
