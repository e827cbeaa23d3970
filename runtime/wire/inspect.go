package wire

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
)

// This file shows what a connection otherwise hides, for the tests of a server's own transport.

// EventStream is a Streamable HTTP session's stream of events, to be read by hand.
type EventStream struct {
	next  func() (Event, error, bool)
	close func()
}

// OpenEvents opens the session's stream, from after lastEventID if that is set. The caller must Close it.
func (c *Conn) OpenEvents(ctx context.Context, lastEventID string) (*EventStream, error) {
	transport, isStreamable := c.transport.(*streamable)
	if !isStreamable {
		return nil, errors.New("only Streamable HTTP numbers its events")
	}
	body, err := transport.openStream(ctx, transport.handshake.current(), lastEventID)
	if err != nil {
		return nil, err
	}
	next, stop := iter.Pull2(readEvents(body, &position{}))
	return &EventStream{next: next, close: func() {
		body.Close()
		stop()
	}}, nil
}

// Take reads count events, or as many as come before the stream ends.
func (s *EventStream) Take(count int) (events []Event) {
	for len(events) < count {
		event, err, more := s.next()
		if err != nil || !more {
			break
		}
		events = append(events, event)
	}
	return events
}

// Close hangs up.
func (s *EventStream) Close() { s.close() }

// IsSessionForgotten reports whether an HTTP server refuses the connection's session, as it should after Close.
func (c *Conn) IsSessionForgotten(ctx context.Context) bool {
	ping := NewRequest(json.RawMessage(`"after-close"`), mcp.MethodPing, nil)
	var err error
	switch transport := c.transport.(type) {
	case *streamable:
		_, _, err = transport.exchange(ctx, transport.handshake.current(), ping, func(Message) {})
	case *legacySSE:
		err = transport.post(ctx, ping)
	}
	return statusOf(err) >= http.StatusBadRequest && statusOf(err) < http.StatusInternalServerError
}

// EndsWithItsInput closes a child's input, and reports whether the child then ends by itself and well.
func (c *Conn) EndsWithItsInput(ctx context.Context) bool {
	child, isChild := c.transport.(*stdio)
	return isChild && child.process.EndsWithItsInput(ctx)
}
