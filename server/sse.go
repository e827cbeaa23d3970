package server

import (
	"context"
	"net/http"

	mcpserver "github.com/mark3labs/mcp-go/server"

	"mcpdesk/server/tools"
)

// The routes of legacy SSE.
const (
	ssePath      = "/sse"
	messagesPath = "/messages"
)

func newSSEServer(protocol *mcpserver.MCPServer) *mcpserver.SSEServer {
	return mcpserver.NewSSEServer(protocol,
		mcpserver.WithMessageEndpoint(messagesPath),
		mcpserver.WithSSEDisableLocalhostProtection(true), // checkOrigin does it, and knows ALLOWED_HOSTS
		mcpserver.WithSSEMaxRequestBodyBytes(maxMessageBytes),
		// Without a list of its own it would invite every origin, over what checkOrigin has said.
		mcpserver.WithSSECORS(mcpserver.WithCORSAllowedOrigins("none")),
		mcpserver.WithSessionIDGenerator(func(_ context.Context, r *http.Request) (string, error) {
			return r.Header.Get(mcpserver.HeaderKeySessionID), nil // startSession put it there
		}),
	)
}

// openSSE serves a stream that carries the answers too. So it opens for anyone, and the gate
// decides on each call and each notification.
func (h *httpFront) openSSE(w http.ResponseWriter, r *http.Request) {
	if failure := h.middleware.AdmitSSE(r.Context()); failure != nil {
		answerFailure(w, failure)
		return
	}
	current := h.startSession(w, r)
	if current == nil {
		return
	}
	defer h.sessions.finish(current)
	ctx, hangUp := current.requestContext(r.Context())
	defer hangUp()
	h.serveStream(ctx, w, r, hangUp, h.sse.SSEHandler(), func(*stream) {
		h.notifier.NotifySession(ctx, current.listener)
	})
}

func (h *httpFront) postToSSE(w http.ResponseWriter, r *http.Request) {
	if failure := h.middleware.AdmitSSE(r.Context()); failure != nil {
		answerFailure(w, failure)
		return
	}
	current := h.useSession(w, r, r.URL.Query().Get("sessionId"))
	if current == nil {
		return
	}
	defer h.sessions.release(current)
	if _, ok := readMessage(w, r); ok {
		h.sse.MessageHandler().ServeHTTP(w, r.WithContext(tools.WithListener(r.Context(), current.listener)))
	}
}
