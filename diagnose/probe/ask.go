package probe

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/assets"
)

// Options are what a session needs beyond a handshake. Each function may be nil, and is called from any goroutine.
type Options struct {
	// Modern speaks the 2026 revision, which has no handshake.
	Modern bool
	// Listen opens the stream on which a legacy HTTP server speaks unasked.
	Listen bool
	// Hear gets each notification. It must not block.
	Hear func(method string, params json.RawMessage)
	// Elicit answers the server's questions. Without it the server is told not to ask.
	Elicit func(context.Context, Question) Answer
	// Trace sees every message.
	Trace func(sent bool, message json.RawMessage)
	// Closed runs after Close.
	Closed func()
}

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

// RPCError is a request that the server turned down in the protocol's own way.
type RPCError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *RPCError) Error() string {
	return fmt.Sprintf("the server answered with error %d: %s", e.Code, e.Message)
}

// Open is Connect with options.
func Open(ctx context.Context, target Target, options Options) (*Session, error) {
	s := newSession(options)
	wire, under, err := s.reach(target)
	if err != nil {
		s.end()
		return nil, err
	}
	s.attach(target, wire, under)
	if options.Hear != nil {
		s.client.OnNotification(func(notification mcp.JSONRPCNotification) {
			params, _ := json.Marshal(notification.Params) // it was JSON a moment ago
			options.Hear(notification.Method, params)
		})
	}
	if err := s.shakeHands(ctx); err != nil {
		return nil, err
	}
	if options.Modern && !mcp.IsModernProtocol(s.Protocol) {
		s.Close()
		return nil, &Failure{Cause: Refused, Detail: "The server does not speak the revision " + mcp.ProtocolVersion20260728 + ".", Next: "Connect with a handshake."}
	}
	return s, nil
}

func newSession(options Options) *Session {
	s := &Session{options: &options, lifetime: &lifetime{}}
	s.life, s.end = context.WithCancel(context.Background())
	return s
}

// Params are a request's. Their shape differs with the method and the tool.
type Params map[string]any

// Ask sends any request, and returns its result as it came. An error is an *RPCError, a *Failure or the
// context's. When the context ends the server is told to stop, and the session stays usable.
func (s *Session) Ask(ctx context.Context, method string, params Params) (json.RawMessage, error) {
	const mostRounds = 10
	asking := Params{}
	maps.Copy(asking, params)
	for range mostRounds {
		result, err := s.send(ctx, method, asking)
		var needs struct {
			ResultType, RequestState string
			InputRequests            map[string]serverRequest
		}
		if err != nil || !s.options.Modern || json.Unmarshal(result, &needs) != nil || needs.ResultType != "input_required" {
			return result, err
		}
		answers := map[string]json.RawMessage{}
		for name, request := range needs.InputRequests {
			reply := s.answer(ctx, request)
			if reply.Error != nil {
				return nil, &RPCError{reply.Error.Code, "it needs " + request.Method + ", which MCP Desk does not offer"}
			}
			answers[name] = reply.Result
		}
		if asking["inputResponses"] = answers; needs.RequestState != "" {
			asking["requestState"] = needs.RequestState
		}
	}
	return nil, flooded("questions")
}

func (s *Session) send(ctx context.Context, method string, params Params) (json.RawMessage, error) {
	request := transport.JSONRPCRequest{JSONRPC: mcp.JSONRPC_VERSION, ID: s.nextID(), Method: method, Params: params}
	if s.options.Modern {
		request.Params, request.Header = s.inModernForm(method, params)
	}
	type outcome struct {
		response *transport.JSONRPCResponse
		err      error
	}
	done := make(chan outcome, 1)
	go func() { // a server that does not read would block the write
		response, err := s.client.GetTransport().(tapped).exchange(ctx, request)
		done <- outcome{response, err}
	}()
	var got outcome
	select {
	case got = <-done:
	case <-ctx.Done():
	}
	switch {
	case got.response != nil && got.response.Error != nil:
		return nil, &RPCError{got.response.Error.Code, got.response.Error.Message}
	case got.response != nil && !bytes.HasPrefix(got.response.Result, []byte("{")):
		return nil, &Failure{Cause: NotMCP, Detail: "The result of " + method + " is not an object: " + excerpt(got.response.Result) + ".", Next: "Make the server's handler return a result."}
	case got.response != nil:
		return got.response.Result, nil
	case ctx.Err() != nil:
		s.cancel(request.ID)
		return nil, ctx.Err()
	}
	return nil, s.failure(transport.NewError(got.err))
}

func (s *Session) inModernForm(method string, params Params) (Params, http.Header) {
	meta := Params{
		mcp.MetaKeyProtocolVersion: s.Protocol, mcp.MetaKeyClientCapabilities: s.capabilities(),
		mcp.MetaKeyClientInfo: mcp.Implementation{Name: assets.ProbeName, Version: assets.Version},
	}
	given, _ := params["_meta"].(Params)
	maps.Copy(meta, given)
	params = maps.Clone(params)
	params["_meta"] = meta
	encoded, _ := json.Marshal(params) // a fault shows when it is sent
	header := http.Header{}
	for name, value := range mcp.StandardHeaders(s.Protocol, mcp.MCPMethod(method), encoded) {
		header.Set(name, value)
	}
	return params, header
}

// cancel is needless over modern Streamable HTTP, where closing the request is the cancellation.
func (s *Session) cancel(id mcp.RequestId) {
	if s.options.Modern && s.streamable {
		return
	}
	ctx, giveUp := context.WithTimeout(s.life, goodbyeTimeout)
	go func() {
		defer giveUp()
		_ = s.client.GetTransport().SendNotification(ctx, mcp.JSONRPCNotification{JSONRPC: mcp.JSONRPC_VERSION, Notification: mcp.Notification{
			Method: string(mcp.MethodNotificationCancelled), Params: mcp.NotificationParams{AdditionalFields: Params{"requestId": id}},
		}}) // a server that is gone has stopped
	}()
	<-ctx.Done()
}

// EndInput closes the input of the server's process, and reports whether that then ends by itself and well.
func (s *Session) EndInput(ctx context.Context) bool {
	process, isChild := s.link.(*child)
	if !isChild || process.stdin.Close() != nil {
		return false
	}
	select {
	case <-process.exited:
		return process.command.ProcessState.Success()
	case <-ctx.Done():
		return false
	}
}
