package tools

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

type progressKey struct{}

func withProgress(ctx context.Context, mcpServer *server.MCPServer, token mcp.ProgressToken) context.Context {
	if token == nil {
		return ctx
	}
	return context.WithValue(ctx, progressKey{}, func(done, total int) {
		params := map[string]any{"progressToken": token, "progress": done, "total": total}
		// A client that cannot keep up misses a report, and the next one makes up for it.
		_ = mcpServer.SendNotificationToClient(ctx, "notifications/progress", params)
	})
}

// reportProgress tells a client that asked how far its call has come.
func reportProgress(ctx context.Context, done, total int) {
	if report, ok := ctx.Value(progressKey{}).(func(int, int)); ok {
		report(done, total)
	}
}
