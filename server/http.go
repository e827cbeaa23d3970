package server

import (
	"context"
	"encoding/json"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"mcpdesk/assets"
	"mcpdesk/server/auth"
	"mcpdesk/server/store"
	"mcpdesk/server/tools"
	"mcpdesk/server/web"
)

// limits bounds what HTTP clients may hold.
type limits struct {
	sessions, streams int
	sessionIdle       time.Duration
	write             time.Duration // for a client to take what it is sent
	heartbeat         time.Duration
}

var defaultLimits = limits{
	sessions:    2_000,
	streams:     1_000,
	sessionIdle: 30 * time.Minute,
	write:       30 * time.Second,
	heartbeat:   25 * time.Second,
}

const shutdownGrace = 3 * time.Second

// httpFront wraps mcp-go's two HTTP transports. It adds limits, the ownership of sessions, and replicas.
type httpFront struct {
	middleware *tools.Middleware
	notifier   *tools.Notifier
	site       web.Site
	limits     limits
	streamable *mcpserver.StreamableHTTPServer
	sse        *mcpserver.SSEServer
	sessions   *sessions
	cluster    *store.Cluster // nil unless there may be replicas
	streams    atomic.Int64
}

func (s *Server) newFront() *httpFront {
	front := &httpFront{
		middleware: s.service.Middleware,
		notifier:   s.service.Notifier,
		site:       web.Site{Pages: s.service.Pages, AdminAPI: s.service.AdminAPI, Checks: s.service.Checks},
		limits:     s.limits,
		sse:        newSSEServer(s.service.MCP),
		cluster:    s.store.Cluster(),
	}
	front.sessions = &sessions{limits: s.limits, forget: front.forget, open: map[string]*session{}}
	front.streamable = mcpserver.NewStreamableHTTPServer(s.service.MCP,
		mcpserver.WithSessionIdManagerResolver(givenID("")),
		mcpserver.WithDisableLocalhostProtection(true), // checkOrigin does it, and knows ALLOWED_HOSTS
		mcpserver.WithMaxRequestBodyBytes(maxMessageBytes),
		mcpserver.WithStreamableHTTPLogger(s.log),
	)
	return front
}

func (h *httpFront) routes() http.Handler {
	mux := http.NewServeMux()
	for _, path := range []string{"/mcp", "/mcp/{$}"} {
		mux.HandleFunc("POST "+path, h.post)
		mux.HandleFunc("GET "+path, h.get)
		mux.HandleFunc("DELETE "+path, h.delete)
	}
	mux.HandleFunc("GET "+ssePath, h.openSSE)
	mux.HandleFunc("POST "+messagesPath, h.postToSSE)
	h.site.Mount(mux)
	return mux
}

// Serve answers HTTP on listener until ctx ends, and then lets running calls finish.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	if err := s.store.HoldFile(context.WithoutCancel(ctx)); err != nil {
		return err
	}
	// Ballast: the collector paces itself by the heap's size, so it runs less often.
	// Unlike with a higher GOGC, the extra garbage is bounded.
	defer runtime.KeepAlive(make([]byte, 12<<20))
	front := s.newFront()
	go front.sessions.expire(ctx, front.renew)
	bound, isTCP := listener.Addr().(*net.TCPAddr)
	loopbackBind := isTCP && bound.IP.IsLoopback()
	httpServer := &http.Server{
		Handler:           s.config.checkOrigin(s.withRequestInfo(loopbackBind, front.routes())),
		ConnContext:       s.noteConnection,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		WriteTimeout:      time.Minute, // for pages; deadlineWriter moves it for MCP
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}

	s.log.Info("listening", "url", "http://"+listener.Addr().String()+"/mcp", "version", assets.Version, "store_id", s.store.ID())
	failed := make(chan error, 1)
	go func() { failed <- httpServer.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	defer s.log.Info("stopped")
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	httpServer.RegisterOnShutdown(func() { front.closeStreams(grace) })
	if err := httpServer.Shutdown(grace); err != nil {
		return httpServer.Close()
	}
	return nil
}

// closeStreams waits for the calls first: legacy SSE sends their answers down its stream.
func (h *httpFront) closeStreams(grace context.Context) {
	for grace.Err() == nil { // repeated, since a request on its way may open another stream
		h.middleware.Drain(grace)
		time.Sleep(20 * time.Millisecond) // for the last answer to leave its queue
		h.streamable.CloseSessions(grace)
		h.sse.CloseSessions()
	}
}

func answer(w http.ResponseWriter, status int, reply mcp.JSONRPCError) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(reply) // fails only if the client left
}

// refuse answers in the form that MCP clients read, before the request reaches the protocol server.
func refuse(w http.ResponseWriter, status int, message string) {
	answer(w, status, mcp.NewJSONRPCError(mcp.RequestId{}, mcp.INVALID_REQUEST, message, nil))
}

// answerFailure answers with the middleware's refusal.
func answerFailure(w http.ResponseWriter, failure *tools.Failure) {
	if failure.Status == auth.Unauthorized {
		w.Header().Set("WWW-Authenticate", `Bearer realm="`+assets.ServerName+`"`)
	}
	reply := mcp.NewJSONRPCError(mcp.RequestId{}, mcp.INVALID_REQUEST, failure.Error+" "+failure.Next, failure)
	answer(w, web.StatusOf(w, failure), reply)
}
