package showcase

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

var question = mcp.ElicitationParams{
	Message: "Who are you?",
	RequestedSchema: json.RawMessage(`{
		"type": "object",
		"required": ["name"],
		"properties": {
			"name": {"type": "string", "description": "what to call you"},
			"colour": {"type": "string", "enum": ["red", "green", "blue"], "description": "the one that you like best"}
		}
	}`),
}

// overSSE marks the requests of the legacy transport.
type overSSE struct{}

func (s *Showcase) askUser(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	if answer := server.ElicitationResponse(request.Params.InputResponses, "who"); answer != nil {
		return replyTo(answer), nil
	}
	if !canElicit(ctx) {
		return mcp.NewToolResultError("This client does not offer elicitation, so nobody can be asked."), nil
	}
	if ctx.Value(overSSE{}) != nil && !server.IsModernRequest(ctx) {
		answer, err := s.askOverSSE(ctx)
		if err != nil {
			return mcp.NewToolResultErrorFromErr("no answer came", err), nil
		}
		return replyTo(answer), nil
	}
	// This tool is called again, with the answer.
	return server.NewInputRequestBuilder("").Elicit("who", question).ToolResult(), nil
}

func replyTo(answer *mcp.ElicitationResult) *mcp.CallToolResult {
	var given struct{ Name, Colour string }
	content, _ := json.Marshal(answer.Content) // it was JSON a moment ago
	_ = json.Unmarshal(content, &given)        // an answer of another shape has no name
	switch {
	case answer.Action != mcp.ElicitationResponseActionAccept:
		return mcp.NewToolResultText(fmt.Sprintf("The person chose to %s.", answer.Action))
	case given.Name == "":
		return mcp.NewToolResultError("The answer has no name.")
	case given.Colour == "":
		return mcp.NewToolResultText(fmt.Sprintf("Hello, %s.", given.Name))
	default:
		return mcp.NewToolResultText(fmt.Sprintf("Hello, %s, who likes %s.", given.Name, given.Colour))
	}
}

func canElicit(ctx context.Context) bool {
	if server.IsModernRequest(ctx) {
		offered := server.RequestProtocolInfoFromContext(ctx).ClientCapabilities
		return offered != nil && offered.Elicitation != nil
	}
	session, knows := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo)
	return knows && session.GetClientCapabilities().Elicitation != nil
}

// askOverSSE sends the question itself, because mcp-go's SSE sessions send no requests.
func (s *Showcase) askOverSSE(ctx context.Context) (*mcp.ElicitationResult, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()
	id := rand.Text()
	answered := make(chan *mcp.ElicitationResult, 1)
	s.questions.Store(id, answered)
	defer s.questions.Delete(id)
	request := mcp.JSONRPCRequest{
		JSONRPC: mcp.JSONRPC_VERSION,
		ID:      mcp.NewRequestId(id),
		Request: mcp.Request{Method: string(mcp.MethodElicitationCreate)},
		Params:  question,
	}
	if err := s.sse.SendEventToSession(server.ClientSessionFromContext(ctx).SessionID(), request); err != nil {
		return nil, err
	}
	select {
	case answer := <-answered:
		return answer, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// takeAnswer hands an answer to askOverSSE, and any other message to mcp-go.
func (s *Showcase) takeAnswer(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxMessageBytes))
	if err != nil {
		http.Error(w, "The message is too large, or broke off.", http.StatusRequestEntityTooLarge)
		return
	}
	reply := struct {
		ID     string
		Result *mcp.ElicitationResult
	}{}
	_ = json.Unmarshal(body, &reply) // any other message has no id of ours
	waiting, isAnswer := s.questions.LoadAndDelete(reply.ID)
	if isAnswer {
		if reply.Result == nil { // the client answered with an error
			reply.Result = &mcp.ElicitationResult{}
			reply.Result.Action = mcp.ElicitationResponseActionCancel
		}
		waiting.(chan *mcp.ElicitationResult) <- reply.Result
		w.WriteHeader(http.StatusAccepted)
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	s.sse.MessageHandler().ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), overSSE{}, true)))
}
