package client

import (
	"context"
	"encoding/json"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/runtime/wire"
)

// mostUnanswered bounds the server's own requests whose replies it has yet to take.
const mostUnanswered = 1000

// Question is a server's elicitation: a form, or else a page to visit.
type Question struct {
	Message string          `json:"message"`
	Schema  json.RawMessage `json:"requestedSchema"`
	URL     string          `json:"url"`
}

// Answer is the reply to a Question. Its Action is accept, decline or cancel.
type Answer struct {
	Action  string          `json:"action"`
	Content json.RawMessage `json:"content,omitempty"`
}

// withDefaultsOf gives each field that an accepted form leaves out the default that the question names.
func (a Answer) withDefaultsOf(question Question) Answer {
	var form struct {
		Properties map[string]struct{ Default json.RawMessage }
	}
	var values map[string]json.RawMessage
	if a.Action != "accept" || json.Unmarshal(question.Schema, &form) != nil || json.Unmarshal(a.Content, &values) != nil || values == nil {
		return a
	}
	for name, field := range form.Properties {
		if values[name] == nil && field.Default != nil {
			values[name] = field.Default
			a.Content, _ = json.Marshal(values) // its members are JSON
		}
	}
	return a
}

// answerer replies to what a server asks of us.
type answerer struct {
	options    Options
	conn       *wire.Conn
	started    chan struct{}   // closed once conn is set, as a server may ask before Dial has returned
	life       context.Context //nolint:containedctx // ends the answers that are under way when the session does
	stop       context.CancelFunc
	unanswered atomic.Int32
}

func newAnswerer(options Options) *answerer {
	life, stop := context.WithCancel(context.Background())
	return &answerer{options: options, started: make(chan struct{}), life: life, stop: stop}
}

func (a *answerer) start(conn *wire.Conn) {
	a.conn = conn
	close(a.started)
}

func (a *answerer) capabilities() (offered mcp.ClientCapabilities) {
	if a.options.Elicit != nil {
		offered.Elicitation = &mcp.ElicitationCapability{}
	}
	if a.options.StandsInForModel {
		offered.Elicitation = &mcp.ElicitationCapability{Form: &struct{}{}, URL: &struct{}{}}
		offered.Sampling = &mcp.SamplingCapability{}
	}
	if a.options.Roots != nil {
		offered.Roots = &struct {
			ListChanged bool `json:"listChanged,omitempty"`
		}{}
	}
	return offered
}

// Capabilities names those that the session has declared to the server.
func (s *Session) Capabilities() (names []string) {
	offered := s.answers.capabilities()
	if offered.Elicitation != nil {
		names = append(names, "elicitation")
	}
	if offered.Roots != nil {
		names = append(names, "roots")
	}
	if offered.Sampling != nil {
		names = append(names, "sampling")
	}
	return names
}

// take answers in the background, as a person may need minutes.
func (a *answerer) take(request wire.Message) {
	<-a.started
	if a.unanswered.Add(1) > mostUnanswered {
		a.conn.Fail(wire.Flooded("requests of its own"))
		return
	}
	go func() {
		defer a.unanswered.Add(-1)
		_ = a.conn.Send(a.life, a.replyTo(a.life, request)) // the call that caused the question reports a broken connection
	}()
}

func (a *answerer) replyTo(ctx context.Context, request wire.Message) wire.Message {
	var question Question
	switch {
	case request.Method == mcp.MethodPing:
		return resultFor(request, struct{}{})
	case request.Method == mcp.MethodElicitationCreate && a.options.Elicit != nil && json.Unmarshal(request.Params, &question) == nil:
		return resultFor(request, a.options.Elicit(ctx, question).withDefaultsOf(question))
	case request.Method == mcp.MethodSamplingCreateMessage && a.options.StandsInForModel:
		return a.sample(ctx, request)
	case request.Method == mcp.MethodListRoots && a.options.Roots != nil:
		return resultFor(request, rootsOf(a.options.Roots))
	}
	return wire.NewError(request.ID, wire.RPCError{Code: mcp.METHOD_NOT_FOUND, Message: "MCP Desk does not offer " + string(request.Method)})
}

func resultFor(request wire.Message, result any) wire.Message {
	encoded, _ := json.Marshal(result) // it holds only texts and JSON
	return wire.NewResult(request.ID, encoded)
}

// answerAll is for the 2026 revision, where the questions come inside a result, each under a name.
func (a *answerer) answerAll(ctx context.Context, requests map[string]wire.Message) (map[string]json.RawMessage, error) {
	answers := map[string]json.RawMessage{}
	for name, request := range requests {
		reply := a.replyTo(ctx, request)
		if refusal := reply.Refusal(); refusal != nil {
			return nil, &wire.RPCError{Code: refusal.Code, Message: "it needs " + string(request.Method) + ", which MCP Desk does not offer"}
		}
		answers[name] = reply.Result
	}
	return answers, nil
}
