package tools

import (
	"context"
	"errors"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/server/auth"
	"mcpdesk/server/events"
	"mcpdesk/server/internal/settings"
)

// hearing is the rule for events and resource updates, which tell what run_query would.
var hearing = asTool("run_query")

// Send hands a client one notification, and waits while the client is behind. Once the client has
// one with an eventID other than 0, it has all that the events up to that id gave rise to.
type Send func(eventID int64, notification mcp.JSONRPCNotification) error

// NotifySession serves a listener through its session's queue, until ctx ends.
func (s *Service) NotifySession(ctx context.Context, l *Listener) {
	select {
	case <-l.begun:
	case <-ctx.Done():
		return
	}
	send := func(_ int64, notification mcp.JSONRPCNotification) error {
		select {
		case l.session.NotificationChannel() <- notification: // mcp-go's own senders would drop it
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	for ctx.Err() == nil {
		_, _ = s.identify(ctx) // proves a password for the stream; follow meets any fault itself
		err := s.follow(ctx, l, l.hangUp != nil, send)
		if errors.As(err, new(*auth.Denial)) {
			l.hangUp()
			return
		}
		if ctx.Err() == nil {
			s.log.WarnContext(ctx, "events are held up", "error", err)
			time.Sleep(time.Second)
		}
	}
}

// AdmitStream returns why the caller may not open a stream that carries only notifications, or nil.
func (s *Service) AdmitStream(ctx context.Context) *Failure {
	return s.admitted(ctx, operation{name: "stream", free: true, rule: func(current *settings.Settings) auth.Rule {
		// A listener that only lacks a scope still hears when the rules change.
		return auth.Rule{Name: "The stream of events", Scope: auth.Read, Credential: hearing(current).Credential}
	}})
}

// NotifyStream serves a listener until ctx ends or its credential fails. It starts after the event
// that the client saw last, or else where the session's last stream ended.
func (s *Service) NotifyStream(ctx context.Context, l *Listener, lastSeen *int64, send Send) {
	select {
	case <-l.begun:
	default:
		return // Begin failed, and the listener would be sent the whole log
	}
	l.mu.Lock()
	if lastSeen != nil {
		l.heard = min(max(*lastSeen, l.first), l.heard)
	}
	l.mu.Unlock()
	s.log.DebugContext(ctx, "stream ended", "cause", s.follow(ctx, l, true, send))
}

// follow asks the gate before each batch. A listener that may not hear is told so once, and then
// either hung up on, by returning the denial, or left in silence until it may again.
// It waits an outage out, and goes on from where it was.
func (s *Service) follow(ctx context.Context, l *Listener, hangsUp bool, send Send) error {
	for {
		if err := s.followUntilFault(ctx, l, hangsUp, send); !isOutage(err) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second):
		}
	}
}

func (s *Service) followUntilFault(ctx context.Context, l *Listener, hangsUp bool, send Send) error {
	l.mu.Lock()
	heard := l.heard
	l.mu.Unlock()
	wasAllowed := false
	_, err := guarded(func() (any, error) {
		return nil, s.feed.Follow(ctx, heard, func(batch events.Batch) error {
			state, err := s.settings.Current(ctx)
			if err != nil {
				return err
			}
			out := &outbox{Listener: l, wishes: l.wants(), send: send}
			out.tellOfRules(state.Rules)
			caller := s.gate.Recognise(VisitOf(ctx), s.ownAccounts(), state.Accounts)
			denial, denied := errors.AsType[*auth.Denial](s.gate.Check(caller, hearing(&state.Settings)))
			if denied && wasAllowed {
				out.warn(notice{Message: "No more events will arrive. " + denial.Reason})
			}
			if wasAllowed = !denied; denied {
				if hangsUp && (caller.Problem != nil || denial.Status == auth.Unauthorized && (out.wishes.logs || len(out.wishes.uris) > 0)) {
					return denial
				}
				out.skip(batch)
			} else {
				out.deliver(batch, state)
			}
			return out.err
		})
	})
	return err
}
