package diagnose

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"mcpdesk/ideconfig"
	"mcpdesk/runtime/redact"
	"mcpdesk/runtime/wire"
)

// Status is how a check came out.
type Status string

// The statuses of a check. A Warn or a Fail has a cause and a next step.
const (
	Pass Status = "pass"
	Warn Status = "warn"
	Fail Status = "fail"
	Skip Status = "skip"
)

// Symbol is the status in one character, for plain text.
func (s Status) Symbol() string {
	switch s {
	case Pass:
		return "✓"
	case Warn:
		return "!"
	case Fail:
		return "✗"
	default:
		return "-"
	}
}

// isGraverThan puts a Fail above a Warn, and that above the rest.
func (s Status) isGraverThan(other Status) bool {
	return s == Fail && other != Fail || s == Warn && other != Fail && other != Warn
}

// Check is the result of one look at one file, entry or server.
type Check struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	Status  Status `json:"status"`
	Editor  string `json:"editor,omitempty"`
	Server  string `json:"server,omitempty"`
	File    string `json:"file,omitempty"`
	Cause   string `json:"cause,omitempty"`
	Detail  string `json:"detail"`
	Next    string `json:"next,omitempty"`
	Fixable bool   `json:"fixable"`

	Repair *Repair `json:"-"`

	serverLabel string  // how the heading calls the server; empty leaves it out
	untried     bool    // an entry that could have been launched, and was not
	timedOut    bool    // the server had not answered when our wait ended
	warnings    []Check // about the same entry, each with its own ID and Title
}

// Passed is a check that found nothing wrong.
func Passed(format string, args ...any) Check {
	return Check{Status: Pass, Detail: fmt.Sprintf(format, args...)}
}

// Skipped is a check that did not apply, or could not be made.
func Skipped(detail string) Check { return Check{Status: Skip, Detail: detail} }

// Failed is a fault that keeps a server from working.
func Failed(cause, detail, next string) Check {
	return Check{Status: Fail, Cause: cause, Detail: detail, Next: next}
}

// Warned is a fault that a server works in spite of.
func Warned(cause, detail, next string) Check {
	return Check{Status: Warn, Cause: cause, Detail: detail, Next: next}
}

// FailedWith turns an error from talking to a server into a finding.
func FailedWith(err error) Check {
	failure, ok := errors.AsType[*wire.Failure](err)
	if !ok {
		return Failed(wire.ServerError, redact.Text(err.Error()), "See the server's log.")
	}
	check := Failed(failure.Cause, redact.Text(failure.Detail), failure.Next)
	check.timedOut = failure.TimedOut
	return check
}

func untried(detail, next string) Check {
	return Check{Status: Skip, Detail: detail, Next: next, untried: true}
}

// gravestOf is a check itself, or the first of its warnings if that is graver.
// Changed tools are left out, as accepting them ends that warning with no new launch.
func gravestOf(check Check) Check {
	for _, warning := range check.warnings {
		if warning.Status == Warn && warning.Cause != ToolsChanged && Warn.isGraverThan(check.Status) {
			return warning
		}
	}
	return check
}

// about names the check's file, which may be nil, and its server.
func (c Check) about(file *ideconfig.File, server string, builtIn BuiltIn) Check {
	c.Server = server
	c.serverLabel = builtIn.labelOf(server)
	if file != nil && file.Editor != nil {
		c.Editor, c.File = file.Editor.ID, file.Path
	}
	return c
}

// Heading is what is wrong, or else the check's title, after the editor and the server that it is about.
func (c Check) Heading() string {
	if c.Status.isGraverThan(Pass) { // its own title says what is so when all is well
		c.Title = cmp.Or(titles[c.Cause], c.Title)
	}
	editor, err := ideconfig.EditorByID(c.Editor)
	switch {
	case err != nil:
		return c.Title
	case c.serverLabel == "":
		return editor.Name + ": " + c.Title
	}
	return editor.Name + " (" + c.serverLabel + "): " + c.Title
}

// Text is the check as lines of plain text.
func (c Check) Text() string {
	heading := c.Status.Symbol() + " " + c.Heading()
	if c.Cause != "" {
		heading += " [" + c.Cause + "]"
	}
	text := heading + "\n    " + strings.ReplaceAll(c.Detail, "\n", "\n      ") + "\n"
	if c.Next != "" {
		text += "    → " + c.Next + "\n"
	}
	return text
}
