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

// Listener is one client's line for notifications: what it wants to hear, and how far it has heard.
// A call that belongs to no session has a nil one.
type Listener struct {
	begun   chan struct{}
	ended   chan struct{}
	end     func()
	hangUp  func()       // closes the stream of a listener whose credential has failed; nil if calls share the stream
	listens atomic.Int32 // subscriptions/listen requests on its connection

	mu      sync.Mutex
	wishes  wishes
	session server.ClientSession
	first   int64  // the last event from before it began, which it may never replay
	heard   int64  // the last event that it is done with
	rules   string // the tools' rules when it was last told of them
}

type wishes struct {
	logs, toolChanges bool
	filter            events.Filter
	uris              map[string]string // canonical → as the client spelt it
	subscription      any               // the id of a subscriptions/listen request
}

func (w *wishes) subscribe(uri string) {
	if len(w.uris) < maxSubscriptions && len(uri) <= 4*maxURI {
		w.uris[canonical(uri)] = uri
	}
}

func newListener(wanted wishes) *Listener {
	wanted.uris = map[string]string{}
	l := &Listener{wishes: wanted, begun: make(chan struct{}), ended: make(chan struct{})}
	l.end = sync.OnceFunc(func() { close(l.ended) })
	return l
}

// NewListener returns the Listener of a new session. It hears events from the level info up, unless filter says otherwise.
func NewListener(filter events.Filter) *Listener {
	filter.Level = cmp.Or(filter.Level, events.Info)
	return newListener(wishes{logs: true, toolChanges: true, filter: filter})
}

// End stops the calls that the listener's session still has running.
func (l *Listener) End() { l.end() }

// SetFilter replaces the parts of the filter that the new one has.
func (l *Listener) SetFilter(filter events.Filter) {
	l.change(func(w *wishes) {
		w.filter.Level, w.filter.Topic = cmp.Or(filter.Level, w.filter.Level), cmp.Or(filter.Topic, w.filter.Topic)
		if len(filter.Kinds) > 0 {
			w.filter.Kinds = filter.Kinds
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

func (l *Listener) gone() <-chan struct{} {
	if l == nil {
		return nil
	}
	return l.ended
}

func (l *Listener) change(change func(*wishes)) {
	if l != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		change(&l.wishes)
	}
}

func (l *Listener) wants() (copied wishes) {
	l.change(func(w *wishes) { copied, copied.uris = *w, maps.Clone(w.uris) })
	return copied
}

// Begin marks the moment from which a listener is owed events. initialize does it for a session.
func (s *Service) Begin(ctx context.Context, l *Listener) {
	last, err := s.store.LastEventID(ctx)
	state, stateErr := s.settings.Current(ctx)
	if err = cmp.Or(err, stateErr); err != nil {
		s.log.WarnContext(ctx, "a client will hear no events", "error", err)
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.rules == "" { // a second initialize changes nothing
		l.first, l.heard, l.rules, l.session = last, last, state.Rules, server.ClientSessionFromContext(ctx)
		close(l.begun)
	}
}
