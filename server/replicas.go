package server

import (
	"context"
	"net/http"

	"mcpdesk/server/auth"
	"mcpdesk/server/tools"
)

// Replicas know each other's Streamable HTTP sessions, so that a client's calls may go to any of them.
// A session's subscriptions stay with the replica that received them.

// digestOf stands for a session in the store, and gives away neither its id nor its owner's credential.
func digestOf(id, owner string) string { return auth.Digest(id + " " + owner) }

// share tells the other replicas of a new session. It returns nil after it has sent an error.
func (h *httpFront) share(w http.ResponseWriter, r *http.Request, started *session) *session {
	if h.cluster == nil || started == nil {
		return started
	}
	started.shared.Store(true)
	err := h.cluster.StartSession(r.Context(), digestOf(started.id, started.owner), h.limits.sessionIdle)
	if failure := h.middleware.Explain(r.Context(), "initialize", err); failure != nil {
		answerFailure(w, failure)
		h.sessions.finish(started)
		return nil
	}
	return started
}

// useShared is useSession for a session that may have begun, or ended, on another replica.
func (h *httpFront) useShared(w http.ResponseWriter, r *http.Request, id string, known *session) *session {
	owner := ownerOf(tools.RequestInfoOf(r.Context()))
	open, err := h.cluster.UseSession(r.Context(), digestOf(id, owner), h.limits.sessionIdle)
	// In an outage the call goes ahead and fails as a tool result, which the model can read.
	if known != nil && (open || err != nil) {
		return known
	}
	if failure := h.middleware.Explain(r.Context(), "session", err); failure != nil {
		answerFailure(w, failure)
		return nil
	}
	if !open {
		if known != nil {
			h.sessions.finish(known)
		}
		refuseSession(w)
		return nil
	}
	adopted := h.openSession(w, r, id)
	if adopted != nil {
		adopted.shared.Store(true)
	}
	return adopted
}

// renew keeps a session with an open stream from expiring elsewhere, and ends one that was ended there.
func (h *httpFront) renew(ctx context.Context, busy *session) {
	if !busy.shared.Load() {
		return
	}
	open, err := h.cluster.UseSession(ctx, digestOf(busy.id, busy.owner), h.limits.sessionIdle)
	if err == nil && !open {
		h.sessions.finish(busy)
	}
}
