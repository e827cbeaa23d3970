package tools

import (
	"github.com/mark3labs/mcp-go/server"

	"mcpdesk/assets"
	"mcpdesk/server/internal/journal"
)

const instructions = "This is a help desk. Call describe_server first to learn what you may do. " +
	"Read everything through run_query, and ask get_schema for its fields and filters. " +
	"Pass requester_email when you create a ticket, or a bot will own it. " +
	"Every result has a `next` sentence: follow it, above all when a call is denied."

// newMCPServer puts the tables on mcp-go's protocol server.
func newMCPServer(middleware *Middleware, tables *registry, notifier *Notifier, calls *journal.Journal) *server.MCPServer {
	hooks := &server.Hooks{}
	completions := completer{middleware: middleware, registry: tables}
	mcpServer := server.NewMCPServer(assets.ServerName, assets.Version,
		server.WithInstructions(instructions),
		server.WithToolCapabilities(true),
		server.WithResourceCapabilities(true, false),
		server.WithPromptCapabilities(false),
		server.WithLogging(),
		server.WithCompletions(),
		server.WithResourceCompletionProvider(completions),
		server.WithPromptCompletionProvider(completions),
		server.WithHooks(hooks),
	)
	toolEndpoint{mcp: mcpServer, middleware: middleware, registry: tables, journal: calls}.mount(hooks)
	mountResources(mcpServer, middleware, tables.resources)
	mountPrompts(mcpServer, middleware)
	fallback{mcp: mcpServer, middleware: middleware, registry: tables}.mount(hooks)
	notifier.mount(hooks)
	return mcpServer
}
