package tools

import (
	"context"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mcpdesk/server/desk"
)

// fallback answers requests for a tool, prompt or resource that does not exist, and says what to use instead.
// mcp-go would say only "not found", and has no fallback handler. So one hook redirects such a request
// to a placeholder, with the requested name as its argument, and another keeps the placeholder out of the lists.
type fallback struct {
	mcp        *server.MCPServer
	middleware *Middleware
	registry   *registry
}

const placeholder = "_unlisted"

func (f fallback) mount(hooks *server.Hooks) {
	f.mountTool(hooks)
	f.mountPrompt(hooks)
	f.mountResource(hooks)
}

func (f fallback) mountTool(hooks *server.Hooks) {
	f.mcp.AddTool(mcp.NewTool(placeholder), f.answerTool)
	hooks.AddBeforeCallTool(func(_ context.Context, _ any, request *mcp.CallToolRequest) {
		if name := request.Params.Name; name == placeholder || f.mcp.GetTool(name) == nil {
			request.Params.Name, request.Params.Arguments = placeholder, name
		}
	})
	hooks.AddAfterListTools(func(_ context.Context, _ any, _ *mcp.ListToolsRequest, result *mcp.ListToolsResult) {
		result.Tools = slices.DeleteFunc(result.Tools, func(t mcp.Tool) bool { return t.Name == placeholder })
	})
}

func (f fallback) mountPrompt(hooks *server.Hooks) {
	f.mcp.AddPrompt(mcp.Prompt{Name: placeholder}, func(_ context.Context, request mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		name := request.Params.Arguments[placeholder]
		refusal := desk.Refuse("Choose from "+strings.Join(promptNames(), ", ")+".", "There is no prompt %s.", desk.Quote(name))
		return nil, protocolError(refusal)
	})
	hooks.AddBeforeGetPrompt(func(_ context.Context, _ any, request *mcp.GetPromptRequest) {
		if name := request.Params.Name; name == placeholder || f.mcp.ListPrompts()[name] == nil {
			request.Params.Name, request.Params.Arguments = placeholder, map[string]string{placeholder: name}
		}
	})
	hooks.AddAfterListPrompts(func(_ context.Context, _ any, _ *mcp.ListPromptsRequest, result *mcp.ListPromptsResult) {
		result.Prompts = slices.DeleteFunc(result.Prompts, func(p mcp.Prompt) bool { return p.Name == placeholder })
	})
}

func (f fallback) mountResource(hooks *server.Hooks) {
	f.mcp.AddResource(mcp.Resource{URI: placeholder}, func(ctx context.Context, request mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
		uri, _ := request.Params.Arguments[placeholder].(string)
		refusal := desk.Refuse("Read one of "+strings.Join(f.registry.resourceURIs(), ", ")+".", "There is no resource %s.", desk.Quote(uri))
		return nil, resourceError(ctx, notFound{refusal}, uri)
	})
	hooks.AddBeforeReadResource(func(_ context.Context, _ any, request *mcp.ReadResourceRequest) {
		if uri := request.Params.URI; !f.mayBeServed(uri) {
			request.Params.URI, request.Params.Arguments = placeholder, map[string]any{placeholder: uri}
		}
	})
	hooks.AddAfterListResources(func(_ context.Context, _ any, _ *mcp.ListResourcesRequest, result *mcp.ListResourcesResult) {
		result.Resources = slices.DeleteFunc(result.Resources, func(r mcp.Resource) bool { return r.URI == placeholder })
	})
}

// mayBeServed goes by the scheme, since mcp-go does not say which templates it has.
func (f fallback) mayBeServed(uri string) bool {
	scheme, key, _ := strings.Cut(uri, "://")
	for _, r := range f.registry.resources {
		if strings.HasPrefix(r.uri, scheme+"://") {
			return r.uri == uri || (r.isTemplate() && key != "")
		}
	}
	for listed := range f.mcp.ListResources() {
		if strings.HasPrefix(listed, scheme+"://") {
			return true
		}
	}
	return false
}

func (f fallback) answerTool(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	name, _ := request.Params.Arguments.(string)
	replacement, isRetired := retired[name]
	op := operation{name: "unknown tool", rule: openRule}
	_, err := handle(ctx, f.middleware, op, func(context.Context) (any, error) {
		if isRetired {
			return nil, desk.Refuse("Call "+replacement+".", "%s was retired. Its replacement is %s.", name, replacement)
		}
		return nil, desk.Refuse("Call describe_server to see the tools.", "There is no tool %s.", desk.Quote(name))
	})
	if isRetired || failureOf(err).Denied {
		return toolResult(nil, err), nil
	}
	return nil, protocolError(err)
}
