package suite

import (
	"cmp"
	"strings"

	"mcpdesk/runtime/client"
	"mcpdesk/runtime/redact"
)

// mismatch is how a result fails its step.
type mismatch struct{ detail, expected, actual string }

// judge captures first, so that the clean-up has its values even if the step fails.
func (r *runner) judge(s step, result client.Result, outcome *Step) {
	captureFault := r.captureValues(s, result)
	remark, fault := r.checkResult(s, result)
	if m := cmp.Or(fault, captureFault); m != nil {
		outcome.Detail = m.detail
		outcome.Expected = m.expected
		outcome.Actual = m.actual
		return
	}
	variables := scope{values: r.variables}
	outcome.Status = passed
	outcome.Detail = strings.TrimSpace(expandText(s.says, variables.resolve) + " " + remark)
}

// captureValues takes all that it finds, and reports the first that is needed and is not there.
func (r *runner) captureValues(s step, result client.Result) (missing *mismatch) {
	for _, c := range s.capture {
		value, found := c.path.find(result)
		if found {
			r.keepCaptured(c, value)
			continue
		}
		delete(r.variables, c.name)
		if !c.optional && missing == nil {
			missing = &mismatch{
				detail:   "There is nothing to capture at " + c.path.text + ".",
				expected: "a value",
				actual:   string(result.Raw),
			}
		}
	}
	return missing
}

func (r *runner) keepCaptured(c capture, value any) {
	r.variables[c.name] = value
	if redact.IsSecretName(c.name) || redact.IsSecretName(c.path.text) {
		r.secrets = append(r.secrets, asText(value))
	}
}

// checkResult finds the first mismatch. The remark says why no outputSchema could be checked.
func (r *runner) checkResult(s step, result client.Result) (remark string, _ *mismatch) {
	if m := s.checkError(result); m != nil {
		return "", m
	}
	if s.kind == callTool && !result.IsError {
		var fault string
		fault, remark = r.tools.check(s.subject, result)
		if fault != "" {
			actual := cmp.Or(string(result.Structured), "nothing")
			return "", &mismatch{detail: fault, expected: "what its outputSchema describes", actual: actual}
		}
	}
	for _, e := range s.expect {
		if m := e.check(result); m != nil {
			return "", m
		}
	}
	return remark, nil
}

// checkError returns nil if the result is an error just when, and just as, the step expects.
func (s step) checkError(result client.Result) *mismatch {
	switch {
	case result.IsError && !s.wantsError:
		return &mismatch{detail: s.subject + " failed: " + result.Complaint()}
	case s.wantsError && !result.IsError:
		return &mismatch{
			detail:   "It was expected to fail, and did not.",
			expected: strings.TrimSpace("an error " + s.errorText),
			actual:   cmp.Or(result.Text(), string(result.Raw)),
		}
	case !strings.Contains(result.Text()+string(result.Structured), s.errorText):
		return &mismatch{detail: "It failed with another error.", expected: s.errorText, actual: result.Complaint()}
	}
	return nil
}
