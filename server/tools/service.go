// Package tools offers the desk to MCP clients, as tools and resources.
package tools

import (
	"context"
	"log/slog"

	"github.com/mark3labs/mcp-go/server"

	"mcpdesk/assets"
	"mcpdesk/server/desk"
)

// Store is what the tools need of a store, beyond the desk's data.
type Store interface {
	desk.Store
	ID() string
	Ping(ctx context.Context) error
}

// Service answers the tools and resources. Every transport of a process shares one.
type Service struct {
	store   Store
	desk    *desk.Desk
	log     *slog.Logger
	tools   []*tool
	queries []*query
}

// New returns a Service over store.
func New(store Store, log *slog.Logger) *Service {
	s := &Service{store: store, desk: desk.New(store), log: log}
	s.tools, s.queries = s.toolTable(), s.queryTable()
	return s
}

// ToolCount is the number of tools that tools/list returns.
func (s *Service) ToolCount() int { return len(s.tools) }

const instructions = "This is a help desk. Call describe_server first to learn what you may do. " +
	"Read everything through run_query, and ask get_schema for its fields and filters. " +
	"Pass requester_email when you create a ticket, or a bot will own it. " +
	"Every result has a `next` sentence: follow it."

// MCPServer returns the protocol server, ready to be put on a transport.
func (s *Service) MCPServer() *server.MCPServer {
	hooks := &server.Hooks{}
	mcpServer := server.NewMCPServer(assets.ServerName, assets.Version,
		server.WithInstructions(instructions),
		server.WithToolCapabilities(false),
		server.WithResourceCapabilities(false, false),
		server.WithCompletions(),
		server.WithResourceCompletionProvider(completer{s}),
		server.WithHooks(hooks),
	)
	s.mountTools(mcpServer, hooks)
	s.mountResources(mcpServer)
	return mcpServer
}
