package diagnose

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"mcpdesk/assets"
	"mcpdesk/diagnose/probe"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/redact"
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
	return map[Status]string{Pass: "✓", Warn: "!", Fail: "✗", Skip: "-"}[s]
}

// Check is one finding.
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

	Repair   *Repair `json:"-"`
	untried  bool    // an entry that could have been launched, and was not
	timedOut bool    // the server had not answered when our wait ended
	also     []Check // warnings about the same entry, each with its own ID and Title
}

// Heading is the title with the editor that the check is about, if any, and the server unless it is our usual one.
func (c Check) Heading() string {
	if editor, err := ideconfig.EditorByID(c.Editor); err == nil {
		if c.Server != "" && c.Server != assets.ServerName {
			return editor.Name + " (" + strings.TrimPrefix(c.Server, assets.ServerName+"-") + "): " + c.Title
		}
		return editor.Name + ": " + c.Title
	}
	return c.Title
}

// Repair says how to mend a finding. It is a value: whoever asked for the diagnosis carries it out.
type Repair struct {
	Label string
	// Entries are to be written, without the variables that DropEnv names.
	Entries []Rewrite
	DropEnv []string
	// Patches are to be written over entries, each in its own File.
	Patches []ideconfig.Entry
	// MendText is to be done to the file Home.
	MendText TextRepair
	// Stray entries are to be brought to Home, the file where their editor looks for them.
	Stray []ideconfig.Entry
	Home  ideconfig.File
	// Key, if set, is to become the app's API key first, where it has none or has RefusedKey.
	Key, RefusedKey string
	// Restart asks for the background server to be started, after stopping it if it is alive.
	Restart bool
	// Container asks the same for the container, and Image only for its image to be built.
	Container, Image bool
}

// TextRepair is a repair of a file as a whole.
type TextRepair int

// The repairs. The zero value is none.
const (
	RemoveBOM TextRepair = iota + 1
	UsePlainText
	JoinRoots
)

// Rewrite is the entry that a file should have.
type Rewrite struct {
	File   ideconfig.File
	Server ideconfig.Server
}

func pass(format string, args ...any) Check {
	return Check{Status: Pass, Detail: fmt.Sprintf(format, args...)}
}

func skip(detail string) Check { return Check{Status: Skip, Detail: detail} }

func fail(cause, detail, next string) Check {
	return Check{Status: Fail, Cause: cause, Detail: detail, Next: next}
}

func warn(cause, detail, next string) Check {
	return Check{Status: Warn, Cause: cause, Detail: detail, Next: next}
}

var denialCauses = map[int]string{http.StatusUnauthorized: probe.Unauthorized, http.StatusForbidden: probe.Forbidden, http.StatusTooManyRequests: probe.RateLimited}

// failed turns an error from talking to a server into a finding.
func failed(err error) Check {
	if failure, ok := errors.AsType[*probe.Failure](err); ok {
		check := fail(failure.Cause, redact.Text(failure.Detail), failure.Next)
		check.timedOut = failure.TimedOut
		return check
	}
	if denial, ok := errors.AsType[*probe.ToolError](err); ok && denial.Status != 0 {
		return fail(cmp.Or(denialCauses[denial.Status], probe.Refused), denial.Reason, denial.Next)
	}
	return fail(probe.Refused, redact.Text(err.Error()), "See the server's log with `mcpdesk logs`.")
}

// mendedBy offers a repair, unless that would write an entry whose file, or whose command or URL, is not known.
func (c Check) mendedBy(repair Repair) Check {
	isUnknown := func(entry ideconfig.Entry) bool { return entry.File.Editor == nil || !entry.HasTarget() }
	if len(repair.Stray) > 0 || !slices.ContainsFunc(repair.written(), isUnknown) {
		c.Repair, c.Fixable = &repair, true
	}
	return c
}

// Report is a whole diagnosis.
type Report struct {
	OK bool `json:"ok"`
	// Covers says which servers were checked, so that the verdict is not taken for one on any other.
	Covers string  `json:"covers"`
	Checks []Check `json:"checks"`
}

// covers is what the request's report covers, in words that follow "Checked".
func (r Request) covers() string {
	var servers string
	switch {
	case r.Given != nil:
		return "only the server that was given"
	case r.All:
		servers = "all servers"
	case len(r.Names) > 0:
		servers = "only " + listed(r.Names)
	default:
		servers = "only the ticket server"
	}
	if len(r.Editors) == 0 {
		return servers
	}
	var editors []string
	for _, editor := range r.Editors {
		editors = append(editors, editor.Name)
	}
	return servers + " in " + strings.Join(editors, ", ")
}

// Count is the number of checks with a status.
func (r Report) Count(status Status) (count int) {
	for _, check := range r.Checks {
		if check.Status == status {
			count++
		}
	}
	return count
}

// Repairs lists the repairs on offer.
func (r Report) Repairs() (repairs []Repair) {
	for _, check := range r.Checks {
		if check.Repair != nil {
			repairs = append(repairs, *check.Repair)
		}
	}
	return repairs
}

// Summary is the report in a sentence or two.
func (r Report) Summary() string {
	summary := "No problems found."
	if failures := r.Count(Fail); failures > 0 {
		summary = counted(failures, "problem") + " found."
	}
	summary += " Checked " + r.Covers + ": " + counted(r.Count(Pass), "check") + " passed"
	if warnings := r.Count(Warn); warnings > 0 {
		summary += ", with " + counted(warnings, "warning")
	}
	for _, check := range r.Checks {
		if check.untried {
			return summary + ", but not every entry was tried."
		}
	}
	return summary + "."
}

// Text is the check as lines of plain text.
func (c Check) Text() string {
	heading := c.Status.Symbol() + " " + c.Heading()
	if c.Cause != "" {
		heading += " [" + c.Cause + "]"
	}
	text := heading + "\n    " + c.Detail + "\n"
	if c.Next != "" {
		text += "    → " + c.Next + "\n"
	}
	return text
}

// Text is the report as plain text.
func (r Report) Text() string {
	var text strings.Builder
	for _, check := range r.Checks {
		text.WriteString(check.Text())
	}
	return text.String() + "\n" + r.Summary() + "\n"
}

func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}
