package server

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strconv"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"mcpdesk/server/events"
	"mcpdesk/server/tools"
)

// givenID is mcp-go's session id manager for one request. We have checked the id by then, so it accepts any.
type givenID string

func (id givenID) Generate() string            { return string(id) }
func (givenID) Validate(string) (bool, error)  { return false, nil }
func (givenID) Terminate(string) (bool, error) { return false, nil }

func (givenID) ResolveSessionIdManager(r *http.Request) mcpserver.SessionIdManager { //nolint:revive // mcp-go's name
	if r == nil {
		return givenID("")
	}
	return givenID(r.Header.Get(mcpserver.HeaderKeySessionID))
}

// forget frees what mcp-go holds for a session, which it does only for a DELETE.
func (h *httpFront) forget(id string) {
	request := &http.Request{Method: http.MethodDelete, Header: http.Header{}}
	request.Header.Set(mcpserver.HeaderKeySessionID, id)
	h.streamable.ServeHTTP(discardWriter{}, request)
}

// discardWriter takes a response that nobody reads.
type discardWriter struct{}

func (discardWriter) Header() http.Header            { return http.Header{} }
func (discardWriter) Write(data []byte) (int, error) { return len(data), nil }
func (discardWriter) WriteHeader(int)                {}

func isModern(r *http.Request) bool {
	return mcp.IsModernProtocol(r.Header.Get(mcp.HeaderProtocolVersion))
}

// readMessage checks a request's body, and puts it back for mcp-go. If ok is false, it has sent the error.
func readMessage(w http.ResponseWriter, r *http.Request) (_ envelope, ok bool) {
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		refuse(w, http.StatusUnsupportedMediaType, "The body must be JSON. Add the header Content-Type: application/json.")
		return envelope{}, false
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, maxMessageBytes+1))
	if err != nil {
		refuse(w, http.StatusBadRequest, "The body broke off. Send it again.")
		return envelope{}, false
	}
	read, rejected := screen(body)
	if rejected != nil {
		answer(w, rejected.status, rejected.reply)
		return envelope{}, false
	}
	r.Body = io.NopCloser(bytes.NewReader(trimMessage(body)))
	return read, true
}

// filterOf reads the filter of events that a URL may have. If ok is false, it has sent the error.
func filterOf(w http.ResponseWriter, r *http.Request) (_ events.Filter, ok bool) {
	query := r.URL.Query()
	filter, err := events.ParseFilter(query.Get("level"), query.Get("kinds"), query.Get("topic"))
	if err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
	}
	return filter, err == nil
}

// startSession returns nil after it has sent an error.
func (h *httpFront) startSession(w http.ResponseWriter, r *http.Request) *session {
	return h.openSession(w, r, rand.Text())
}

func (h *httpFront) openSession(w http.ResponseWriter, r *http.Request, id string) *session {
	filter, ok := filterOf(w, r)
	if !ok {
		return nil
	}
	started := h.sessions.start(id, tools.RequestInfoOf(r.Context()), tools.NewListener(filter))
	if started == nil {
		message := fmt.Sprintf("The limit of %d sessions is reached. Try again later.", h.limits.sessions)
		refuse(w, http.StatusServiceUnavailable, message)
		return nil
	}
	r.Header.Set(mcpserver.HeaderKeySessionID, started.id)
	return started
}

// useSession returns nil after it has sent an error.
func (h *httpFront) useSession(w http.ResponseWriter, r *http.Request, id string) *session {
	found := h.sessions.use(id, tools.RequestInfoOf(r.Context()))
	mayBeShared := found == nil || found.shared.Load()
	if h.cluster != nil && r.URL.Path != messagesPath && mayBeShared {
		return h.useShared(w, r, id, found)
	}
	if found == nil {
		refuseSession(w)
	}
	return found
}

func refuseSession(w http.ResponseWriter) {
	refuse(w, http.StatusNotFound, "The session has ended, or was opened with another credential. Connect and initialize again.")
}

