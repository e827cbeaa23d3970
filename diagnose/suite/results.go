package suite

import (
	"context"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"mcpdesk/runtime/client"
	"mcpdesk/runtime/redact"
)

// The statuses of a requested run, and of each of its tools.
const (
	statusSuccess = "success"
	statusError   = "error"
)

// Results is what came of a Request.
type Results struct {
	Issue           int          `json:"issue"`
	Status          string       `json:"status"`
	Error           string       `json:"error,omitempty"` // why nothing was run
	Request         Request      `json:"request"`
	TemplateVersion string       `json:"template_version"`
	Server          string       `json:"server"`
	ServerInfo      string       `json:"server_info,omitempty"` // as it names itself
	AvailableTools  []string     `json:"available_tools"`
	SelectedTools   []string     `json:"selected_tools"`
	Results         []ToolResult `json:"results"`
}

// ToolResult is what came of one ticked name, or of a step of the clean-up.
type ToolResult struct {
	Tool    string          `json:"tool"`
	Status  string          `json:"status"`
	Detail  string          `json:"detail,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	LogPath string          `json:"log_path"`

	began     time.Time
	arguments string
	outcome   Step
}

// NewResults is a run that has not happened. With a reason, it never will.
func NewResults(issue int, request Request, server string, reason error) Results {
	results := Results{
		Issue:           issue,
		Status:          statusError,
		Request:         request,
		TemplateVersion: request.TemplateVersion,
		Server:          server,
		AvailableTools:  []string{},
		SelectedTools:   request.Names,
		Results:         []ToolResult{},
	}
	if reason != nil {
		results.Error = reason.Error()
	}
	return results
}

// OK reports whether every tool succeeded.
func (r Results) OK() bool { return r.Status == statusSuccess }

// Run runs each ticked name: a step of the suite, which may be nil, or else a tool with no arguments.
func (r *Results) Run(ctx context.Context, suite *Suite, server Server, onStep func(Step)) {
	if suite == nil {
		suite = &Suite{}
	}
	runner := suite.newRunner(server, onStep)
	defer runner.disconnectAll()
	if err := runner.connectAndListTools(ctx); err != nil {
		r.Error = runner.hide(err.Error())
		return
	}
	r.ServerInfo = runner.report.Server
	r.AvailableTools = append(r.AvailableTools, slices.Sorted(maps.Keys(runner.tools))...)
	r.SelectedTools = slices.Clone(r.SelectedTools) // the request keeps the labels as they were ticked
	for i, label := range r.SelectedTools {
		s := runner.stepFor(label)
		r.SelectedTools[i] = s.name
		r.runStep(ctx, runner, s)
	}
	for _, s := range suite.cleanup {
		r.runStep(context.WithoutCancel(ctx), runner, s)
	}
	if runner.report.OK {
		r.Status = statusSuccess
	}
}

func (r *runner) connectAndListTools(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	if err := r.connect(ctx); err != nil {
		return err
	}
	return r.tools.learn(limited, r.session, "")
}

// describedLabel is a checkbox's label that goes on to say what the name does.
var describedLabel = regexp.MustCompile(`^(.+?)(?::\s|\s+[-–—(]).*$`)

// stepFor gives a step of no kind if the label names nothing.
func (r *runner) stepFor(label string) step {
	bare := strings.Trim(describedLabel.ReplaceAllString(label, "$1"), "`*")
	for _, name := range []string{label, bare} {
		if i := slices.IndexFunc(r.suite.steps, func(s step) bool { return s.name == name }); i >= 0 {
			return r.suite.steps[i]
		}
		if r.tools[name] != nil {
			return step{name: name, kind: callTool, subject: name, timeout: DefaultTimeout}
		}
	}
	return step{name: label}
}

func (r *Results) runStep(ctx context.Context, runner *runner, s step) {
	tool := ToolResult{Tool: s.name, began: time.Now().UTC(), arguments: runner.hide(encode(s.arguments))}
	outcome := Step{Name: s.name, Status: failed, Detail: "It is neither a step of the suite nor a tool of the server."}
	var result client.Result
	if s.kind != "" {
		outcome, result = runner.runStep(ctx, s)
	}
	tool.outcome = runner.record(outcome)
	switch outcome.Status {
	case skipped:
		return
	case passed:
		tool.Status = statusSuccess
	default:
		tool.Status = statusError
	}
	tool.Detail = tool.outcome.Explanation()
	if result.Raw != nil {
		tool.Result = redact.JSON(result.Raw, runner.hide)
	}
	r.Results = append(r.Results, tool)
}
