package suite

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/runtime/client"
	"mcpdesk/runtime/redact"
	"mcpdesk/runtime/wire"
)

// Server is how a run reaches the server under test.
type Server struct {
	// Open sets its own time limit. It is called again after the server has died, so that the remaining steps and the clean-up still run.
	Open func(context.Context, client.Options) (*client.Session, error)
	// Hide masks secrets in what is reported.
	Hide func(string) string
}

// runner is a suite under way.
type runner struct {
	suite     *Suite
	server    Server
	borrowed  bool // the session is the caller's
	session   *client.Session
	tools     toolbox
	variables map[string]any
	secrets   redact.Secrets                // the captured values that are named like one
	answer    atomic.Pointer[client.Answer] // of the step under way
	onStep    func(Step)
	report    Report
}

func (s *Suite) newRunner(server Server, onStep func(Step)) *runner {
	r := &runner{suite: s, server: server, onStep: onStep, variables: map[string]any{}, report: Report{OK: true, Suite: s.Name, Steps: []Step{}}}
	maps.Copy(r.variables, s.variables)
	return r
}

// Run runs the steps, and then the clean-up whatever came of them. It calls onStep as each ends.
func (s *Suite) Run(ctx context.Context, server Server, onStep func(Step)) Report {
	r := s.newRunner(server, onStep)
	r.runSteps(ctx)
	r.cleanUp(ctx)
	return r.report
}

func (r *runner) runSteps(ctx context.Context) {
	for _, s := range r.suite.steps {
		if !r.report.OK && (!r.suite.keepGoing || ctx.Err() != nil) {
			s.skipped = "An earlier step failed."
		}
		r.record(r.run(ctx, s, false))
	}
}

func (r *runner) cleanUp(ctx context.Context) {
	for _, s := range r.suite.cleanup {
		r.record(r.run(context.WithoutCancel(ctx), s, true))
	}
	r.hangUp()
}

func (r *runner) hangUp() {
	if r.session != nil && !r.borrowed {
		r.session.Close()
		r.session = nil
	}
}

// Hide masks the secrets that the suite, which may be nil, takes from the environment.
func (s *Suite) Hide(text string) string { return cmp.Or(s, &Suite{}).secrets.HideKnown(text) }

func (r *runner) hide(text string) string {
	return r.server.Hide(r.suite.Hide(r.secrets.HideKnown(text)))
}

func (r *runner) record(outcome Step) {
	const longest = 2000
	for _, text := range []*string{&outcome.Detail, &outcome.Expected, &outcome.Actual} {
		if *text = r.hide(*text); len(*text) > longest {
			*text = fmt.Sprintf("%.*s…", longest, *text)
		}
	}
	r.report.OK = r.report.OK && outcome.Status != failed
	r.report.Steps, r.report.Milliseconds = append(r.report.Steps, outcome), r.report.Milliseconds+outcome.Milliseconds
	r.onStep(outcome)
}

func (r *runner) connect(ctx context.Context) (err error) {
	if r.session != nil {
		return nil
	}
	r.session, err = r.server.Open(ctx, client.Options{Listen: true, Elicit: func(context.Context, client.Question) client.Answer { return *r.answer.Load() }})
	if err == nil {
		r.report.Server = strings.TrimSpace(r.session.Name + " " + r.session.Version)
	}
	return err
}

func (r *runner) run(ctx context.Context, s step, isCleanup bool) Step {
	outcome, _ := r.runKeeping(ctx, s, isCleanup)
	return outcome
}

// runKeeping also returns the result, if one came.
func (r *runner) runKeeping(ctx context.Context, s step, isCleanup bool) (outcome Step, result client.Result) {
	outcome = Step{Name: s.name, Status: skipped, Detail: s.skipped, Line: s.line, Cleanup: isCleanup}
	if s.kind == callTool {
		outcome.Tool = s.subject
	}
	if s.skipped != "" {
		return outcome, result
	}
	missing := ""
	s = s.filled(lookUpIn(r.variables, &missing))
	if outcome.Status = failed; missing != "" {
		if outcome.Detail = "It needs ${" + missing + "}, which no step has captured."; isCleanup {
			outcome.Status = skipped
		}
		return outcome, result
	}
	r.answer.Store(&client.Answer{Action: "decline"})
	if err := r.connect(ctx); err != nil {
		outcome.Detail = err.Error()
		return outcome, result
	}
	if s.answer != nil {
		r.answer.Store(&client.Answer{Action: "accept", Content: json.RawMessage(encode(s.answer))})
	}

	began := time.Now()
	limited, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	result, err := r.ask(limited, s)
	outcome.Milliseconds = float64(time.Since(began).Microseconds()) / 1000
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		outcome.Detail = fmt.Sprintf("No answer came within %s.", s.timeout)
	case errors.Is(err, context.Canceled):
		outcome.Detail = "The run was cancelled."
	case err != nil:
		outcome.Detail = err.Error()
		r.hangUp()
	default:
		r.judge(s, result, &outcome)
	}
	return outcome, result
}

