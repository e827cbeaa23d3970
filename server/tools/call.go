package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mcpdesk/server/desk"
)

// call is the one way into a tool. It returns the result's body, which is a failure unless ok.
func (s *Service) call(ctx context.Context, t *tool, arguments json.RawMessage) (body any, ok bool) {
	body, err := guarded(func() (any, error) { return t.run(ctx, arguments) })
	s.log.DebugContext(ctx, "tool call", "tool", t.name, "ok", err == nil)
	if err != nil {
		return failureOf(s.refusalOf(ctx, t.name, err)), false
	}
	return body, true
}

// guarded turns a panic into an error, so that it fails one call and not the process.
func guarded[T any](run func() (T, error)) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return run()
}

// refusalOf is what a caller may read of an error. The server's own faults go to the log instead.
func (s *Service) refusalOf(ctx context.Context, operation string, err error) *desk.Refusal {
	if refusal, ok := errors.AsType[*desk.Refusal](err); ok {
		return refusal
	}
	s.log.ErrorContext(ctx, "call failed", "operation", operation, "error", err)
	return &desk.Refusal{Reason: "The server failed while handling this call.", Next: "Try once more. If it fails again, the server's log has the cause."}
}

func failureOf(refusal *desk.Refusal) failure {
	return failure{outcome: outcome{Next: refusal.Next}, Error: refusal.Reason}
}

// toolResult carries body as structured content, and as the same JSON in text for older clients.
func toolResult(body any, ok bool) *mcp.CallToolResult {
	encoded := mustJSON(body)
	return &mcp.CallToolResult{Content: []mcp.Content{mcp.NewTextContent(string(encoded))}, RawStructuredContent: encoded, IsError: !ok}
}

// unlisted receives the calls to names that are not tools. mcp-go would answer those with a bare
// "not found", and has no fallback handler, so a hook redirects them here and another hides it.
const unlisted = "_unlisted"

func (s *Service) mountTools(mcpServer *server.MCPServer, hooks *server.Hooks) {
	for _, t := range s.tools {
		mcpServer.AddTool(t.listing(), func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return toolResult(s.call(ctx, t, request.Params.RawArguments)), nil
		})
	}

	mcpServer.AddTool(mcp.NewTool(unlisted), answerUnlisted)
	hooks.AddBeforeCallTool(func(_ context.Context, _ any, request *mcp.CallToolRequest) {
		if name := request.Params.Name; name == unlisted || mcpServer.GetTool(name) == nil {
			request.Params.Name, request.Params.Arguments = unlisted, name
		}
	})
	hooks.AddAfterListTools(func(_ context.Context, _ any, _ *mcp.ListToolsRequest, result *mcp.ListToolsResult) {
		result.Tools = slices.DeleteFunc(result.Tools, func(t mcp.Tool) bool { return t.Name == unlisted })
	})
}

func answerUnlisted(_ context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	name, _ := request.Params.Arguments.(string)
	if replacement, ok := retired[name]; ok {
		return toolResult(failureOf(&desk.Refusal{
			Reason: fmt.Sprintf("%s was retired. Its replacement is %s.", name, replacement),
			Next:   "Call " + replacement + ".",
		}), false), nil
	}
	return nil, protocolError(mcp.INVALID_PARAMS, nil,
		&desk.Refusal{Reason: "There is no tool " + desk.Quote(name) + ".", Next: "Call describe_server to see the tools."})
}

// rpcError is a JSON-RPC error with a code of our choosing.
type rpcError mcp.JSONRPCErrorDetails

func (e rpcError) Error() string { return e.Message }

func (e rpcError) JSONRPCError() mcp.JSONRPCError {
	return mcp.JSONRPCError{Error: mcp.JSONRPCErrorDetails(e)}
}

func protocolError(code int, data any, refusal *desk.Refusal) error {
	return server.NewHandlerError(rpcError{Code: code, Message: refusal.Error(), Data: data})
}
