package bridge

import (
	"bytes"
	"context"
	"encoding/json"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mcpdesk/runtime/client"
	"mcpdesk/runtime/redact"
	"mcpdesk/runtime/wire"
)

// maxRepeatedBytes is the largest answer that is sent both as text and as structured content.
// Twice that, with its escapes, stays under the 10 MB at which common clients drop a connection.
const maxRepeatedBytes = 4 << 20

// answer is the result of each of the bridge's tools.
type answer struct {
	Status string `json:"status"`
	Data   *data  `json:"data,omitempty"`
	Error  *fault `json:"error,omitempty"`
}

type data struct {
	Result   any      `json:"result"`
	Metadata metadata `json:"metadata"`
}

type metadata struct {
	ToolID       string   `json:"toolId,omitempty"`
	Provider     string   `json:"provider,omitempty"`
	Kind         string   `json:"kind,omitempty"`
	Milliseconds float64  `json:"durationMs"`
	Notes        []string `json:"notes,omitempty"`
}

// handlerOf gives a tool its arguments, and wraps what it returns in an answer.
func handlerOf[Arguments any](options Options, tool func(context.Context, Arguments) (data, *fault)) server.ToolHandlerFunc {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		began := time.Now()
		var done data
		arguments, failed := decodeArguments[Arguments](request)
		if failed == nil {
			done, failed = tool(ctx, arguments)
		}
		if failed != nil {
			options.Log.Warn("failed", "call", request.Params.Name, "toolId", done.Metadata.ToolID, "code", failed.Code)
			return answer{Status: "error", Error: failed}.asResult()
		}
		options.Log.Debug("answered", "call", request.Params.Name, "toolId", done.Metadata.ToolID)
		done.Metadata.Milliseconds = float64(time.Since(began).Microseconds()) / 1000
		return answer{Status: "success", Data: &done}.asResult()
	}
}

func decodeArguments[Arguments any](request mcp.CallToolRequest) (arguments Arguments, _ *fault) {
	decoder := json.NewDecoder(bytes.NewReader(argumentsOf(request)))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&arguments); err != nil {
		return arguments, faultf(invalidParams, "The arguments do not fit %s.", request.Params.Name).
			withNext("Give toolId as a text, and the tool's own arguments as an object under params.")
	}
	return arguments, nil
}

// argumentsOf keeps them as they came, so that a long number stays exact.
func argumentsOf(request mcp.CallToolRequest) json.RawMessage {
	if raw := request.Params.RawArguments; len(raw) > 0 && string(raw) != "null" {
		return raw
	}
	return json.RawMessage("{}")
}

func (a answer) asResult() (*mcp.CallToolResult, error) {
	encoded, err := json.Marshal(a)
	result := mcp.NewToolResultText(string(encoded))
	if len(encoded) <= maxRepeatedBytes {
		result.StructuredContent = json.RawMessage(encoded)
	}
	result.IsError = a.Error != nil
	return result, err
}

// hide masks the secrets of every server too, as the bridge's own answers repeat theirs.
func (b *Bridge) hide(text string) string {
	for _, opened := range b.children.opened.Range {
		text = opened.(client.Server).Hide(text)
	}
	return redact.Text(text)
}

// tracingHooks shows the bridge's own messages to a tap, which may be nil.
func tracingHooks(tap wire.Tap) *server.Hooks {
	hooks := &server.Hooks{}
	if tap == nil {
		return hooks
	}
	show := func(direction wire.Direction, message any) {
		encoded, _ := json.Marshal(message) // it is on its way over the wire
		tap(direction, encoded)
	}
	hooks.AddOnRequestInitialization(func(_ context.Context, _, message any) error {
		show(wire.Received, message)
		return nil
	})
	hooks.AddOnSuccess(func(_ context.Context, id any, _ mcp.MCPMethod, _, result any) {
		show(wire.Sent, mcp.NewJSONRPCResultResponse(mcp.NewRequestId(id), result))
	})
	hooks.AddOnError(func(_ context.Context, id any, _ mcp.MCPMethod, _ any, err error) {
		show(wire.Sent, mcp.NewJSONRPCError(mcp.NewRequestId(id), mcp.INTERNAL_ERROR, err.Error(), nil))
	})
	return hooks
}
