package server

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
)

// patientWriter gives a call as long as it takes, and the client a limited time to take each write.
type patientWriter struct {
	http.ResponseWriter
	patience time.Duration
	hangUp   func()
	written  bool
}

// extend returns no error: a connection that takes no deadline is closed, and the write fails.
func (w *patientWriter) extend(by time.Duration) {
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(by))
}

func (w *patientWriter) WriteHeader(status int) {
	w.written = true
	w.extend(w.patience)
	w.ResponseWriter.WriteHeader(status)
}

func (w *patientWriter) Write(data []byte) (int, error) {
	w.written = true
	w.extend(w.patience)
	n, err := w.ResponseWriter.Write(data)
	if err != nil {
		w.hangUp()
	}
	return n, err
}

func (w *patientWriter) Flush() {
	if http.NewResponseController(w.ResponseWriter).Flush() != nil {
		w.hangUp()
	}
}

// stream is a long-lived response that mcp-go and we both write whole events to.
type stream struct {
	mu sync.Mutex
	patientWriter
	life   context.Context //nolint:containedctx // Write and Flush take none
	opened chan struct{}   // closed once mcp-go has begun the event stream
	open   func()
}

func (s *stream) Write(event []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.patientWriter.Write(event)
}

func (s *stream) Flush() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.patientWriter.Flush()
	s.open()
}

func (s *stream) say(event []byte) error {
	if _, err := s.Write(event); err != nil {
		return err
	}
	s.Flush()
	return s.life.Err()
}

// send is a tools.Send. The id is what a client that reconnects gives as Last-Event-ID.
func (s *stream) send(eventID int64, notification mcp.JSONRPCNotification) error {
	data, err := json.Marshal(notification)
	if err != nil {
		return err
	}
	var event []byte
	if eventID != 0 {
		event = fmt.Appendf(event, "id: %d\n", eventID)
	}
	return s.say(fmt.Appendf(event, "event: message\ndata: %s\n\n", data))
}

// beat keeps proxies from closing a quiet stream, and finds a client that has vanished.
func (s *stream) beat(every time.Duration) {
	ticker := time.NewTicker(every)
	defer ticker.Stop()
	for err := error(nil); err == nil; {
		select {
		case <-s.life.Done():
			return
		case <-ticker.C:
			err = s.say([]byte(": keep-alive\n\n"))
		}
	}
}

// serveStream lets handler hold a stream until life ends. Once it is open, notify runs beside it, if given.
func (h *httpFront) serveStream(life context.Context, w http.ResponseWriter, r *http.Request, hangUp func(), handler http.Handler, notify func(*stream)) {
	defer h.streams.Add(-1)
	if h.streams.Add(1) > int64(h.limits.streams) {
		w.Header().Set("Retry-After", "5")
		refuse(w, http.StatusServiceUnavailable, fmt.Sprintf("The limit of %d open streams is reached. Try again later.", h.limits.streams))
		return
	}
	s := &stream{patientWriter: patientWriter{ResponseWriter: w, patience: h.limits.write, hangUp: hangUp}, life: life, opened: make(chan struct{})}
	s.open = sync.OnceFunc(func() { close(s.opened) })
	w.Header().Set("X-Accel-Buffering", "no") // or nginx holds events back

	var beside sync.WaitGroup
	beside.Go(func() {
		select {
		case <-life.Done():
			return
		case <-s.opened:
		}
		if notify != nil {
			beside.Go(func() {
				defer hangUp()
				notify(s)
			})
		}
		s.beat(h.limits.heartbeat)
		s.extend(time.Second) // frees a write that is stuck on a slow client
	})
	defer beside.Wait()
	defer hangUp()
	handler.ServeHTTP(s, r.WithContext(life))
}
