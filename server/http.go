package server

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"time"

	mcpserver "github.com/mark3labs/mcp-go/server"

	"mcpdesk/assets"
	"mcpdesk/server/web"
)

const (
	sessionIdleLimit = 30 * time.Minute
	heartbeat        = 30 * time.Second // keeps a quiet stream's session from counting as idle
	shutdownGrace    = 3 * time.Second
)

// Serve answers HTTP on listener until ctx ends, and then lets running calls finish.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	mux := http.NewServeMux()
	httpServer := &http.Server{
		Handler:           s.checkOrigin(mux),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
	streamable := mcpserver.NewStreamableHTTPServer(s.mcp,
		mcpserver.WithStreamableHTTPServer(httpServer),
		mcpserver.WithSessionIdManager(&optionalSessions{}),
		mcpserver.WithSessionIdleTTL(sessionIdleLimit),
		mcpserver.WithHeartbeatInterval(heartbeat),
		mcpserver.WithMaxRequestBodyBytes(maxMessageBytes),
		mcpserver.WithStreamableHTTPLogger(s.log),
	)
	mux.Handle("/mcp", streamable)
	web.Mount(mux, s.service)

	s.log.Info("listening", "url", "http://"+listener.Addr().String()+"/mcp", "version", assets.Version, "store_id", s.store.ID())
	failed := make(chan error, 1)
	go func() { failed <- httpServer.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	defer s.log.Info("stopped")
	if streamable.Shutdown(grace) != nil {
		return httpServer.Close()
	}
	return nil
}

// optionalSessions also accepts a call that names no session, such as a lone curl.
type optionalSessions struct {
	mcpserver.StatelessGeneratingSessionIdManager
}

func (o *optionalSessions) Validate(id string) (terminated bool, err error) {
	if id == "" {
		return false, nil
	}
	return o.StatelessGeneratingSessionIdManager.Validate(id)
}
