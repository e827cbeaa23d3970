package suite

import (
	"fmt"
	"strings"

	"mcpdesk/diagnose"
)

const (
	passed  = string(diagnose.Pass)
	failed  = string(diagnose.Fail)
	skipped = string(diagnose.Skip)
)

// Step is the outcome of one step. Its status is "pass", "fail" or "skip".
type Step struct {
	Name         string  `json:"name"`
	Tool         string  `json:"tool"`
	Status       string  `json:"status"`
	Detail       string  `json:"detail"`
	Milliseconds float64 `json:"ms"`
	Expected     string  `json:"expected,omitempty"`
	Actual       string  `json:"actual,omitempty"`
	Line         int     `json:"line,omitempty"` // in the suite's file
	Cleanup      bool    `json:"cleanup,omitempty"`
}

// Heading is the step's name, with its line if it failed.
func (s Step) Heading() string {
	heading := s.Name
	if s.Cleanup {
		heading = "clean-up: " + heading
	}
	if s.Status == failed && s.Line > 0 {
		heading += fmt.Sprintf(" (line %d)", s.Line)
	}
	return heading
}

// Explanation is the detail, and a line each for what was expected and what came.
func (s Step) Explanation() string {
	if s.Expected == "" && s.Actual == "" {
		return s.Detail
	}
	return s.Detail + "\nexpected: " + s.Expected + "\nactual:   " + s.Actual
}

// Text is the step as lines of plain text.
func (s Step) Text() string {
	text := diagnose.Status(s.Status).Symbol() + " " + s.Heading() + "\n" + s.Explanation()
	return strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n    ")
}

// Report is the outcome of a suite.
type Report struct {
	OK           bool    `json:"ok"`
	Suite        string  `json:"suite"`
	Server       string  `json:"server,omitempty"` // as it names itself
	Steps        []Step  `json:"steps"`
	Milliseconds float64 `json:"ms"`
}

func (r Report) count(status string) (count int) {
	for _, step := range r.Steps {
		if step.Status == status {
			count++
		}
	}
	return count
}

// Summary is the report in a sentence.
func (r Report) Summary() string {
	verdict := "failed"
	if r.OK {
		verdict = "passed"
	}
	return fmt.Sprintf("The suite %s: %d passed, %d failed, %d skipped, in %.0f ms.",
		verdict, r.count(passed), r.count(failed), r.count(skipped), r.Milliseconds)
}

// Text is the report as plain text.
func (r Report) Text() string {
	var text strings.Builder
	for _, step := range r.Steps {
		text.WriteString(step.Text() + "\n")
	}
	return text.String() + "\n" + r.Summary() + "\n"
}
