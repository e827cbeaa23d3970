package probe

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

// serverRequest is something that the server asks of us.
type serverRequest struct {
	ID     *mcp.RequestId  `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params,omitempty"`
}

func (s *Session) capabilities() (offered mcp.ClientCapabilities) {
	if s.options.Elicit != nil {
		offered.Elicitation = &mcp.ElicitationCapability{}
	}
	return offered
}

func (s *Session) answer(ctx context.Context, request serverRequest) *transport.JSONRPCResponse {
	reply := &transport.JSONRPCResponse{JSONRPC: mcp.JSONRPC_VERSION}
	var question Question
	switch {
	case request.Method == string(mcp.MethodPing):
		reply.Result = json.RawMessage("{}")
	case request.Method == string(mcp.MethodElicitationCreate) && s.options.Elicit != nil && json.Unmarshal(request.Params, &question) == nil:
		reply.Result, _ = json.Marshal(s.options.Elicit(ctx, question)) // its content is JSON
	default:
		reply.Error = &mcp.JSONRPCErrorDetails{Code: mcp.METHOD_NOT_FOUND, Message: "MCP Desk does not offer " + request.Method}
	}
	return reply
}

// serve answers a request that came over the wire.
func (s *Session) serve(request serverRequest) *transport.JSONRPCResponse {
	s.trace(false, request)
	reply := s.answer(s.life, request)
	reply.ID = *request.ID
	s.trace(true, reply)
	return reply
}

func (s *Session) serveOverStdio(_ context.Context, request transport.JSONRPCRequest) (*transport.JSONRPCResponse, error) {
	params, err := json.Marshal(request.Params)
	return s.serve(serverRequest{&request.ID, request.Method, params}), err
}

// withoutRequests takes the server's requests out of a stream of events, and answers them. mcp-go's
// SSE client would drop them, and its Streamable HTTP one gives a person only 30 s.
func (c *connection) withoutRequests(stream io.ReadCloser) io.ReadCloser {
	passed, pass := io.Pipe()
	go func() {
		lines := bufio.NewScanner(stream)
		lines.Buffer(nil, maxMessageBytes)
		var event, data []byte
		for err := error(nil); err == nil && len(event) <= maxMessageBytes && lines.Scan(); {
			event = append(append(event, lines.Bytes()...), '\n')
			if more, isData := bytes.CutPrefix(lines.Bytes(), []byte("data:")); isData {
				data = append(data, more...)
			} else if len(lines.Bytes()) == 0 {
				if !c.takesRequest(data) {
					_, err = pass.Write(event)
				}
				event, data = event[:0], data[:0]
			}
		}
		_, _ = pass.Write(event) // the reader may have left
		pass.CloseWithError(lines.Err())
	}()
	return struct {
		io.Reader
		io.Closer
	}{passed, closer(func() error { passed.Close(); return stream.Close() })}
}

type closer func() error

func (c closer) Close() error { return c() }

func (c *connection) takesRequest(data []byte) bool {
	var request serverRequest
	like := c.lastPost.Load()
	if json.Unmarshal(data, &request) != nil || request.ID == nil || request.Method == "" || like == nil {
		return false
	}
	if c.answering.Add(1) > maxQuestions {
		c.cancel()
		return true
	}
	go func() {
		defer c.answering.Add(-1)
		body, _ := json.Marshal(c.serve(request))                                                                   // it is made of JSON
		post, _ := http.NewRequestWithContext(c.aborted, http.MethodPost, like.URL.String(), bytes.NewReader(body)) // that URL has been used
		post.Header = like.Header.Clone()
		if response, err := c.inner.RoundTrip(post); err == nil {
			response.Body.Close()
		}
	}()
	return true
}
