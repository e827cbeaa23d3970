package server

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"mcpdesk/server/auth"
	"mcpdesk/server/tools"
)

// session is what the server remembers of one client, over Streamable HTTP or legacy SSE.
type session struct {
	id       string
	owner    string
	address  string
	listener *tools.Listener
	life     context.Context //nolint:containedctx // the session's own lifetime, which outlasts each request
	end      context.CancelFunc

	shared    atomic.Bool // other replicas know it
	streaming sync.Mutex  // held by its one stream of notifications

	// The rest is guarded by sessions.mu.
	users    int // requests and streams
	lastUsed time.Time
	hangUp   func() // closes its stream
}

// sessions is every open session. Unlike mcp-go's own record, it knows each one's owner, and is bounded.
type sessions struct {
	limits limits
	forget func(id string) // frees what mcp-go holds

	mu   sync.Mutex
	open map[string]*session
}

func ownerOf(info auth.RequestInfo) string { return info.Transport + info.Fingerprint() }

// start returns a new session in use, or nil if there is no room.
func (s *sessions) start(id string, info auth.RequestInfo, listener *tools.Listener) *session {
	s.mu.Lock()
	defer s.mu.Unlock()
	if adopted := s.open[id]; adopted != nil { // a concurrent request has adopted it from another replica
		adopted.users++
		return adopted
	}
	if len(s.open) >= s.limits.sessions {
		idle := s.nextToEvict()
		if idle == nil {
			return nil
		}
		s.drop(idle)
	}
	life, end := context.WithCancel(context.Background())
	started := &session{
		id:       id,
		owner:    ownerOf(info),
		address:  info.Address,
		listener: listener,
		life:     life,
		end:      end,
		users:    1,
	}
	s.open[started.id] = started
	return started
}

// nextToEvict picks an idle session of the address that has the most sessions, so that a flood evicts its own.
// Among those it picks the one that has been idle longest. It returns nil if none is idle.
func (s *sessions) nextToEvict() *session {
	perAddress := map[string]int{}
	var idle []*session
	for _, open := range s.open {
		perAddress[open.address]++
		if open.users == 0 {
			idle = append(idle, open)
		}
	}
	if len(idle) == 0 {
		return nil
	}
	return slices.MinFunc(idle, func(a, b *session) int {
		return cmp.Or(cmp.Compare(perAddress[b.address], perAddress[a.address]), a.lastUsed.Compare(b.lastUsed))
	})
}

// use returns the caller's session, which they must release. It returns nil for another caller's.
func (s *sessions) use(id string, info auth.RequestInfo) *session {
	owner := ownerOf(info)
	s.mu.Lock()
	defer s.mu.Unlock()
	found := s.open[id]
	if found == nil || found.owner != owner {
		return nil
	}
	found.users++
	return found
}

func (s *sessions) release(used *session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	used.users--
	used.lastUsed = time.Now()
}

// takeStream closes the session's previous stream, which a client that reconnects has left behind, and waits for it.
func (s *sessions) takeStream(current *session, hangUp func()) (release func()) {
	s.mu.Lock()
	if current.hangUp != nil {
		current.hangUp()
	}
	current.hangUp = hangUp
	s.mu.Unlock()
	current.streaming.Lock()
	return current.streaming.Unlock
}

func (s *sessions) finish(ended *session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.drop(ended)
}

func (s *sessions) drop(ended *session) {
	delete(s.open, ended.id)
	ended.end()
	ended.listener.End()
	s.forget(ended.id)
}

// expire ends idle sessions, until ctx ends. One with a stream open is never idle, and is renewed.
func (s *sessions) expire(ctx context.Context, renew func(context.Context, *session)) {
	ticker := time.NewTicker(s.limits.sessionIdle / 10)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		var busy []*session
		s.mu.Lock()
		for _, open := range s.open {
			if open.users > 0 {
				busy = append(busy, open)
			} else if time.Since(open.lastUsed) > s.limits.sessionIdle {
				s.drop(open)
			}
		}
		s.mu.Unlock()
		for _, open := range busy {
			renew(ctx, open)
		}
	}
}
