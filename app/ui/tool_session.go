//go:build cgo

package ui

import (
	"context"
	"encoding/json"
	"strings"
	"sync"
	"sync/atomic"

	"mcpdesk/app/form"
	"mcpdesk/app/internal/plaintext"
	"mcpdesk/app/traffic"
	"mcpdesk/app/usage"
	"mcpdesk/app/workbench"
	"mcpdesk/runtime/client"
)

const runningTool = "Running the tool"

// toolSession calls the tools of one connected server.
type toolSession struct {
	*shell
	suites *suitesView
	server *workbench.Session
	runner *toolRunner

	hasCalled atomic.Bool // until then, the server's progress belongs to no job
	wire      wireLog
}

func (s *toolSession) callbacks() workbench.Callbacks {
	return workbench.Callbacks{
		Progress: s.showProgress,
		Elicit: func(ctx context.Context, question client.Question) client.Answer {
			return elicit(ctx, s.shell, question)
		},
		Tracing: traffic.Tracing{Level: traffic.TraceVerbose, Show: s.wire.add},
	}
}

func (s *toolSession) showProgress(line string) {
	if s.hasCalled.Load() {
		showStep := s.jobs.progressOf(runningTool)
		showStep(runningTool + ": " + line)
	}
}

func (s *toolSession) run(tool client.Tool, values map[string]string) {
	s.jobs.run(runningTool, func(ctx context.Context) (func(), error) {
		arguments, err := form.Of(tool.InputSchema).Arguments(values)
		if err != nil {
			return nil, err
		}
		question := workbench.DestructiveQuestion(tool)
		if question != "" && !s.dialogs.confirm(ctx, "Run this tool?", question, "Run") {
			return nil, usage.ErrDeclined
		}
		result, err := s.call(ctx, tool, arguments)
		if err != nil {
			return nil, err
		}
		_ = s.server.RefreshTools(ctx) // a call may change the list; if this fails, so will the next call
		tools := s.server.Tools
		return func() {
			s.runner.offer(tools)
			s.status.say("The tool "+describeCall(tool, result.outcome.OK()), result.outcome.OK())
			s.showResult(result)
		}, nil
	})
}

func (s *toolSession) call(ctx context.Context, tool client.Tool, arguments json.RawMessage) (toolResult, error) {
	s.hasCalled.Store(true)
	s.wire.take() // what came before is not part of this call
	outcome, err := s.server.Call(ctx, tool, arguments)
	if err != nil {
		return toolResult{}, err
	}
	return toolResult{outcome: outcome, wire: s.wire.take(), pictures: picturesIn(outcome.Result)}, nil
}

func (s *toolSession) showResult(result toolResult) {
	outcome := result.outcome
	s.dialogs.showReport(describeCall(outcome.Tool, outcome.OK()), reportWidth, result.view(),
		choice{"Show the wire", func() { s.showWire(result) }},
		choice{"Copy", func() { s.clipboard.copy(plaintext.IndentJSON(outcome.Result.Raw), "the result") }},
		choice{"Save as test", func() { s.suites.askWhereToSave(outcome.Call, "") }})
}

func (s *toolSession) showWire(result toolResult) {
	s.dialogs.showReport("The wire, with secrets masked", reportWidth, shortened(code, result.wire),
		choice{"Back", func() { s.showResult(result) }},
		s.clipboard.choice(result.wire, "the trace"))
}

// wireLog keeps the newest messages to and from a server.
type wireLog struct {
	mu       sync.Mutex
	messages []string
}

func (l *wireLog) add(message string) {
	const mostMessages = 201
	const mostCharacters = 20_000
	l.mu.Lock()
	defer l.mu.Unlock()
	l.messages = append(l.messages, firstRunes(message, mostCharacters))
	if len(l.messages) > mostMessages {
		l.messages = l.messages[1:]
	}
}

// take empties the log.
func (l *wireLog) take() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	taken := strings.Join(l.messages, "\n\n")
	l.messages = nil
	return taken
}
