package server

import (
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"time"

	"mcpdesk/assets"
	"mcpdesk/server/showcase"
)

// ServeShowcaseStdio is ServeStdio for the showcase.
func ServeShowcaseStdio(ctx context.Context, in io.Reader, out io.Writer, log *slog.Logger) error {
	return listenOnStdio(ctx, showcase.New(ctx).MCP, in, out, log)
}

// ServeShowcase answers HTTP on listener until ctx ends.
// It has the ticket server's rules for hosts and origins, and no auth.
func ServeShowcase(ctx context.Context, config Config, listener net.Listener, log *slog.Logger) error {
	front := &http.Server{
		Handler:           config.checkOrigin(showcase.New(ctx).Handler()),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	stop := context.AfterFunc(ctx, func() { front.Close() })
	defer stop()
	log.Info("listening", "url", "http://"+listener.Addr().String()+"/mcp", "version", assets.Version)
	err := front.Serve(listener)
	if ctx.Err() == nil {
		return err
	}
	return nil
}
