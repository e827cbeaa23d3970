package operate

import (
	"context"
	"fmt"
	"slices"

	"mcpdesk/diagnose"
)

// Step is one line of a Trial.
type Step struct {
	Name   string          `json:"name"`
	Status diagnose.Status `json:"status"`
	Detail string          `json:"detail"`
	Next   string          `json:"next,omitempty"`
}

// Trial is the outcome of something with several steps.
type Trial struct {
	OK      bool   `json:"ok"`
	Summary string `json:"summary"`
	Steps   []Step `json:"steps"`
}

// try adds a step, and reports whether it passed.
func (t *Trial) try(name string, err error, format string, args ...any) bool {
	step := Step{Name: name, Status: diagnose.Pass, Detail: fmt.Sprintf(format, args...)}
	if err != nil {
		step.Status, step.Detail = diagnose.Fail, err.Error()
	}
	t.Steps = append(t.Steps, step)
	return err == nil
}

// end sums the trial up. subject names it, and success is what its passing proves.
func (t *Trial) end(ctx context.Context, subject, success string) (Trial, error) {
	t.OK, t.Summary = true, success
	if i := slices.IndexFunc(t.Steps, func(step Step) bool { return step.Status == diagnose.Fail }); i >= 0 {
		t.OK, t.Summary = false, subject+" failed at: "+t.Steps[i].Name+"."
	}
	return *t, ctx.Err()
}