// requestContext returns a context that also ends when the session does.
func (s *session) requestContext(ctx context.Context) (_ context.Context, hangUp func()) {
	ctx, cancel := context.WithCancel(tools.WithListener(ctx, s.listener))
	stop := context.AfterFunc(s.life, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}

func (h *httpFront) post(w http.ResponseWriter, r *http.Request) {
	message, ok := readMessage(w, r)
	if !ok {
		return
	}
	id := r.Header.Get(mcpserver.HeaderKeySessionID)
	modern := isModern(r) || mcp.IsModernProtocol(message.Params.Meta.ProtocolVersion())
	var current *session
	switch {
	case !modern && message.Method == mcp.MethodInitialize:
		current = h.share(w, r, h.startSession(w, r))
	case !modern && id != "":
		current = h.useSession(w, r, id)
	default:
		h.postWithoutSession(w, r, message.Method)
	}
	if current == nil {
		return
	}
	defer h.sessions.release(current)
	// In a session, a lost connection is not a cancellation.
	ctx, hangUp := current.requestContext(context.WithoutCancel(r.Context()))
	defer hangUp()
	answered := h.call(ctx, w, r)
	if !answered {
		// Not 404, which tells a client that it may send the call again.
		refuse(w, http.StatusGone, "The session ended during the call, which may have been carried out. Initialize again.")
	}
}

// postWithoutSession serves a message that belongs to no session. Closing its connection cancels it.
func (h *httpFront) postWithoutSession(w http.ResponseWriter, r *http.Request, method mcp.MCPMethod) {
	r.Header.Del(mcpserver.HeaderKeySessionID)
	switch method {
	case mcp.MethodNotificationCancelled:
		w.WriteHeader(http.StatusAccepted) // such calls share one space of ids, so it could stop a stranger's
	case mcp.MethodSubscriptionsListen:
		ctx, hangUp := context.WithCancel(r.Context())
		defer hangUp()
		h.serveStream(tools.WithHangUp(ctx, hangUp), w, r, hangUp, h.streamable, nil)
	default:
		h.call(r.Context(), w, r)
	}
}

func (h *httpFront) call(ctx context.Context, w http.ResponseWriter, r *http.Request) (answered bool) {
	timed := &deadlineWriter{ResponseWriter: w, timeout: h.limits.write, hangUp: func() {}}
	w = timed
	if accept := r.Header.Get("Accept"); strings.Contains(accept, "json") && !strings.Contains(accept, "event-stream") {
		w = struct{ http.ResponseWriter }{timed} // with nothing to flush, mcp-go answers in plain JSON
	}
	h.streamable.ServeHTTP(w, r.WithContext(ctx))
	return timed.written
}

// get serves a session's stream of notifications. Without a session, as from curl, one lasts for the stream.
func (h *httpFront) get(w http.ResponseWriter, r *http.Request) {
	if isModern(r) || r.Method == http.MethodHead {
		h.streamable.ServeHTTP(w, r)
		return
	}
	accept := r.Header.Get("Accept")
	if accept != "" && !strings.Contains(accept, "event-stream") && accept != "*/*" {
		refuse(w, http.StatusNotAcceptable,
			"This address is for MCP clients: POST a message, or accept text/event-stream. In a browser, open /health.")
		return
	}
	filter, ok := filterOf(w, r)
	if !ok {
		return
	}
	if failure := h.middleware.AdmitStream(r.Context()); failure != nil {
		answerFailure(w, failure)
		return
	}
	var current *session
	if id := r.Header.Get(mcpserver.HeaderKeySessionID); id != "" {
		current = h.useSession(w, r, id)
	} else {
		current = h.startSession(w, r)
		if current != nil {
			defer h.sessions.finish(current)
		}
	}
	if current == nil {
		return
	}
	defer h.sessions.release(current)
	h.notifier.Begin(r.Context(), current.listener)
	current.listener.SetFilter(filter)

	var lastSeen *int64
	if id, err := strconv.ParseInt(r.Header.Get("Last-Event-ID"), 10, 64); err == nil {
		lastSeen = &id
	}
	ctx, hangUp := current.requestContext(r.Context())
	defer hangUp()
	releaseStream := h.sessions.takeStream(current, hangUp)
	defer releaseStream()
	h.serveStream(ctx, w, r, hangUp, h.streamable, func(s *stream) {
		h.notifier.NotifyStream(ctx, current.listener, lastSeen, s.send)
	})
}

func (h *httpFront) delete(w http.ResponseWriter, r *http.Request) {
	if isModern(r) {
		h.streamable.ServeHTTP(w, r)
		return
	}
	id := r.Header.Get(mcpserver.HeaderKeySessionID)
	if id == "" {
		refuse(w, http.StatusBadRequest, "Name the session to end in the header Mcp-Session-Id.")
		return
	}
	ended := h.useSession(w, r, id)
	if ended == nil {
		return
	}
	h.sessions.finish(ended)
	if !ended.shared.Load() {
		return
	}
	err := h.cluster.EndSession(r.Context(), digestOf(ended.id, ended.owner))
	if failure := h.middleware.Explain(r.Context(), "DELETE", err); failure != nil {
		answerFailure(w, failure)
	}
}
