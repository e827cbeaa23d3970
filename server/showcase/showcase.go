// Package showcase is a small server that uses each feature of the protocol once, for learning what an editor supports.
package showcase

import (
	"context"
	"sync"

	"github.com/mark3labs/mcp-go/server"

	"mcpdesk/assets"
)

// Showcase is the server. Its state is shared by all of its clients.
type Showcase struct {
	// MCP is for a transport to serve.
	MCP *server.MCPServer

	subscribers sync.Map // any key → func() error that tells one subscriber of new stats
	questions   sync.Map // the id of a question sent over legacy SSE → the channel for its answer
	sse         *server.SSEServer

	mu    sync.Mutex
	bonus bool
	ticks int
	tasks []*task // the latest
}

// New returns a showcase, whose stats change until ctx ends.
func New(ctx context.Context) *Showcase {
	s, hooks := &Showcase{}, &server.Hooks{}
	s.MCP = server.NewMCPServer(assets.ShowcaseName, assets.Version,
		server.WithInstructions("Each tool, resource and prompt shows one feature of MCP. Read demo://about for the list."),
		server.WithToolCapabilities(true),
		server.WithResourceCapabilities(true, true),
		server.WithPromptCapabilities(true),
		server.WithLogging(),
		server.WithElicitation(),
		server.WithInputSchemaValidation(),
		server.WithRecovery(),
		server.WithHooks(hooks),
		server.WithCompletions(),
		server.WithPromptCompletionProvider(completer{}),
		server.WithResourceCompletionProvider(completer{}),
	)
	s.addTools()
	s.addResources()
	s.addPrompts()
	s.followSubscriptions(hooks)
	go s.tick(ctx)
	return s
}
