package tools

import (
	"context"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mcpdesk/server/desk"
)

// unlisted receives the requests for a tool, prompt or resource that does not exist. mcp-go would answer
// those with a bare "not found", and has no fallback handler, so a hook redirects them here and another hides it.
const unlisted = "_unlisted"

func (s *Service) mountUnlisted(mcpServer *server.MCPServer, hooks *server.Hooks) {
	mcpServer.AddTool(mcp.NewTool(unlisted), s.answerUnlisted)
	hooks.AddBeforeCallTool(func(_ context.Context, _ any, request *mcp.CallToolRequest) {
		if name := request.Params.Name; name == unlisted || mcpServer.GetTool(name) == nil {
			request.Params.Name, request.Params.Arguments = unlisted, name
		}
	})
	hooks.AddAfterListTools(func(_ context.Context, _ any, _ *mcp.ListToolsRequest, result *mcp.ListToolsResult) {
		result.Tools = slices.DeleteFunc(result.Tools, func(t mcp.Tool) bool { return t.Name == unlisted })
	})

	mcpServer.AddPrompt(mcp.Prompt{Name: unlisted}, func(_ context.Context, request mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		refusal := desk.Refuse("Choose from "+strings.Join(promptNames(), ", ")+".", "There is no prompt %s.", desk.Quote(request.Params.Arguments[unlisted]))
		return nil, protocolError(refusal, "", false)
	})
	hooks.AddBeforeGetPrompt(func(_ context.Context, _ any, request *mcp.GetPromptRequest) {
		if name := request.Params.Name; name == unlisted || mcpServer.ListPrompts()[name] == nil {
			request.Params.Name, request.Params.Arguments = unlisted, map[string]string{unlisted: name}
		}
	})
	hooks.AddAfterListPrompts(func(_ context.Context, _ any, _ *mcp.ListPromptsRequest, result *mcp.ListPromptsResult) {
		result.Prompts = slices.DeleteFunc(result.Prompts, func(p mcp.Prompt) bool { return p.Name == unlisted })
	})

	mcpServer.AddResource(mcp.Resource{URI: unlisted}, func(ctx context.Context, request mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
		uri, _ := request.Params.Arguments[unlisted].(string)
		refusal := desk.Refuse("Read one of "+strings.Join(s.resourceURIs(), ", ")+".", "There is no resource %s.", desk.Quote(uri))
		return nil, protocolError(notFound{refusal}, uri, server.IsModernRequest(ctx))
	})
	hooks.AddBeforeReadResource(func(_ context.Context, _ any, request *mcp.ReadResourceRequest) {
		if uri := request.Params.URI; !s.mayBeServed(mcpServer, uri) {
			request.Params.URI, request.Params.Arguments = unlisted, map[string]any{unlisted: uri}
		}
	})
	hooks.AddAfterListResources(func(_ context.Context, _ any, _ *mcp.ListResourcesRequest, result *mcp.ListResourcesResult) {
		result.Resources = slices.DeleteFunc(result.Resources, func(r mcp.Resource) bool { return r.URI == unlisted })
	})
}

// mayBeServed goes by the scheme, since mcp-go does not say which templates it has.
func (s *Service) mayBeServed(mcpServer *server.MCPServer, uri string) bool {
	scheme, key, _ := strings.Cut(uri, "://")
	for _, r := range s.resourceTable() {
		if strings.HasPrefix(r.uri, scheme+"://") {
			return r.uri == uri || r.complete != nil && key != ""
		}
	}
	for listed := range mcpServer.ListResources() {
		if strings.HasPrefix(listed, scheme+"://") {
			return true
		}
	}
	return false
}

func (s *Service) answerUnlisted(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	name, _ := request.Params.Arguments.(string)
	replacement, isRetired := retired[name]
	op := operation{name: "unknown tool", rule: anyone}
	_, err := attend(ctx, s, op, func(context.Context) (any, error) {
		if isRetired {
			return nil, desk.Refuse("Call "+replacement+".", "%s was retired. Its replacement is %s.", name, replacement)
		}
		return nil, desk.Refuse("Call describe_server to see the tools.", "There is no tool %s.", desk.Quote(name))
	})
	if isRetired || failureOf(err).Denied {
		return toolResult(nil, err), nil
	}
	return nil, protocolError(err, "", false)
}
