package server

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"mcpdesk/server/events"
	"mcpdesk/server/tools"
)

// givenID is mcp-go's session id manager for one request. All has been checked by then, so it agrees to anything.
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
	h.streamable.ServeHTTP(httptest.NewRecorder(), request)
}

func isModern(r *http.Request) bool {
	return mcp.IsModernProtocol(r.Header.Get(mcp.HeaderProtocolVersion))
}

// readMessage screens a request's body, and puts it back for mcp-go. Otherwise it has answered.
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

// filterOf reads the filter of events that a URL may have. Otherwise it has answered.
func filterOf(w http.ResponseWriter, r *http.Request) (_ events.Filter, ok bool) {
	query := r.URL.Query()
	filter, err := events.ParseFilter(query.Get("level"), query.Get("kinds"), query.Get("topic"))
	if err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
	}
	return filter, err == nil
}

// startSession returns nil if it has answered instead.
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
		refuse(w, http.StatusServiceUnavailable, fmt.Sprintf("The limit of %d sessions is reached. Try again later.", h.limits.sessions))
		return nil
	}
	r.Header.Set(mcpserver.HeaderKeySessionID, started.id)
	return started
}

// useSession returns nil if it has answered instead.
func (h *httpFront) useSession(w http.ResponseWriter, r *http.Request, id string) *session {
	found := h.sessions.use(id, tools.RequestInfoOf(r.Context()))
	if h.cluster != nil && r.URL.Path != messagesPath && (found == nil || found.shared.Load()) {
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

// during returns a context that also ends when the session does.
func (s *session) during(ctx context.Context) (_ context.Context, hangUp func()) {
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
	var within *session
	switch modern := isModern(r) || mcp.IsModernProtocol(message.Params.Meta.ProtocolVersion()); {
	case !modern && message.Method == mcp.MethodInitialize:
		within = h.share(w, r, h.startSession(w, r))
	case !modern && id != "":
		within = h.useSession(w, r, id)
	default:
		h.postAlone(w, r, message.Method)
	}
	if within == nil {
		return
	}
	defer h.sessions.release(within)
	// In a session, a lost connection is not a cancellation.
	ctx, hangUp := within.during(context.WithoutCancel(r.Context()))
	defer hangUp()
	if !h.call(ctx, w, r) {
		// Not 404, which tells a client that it may send the call again.
		refuse(w, http.StatusGone, "The session ended during the call, which may have been carried out. Initialize again.")
	}
}

// postAlone serves a message that belongs to no session. Closing its connection cancels it.
func (h *httpFront) postAlone(w http.ResponseWriter, r *http.Request, method mcp.MCPMethod) {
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
	patient := &patientWriter{ResponseWriter: w, patience: h.limits.write, hangUp: func() {}}
	w = patient
	if accept := r.Header.Get("Accept"); strings.Contains(accept, "json") && !strings.Contains(accept, "event-stream") {
		w = struct{ http.ResponseWriter }{patient} // with nothing to flush, mcp-go answers in plain JSON
	}
	h.streamable.ServeHTTP(w, r.WithContext(ctx))
	return patient.written
}

// get serves a session's stream of notifications. Without a session, as from curl, one lasts for the stream.
func (h *httpFront) get(w http.ResponseWriter, r *http.Request) {
	if isModern(r) || r.Method == http.MethodHead {
		h.streamable.ServeHTTP(w, r)
		return
	}
	if accept := r.Header.Get("Accept"); accept != "" && !strings.Contains(accept, "event-stream") && accept != "*/*" {
		refuse(w, http.StatusNotAcceptable, "This address is for MCP clients: POST a message, or accept text/event-stream. In a browser, open /health.")
		return
	}
	filter, ok := filterOf(w, r)
	if !ok || refused(w, h.middleware.AdmitStream(r.Context())) {
		return
	}
	var within *session
	if id := r.Header.Get(mcpserver.HeaderKeySessionID); id != "" {
		within = h.useSession(w, r, id)
	} else if within = h.startSession(w, r); within != nil {
		defer h.sessions.finish(within)
	}
	if within == nil {
		return
	}
	defer h.sessions.release(within)
	h.notifier.Begin(r.Context(), within.listener)
	within.listener.SetFilter(filter)

	var lastSeen *int64
	if id, err := strconv.ParseInt(r.Header.Get("Last-Event-ID"), 10, 64); err == nil {
		lastSeen = &id
	}
	ctx, hangUp := within.during(r.Context())
	defer hangUp()
	defer h.sessions.takeStream(within, hangUp)()
	h.serveStream(ctx, w, r, hangUp, h.streamable, func(s *stream) { h.notifier.NotifyStream(ctx, within.listener, lastSeen, s.send) })
}

func (h *httpFront) delete(w http.ResponseWriter, r *http.Request) {
	switch id := r.Header.Get(mcpserver.HeaderKeySessionID); {
	case isModern(r):
		h.streamable.ServeHTTP(w, r)
	case id == "":
		refuse(w, http.StatusBadRequest, "Name the session to end in the header Mcp-Session-Id.")
	default:
		ended := h.useSession(w, r, id)
		if ended == nil {
			return
		}
		if h.sessions.finish(ended); ended.shared.Load() {
			refused(w, h.middleware.Explain(r.Context(), "DELETE", h.cluster.EndSession(r.Context(), digestOf(ended.id, ended.owner))))
		}
	}
}
