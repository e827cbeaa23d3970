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

// answerer replies to what a server asks of us.
type answerer struct {
	elicit     func(context.Context, Question) Answer
	conn       *wire.Conn
	started    chan struct{}   // closed once conn is set, as a server may ask before Dial has returned
	life       context.Context //nolint:containedctx // ends the answers that are under way when the session does
	stop       context.CancelFunc
	unanswered atomic.Int32
}

func newAnswerer(elicit func(context.Context, Question) Answer) *answerer {
	life, stop := context.WithCancel(context.Background())
	return &answerer{elicit: elicit, started: make(chan struct{}), life: life, stop: stop}
}

func (a *answerer) start(conn *wire.Conn) {
	a.conn = conn
	close(a.started)
}

func (a *answerer) capabilities() (offered mcp.ClientCapabilities) {
	if a.elicit != nil {
		offered.Elicitation = &mcp.ElicitationCapability{}
	}
	return offered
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
	if request.Method == mcp.MethodPing {
		return wire.NewResult(request.ID, json.RawMessage("{}"))
	}
	var question Question
	if request.Method == mcp.MethodElicitationCreate && a.elicit != nil && json.Unmarshal(request.Params, &question) == nil {
		answer, _ := json.Marshal(a.elicit(ctx, question)) // its content is JSON
		return wire.NewResult(request.ID, answer)
	}
	return wire.NewError(request.ID, wire.RPCError{Code: mcp.METHOD_NOT_FOUND, Message: "MCP Desk does not offer " + string(request.Method)})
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
