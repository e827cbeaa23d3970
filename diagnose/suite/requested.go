package suite

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/moby/sys/atomicwriter"

	"mcpdesk/diagnose"
	"mcpdesk/runtime/client"
	"mcpdesk/runtime/redact"
)

// The statuses of a requested run, and of each of its tools.
const (
	success  = "success"
	anyError = "error"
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
		Issue: issue, Status: anyError, Request: request, TemplateVersion: request.TemplateVersion, Server: server,
		AvailableTools: []string{}, SelectedTools: request.Names, Results: []ToolResult{},
	}
	if reason != nil {
		results.Error = reason.Error()
	}
	return results
}

// OK reports whether every tool succeeded.
func (r Results) OK() bool { return r.Status == success }

// Run runs each ticked name: a step of the suite, which may be nil, or else a tool with no arguments.
func (r *Results) Run(ctx context.Context, steps *Suite, server Server, onStep func(Step)) {
	run := cmp.Or(steps, &Suite{}).newRunner(server, onStep)
	listing, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	run.answer.Store(&client.Answer{Action: "decline"})
	err := run.connect(ctx)
	if err == nil {
		err = run.tools.learn(listing, run.session, "")
	}
	if err != nil {
		r.Error = run.hide(err.Error())
		run.hangUp()
		return
	}
	defer run.hangUp()
	r.ServerInfo, r.AvailableTools = run.report.Server, append(r.AvailableTools, slices.Sorted(maps.Keys(run.tools))...)
	r.SelectedTools = slices.Clone(r.SelectedTools)
	for i, label := range r.SelectedTools {
		s := run.stepFor(label)
		r.SelectedTools[i] = s.name
		r.take(ctx, run, s, false)
	}
	for _, s := range run.suite.cleanup {
		r.take(context.WithoutCancel(ctx), run, s, true)
	}
	if run.report.OK {
		r.Status = success
	}
}

// described is a checkbox's label that goes on to say what the name does.
var described = regexp.MustCompile(`^(.+?)(?::\s|\s+[-–—(]).*$`)

func (r *runner) stepFor(label string) step {
	bare := strings.Trim(described.ReplaceAllString(label, "$1"), "`*")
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

func (r *Results) take(ctx context.Context, run *runner, s step, isCleanup bool) {
	taken := ToolResult{Tool: s.name, began: time.Now().UTC(), arguments: run.hide(encode(s.arguments))}
	outcome := Step{Name: s.name, Status: failed, Detail: "It is neither a step of the suite nor a tool of the server."}
	if s.kind != "" {
		var result client.Result
		if outcome, result = run.runKeeping(ctx, s, isCleanup); result.Raw != nil {
			taken.Result = redact.JSON(result.Raw, run.hide)
		}
	}
	if run.record(outcome); outcome.Status == skipped {
		return
	}
	taken.outcome = run.report.Steps[len(run.report.Steps)-1]
	taken.Status, taken.Detail = map[bool]string{true: success, false: anyError}[outcome.Status == passed], taken.outcome.Explanation()
	r.Results = append(r.Results, taken)
}

var notInFileName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// Write saves a log for each tool, the results and the comment. It returns the paths of the last two.
func (r *Results) Write(folder string) (results, comment string, err error) {
	if err := os.MkdirAll(filepath.Join(folder, "logs"), 0o755); err != nil {
		return "", "", err
	}
	for i := range r.Results {
		one := &r.Results[i]
		one.LogPath = filepath.Join(folder, "logs", fmt.Sprintf("%s-TR-%d-%02d-%.60s.log", one.began.Format("20060102T150405Z"), r.Issue, i+1, notInFileName.ReplaceAllString(one.Tool, "_")))
		ended := one.began.Add(time.Duration(one.outcome.Milliseconds * float64(time.Millisecond)))
		log := fmt.Sprintf("%s start %q, arguments %s\n%s %s\n%s\n", one.began.Format(time.RFC3339Nano), one.Tool, one.arguments, ended.Format(time.RFC3339Nano), strings.TrimSpace(one.Status+" "+one.Detail), one.Result)
		err = errors.Join(err, atomicwriter.WriteFile(one.LogPath, []byte(log), 0o644))
	}
	base := filepath.Join(folder, fmt.Sprintf("Github-ISSUE-TR-%d", r.Issue))
	encoded, encodeErr := json.MarshalIndent(r, "", "  ")
	return base + ".json", base + ".md", errors.Join(err, encodeErr,
		atomicwriter.WriteFile(base+".json", append(encoded, '\n'), 0o644), atomicwriter.WriteFile(base+".md", []byte(r.comment()), 0o644))
}

// comment keeps all that came from the issue or the server in code blocks, and within GitHub's limit.
func (r Results) comment() string {
	const room = 50_000
	facts := fmt.Sprintf("server:   %.200s\nmode:     %.40s\nrunner:   %.100s\nref:      %.200s\ncategory: %s\ntemplate: %.40s\n",
		strings.TrimSpace(r.Server+" "+map[bool]string{true: "(" + r.ServerInfo + ")"}[r.ServerInfo != ""]), r.Request.Mode, r.Request.TargetRunner, r.Request.Ref, r.Request.Category, r.TemplateVersion)
	var text strings.Builder
	fmt.Fprintf(&text, "## Test run TR-%d: %s\n\n%s", r.Issue, r.Status, diagnose.CodeBlock(facts))
	if r.Error != "" {
		fmt.Fprintf(&text, "\nNothing was run.\n\n%s", diagnose.CodeBlock(fmt.Sprintf("%.2000s\n", r.Error)))
	}
	for i, one := range r.Results {
		result := client.ReadResult(one.Result)
		block := diagnose.CodeBlock(fmt.Sprintf("%.1500s\n", strings.TrimSpace(one.outcome.Text()+"\n\n"+result.Text())))
		if text.Len()+len(block) > room {
			fmt.Fprintf(&text, "\nThe other %d are in the results file.\n", len(r.Results)-i)
			break
		}
		fmt.Fprintf(&text, "\n%s", block)
	}
	return text.String()
}
