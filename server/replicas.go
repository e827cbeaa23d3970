package server

import (
	"context"
	"net/http"

	"mcpdesk/server/auth"
	"mcpdesk/server/tools"
)

// Replicas know each other's Streamable HTTP sessions, so that a client's calls may go to any of them.
// What a session has asked to hear stays with the replica that it asked.

// digestOf stands for a session in the store, and gives away neither its id nor its owner's credential.
func digestOf(id, owner string) string { return auth.Digest(id + " " + owner) }

// share announces a new session. It returns nil if it has answered instead.
func (h *httpFront) share(w http.ResponseWriter, r *http.Request, started *session) *session {
	if h.cluster == nil || started == nil {
		return started
	}
	started.shared.Store(true)
	err := h.cluster.StartSession(r.Context(), digestOf(started.id, started.owner), h.limits.sessionIdle)
	if refused(w, h.middleware.Explain(r.Context(), "initialize", err)) {
		h.sessions.finish(started)
		return nil
	}
	return started
}

// useShared is useSession for a session that may have begun, or ended, on another replica.
func (h *httpFront) useShared(w http.ResponseWriter, r *http.Request, id string, known *session) *session {
	open, err := h.cluster.UseSession(r.Context(), digestOf(id, ownerOf(tools.RequestInfoOf(r.Context()))), h.limits.sessionIdle)
	switch {
	case known != nil && (open || err != nil): // in an outage the call fails by itself, where the model reads why
		return known
	case refused(w, h.middleware.Explain(r.Context(), "session", err)):
		return nil
	case open:
		adopted := h.openSession(w, r, id)
		if adopted != nil {
			adopted.shared.Store(true)
		}
		return adopted
	case known != nil:
		h.sessions.finish(known)
	}
	refuseSession(w)
	return nil
}

// renew keeps a session with an open stream from expiring elsewhere, and ends one that was ended there.
func (h *httpFront) renew(ctx context.Context, busy *session) {
	if !busy.shared.Load() {
		return
	}
	if open, err := h.cluster.UseSession(ctx, digestOf(busy.id, busy.owner), h.limits.sessionIdle); err == nil && !open {
		h.sessions.finish(busy)
	}
}
