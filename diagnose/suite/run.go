package suite

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/runtime/client"
	"mcpdesk/runtime/redact"
	"mcpdesk/runtime/wire"
)

// runner is a suite under way.
type runner struct {
	suite  *Suite
	onStep func(Step)

	// links has the suite's own server, and then those of single steps. link is that of the step under way.
	links []*link
	*link

	variables map[string]any
	secrets   redact.Secrets                // the captured values that are named like one
	answer    atomic.Pointer[client.Answer] // of the step under way
	report    Report
}

func (s *Suite) newRunner(server Server, onStep func(Step)) *runner {
	r := &runner{
		suite:     s,
		links:     linksTo(server),
		onStep:    onStep,
		variables: map[string]any{},
		report:    Report{OK: true, Suite: s.Name, Steps: []Step{}},
	}
	r.link = r.links[0]
	maps.Copy(r.variables, s.variables)
	return r
}

// Run runs the steps, and then the clean-up whatever came of them. It calls onStep as each ends.
func (s *Suite) Run(ctx context.Context, server Server, onStep func(Step)) Report {
	r := s.newRunner(server, onStep)
	defer r.disconnectAll()
	r.runSteps(ctx)
	r.cleanUp(context.WithoutCancel(ctx))
	return r.report
}

func (r *runner) runSteps(ctx context.Context) {
	for _, s := range r.suite.steps {
		goesOnAfterFailure := r.suite.keepGoing && ctx.Err() == nil
		if !r.report.OK && !goesOnAfterFailure {
			s.skipReason = "An earlier step failed."
		}
		outcome, _ := r.runStep(ctx, s)
		r.record(outcome)
	}
}

func (r *runner) cleanUp(ctx context.Context) {
	for _, s := range r.suite.cleanup {
		outcome, _ := r.runStep(ctx, s)
		r.record(outcome)
	}
}

// runStep also returns the result, if one came.
func (r *runner) runStep(ctx context.Context, s step) (Step, client.Result) {
	outcome := Step{Name: s.name, Status: failed, Line: s.line, Cleanup: s.isCleanup}
	if s.kind == callTool {
		outcome.Tool = s.subject
	}
	if s.skipReason != "" {
		outcome.Status = skipped
		outcome.Detail = s.skipReason
		return outcome, client.Result{}
	}
	variables := scope{values: r.variables}
	s = s.expanded(variables.resolve)
	if variables.firstMissing != "" {
		outcome.Detail = "It needs ${" + variables.firstMissing + "}, which no step has captured."
		if s.isCleanup { // what it would undo was never done
			outcome.Status = skipped
		}
		return outcome, client.Result{}
	}
	r.link = r.links[s.server]
	defer func() { r.link = r.links[0] }()
	if err := r.connect(ctx); err != nil {
		outcome.Detail = err.Error()
		return outcome, client.Result{}
	}
	result := r.perform(ctx, s, &outcome)
	return outcome, result
}

// perform sends a step's request, and notes in outcome how that went.
func (r *runner) perform(ctx context.Context, s step, outcome *Step) client.Result {
	if s.answer != nil {
		r.answer.Store(&client.Answer{Action: "accept", Content: json.RawMessage(encode(s.answer))})
	}
	began := time.Now()
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	result, err := r.send(ctx, s)
	outcome.Milliseconds = float64(time.Since(began).Microseconds()) / 1000
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		outcome.Detail = fmt.Sprintf("No answer came within %s.", s.timeout)
	case errors.Is(err, context.Canceled):
		outcome.Detail = "The run was cancelled."
	case err != nil:
		outcome.Detail = err.Error()
		r.disconnect()
	default:
		r.judge(s, result, outcome)
	}
	return result
}

// send gives the protocol's errors as results, since a step may expect one.
func (r *runner) send(ctx context.Context, s step) (client.Result, error) {
	var raw json.RawMessage
	var err error
	if s.kind == callTool {
		raw, err = r.callTool(ctx, s)
	} else {
		method, params := s.request()
		raw, err = r.session.Request(ctx, method, params)
	}
	if refusal, ok := errors.AsType[*wire.RPCError](err); ok {
		return client.ResultOfRefusal(refusal), nil
	}
	return client.ReadResult(raw), err
}

func (r *runner) callTool(ctx context.Context, s step) (json.RawMessage, error) {
	_ = r.tools.learn(ctx, r.session, s.subject) // unless ctx has ended, its fault shows in the call
	if ctx.Err() != nil {
		r.disconnect()
		return nil, ctx.Err()
	}
	tool := client.Tool{Name: s.subject}
	if known := r.tools[s.subject]; known != nil {
		tool = known.Tool
	}
	return r.session.CallTool(ctx, tool, json.RawMessage(encode(s.arguments)))
}

func (s step) request() (mcp.MCPMethod, client.Params) {
	switch s.kind {
	case readResource:
		return mcp.MethodResourcesRead, client.Params{"uri": s.subject}
	case getPrompt:
		texts := map[string]any{} // a prompt takes nothing else
		for name, value := range s.arguments {
			texts[name] = asText(value)
		}
		return mcp.MethodPromptsGet, client.Params{"name": s.subject, "arguments": texts}
	}
	return mcp.MethodPing, client.Params{}
}

// record adds an outcome to the report, and returns it as it stands there: masked and cut short.
func (r *runner) record(outcome Step) Step {
	outcome.Detail = shorten(r.hide(outcome.Detail))
	outcome.Expected = shorten(r.hide(outcome.Expected))
	outcome.Actual = shorten(r.hide(outcome.Actual))
	if outcome.Status == failed {
		r.report.OK = false
	}
	r.report.Steps = append(r.report.Steps, outcome)
	r.report.Milliseconds += outcome.Milliseconds
	r.onStep(outcome)
	return outcome
}

func shorten(text string) string {
	const maxLength = 2000
	if len(text) <= maxLength {
		return text
	}
	return fmt.Sprintf("%.*s…", maxLength, text)
}

// Hide masks the secrets that the suite, which may be nil, takes from the environment.
func (s *Suite) Hide(text string) string {
	var secrets redact.Secrets
	if s != nil {
		secrets = s.secrets
	}
	return secrets.HideKnown(text)
}

func (r *runner) hide(text string) string {
	text = r.suite.Hide(r.secrets.HideKnown(text))
	for _, each := range r.links {
		text = each.server.Hide(text)
	}
	return text
}
