package tools

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mcpdesk/runtime/wait"
	"mcpdesk/server/auth"
	"mcpdesk/server/events"
	"mcpdesk/server/internal/settings"
	"mcpdesk/server/store"
)

// Notifier sends the store's events to listeners, as MCP notifications.
type Notifier struct {
	middleware *Middleware
	settings   *settings.Live
	store      *store.Store
	feed       *events.Feed
	log        *slog.Logger
}

// Send hands a client one notification, and waits while the client is behind. An eventID other than 0
// marks the last notification of that event, so the client can resume after it.
type Send func(eventID int64, notification mcp.JSONRPCNotification) error

// Begin marks the moment from which a listener is owed events. initialize does it for a session.
func (n *Notifier) Begin(ctx context.Context, l *Listener) {
	lastEventID, eventsErr := n.store.LastEventID(ctx)
	state, stateErr := n.settings.Current(ctx)
	if err := cmp.Or(eventsErr, stateErr); err != nil {
		n.log.WarnContext(ctx, "a client will hear no events", "error", err)
		return
	}
	l.begin(lastEventID, state.Rules, server.ClientSessionFromContext(ctx))
}

// NotifySession serves a listener through its session's queue, until ctx ends.
func (n *Notifier) NotifySession(ctx context.Context, l *Listener) {
	select {
	case <-l.begun:
	case <-ctx.Done():
		return
	}
	// It writes to the queue itself, because mcp-go's senders drop a notification when the queue is full.
	send := func(_ int64, notification mcp.JSONRPCNotification) error {
		select {
		case l.session.NotificationChannel() <- notification:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	for ctx.Err() == nil {
		// A stream recognises only a password that has been verified. If this fails, follow meets the same fault.
		_, _ = n.middleware.identify(ctx)
		err := n.follow(ctx, &follower{listener: l, send: send, canHangUp: l.hangUp != nil})
		if errors.As(err, new(*auth.Denial)) {
			l.hangUp()
			return
		}
		if ctx.Err() == nil {
			n.log.WarnContext(ctx, "events are held up", "error", err)
			time.Sleep(time.Second)
		}
	}
}

// NotifyStream serves a listener until ctx ends or its credential fails. It starts after the event
// that the client saw last, or else where the session's last stream ended.
func (n *Notifier) NotifyStream(ctx context.Context, l *Listener, lastSeen *int64, send Send) {
	if !l.hasBegun() {
		return // Begin failed, and the listener would be sent the whole log
	}
	if lastSeen != nil {
		l.rewind(*lastSeen)
	}
	err := n.follow(ctx, &follower{listener: l, send: send, canHangUp: true})
	n.log.DebugContext(ctx, "stream ended", "cause", err)
}

// follower is a listener while it is being served.
type follower struct {
	listener   *Listener
	send       Send
	canHangUp  bool // its stream carries only notifications, so a denial may close it
	wasAllowed bool // the gate let the previous batch through
}

// follow serves batches until ctx ends or something fails. It waits out an outage of the store.
func (n *Notifier) follow(ctx context.Context, f *follower) error {
	for {
		f.wasAllowed = false
		err := recovered(func() error {
			return n.feed.Follow(ctx, f.listener.position(), func(batch events.Batch) error {
				return n.serveBatch(ctx, f, batch)
			})
		})
		if !isOutage(err) {
			return err
		}
		if !wait.Sleep(ctx, time.Second) {
			return ctx.Err()
		}
	}
}

// serveBatch asks the gate, and delivers the batch. A listener that loses its access is told so once.
// Then its stream is closed, by returning the denial, or it is sent no events until it has access again.
func (n *Notifier) serveBatch(ctx context.Context, f *follower, batch events.Batch) error {
	state, err := n.settings.Current(ctx)
	if err != nil {
		return err
	}
	out := &outbox{listener: f.listener, subscriptions: f.listener.snapshot(), send: f.send}
	out.announceRules(state.Rules)

	caller, denial := n.middleware.recheck(ctx, state, eventsRule)
	if denial == nil {
		f.wasAllowed = true
		out.deliver(batch, state)
		return out.err
	}
	if f.wasAllowed {
		out.warn(notice{Message: "No more events will arrive. " + denial.Reason})
	}
	f.wasAllowed = false

	wantsEvents := out.subscriptions.logs || len(out.subscriptions.uris) > 0
	lacksCredential := denial.Status == auth.Unauthorized && wantsEvents
	if f.canHangUp && (caller.Problem != nil || lacksCredential) {
		return denial
	}
	out.skip(batch)
	return out.err
}
