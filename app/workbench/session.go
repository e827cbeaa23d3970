package workbench

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/app/traffic"
	"mcpdesk/diagnose/suite"
	"mcpdesk/runtime/client"
)

// Callbacks is how a person follows a session. Each function may be nil, and is called from any goroutine.
type Callbacks struct {
	// Progress hears of a call's progress and of the server's log, a line each.
	Progress func(line string)
	Elicit   func(context.Context, client.Question) client.Answer
	Tracing  traffic.Tracing
}

// Session is an open connection to any server.
type Session struct {
	Target
	Tools []client.Tool

	client *client.Session
	// answer is the last that the person gave to a question of the server's.
	answer atomic.Pointer[client.Answer]
}

// Open launches or calls the server, and lists its tools. The caller must Close the session.
func (t Target) Open(ctx context.Context, callbacks Callbacks) (*Session, error) {
	session := &Session{Target: t}
	var err error
	if session.client, err = t.server.Open(ctx, session.optionsFor(callbacks)); err != nil {
		return nil, err
	}
	if err := session.RefreshTools(ctx); err != nil {
		session.Close()
		return nil, err
	}
	return session, nil
}

func (s *Session) optionsFor(callbacks Callbacks) client.Options {
	options := client.Options{Tap: callbacks.Tracing.Tap(s.server.Hide)}
	if callbacks.Progress != nil {
		options.OnNotification = func(method string, params json.RawMessage) {
			if line := describeNotification(method, params); line != "" {
				callbacks.Progress(s.server.Hide(line))
			}
		}
	}
	if callbacks.Elicit != nil {
		options.Listen = true
		options.Elicit = func(ctx context.Context, question client.Question) client.Answer {
			answer := callbacks.Elicit(ctx, question)
			s.answer.Store(&answer)
			return answer
		}
	}
	return options
}

// describeNotification is empty for all but progress and the server's log.
func describeNotification(method string, params json.RawMessage) string {
	var said struct {
		Progress, Total float64
		Message, Level  string
		Data            any
	}
	_ = json.Unmarshal(params, &said) // a part of another shape is left out
	switch {
	case method == "notifications/message":
		return fmt.Sprintf("%s: %.500v", said.Level, said.Data)
	case method != "notifications/progress":
		return ""
	case said.Total > 0:
		return strings.TrimSpace(fmt.Sprintf("%.0f%% %.200s", 100*said.Progress/said.Total, said.Message))
	default:
		return strings.TrimSpace(fmt.Sprintf("%g %.200s", said.Progress, said.Message))
	}
}

// RefreshTools asks for the tools again.
func (s *Session) RefreshTools(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, suite.DefaultTimeout)
	defer cancel()
	tools, err := s.client.Tools(ctx)
	if err != nil {
		return s.server.HideIn(err)
	}
	s.Tools = tools
	return nil
}

// Close ends the session, and any process that it started.
func (s *Session) Close() { s.client.Close() }

// Tool finds one by its name.
func (s *Session) Tool(name string) (client.Tool, error) {
	var names []string
	for _, tool := range s.Tools {
		if tool.Name == name {
			return tool, nil
		}
		names = append(names, tool.Name)
	}
	return client.Tool{}, fmt.Errorf("%s has no tool %q: it has %.1000s", s.Label, name, cmp.Or(strings.Join(names, ", "), "none"))
}

// Outcome is a call that the server has answered.
type Outcome struct {
	suite.Call
	// Fault says how the result breaks the tool's outputSchema.
	Fault string
}

// OK reports whether the tool did what was asked.
func (o Outcome) OK() bool { return !o.Result.IsError && o.Fault == "" }

// Call runs a tool. When ctx ends, the server is told to stop.
func (s *Session) Call(ctx context.Context, tool client.Tool, arguments json.RawMessage) (Outcome, error) {
	s.answer.Store(nil)
	params := client.Params{"name": tool.Name, "arguments": arguments, "_meta": client.Params{"progressToken": "call"}}
	raw, err := s.client.Request(ctx, mcp.MethodToolsCall, params)
	outcome := Outcome{Call: suite.Call{
		Tool:       tool,
		Arguments:  arguments,
		Result:     client.ReadResult(raw),
		ServerName: s.entry.Name,
		Server:     s.entry,
		Hide:       s.server.Hide,
	}}
	if answer := s.answer.Load(); answer != nil {
		outcome.Answer = answer.Content
	}
	if err == nil && !outcome.Result.IsError {
		outcome.Fault = suite.CheckResult(tool, outcome.Result)
	}
	return outcome, s.server.HideIn(err)
}

// DestructiveQuestion is what to ask before a tool is run, or is empty.
func DestructiveQuestion(tool client.Tool) string {
	if !tool.Destructive {
		return ""
	}
	return fmt.Sprintf("%s may delete or overwrite things: it does not declare itself harmless. Run it?", tool.Name)
}
