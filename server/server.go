// Package server assembles the ticket server, and serves it over stdio or HTTP.
package server

import (
	"context"
	"errors"
	"log/slog"
	"sync"

	"mcpdesk/server/store"
	"mcpdesk/server/tools"
)

// Server is a ticket server with its store open.
type Server struct {
	config  Config
	limits  limits
	log     *slog.Logger
	store   *store.Store
	own     *ownAccounts
	service *tools.Service

	unknownPeer sync.Once // keeps that warning to one line of the log
}

// Open opens the store and readies the server. The caller must Close it.
func Open(ctx context.Context, config Config, log *slog.Logger) (*Server, error) {
	if _, err := config.Secrets(); err != nil {
		return nil, err
	}
	data, err := store.Open(ctx, config.Store)
	if err != nil {
		return nil, err
	}
	own := newOwnAccounts(config, log)
	options := tools.Options{Variables: config.settings, Tenant: config.tenant, Accounts: own.all}
	service, err := tools.New(ctx, data, options, log)
	if err != nil {
		return nil, errors.Join(err, data.Close())
	}
	return &Server{config: config, limits: defaultLimits, log: log, store: data, own: own, service: service}, nil
}

// Close ends the background work, and releases the store.
func (s *Server) Close() error {
	s.service.Close()
	return s.store.Close()
}
