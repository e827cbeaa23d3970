package operate

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"mcpdesk/app/checklist"
	"mcpdesk/diagnose"
	"mcpdesk/runtime/ticketapi"
	"mcpdesk/runtime/wait"
)

const (
	firstRetry, lastRetry = 500 * time.Millisecond, 10 * time.Second
	mostReplayed          = 500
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
	return baseURL + path + "?" + url.Values{"kinds": {s.Kind}, "level": {s.Level}, "topic": {s.Topic}}.Encode()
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
	l := &listening{Listener: to, stream: stream, target: s.Target}
	l.target.SSE = stream.SSE
	l.target.URL = stream.addressAt(s.URL)
	for {
		err := forPeople(l.follow(ctx))
		refusal, _ := errors.AsType[*ticketapi.ToolError](err)
		switch {
		case ctx.Err() != nil:
			return nil //nolint:nilerr // that is how listening ends
		case l.retry == 0, refusal != nil && (refusal.Status == http.StatusUnauthorized || refusal.Status == http.StatusForbidden):
			return err
		}
		to.Connected(err)
		wait.Sleep(ctx, l.retry)
		l.retry = min(2*l.retry, lastRetry)
	}
}

type listening struct {
	Listener
	stream Stream
	target ticketapi.Target
	retry  time.Duration // 0 until the stream has been open
	start  int64         // the newest event from before that
	last   int64         // the last that was handed over
}

// follow returns why one connection ended.
func (l *listening) follow(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	arriving := make(chan json.RawMessage, 1_000)
	opening, opened := context.WithTimeout(ctx, callTimeout)
	defer opened()
	session, err := ticketapi.Listen(opening, l.target, func(data json.RawMessage) {
		select {
		case arriving <- data:
		case <-ctx.Done():
		}
	})
	if err != nil {
		return err
	}
	defer session.Close()
	defer cancel()
	if err := l.catchUp(opening, session); err != nil {
		return err
	}
	for {
		select {
		case data := <-arriving:
			event := Event{At: time.Now(), Kind: "server", Level: "warning"}
			if json.Unmarshal(data, &event) == nil {
				l.hand(event)
			}
		case <-session.Conn().Done():
			return errors.New("the stream dropped")
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// catchUp also learns whether the caller may listen at all, which an open SSE stream does not say.
func (l *listening) catchUp(ctx context.Context, session ticketapi.Session) error {
	rows, err := ticketapi.Rows[Event](ctx, session, "events", nil, 1)
	if err != nil {
		return err
	}
	newest := append(rows, Event{})[0].ID
	var missed []Event
	if after := max(l.start, l.last); l.retry == 0 || newest < after { // the second is another store
		l.start, l.last = newest, 0
	} else if missed, err = ticketapi.Rows[Event](ctx, session, "events", struct {
		Stream
		After int64 `json:"after"`
	}{l.stream, after}, mostReplayed); err != nil {
		return err
	}
	l.retry = firstRetry
	l.Connected(nil)
	for _, event := range missed {
		l.hand(event)
	}
	if len(missed) >= mostReplayed {
		l.hand(Event{At: time.Now(), Kind: "server", Level: "warning", Message: fmt.Sprintf("Only the first %d events from the break were fetched.", mostReplayed)})
	}
	return nil
}

func (l *listening) hand(event Event) {
	if event.ID == 0 || event.ID > l.last {
		l.last = max(l.last, event.ID)
		l.Heard(event)
	}
}

// TestSubscription listens on a topic of its own, posts a line there, and waits for it.
func (s *Server) TestSubscription(ctx context.Context, sse bool) (checklist.Report, error) {
	if s.URL == "" {
		return checklist.Report{}, ErrNoHTTP
	}
	if err := s.agreeToWrite(); err != nil {
		return checklist.Report{}, err
	}
	var report checklist.Report
	stream := Stream{SSE: sse, Kind: "logs", Topic: "mcpdesk-test/" + strings.ToLower(rand.Text()[:8])}
	s.testSubscription(ctx, stream, &report)
	return report.Conclude(ctx, "The subscription test", "The subscription works over "+stream.Transport()+".")
}

func (s *Server) testSubscription(ctx context.Context, stream Stream, report *checklist.Report) {
	const line, patience = "A line that tests the subscription.", 5 * time.Second
	settings, err := s.Settings(ctx)
	if err == nil && !slices.Contains(settings.Events, "logs") {
		if _, err := s.Announce(ctx, true, "logs"); err != nil {
			report.Record("Switch log events on", fmt.Errorf("they are off, and %w", err), "")
			return
		}
		defer func() {
			if _, err := s.Announce(context.WithoutCancel(ctx), false, "logs"); report.Record("Log events are off", err, "They were on for this test alone.") {
				last := &report.Steps[len(report.Steps)-1]
				last.Status, last.Next = diagnose.Warn, "Switch the kind logs on to hear other lines."
			}
		}()
	}

	open, heard, ended := make(chan error, 1), make(chan error, 1), make(chan struct{})
	tell := func(to chan error, err error) {
		if len(to) == 0 { // only Listen's goroutine sends
			to <- err
		}
	}
	listening, stop := context.WithCancel(ctx)
	go func() {
		defer close(ended)
		tell(open, cmp.Or(s.Listen(listening, stream, Listener{
			Connected: func(problem error) { tell(open, problem) },
			Heard: func(event Event) {
				if event.Message == line {
					tell(heard, nil)
				}
			},
		}), listening.Err()))
	}()
	defer func() {
		stop()
		<-ended
	}()
	if !report.Record("Listen", <-open, "Listening over %s, on the topic %s.", stream.Transport(), stream.Topic) {
		return
	}
	began := time.Now()
	if _, err := s.PostLine(ctx, line, "", stream.Topic); !report.Record("Post a line", err, "The server took it.") {
		return
	}
	select {
	case err = <-heard:
	case <-ctx.Done():
		err = ctx.Err()
	case <-time.After(patience):
		err = fmt.Errorf("nothing arrived in %s: a proxy before the server may be holding the stream back", patience)
	}
	report.Record("The line arrives", err, "It took %d ms.", time.Since(began).Milliseconds())
}
