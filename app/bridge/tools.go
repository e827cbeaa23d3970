package bridge

import (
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

// listTimeout is brief, so that a server that is starting does not hold up the list of the rest.
const listTimeout = 10 * time.Second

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
	protocol := server.NewMCPServer(assets.BridgeName, assets.Version,
		server.WithToolCapabilities(false),
		server.WithHooks(tracingHooks(b.options.Tracing.Tap(b.hide))),
		server.WithInstructions("Reach the tools of the user's editor extensions and other MCP servers: "+
			"list_providers, then get_tool_info, then execute_tool."))
	readOnly, harmless := mcp.WithReadOnlyHintAnnotation(true), mcp.WithDestructiveHintAnnotation(false)

	list := mcp.NewTool("list_providers", readOnly, harmless,
		mcp.WithDescription("Lists the editor extensions and MCP servers that have tools, whether the user has allowed each, and their toolIds."))
	describe := mcp.NewTool("get_tool_info", readOnly, harmless, mcp.WithInputSchema[toolArguments](),
		mcp.WithDescription("Gives one tool's description, and the schema of its params."))
	execute := mcp.NewTool("execute_tool", mcp.WithInputSchema[executeSchema](),
		mcp.WithDescription("Runs a tool of a provider that the user has allowed."))

	relay := &relay{timeout: b.options.Timeout}
	protocol.AddTool(list, relay.wrap(handlerOf(b.options, b.listProviders)))
	protocol.AddTool(describe, relay.wrap(handlerOf(b.options, b.getToolInfo)))
	protocol.AddTool(execute, relay.wrap(handlerOf(b.options, b.executeTool)))
	return protocol
}

type providerList struct {
	Providers []listedProvider `json:"providers"`
}

// listedProvider is a Provider as a model may see it: without a server's command line.
type listedProvider struct {
	ID      string       `json:"id"`
	Kind    string       `json:"kind"`
	Name    string       `json:"name,omitempty"`
	Editors []string     `json:"editors"`
	Allowed bool         `json:"allowed"`
	Tools   []listedTool `json:"tools"`
	// Error says why its tools are not listed.
	Error *fault `json:"error,omitempty"`
}

type listedTool struct {
	ToolID      string `json:"toolId"`
	Description string `json:"description"`
}

func (b *Bridge) listProviders(ctx context.Context, _ struct{}) (data, *fault) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	providers := b.currentProviders()
	listed := make([]listedProvider, len(providers.All))
	var asking sync.WaitGroup
	for i, p := range providers.All {
		asking.Go(func() { listed[i] = b.listProvider(ctx, p) })
	}
	asking.Wait()
	return data{Result: providerList{listed}, Metadata: metadata{Notes: providers.Notes}}, nil
}

func (b *Bridge) listProvider(ctx context.Context, p Provider) listedProvider {
	tools, failed := b.toolsOf(ctx, p, false)
	listed := listedProvider{ID: p.ID, Kind: p.Kind, Name: p.Name, Editors: p.Editors, Allowed: p.Allowed, Tools: []listedTool{}, Error: failed}
	for _, tool := range tools {
		firstLine, _, _ := strings.Cut(strings.TrimSpace(tool.Description), "\n")
		listed.Tools = append(listed.Tools, listedTool{ToolID: p.ID + "/" + tool.Name, Description: fmt.Sprintf("%.200s", firstLine)})
	}
	return listed
}

type toolInfo struct {
	ToolID      string          `json:"toolId"`
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters,omitempty"`
	Allowed     bool            `json:"allowed"`
}

func metadataOf(toolID string, p Provider) metadata {
	return metadata{ToolID: fmt.Sprintf("%.200s", toolID), Provider: p.ID, Kind: p.Kind}
}

func (b *Bridge) getToolInfo(ctx context.Context, given toolArguments) (data, *fault) {
	p, tool, failed := b.findTool(ctx, given.ToolID)
	info := toolInfo{
		ToolID:      p.ID + "/" + tool.Name,
		Name:        tool.Name,
		Description: tool.Description,
		Parameters:  json.RawMessage(tool.InputSchema),
		Allowed:     p.Allowed,
	}
	return data{Result: info, Metadata: metadataOf(given.ToolID, p)}, failed
}

func (b *Bridge) executeTool(ctx context.Context, given executeArguments) (data, *fault) {
	p, tool, failed := b.findTool(ctx, given.ToolID)
	done := data{Metadata: metadataOf(given.ToolID, p)}
	if failed != nil {
		return done, failed
	}
	params := json.RawMessage("{}")
	if given.Params != nil {
		params, _ = json.Marshal(given.Params) // they have just been read
	}
	result, remark, failed := b.execute(ctx, p, tool, params)
	done.Result = result
	if remark != "" {
		done.Metadata.Notes = []string{remark}
	}
	return done, failed
}
