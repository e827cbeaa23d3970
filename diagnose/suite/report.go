package suite

import (
	"encoding/xml"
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
	heading := map[bool]string{true: "clean-up: "}[s.Cleanup] + s.Name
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
	return strings.ReplaceAll(strings.TrimSpace(diagnose.Status(s.Status).Symbol()+" "+s.Heading()+"\n"+s.Explanation()), "\n", "\n    ")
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
	return fmt.Sprintf("The suite %s: %d passed, %d failed, %d skipped, in %.0f ms.",
		map[bool]string{true: "passed", false: "failed"}[r.OK], r.count(passed), r.count(failed), r.count(skipped), r.Milliseconds)
}

// Text is the report as plain text.
func (r Report) Text() string {
	var text strings.Builder
	for _, step := range r.Steps {
		text.WriteString(step.Text() + "\n")
	}
	return text.String() + "\n" + r.Summary() + "\n"
}

// JUnit is the report as the XML that CI systems show.
func (r Report) JUnit() []byte {
	type note struct {
		Message string `xml:"message,attr"`
		Text    string `xml:",chardata"`
	}
	type testCase struct {
		Name    string `xml:"name,attr"`
		Class   string `xml:"classname,attr"`
		Time    string `xml:"time,attr"`
		Failure *note  `xml:"failure"`
		Skipped *note  `xml:"skipped"`
	}
	type testSuite struct {
		Name     string     `xml:"name,attr"`
		Tests    int        `xml:"tests,attr"`
		Failures int        `xml:"failures,attr"`
		Errors   int        `xml:"errors,attr"`
		Skipped  int        `xml:"skipped,attr"`
		Time     string     `xml:"time,attr"`
		Cases    []testCase `xml:"testcase"`
	}
	seconds := func(milliseconds float64) string { return fmt.Sprintf("%.3f", milliseconds/1000) }
	all := testSuite{Name: r.Suite, Tests: len(r.Steps), Failures: r.count(failed), Skipped: r.count(skipped), Time: seconds(r.Milliseconds)}
	for _, step := range r.Steps {
		one := testCase{Name: step.Name, Class: r.Suite + map[bool]string{true: ".cleanup"}[step.Cleanup], Time: seconds(step.Milliseconds)}
		switch step.Status {
		case failed:
			one.Failure = &note{step.Detail, step.Heading() + "\n" + step.Explanation()}
		case skipped:
			one.Skipped = &note{Message: step.Detail}
		}
		all.Cases = append(all.Cases, one)
	}
	encoded, _ := xml.MarshalIndent(struct { // it holds only texts and numbers
		XMLName struct{}  `xml:"testsuites"`
		Suite   testSuite `xml:"testsuite"`
	}{Suite: all}, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, encoded)
}
