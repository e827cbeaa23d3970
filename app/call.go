package app

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"mcpdesk/diagnose/probe"
	"mcpdesk/diagnose/suite"
	"mcpdesk/runtime/redact"
)

// The levels of a trace.
const (
	TraceOff      = "off"
	TraceMessages = "messages"
	TraceVerbose  = "verbose"
)

// Tracing shows the wire, with secrets masked: a line for each message, or all of it.
type Tracing struct {
	Level string
	Show  func(line string)
}

// Check says whether the level is one of ours.
func (t Tracing) Check() error {
	if !slices.Contains([]string{"", TraceOff, TraceMessages, TraceVerbose}, t.Level) {
		return Usagef("--trace is %q: choose off, messages or verbose", t.Level)
	}
	return nil
}

var longBytes = regexp.MustCompile(`("(?:data|blob)":"[^"]{40})[^"]{200,}"`)

func (t Tracing) with(hide func(string) string) func(bool, json.RawMessage) {
	if t.Level == "" || t.Level == TraceOff {
		return nil
	}
	return func(sent bool, message json.RawMessage) {
		var read struct {
			ID     json.RawMessage
			Method string
			Error  *probe.RPCError
		}
		_ = json.Unmarshal(message, &read) // the probe wrote it
		what := cmp.Or(read.Method, "result")
		if read.Error != nil {
			what = fmt.Sprint("error ", read.Error.Code)
		}
		line := strings.TrimSuffix(fmt.Sprintf("%s %s #%s", map[bool]string{true: "→", false: "←"}[sent], what, read.ID), " #")
		if t.Level == TraceVerbose {
			line += " " + longBytes.ReplaceAllString(string(redact.JSON(message, hide)), `$1…"`)
		}
		t.Show(line)
	}
}

// Attendant is the person at a call. Each function may be nil, and is called from any goroutine.
type Attendant struct {
	// Progress hears of a call's progress and of the server's log, a line each.
	Progress func(line string)
	Elicit   func(context.Context, probe.Question) probe.Answer
	Tracing  Tracing
}

// Conversation is an open session with any server.
type Conversation struct {
	*Reachable
	Tools []probe.Listing

	session *probe.Session
	answer  atomic.Pointer[probe.Answer] // the last that was given
}

// Talk launches or calls the server, and lists its tools. The caller must Close the conversation.
func (r *Reachable) Talk(ctx context.Context, attendant Attendant) (_ *Conversation, err error) {
	c := &Conversation{Reachable: r}
	options := probe.Options{Trace: attendant.Tracing.with(r.launcher.Hide), Listen: attendant.Elicit != nil}
	if attendant.Progress != nil {
		options.Hear = func(method string, params json.RawMessage) {
			if line := noticeLine(method, params); line != "" {
				attendant.Progress(r.launcher.Hide(line))
			}
		}
	}
	if attendant.Elicit != nil {
		options.Elicit = func(ctx context.Context, question probe.Question) probe.Answer {
			answer := attendant.Elicit(ctx, question)
			c.answer.Store(&answer)
			return answer
		}
	}
	if c.session, err = r.open(ctx, options); err != nil {
		return nil, err
	}
	if err := c.Relist(ctx); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func noticeLine(method string, params json.RawMessage) string {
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
	}
	return strings.TrimSpace(fmt.Sprintf("%g %.200s", said.Progress, said.Message))
}

// Relist asks for the tools again.
func (c *Conversation) Relist(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, suite.DefaultTimeout)
	defer cancel()
	tools, err := c.session.Listings(ctx)
	if err == nil {
		c.Tools = tools
	}
	return c.launcher.Hidden(err)
}

// Close ends the session, and any process that it started.
func (c *Conversation) Close() { c.session.Close() }

// Tool finds one by its name.
func (c *Conversation) Tool(name string) (probe.Listing, error) {
	var names []string
	for _, tool := range c.Tools {
		if names = append(names, tool.Name); tool.Name == name {
			return tool, nil
		}
	}
	return probe.Listing{}, fmt.Errorf("%s has no tool %q: it has %.1000s", c.Label, name, cmp.Or(strings.Join(names, ", "), "none"))
}

// Called is a call that the server has answered.
type Called struct {
	suite.Call
	// Fault says how the result breaks the tool's outputSchema.
	Fault string
}

// OK reports whether the tool did what was asked.
func (c Called) OK() bool { return !c.Result.IsError && c.Fault == "" }

// Call runs a tool. When ctx ends, the server is told to stop.
func (c *Conversation) Call(ctx context.Context, tool probe.Listing, arguments json.RawMessage) (Called, error) {
	c.answer.Store(nil)
	raw, err := c.session.Ask(ctx, "tools/call", probe.Params{"name": tool.Name, "arguments": arguments, "_meta": probe.Params{"progressToken": "call"}})
	called := Called{Call: suite.Call{Tool: tool, Arguments: arguments, Result: probe.ReadResult(raw), ServerName: c.name, Server: c.server, Hide: c.launcher.Hide}}
	if answer := c.answer.Load(); answer != nil {
		called.Answer = answer.Content
	}
	if err == nil && !called.Result.IsError {
		called.Fault = suite.CheckResult(tool, called.Result)
	}
	return called, c.launcher.Hidden(err)
}

// Indented is JSON laid out for reading. Any other text stays as it is.
func Indented(data []byte) string {
	var text bytes.Buffer
	if json.Indent(&text, data, "", "  ") != nil {
		return string(data)
	}
	return text.String()
}

// DestructiveQuestion is what to ask before a tool is run, or is empty.
func DestructiveQuestion(tool probe.Listing) string {
	if !tool.Destructive {
		return ""
	}
	return fmt.Sprintf("%s may delete or overwrite things: it does not declare itself harmless. Run it?", tool.Name)
}
