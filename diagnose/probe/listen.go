package probe

import (
	"context"
	"encoding/json"
	"io"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
)

// silenceLimit is three of the ticket server's heartbeats. A stream that is quiet for longer is dead.
const silenceLimit = 80 * time.Second

// Listen is Connect to a ticket server's URL, with its stream of notifications open. hear gets the data of each
// log notification, in order. dropped is closed when the stream ends; the session is then of no more use.
func Listen(ctx context.Context, target Target, hear func(data json.RawMessage)) (_ *Session, dropped <-chan struct{}, _ error) {
	ended, drop := context.WithCancel(context.Background())
	wire, under, err := (&connection{dropped: drop}).dial(target, true)
	if err != nil {
		return nil, nil, err
	}
	s := newSession(Options{})
	s.attach(target, wire, under)
	s.client.OnNotification(func(notification mcp.JSONRPCNotification) {
		if data, err := json.Marshal(notification.Params.AdditionalFields["data"]); err == nil && notification.Method == "notifications/message" {
			hear(data)
		}
	})
	if err := s.shakeHands(ctx); err != nil {
		return nil, nil, err
	}
	return s, ended.Done(), nil
}

// watchedStream tells when a stream ends, or falls silent.
type watchedStream struct {
	io.ReadCloser
	silence *time.Timer
}

func (w watchedStream) Read(into []byte) (int, error) {
	n, err := w.ReadCloser.Read(into)
	if w.silence.Reset(silenceLimit); err != nil {
		w.silence.Reset(0)
	}
	return n, err
}