// filled leaves says for later, as that may use what the step itself captures.
func (s step) filled(lookUp func(name, fallback string) any) step {
	s.subject, s.errorText = asText(fill(s.subject, lookUp, nil)), asText(fill(s.errorText, lookUp, nil))
	s.arguments = fill(s.arguments, lookUp, nil).(map[string]any)
	if s.answer != nil {
		s.answer = fill(s.answer, lookUp, nil).(map[string]any)
	}
	s.expect = slices.Clone(s.expect)
	for i, e := range s.expect {
		s.expect[i].value = fill(e.value, lookUp, map[string]func(string) string{matches: regexp.QuoteMeta}[e.operator])
	}
	return s
}

// ask gives the protocol's errors as results, since a step may expect one.
func (r *runner) ask(ctx context.Context, s step) (client.Result, error) {
	method, params := ping, client.Params{}
	switch s.kind {
	case callTool:
		method, params = "tools/call", client.Params{"name": s.subject, "arguments": s.arguments}
		if err := r.tools.learn(ctx, r.session, s.subject); ctx.Err() != nil { // any other fault shows in the call
			r.hangUp()
			return client.Result{}, cmp.Or(ctx.Err(), err)
		}
	case readResource:
		method, params = "resources/read", client.Params{"uri": s.subject}
	case getPrompt:
		for name, value := range s.arguments {
			s.arguments[name] = asText(value)
		}
		method, params = "prompts/get", client.Params{"name": s.subject, "arguments": s.arguments}
	}
	raw, err := r.session.Request(ctx, mcp.MCPMethod(method), params)
	if refusal, ok := errors.AsType[*wire.RPCError](err); ok {
		return client.Result{Raw: json.RawMessage(encode(refusal)), IsError: true, Parts: []client.Part{{Text: fmt.Sprintf("%s (error %d)", refusal.Message, refusal.Code)}}}, nil
	}
	return client.ReadResult(raw), err
}

// judge takes what it can capture first, so that the clean-up has it even if the step fails.
func (r *runner) judge(s step, result client.Result, outcome *Step) {
	uncaptured := ""
	for _, c := range s.capture {
		if value, found := c.path.in(result); found {
			if r.variables[c.name] = value; redact.IsSecretName(c.name) || redact.IsSecretName(c.path.text) {
				r.secrets = append(r.secrets, asText(value))
			}
		} else if delete(r.variables, c.name); !c.optional {
			uncaptured = cmp.Or(uncaptured, c.path.text)
		}
	}
	differs := func(detail, expected, actual string) {
		outcome.Detail, outcome.Expected, outcome.Actual = detail, expected, actual
	}
	switch {
	case result.IsError && !s.wantsError:
		outcome.Detail = s.subject + " failed: " + result.Complaint()
		return
	case s.wantsError && !result.IsError:
		differs("It was expected to fail, and did not.", strings.TrimSpace("an error "+s.errorText), cmp.Or(result.Text(), string(result.Raw)))
		return
	case !strings.Contains(result.Text()+string(result.Structured), s.errorText):
		differs("It failed with another error.", s.errorText, result.Complaint())
		return
	}
	remark := ""
	if s.kind == callTool && !result.IsError {
		var fault string
		if fault, remark = r.tools.check(s.subject, result); fault != "" {
			differs(fault, "what its outputSchema describes", cmp.Or(string(result.Structured), "nothing"))
			return
		}
	}
	for _, e := range s.expect {
		actual, found := e.path.in(result)
		if met, err := e.met(actual, found, e.value); !met {
			differs(fmt.Sprint(cmp.Or[any](err, e.demand()), "."), encode(e.value), map[bool]string{true: encode(actual), false: "nothing"}[found])
			return
		}
	}
	if uncaptured != "" {
		differs("There is nothing to capture at "+uncaptured+".", "a value", string(result.Raw))
		return
	}
	outcome.Status, outcome.Detail = passed, strings.TrimSpace(asText(fill(s.says, lookUpIn(r.variables, new(string)), nil))+" "+remark)
}
