package operate

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"time"

	"mcpdesk/runtime/ticketapi"
	"mcpdesk/runtime/wait"
)

const (
	minRetryDelay = 500 * time.Millisecond
	maxRetryDelay = 10 * time.Second
	maxReplayed   = 500
)

// Stream is what to listen to. Empty parts pass everything, from the level info up.
type Stream struct {
	SSE   bool   `json:"-"` // the legacy transport, instead of Streamable HTTP
	Kind  string `json:"kind,omitempty"`
	Level string `json:"level,omitempty"`
	Topic string `json:"topic,omitempty"`
}

// Transport names the stream's transport.
func (s Stream) Transport() string {
	if s.SSE {
		return "SSE"
	}
	return "Streamable HTTP"
}

func (s Stream) addressAt(baseURL string) string {
	path := "/mcp"
	if s.SSE {
		path = "/sse"
	}
	query := url.Values{"kinds": {s.Kind}, "level": {s.Level}, "topic": {s.Topic}}
	return baseURL + path + "?" + query.Encode()
}

// Listener hears from Listen, on Listen's goroutine.
type Listener struct {
	Heard func(Event)
	// Connected gets nil each time that the stream is open, and why not each time that it is not.
	Connected func(problem error)
}

// Listen follows a stream until ctx ends. Once it has been open, it reconnects after a drop and
// fetches what it missed. It gives up only if its credential is refused.
func (s *Server) Listen(ctx context.Context, stream Stream, to Listener) error {
	if s.URL == "" {
		return ErrNoHTTP
	}
	stream.Level = cmp.Or(stream.Level, "info")
	f := &follower{listener: to, stream: stream, target: s.Target}
	f.target.SSE = stream.SSE
	f.target.URL = stream.addressAt(s.URL)
	for {
		err := rewordAdvice(f.follow(ctx))
		if ctx.Err() != nil {
			return nil //nolint:nilerr // that is how listening ends
		}
		if !f.wasOpen || isCredentialRefused(err) {
			return err
		}
		to.Connected(err)
		wait.Sleep(ctx, f.retryDelay)
		f.retryDelay = min(2*f.retryDelay, maxRetryDelay)
	}
}

func isCredentialRefused(err error) bool {
	refusal, ok := errors.AsType[*ticketapi.ToolError](err)
	return ok && isDenial(refusal.Status)
}

// follower is what Listen keeps from one connection to the next.
type follower struct {
	listener Listener
	stream   Stream
	target   ticketapi.Target

	wasOpen    bool
	retryDelay time.Duration
	startID    int64 // of the newest event from before the stream was first open
	lastID     int64 // of the last event that was delivered
}

// follow returns why one connection ended.
func (f *follower) follow(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	arriving := make(chan json.RawMessage, 1_000)
	opening, cancelOpening := context.WithTimeout(ctx, callTimeout)
	defer cancelOpening()
	session, err := ticketapi.Listen(opening, f.target, func(data json.RawMessage) {
		select {
		case arriving <- data:
		case <-ctx.Done():
		}
	})
	if err != nil {
		return err
	}
	defer session.Close()
	defer cancel() // before Close, to release a sender that waits for room
	if err := f.catchUp(opening, session); err != nil {
		return err
	}
	for {
		select {
		case data := <-arriving:
			event := streamWarning("") // the stream's own messages leave these fields out
			if err := json.Unmarshal(data, &event); err == nil {
				f.deliver(event)
			}
		case <-session.Conn().Done():
			return errors.New("the stream dropped")
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func streamWarning(message string) Event {
	return Event{At: time.Now(), Kind: "server", Level: "warning", Message: message}
}

// catchUp also learns whether the caller may listen at all, which an open SSE stream does not say.
func (f *follower) catchUp(ctx context.Context, session ticketapi.Session) error {
	missed, err := f.fetchMissed(ctx, session)
	if err != nil {
		return err
	}
	f.wasOpen = true
	f.retryDelay = minRetryDelay
	f.listener.Connected(nil)
	for _, event := range missed {
		f.deliver(event)
	}
	if len(missed) >= maxReplayed {
		f.deliver(streamWarning(fmt.Sprintf("Only the first %d events from the break were fetched.", maxReplayed)))
	}
	return nil
}

type replayFilter struct {
	Stream
	After int64 `json:"after"`
}

func (f *follower) fetchMissed(ctx context.Context, session ticketapi.Session) ([]Event, error) {
	newestID, err := newestEventID(ctx, session)
	if err != nil {
		return nil, err
	}
	seenID := max(f.startID, f.lastID)
	isAnotherStore := newestID < seenID
	if !f.wasOpen || isAnotherStore {
		f.startID = newestID
		f.lastID = 0
		return nil, nil
	}
	return ticketapi.Rows[Event](ctx, session, "events", replayFilter{Stream: f.stream, After: seenID}, maxReplayed)
}

func newestEventID(ctx context.Context, session ticketapi.Session) (int64, error) {
	events, err := ticketapi.Rows[Event](ctx, session, "events", nil, 1)
	if err != nil || len(events) == 0 {
		return 0, err
	}
	return events[0].ID, nil
}

// deliver drops an event that both the replay and the stream brought.
func (f *follower) deliver(event Event) {
	if event.ID == 0 || event.ID > f.lastID {
		f.lastID = max(f.lastID, event.ID)
		f.listener.Heard(event)
	}
}
