package tools

import (
	"context"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mcpdesk/assets"
	"mcpdesk/server/auth"
	"mcpdesk/server/desk"
	"mcpdesk/server/internal/journal"
	"mcpdesk/server/store"
)

// toolResult carries a body as structured content, and as the same JSON in text for older clients.
func toolResult(body any, err error) *mcp.CallToolResult {
	if err != nil {
		body = failureOf(err)
	}
	encoded := mustJSON(body)
	return &mcp.CallToolResult{
		Content:              []mcp.Content{mcp.NewTextContent(string(encoded))},
		RawStructuredContent: encoded,
		IsError:              err != nil,
	}
}

// toolEndpoint answers tools/list and tools/call.
type toolEndpoint struct {
	mcp        *server.MCPServer
	middleware *Middleware
	registry   *registry
	journal    *journal.Journal
}

func (e toolEndpoint) mount(hooks *server.Hooks) {
	for _, t := range e.registry.tools {
		e.mcp.AddTool(t.listing(), func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return toolResult(e.call(ctx, t, request)), nil
		})
	}
	hooks.AddAfterListTools(func(ctx context.Context, _ any, _ *mcp.ListToolsRequest, result *mcp.ListToolsResult) {
		e.addCurrentRules(ctx, result.Tools)
		e.noteClient(ctx, false)
	})
}

func (e toolEndpoint) call(ctx context.Context, t *tool, request mcp.CallToolRequest) (any, error) {
	op := t.operation(request.Params.RawArguments)
	if meta := request.Params.Meta; meta != nil {
		op.polled = meta.AdditionalFields[assets.PollingKey] == true
		ctx = withProgress(ctx, e.mcp, meta.ProgressToken)
		if key, _ := meta.AdditionalFields[idempotencyKeyField].(string); key != "" {
			ctx = withIdempotencyKey(ctx, key, op)
		}
	}
	if RequestInfoOf(ctx).SignIn != "" && op.rule != nil {
		op.rule = t.ruleForSignIn
	}
	e.noteClient(ctx, true)
	return e.middleware.callTool(ctx, t, op)
}

// idempotencyKeyField, in a call's _meta, lets a client repeat a write to a ticket when the answer was lost.
const idempotencyKeyField = "mcpdesk/idempotencyKey"

// withIdempotencyKey binds the client's key to the call, so that a different call with the same key still runs.
func withIdempotencyKey(ctx context.Context, key string, op operation) context.Context {
	return store.WithIdempotencyKey(ctx, auth.Digest(fmt.Sprintf("%q %s %s", key, op.name, op.arguments)))
}

// addCurrentRules tells the model, in each description, what the settings now ask. This is why the list can change.
func (e toolEndpoint) addCurrentRules(ctx context.Context, listed []mcp.Tool) {
	state, err := e.middleware.settings.Current(ctx)
	if err != nil {
		return // the list is still true, and the first call reports the fault
	}
	for i := range listed {
		t := e.registry.tool(listed[i].Name)
		if t == nil {
			continue
		}
		rule := t.rule(&state.Settings)
		if rule.Off {
			listed[i].Description += " An admin has switched it off."
		} else if rule.Credential {
			listed[i].Description += fmt.Sprintf(" It needs a credential with the %s scope.", rule.Scope)
		}
	}
}

// noteClient records that an MCP client listed the tools, or called one. The app's own probes are not clients.
func (e toolEndpoint) noteClient(ctx context.Context, called bool) {
	var named mcp.Implementation
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.ClientInfo != nil {
		named = *info.ClientInfo
	} else if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		named = session.GetClientInfo()
	}
	if named.Name == "" || named.Name == assets.ProbeName {
		return
	}
	client := journal.Client{Name: named.Name, Version: named.Version, Transport: RequestInfoOf(ctx).Transport, LastSeen: desk.Now()}
	if called {
		client.LastCall = &client.LastSeen
	}
	e.journal.RecordClient(client)
}
