package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mcpdesk/assets"
	"mcpdesk/server/auth"
	"mcpdesk/server/desk"
	"mcpdesk/server/internal/journal"
	"mcpdesk/server/store"
)

func (t *tool) operation(arguments json.RawMessage) operation {
	op := operation{name: t.name, arguments: arguments, writes: t.effect != reads, audited: t.audited}
	if t.showsWhenBare && decodeStrictly("argument", arguments, &struct{}{}) == nil {
		op.writes, op.audited = false, false
	}
	if t.scope != "" {
		op.rule = t.rule
	}
	return op
}

func (s *Service) call(ctx context.Context, t *tool, op operation) (any, error) {
	return attend(ctx, s, op, func(ctx context.Context) (any, error) { return t.run(ctx, op.arguments) })
}

// toolResult carries a body as structured content, and as the same JSON in text for older clients.
func toolResult(body any, err error) *mcp.CallToolResult {
	if err != nil {
		body = failureOf(err)
	}
	encoded := mustJSON(body)
	return &mcp.CallToolResult{Content: []mcp.Content{mcp.NewTextContent(string(encoded))}, RawStructuredContent: encoded, IsError: err != nil}
}

func (s *Service) mountTools(mcpServer *server.MCPServer, hooks *server.Hooks) {
	for _, t := range s.tools {
		mcpServer.AddTool(t.listing(), func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			op := t.operation(request.Params.RawArguments)
			if meta := request.Params.Meta; meta != nil {
				op.polled = meta.AdditionalFields[assets.PollingKey] == true
				ctx = withProgress(ctx, mcpServer, meta.ProgressToken)
				if key, _ := meta.AdditionalFields[idempotencyKeyField].(string); key != "" {
					ctx = withIdempotencyKey(ctx, key, op)
				}
			}
			if VisitOf(ctx).SignIn != "" && op.rule != nil {
				op.rule = t.ruleForSignIn
			}
			s.noteClient(ctx, true)
			return toolResult(s.call(ctx, t, op)), nil
		})
	}

	hooks.AddAfterListTools(func(ctx context.Context, _ any, _ *mcp.ListToolsRequest, result *mcp.ListToolsResult) {
		s.addPresentRules(ctx, result.Tools)
		s.noteClient(ctx, false)
	})
}

// idempotencyKeyField, in a call's _meta, lets a client repeat a write to a ticket when the answer was lost.
const idempotencyKeyField = "mcpdesk/idempotencyKey"

// withIdempotencyKey binds the client's key to the call, so that a key which is used again swallows no other call.
func withIdempotencyKey(ctx context.Context, key string, op operation) context.Context {
	return store.WithIdempotencyKey(ctx, auth.Digest(fmt.Sprintf("%q %s %s", key, op.name, op.arguments)))
}

// addPresentRules tells the model, in each description, what the settings now ask. It is why the list can change.
func (s *Service) addPresentRules(ctx context.Context, listed []mcp.Tool) {
	state, err := s.settings.Current(ctx)
	if err != nil {
		return // the list is still true, and the first call reports the fault
	}
	for i := range listed {
		t := s.toolNamed(listed[i].Name)
		if t == nil {
			continue
		}
		if rule := t.rule(&state.Settings); rule.Off {
			listed[i].Description += " An admin has switched it off."
		} else if rule.Credential {
			listed[i].Description += fmt.Sprintf(" It needs a credential with the %s scope.", rule.Scope)
		}
	}
}

func (s *Service) toolNamed(name string) *tool {
	if i := slices.IndexFunc(s.tools, func(t *tool) bool { return t.name == name }); i >= 0 {
		return s.tools[i]
	}
	return nil
}

// noteClient records that an MCP client listed the tools, or called one. The app's own probes are not clients.
func (s *Service) noteClient(ctx context.Context, called bool) {
	var named mcp.Implementation
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.ClientInfo != nil {
		named = *info.ClientInfo
	} else if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		named = session.GetClientInfo()
	}
	if named.Name == "" || named.Name == assets.ProbeName {
		return
	}
	client := journal.Client{Name: named.Name, Version: named.Version, Transport: VisitOf(ctx).Transport, LastSeen: desk.Now()}
	if called {
		client.LastCall = &client.LastSeen
	}
	s.journal.Saw(client)
}

type progressKey struct{}

func withProgress(ctx context.Context, mcpServer *server.MCPServer, token mcp.ProgressToken) context.Context {
	if token == nil {
		return ctx
	}
	return context.WithValue(ctx, progressKey{}, func(done, total int) {
		// A client that cannot keep up misses a report, and the next one makes up for it.
		_ = mcpServer.SendNotificationToClient(ctx, "notifications/progress", map[string]any{"progressToken": token, "progress": done, "total": total})
	})
}

// reportProgress tells a client that asked how far its call has come.
func reportProgress(ctx context.Context, done, total int) {
	if report, ok := ctx.Value(progressKey{}).(func(int, int)); ok {
		report(done, total)
	}
}
