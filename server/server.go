// Package server assembles the ticket server, and serves it over stdio or HTTP.
package server

import (
	"context"
	"log/slog"

	mcpserver "github.com/mark3labs/mcp-go/server"

	"mcpdesk/server/store"
	"mcpdesk/server/tools"
)

// maxMessageBytes bounds one incoming message, on every transport.
const maxMessageBytes = 4 << 20

// Server is a ticket server with its store open.
type Server struct {
	config  Config
	log     *slog.Logger
	store   *store.Store
	service *tools.Service
	mcp     *mcpserver.MCPServer
}

// Open opens the store and readies the server. The caller must Close it.
func Open(ctx context.Context, config Config, log *slog.Logger) (*Server, error) {
	data, err := store.Open(ctx, config.Store)
	if err != nil {
		return nil, err
	}
	service := tools.New(data, log)
	return &Server{config: config, log: log, store: data, service: service, mcp: service.MCPServer()}, nil
}

// Close releases the store.
func (s *Server) Close() error { return s.store.Close() }
