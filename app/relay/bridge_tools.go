package relay

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mcpdesk/assets"
)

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

type toolArguments struct {
	ToolID string `json:"toolId" jsonschema:"provider/tool, as list_providers gives it"`
}

type executeArguments struct {
	toolArguments
	Params map[string]json.RawMessage `json:"params,omitempty"`
}

// executeSchema is executeArguments as a client sees it: the shape of params is each tool's own.
type executeSchema struct {
	toolArguments
	Params map[string]any `json:"params,omitempty" jsonschema:"the tool's arguments, as get_tool_info describes them"`
}

func (b *Bridge) newServer() *server.MCPServer {
	s := server.NewMCPServer(assets.BridgeName, assets.Version, server.WithToolCapabilities(false), server.WithRecovery(), server.WithHooks(b.tracing()),
		server.WithInstructions("Reach the tools of the user's editor extensions and other MCP servers: list_providers, then get_tool_info, then execute_tool."))
	reads := []mcp.ToolOption{mcp.WithReadOnlyHintAnnotation(true), mcp.WithDestructiveHintAnnotation(false)}
	s.AddTool(mcp.NewTool("list_providers", append(reads, mcp.WithDescription("Lists the editor extensions and MCP servers that have tools, whether the user has allowed each, and their toolIds."))...),
		answering(b, b.listProviders))
	s.AddTool(mcp.NewTool("get_tool_info", append(reads, mcp.WithInputSchema[toolArguments](), mcp.WithDescription("Gives one tool's description, and the schema of its params."))...),
		answering(b, b.getToolInfo))
	s.AddTool(mcp.NewTool("execute_tool", mcp.WithInputSchema[executeSchema](), mcp.WithDescription("Runs a tool of a provider that the user has allowed.")),
		answering(b, b.executeTool))
	return s
}

func (b *Bridge) tracing() *server.Hooks {
	hooks := &server.Hooks{}
	if b.Trace == nil {
		return hooks
	}
	show := func(sent bool, message any) {
		encoded, _ := json.Marshal(message) // it is on its way over the wire
		b.Trace(sent, encoded)
	}
	hooks.AddOnRequestInitialization(func(_ context.Context, _, message any) error {
		show(false, message)
		return nil
	})
	hooks.AddOnSuccess(func(_ context.Context, id any, _ mcp.MCPMethod, _, result any) {
		show(true, mcp.NewJSONRPCResultResponse(mcp.NewRequestId(id), result))
	})
	hooks.AddOnError(func(_ context.Context, id any, _ mcp.MCPMethod, _ any, err error) {
		show(true, mcp.NewJSONRPCError(mcp.NewRequestId(id), mcp.INTERNAL_ERROR, err.Error(), nil))
	})
	return hooks
}

func answering[T any](b *Bridge, do func(context.Context, T) (data, *fault)) server.ToolHandlerFunc {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		ctx, cancel := context.WithTimeout(ctx, b.Timeout)
		defer cancel()
		began, reply := time.Now(), answer{Status: "error"}
		var given T
		var done data
		arguments := json.NewDecoder(bytes.NewReader(argumentsOf(request)))
		if arguments.DisallowUnknownFields(); arguments.Decode(&given) != nil {
			reply.Error = faultf(invalidParams, "Give toolId as a text, and the tool's own arguments as an object under params.", "The arguments do not fit %s.", request.Params.Name)
		} else if done, reply.Error = do(ctx, given); reply.Error == nil {
			done.Metadata.Milliseconds = float64(time.Since(began).Microseconds()) / 1000
			reply.Status, reply.Data = "success", &done
		}
		if reply.Error != nil {
			b.Log.Warn("failed", "call", request.Params.Name, "toolId", done.Metadata.ToolID, "code", reply.Error.Code)
		} else {
			b.Log.Debug("answered", "call", request.Params.Name, "toolId", done.Metadata.ToolID)
		}
		encoded, err := json.Marshal(reply)
		result := mcp.NewToolResultStructured(json.RawMessage(encoded), string(encoded))
		result.IsError = reply.Error != nil
		return result, err
	}
}

// argumentsOf keeps them as they came, so that a long number stays exact.
func argumentsOf(request mcp.CallToolRequest) json.RawMessage {
	if raw := request.Params.RawArguments; len(raw) > 0 && string(raw) != "null" {
		return raw
	}
	return json.RawMessage("{}")
}

type listedProvider struct {
	Provider
	Tools []listedTool `json:"tools"`
	// Error says why its tools are not listed.
	Error *fault `json:"error,omitempty"`
}

type listedTool struct {
	ToolID      string `json:"toolId"`
	Description string `json:"description"`
}

// listProviders waits only briefly for a server that is starting, so that it does not hold up the rest.
func (b *Bridge) listProviders(ctx context.Context, _ struct{}) (data, *fault) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	providers, notes := b.look()
	all := make([]listedProvider, len(providers))
	var asking sync.WaitGroup
	for i, p := range providers {
		asking.Go(func() {
			tools, failed := b.toolsOf(ctx, p, false)
			all[i] = listedProvider{p, []listedTool{}, failed}
			for _, tool := range tools {
				first, _, _ := strings.Cut(strings.TrimSpace(tool.Description), "\n")
				all[i].Tools = append(all[i].Tools, listedTool{p.ID + "/" + tool.Name, fmt.Sprintf("%.200s", first)})
			}
		})
	}
	asking.Wait()
	return data{struct {
		Providers []listedProvider `json:"providers"`
	}{all}, metadata{Notes: notes}}, nil
}

func (b *Bridge) getToolInfo(ctx context.Context, given toolArguments) (data, *fault) {
	p, tool, failed := b.find(ctx, strings.TrimSpace(given.ToolID))
	about := metadata{ToolID: fmt.Sprintf("%.200s", given.ToolID), Provider: p.ID, Kind: p.Kind}
	return data{struct {
		ToolID      string          `json:"toolId"`
		Name        string          `json:"name"`
		Description string          `json:"description"`
		Parameters  json.RawMessage `json:"parameters,omitempty"`
		Allowed     bool            `json:"allowed"`
	}{p.ID + "/" + tool.Name, tool.Name, tool.Description, json.RawMessage(tool.InputSchema), p.Allowed}, about}, failed
}

func (b *Bridge) executeTool(ctx context.Context, given executeArguments) (data, *fault) {
	p, tool, failed := b.find(ctx, strings.TrimSpace(given.ToolID))
	done := data{Metadata: metadata{ToolID: fmt.Sprintf("%.200s", given.ToolID), Provider: p.ID, Kind: p.Kind}}
	if failed != nil {
		return done, failed
	}
	params := json.RawMessage("{}")
	if given.Params != nil {
		params, _ = json.Marshal(given.Params) // they have just been read
	}
	result, remark, failed := b.execute(ctx, p, tool, params)
	if done.Result = result; remark != "" {
		done.Metadata.Notes = []string{remark}
	}
	return done, failed
}
