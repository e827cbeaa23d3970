package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"strconv"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/runtime/wire"
)

const (
	// mostRounds bounds how often a server of the 2026 revision may answer one request with questions.
	mostRounds    = 10
	cancelTimeout = time.Second
)

// Params are a request's. Their shape differs with the method and the tool.
type Params map[string]any

// Request sends any request, and returns its result as it came. An error is a *wire.RPCError, a *wire.Failure or the
// context's. When the context ends the server is told to stop, and the session stays usable.
func (s *Session) Request(ctx context.Context, method mcp.MCPMethod, params Params) (json.RawMessage, error) {
	result, err := s.request(ctx, method, params)
	// The 2026 revision gives some of the protocol's errors an HTTP status too.
	if failure, ok := errors.AsType[*wire.Failure](err); ok && failure.Reply != nil && !wire.IsDenial(err) {
		if refusal := failure.Reply.Refusal(); refusal != nil {
			return nil, refusal
		}
	}
	return result, err
}

// request repeats the request with our answers, for as long as the server needs more input.
func (s *Session) request(ctx context.Context, method mcp.MCPMethod, given Params) (json.RawMessage, error) {
	params := Params{}
	maps.Copy(params, given)
	for range mostRounds {
		result, err := s.send(ctx, method, params)
		if err != nil || !s.options.Modern {
			return result, err
		}
		needs, needsInput := inputNeededBy(result)
		if !needsInput {
			return result, nil
		}
		params["inputResponses"], err = s.answers.answerAll(ctx, needs.InputRequests)
		if err != nil {
			return nil, err
		}
		delete(params, "requestState")
		if needs.RequestState != "" {
			params["requestState"] = needs.RequestState
		}
	}
	return nil, wire.Flooded("questions")
}

// inputNeeded is how a server of the 2026 revision asks its questions.
type inputNeeded struct {
	ResultType, RequestState string
	InputRequests            map[string]wire.Message
}

func inputNeededBy(result json.RawMessage) (needs inputNeeded, needsInput bool) {
	err := json.Unmarshal(result, &needs)
	return needs, err == nil && needs.ResultType == "input_required"
}

func (s *Session) send(ctx context.Context, method mcp.MCPMethod, params Params) (json.RawMessage, error) {
	if s.options.Modern {
		params = s.withModernMeta(params)
	}
	encoded, err := json.Marshal(params)
	if err != nil {
		return nil, err
	}
	id := json.RawMessage(strconv.FormatInt(s.lastID.Add(1), 10))
	reply, err := s.conn.Call(ctx, wire.NewRequest(id, method, encoded))
	if err != nil {
		if ctx.Err() != nil && method != mcp.MethodInitialize { // which may not be cancelled
			s.cancel(ctx, id)
		}
		return nil, err
	}
	if refusal := reply.Refusal(); refusal != nil {
		return nil, refusal
	}
	if !bytes.HasPrefix(reply.Result, []byte("{")) {
		return nil, &wire.Failure{
			Cause:  wire.NotMCP,
			Detail: "The result of " + string(method) + " is not an object: " + wire.Excerpt(reply.Result) + ".",
			Next:   "Make the server's handler return a result.",
		}
	}
	return reply.Result, nil
}

// withModernMeta says in each request what a handshake would have said once.
func (s *Session) withModernMeta(params Params) Params {
	meta := Params{
		mcp.MetaKeyProtocolVersion:    s.Protocol,
		mcp.MetaKeyClientCapabilities: s.answers.capabilities(),
		mcp.MetaKeyClientInfo:         ourName,
	}
	if s.options.Logs {
		meta[mcp.MetaKeyLogLevel] = mcp.LoggingLevelDebug
	}
	given, _ := params["_meta"].(Params)
	maps.Copy(meta, given)
	params = maps.Clone(params)
	params["_meta"] = meta
	return params
}

// requestBriefly takes back what ctx, which has ended, had begun. Nobody waits for the outcome.
func (s *Session) requestBriefly(ctx context.Context, method mcp.MCPMethod, params Params) {
	ctx, giveUp := context.WithTimeout(context.WithoutCancel(ctx), cancelTimeout)
	defer giveUp()
	_, _ = s.Request(ctx, method, params)
}

func (s *Session) cancel(ctx context.Context, id json.RawMessage) {
	ctx, giveUp := context.WithTimeout(context.WithoutCancel(ctx), cancelTimeout)
	defer giveUp()
	params, _ := json.Marshal(Params{"requestId": id}) // the id is a number
	// A server that cannot be told has stopped anyway.
	_ = s.conn.Send(ctx, wire.NewRequest(nil, mcp.MethodNotificationCancelled, params))
}
