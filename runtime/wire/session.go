package wire

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
)

const goodbyeTimeout = time.Second

var errSessionKeepsEnding = &Failure{
	Cause:  ServerError,
	Detail: "The server keeps ending the session.",
	Next:   "See its log, and restart this entry.",
}

// session is what a Streamable HTTP server gave in answer to initialize. The 2026 revision has none.
type session struct{ id, version string }

func (s session) header() http.Header {
	header := http.Header{}
	if s.id != "" {
		header.Set(mcp.HeaderSessionID, s.id)
	}
	if s.version != "" {
		header.Set(mcp.HeaderProtocolVersion, s.version)
	}
	return header
}

// isUnknownTo reports whether err is the server's word that it no longer knows the session.
func (s session) isUnknownTo(err error) bool {
	return s.id != "" && statusOf(err) == http.StatusNotFound
}

// handshake is what it takes to open the session again, on a server that has restarted.
type handshake struct {
	renewing sync.Mutex

	mu            sync.Mutex
	session       session
	initialize    Message
	subscriptions map[string]Message // each by its URI, and the log level by none
}

func (h *handshake) current() session {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.session
}

func (h *handshake) begin(opened session, initialize Message) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.session = opened
	h.initialize = initialize
	h.subscriptions = map[string]Message{}
}

func (h *handshake) replace(opened session) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.session = opened
}

func (h *handshake) rememberSubscription(request Message) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if request.Method == mcp.MethodResourcesUnsubscribe {
		delete(h.subscriptions, request.routing().URI)
	} else if h.subscriptions != nil {
		h.subscriptions[request.routing().URI] = request
	}
}

// messages are those that made the session what it is.
func (h *handshake) messages() (initialize Message, rest []Message) {
	h.mu.Lock()
	defer h.mu.Unlock()
	initialized := NewRequest(nil, mcp.MethodNotificationInitialized, nil)
	return h.initialize, slices.AppendSeq([]Message{initialized}, maps.Values(h.subscriptions))
}

func (s *streamable) initialize(ctx context.Context, request Message) (Message, error) {
	opened, reply, err := s.openSession(ctx, request)
	if err == nil {
		s.handshake.begin(opened, request)
	}
	return reply, err
}

func (s *streamable) openSession(ctx context.Context, initialize Message) (session, Message, error) {
	reply, id, err := s.exchange(ctx, session{}, initialize, s.inbox.deliver)
	var agreed struct{ ProtocolVersion string }
	_ = json.Unmarshal(reply.Result, &agreed) // an error has no result
	return session{id: id, version: agreed.ProtocolVersion}, reply, err
}

// renew replaces a session that the server has lost. The client notices nothing.
func (s *streamable) renew(ctx context.Context, lost session) (session, error) {
	s.handshake.renewing.Lock()
	defer s.handshake.renewing.Unlock()
	if present := s.handshake.current(); present != lost {
		return present, nil // another request has renewed it
	}
	initialize, rest := s.handshake.messages()
	opened, reply, err := s.openSession(ctx, initialize)
	if err != nil {
		return lost, err
	}
	if refusal := reply.Refusal(); refusal != nil {
		detail := "The server has restarted, and refuses a new session: " + refusal.Message
		return lost, &Failure{Cause: ServerError, Detail: detail, Next: errSessionKeepsEnding.Next}
	}
	for _, message := range rest {
		if _, _, err := s.exchange(ctx, opened, message, s.inbox.deliver); err != nil {
			return lost, err
		}
	}
	s.handshake.replace(opened)
	return opened, nil
}

// close ends the session, so that the server need not wait for it to expire.
func (s *streamable) close() {
	defer s.client.CloseIdleConnections()
	within := s.handshake.current()
	if within.id == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), goodbyeTimeout)
	defer cancel()
	if response, err := s.do(ctx, httpRequest{method: http.MethodDelete, header: within.header()}); err == nil {
		response.Body.Close()
	}
}
