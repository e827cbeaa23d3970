package tools

import (
	"cmp"
	"context"
	"maps"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/server"

	"mcpdesk/server/events"
)

// Listener is one client's state for notifications: what it has subscribed to, and how far it has been served.
// A call that belongs to no session has a nil one.
type Listener struct {
	begun   chan struct{}
	ended   chan struct{}
	end     func()
	hangUp  func()       // closes the stream when the credential fails; nil if the stream also carries calls
	listens atomic.Int32 // the number of subscriptions/listen requests on its connection

	mu            sync.Mutex
	subscriptions subscriptions
	session       server.ClientSession
	startID       int64  // the last event from before it began; a replay never goes back further
	deliveredID   int64  // the last event that was sent or skipped
	rules         string // the tools' rules when it was last told of them
}

// subscriptions is what a listener has asked to be told.
type subscriptions struct {
	logs        bool
	toolChanges bool
	filter      events.Filter
	uris        map[string]string // the client's spelling of each URI, by its canonical form
	requestID   any               // of a subscriptions/listen request
}

func (s *subscriptions) subscribe(uri string) {
	if len(s.uris) < maxSubscriptions && len(uri) <= 4*maxURI {
		s.uris[canonicalURI(uri)] = uri
	}
}

func newListener(wanted subscriptions) *Listener {
	wanted.uris = map[string]string{}
	l := &Listener{subscriptions: wanted, begun: make(chan struct{}), ended: make(chan struct{})}
	l.end = sync.OnceFunc(func() { close(l.ended) })
	return l
}

// NewListener returns the Listener of a new session. It hears events from the level info up, unless filter says otherwise.
func NewListener(filter events.Filter) *Listener {
	filter.Level = cmp.Or(filter.Level, events.Info)
	return newListener(subscriptions{logs: true, toolChanges: true, filter: filter})
}

// End stops the calls that the listener's session still has running.
func (l *Listener) End() { l.end() }

// SetFilter replaces the parts of the filter that the new one has.
func (l *Listener) SetFilter(filter events.Filter) {
	l.change(func(s *subscriptions) {
		s.filter.Level = cmp.Or(filter.Level, s.filter.Level)
		s.filter.Topic = cmp.Or(filter.Topic, s.filter.Topic)
		if len(filter.Kinds) > 0 {
			s.filter.Kinds = filter.Kinds
		}
	})
}

type (
	listenerKey struct{}
	hangUpKey   struct{}
)

// WithListener says which session's Listener a request belongs to.
func WithListener(ctx context.Context, listener *Listener) context.Context {
	return context.WithValue(ctx, listenerKey{}, listener)
}

// WithHangUp says how to close a subscriptions/listen request's stream.
func WithHangUp(ctx context.Context, hangUp func()) context.Context {
	return context.WithValue(ctx, hangUpKey{}, hangUp)
}

func listenerOf(ctx context.Context) *Listener {
	listener, _ := ctx.Value(listenerKey{}).(*Listener)
	return listener
}

// done is closed when the listener's session ends. Without a session it never is.
func (l *Listener) done() <-chan struct{} {
	if l == nil {
		return nil
	}
	return l.ended
}

func (l *Listener) change(change func(*subscriptions)) {
	if l != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		change(&l.subscriptions)
	}
}

// snapshot copies the subscriptions, so that they can be read without the lock.
func (l *Listener) snapshot() subscriptions {
	l.mu.Lock()
	defer l.mu.Unlock()
	copied := l.subscriptions
	copied.uris = maps.Clone(copied.uris)
	return copied
}

func (l *Listener) subscribedURIs() int {
	count := 0
	l.change(func(s *subscriptions) { count = len(s.uris) })
	return count
}

// begin sets the point from which the listener is owed events. A second initialize changes nothing.
func (l *Listener) begin(lastEventID int64, rules string, session server.ClientSession) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.hasBegun() {
		return
	}
	l.startID = lastEventID
	l.deliveredID = lastEventID
	l.rules = rules
	l.session = session
	close(l.begun)
}

func (l *Listener) hasBegun() bool {
	select {
	case <-l.begun:
		return true
	default:
		return false
	}
}

func (l *Listener) position() int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.deliveredID
}

func (l *Listener) advance(eventID int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.deliveredID = eventID
}

// rewind goes back to the last event that a reconnecting client saw, but not to before the listener began.
func (l *Listener) rewind(lastSeen int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.deliveredID = min(max(lastSeen, l.startID), l.deliveredID)
}

// updateRules remembers the tools' rules, and reports whether they have changed.
func (l *Listener) updateRules(rules string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	changed := l.rules != rules
	l.rules = rules
	return changed
}
