package workbench

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/app/state"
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
	// Stderr gets all that a launched server writes there, unmasked.
	Stderr io.Writer
}

// Session is an open connection to any server.
type Session struct {
	Target
	Tools []client.Tool
	// NotRemembered says why the tools could not be compared with the accepted ones, or stored.
	NotRemembered error

	client  *client.Session
	updates updates
	// answer is the last that the person gave to a question of the server's.
	answer atomic.Pointer[client.Answer]
}

func newSession(target Target) *Session {
	return &Session{Target: target, updates: updates{signal: state.NewSignal()}}
}

// Open launches or calls the server, and lists its tools. The caller must Close the session.
func (t Target) Open(ctx context.Context, callbacks Callbacks) (*Session, error) {
	session := newSession(t)
	if err := session.open(ctx, session.optionsFor(callbacks)); err != nil {
		return nil, err
	}
	return session, nil
}

func (s *Session) open(ctx context.Context, options client.Options) (err error) {
	if s.client, err = s.server.Open(ctx, options); err != nil {
		return err
	}
	if err = s.refreshTools(ctx); err != nil {
		s.Close()
	}
	return err
}

func (s *Session) optionsFor(callbacks Callbacks) client.Options {
	options := client.Options{Tap: callbacks.Tracing.Tap(s.server.Hide), Stderr: callbacks.Stderr}
	options.OnNotification = func(method string, params json.RawMessage) {
		said := readNotification(method, params)
		if method == string(mcp.MethodNotificationResourceUpdated) {
			s.updates.note(said.URI)
		}
		if line := said.line(); line != "" && callbacks.Progress != nil {
			callbacks.Progress(s.server.Hide(line))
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

func (s *Session) refreshTools(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, suite.DefaultTimeout)
	defer cancel()
	tools, err := s.client.Tools(ctx)
	if err != nil {
		return s.server.HideIn(err)
	}
	s.Tools = tools
	s.remember()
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

// Outcome is a request that the server has answered.
type Outcome struct {
	suite.Call
	// Fault says how the result breaks the tool's outputSchema.
	Fault string
}

// OK reports whether the tool did what was asked.
func (o Outcome) OK() bool { return !o.Result.IsError && o.Fault == "" }

// Call runs a tool. When ctx ends, the server is told to stop.
func (s *Session) Call(ctx context.Context, tool client.Tool, arguments json.RawMessage) (Outcome, error) {
	outcome, err := s.ask(suite.Call{Tool: tool, Arguments: arguments}, func() (json.RawMessage, error) {
		return s.client.CallTool(ctx, tool, arguments)
	})
	if err == nil && !outcome.Result.IsError {
		outcome.Fault = suite.CheckResult(tool, outcome.Result)
	}
	return outcome, err
}

// ask completes the call with all that a saved test needs.
func (s *Session) ask(call suite.Call, send func() (json.RawMessage, error)) (Outcome, error) {
	s.answer.Store(nil)
	raw, err := send()
	call.Result = client.ReadResult(raw)
	call.ServerName, call.Server, call.Folder = s.entry.Name, s.entry, s.folder
	call.Hide = s.server.Hide
	if answer := s.answer.Load(); answer != nil {
		call.Answer = answer.Content
	}
	return Outcome{Call: call}, s.server.HideIn(err)
}

// DestructiveQuestion is what to ask before a tool is run, or is empty.
func DestructiveQuestion(tool client.Tool) string {
	if !tool.Destructive {
		return ""
	}
	return fmt.Sprintf("%s may delete or overwrite things: it does not declare itself harmless. Run it?", tool.Name)
}
