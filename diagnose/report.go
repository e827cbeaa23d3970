package diagnose

import (
	"slices"
	"strings"

	"mcpdesk/ideconfig"
)

// Report is a whole diagnosis.
type Report struct {
	OK bool `json:"ok"`
	// Covers says which servers were checked, so that the verdict is not taken for one on any other.
	Covers string  `json:"covers"`
	Checks []Check `json:"checks"`
	// Outcomes has one for each entry that was really launched or called.
	Outcomes []Outcome `json:"-"`
}

// Outcome is what came of launching or calling an entry: the gravest of its checks.
type Outcome struct {
	Entry ideconfig.Entry
	Check Check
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
func (r Report) Repairs() []Repair { return repairsOf(r.Checks) }

func repairsOf(checks []Check) (repairs []Repair) {
	for _, check := range checks {
		if check.Repair != nil {
			repairs = append(repairs, *check.Repair)
		}
	}
	return repairs
}

// Summary is the report in a sentence or two. It counts findings, so a fault that several editors share is one problem.
func (r Report) Summary() string {
	counts := map[Status]int{}
	for _, finding := range r.Findings() {
		counts[finding.Status]++
	}
	summary := "No problems found."
	if failures := counts[Fail]; failures > 0 {
		summary = Counted(failures, "problem") + " found."
	}
	summary += " Checked " + r.Covers + ": " + Counted(r.Count(Pass), "check") + " passed"
	if warnings := counts[Warn]; warnings > 0 {
		summary += ", with " + Counted(warnings, "warning")
	}
	if slices.ContainsFunc(r.Checks, func(check Check) bool { return check.untried }) {
		summary += ", but not every entry was tried"
	}
	if waiting := r.Waiting(); len(waiting) > 0 {
		summary += ". Still waiting for " + Counted(len(waiting), "editor") + " to connect"
	}
	return summary + "."
}

// Text is the report as plain text.
func (r Report) Text() string {
	var text strings.Builder
	for _, check := range r.Checks {
		text.WriteString(check.Text())
	}
	return text.String() + "\n" + r.Summary() + "\n"
}
