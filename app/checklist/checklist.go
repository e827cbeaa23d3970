// Package checklist reports on work that has several steps, each of which passes or fails.
package checklist

import (
	"context"
	"fmt"
	"slices"

	"mcpdesk/diagnose"
)

// Step is one line of a Report.
type Step struct {
	Name   string          `json:"name"`
	Status diagnose.Status `json:"status"`
	Detail string          `json:"detail"`
	Next   string          `json:"next,omitempty"`
}

// Report is the outcome of all the steps.
type Report struct {
	OK      bool   `json:"ok"`
	Summary string `json:"summary"`
	Steps   []Step `json:"steps"`
}

// Record adds a step, and reports whether it passed. The format describes its success.
func (r *Report) Record(name string, err error, format string, args ...any) bool {
	step := Step{Name: name, Status: diagnose.Pass, Detail: fmt.Sprintf(format, args...)}
	if err != nil {
		step.Status, step.Detail = diagnose.Fail, err.Error()
	}
	r.Steps = append(r.Steps, step)
	return err == nil
}

// Conclude sums the steps up. subject names the work, and success is what its passing proves.
func (r *Report) Conclude(ctx context.Context, subject, success string) (Report, error) {
	r.OK, r.Summary = true, success
	if i := slices.IndexFunc(r.Steps, func(step Step) bool { return step.Status == diagnose.Fail }); i >= 0 {
		r.OK, r.Summary = false, subject+" failed at: "+r.Steps[i].Name+"."
	}
	return *r, ctx.Err()
}
