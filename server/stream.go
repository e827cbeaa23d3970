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

// deadlineWriter gives a call as long as it takes, and the client a limited time to take each write.
type deadlineWriter struct {
	http.ResponseWriter
	timeout time.Duration
	hangUp  func()
	written bool
}

// setDeadline returns no error: a connection that takes no deadline is closed, and the write fails.
func (w *deadlineWriter) setDeadline(after time.Duration) {
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(after))
}

func (w *deadlineWriter) WriteHeader(status int) {
	w.written = true
	w.setDeadline(w.timeout)
	w.ResponseWriter.WriteHeader(status)
}

func (w *deadlineWriter) Write(data []byte) (int, error) {
	w.written = true
	w.setDeadline(w.timeout)
	n, err := w.ResponseWriter.Write(data)
	if err != nil {
		w.hangUp()
	}
	return n, err
}

func (w *deadlineWriter) Flush() {
	if http.NewResponseController(w.ResponseWriter).Flush() != nil {
		w.hangUp()
	}
}

// stream is a long-lived response that mcp-go and we both write whole events to.
type stream struct {
	mu sync.Mutex
	deadlineWriter
	life   context.Context //nolint:containedctx // Write and Flush take none
	opened chan struct{}   // closed once mcp-go has begun the event stream
	open   func()
}

func (s *stream) Write(event []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.deadlineWriter.Write(event)
}

func (s *stream) Flush() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.deadlineWriter.Flush()
	s.open()
}

func (s *stream) writeEvent(event []byte) error {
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
	return s.writeEvent(fmt.Appendf(event, "event: message\ndata: %s\n\n", data))
}

// keepAlive keeps proxies from closing a quiet stream, and finds a client that has vanished.
func (s *stream) keepAlive(every time.Duration) {
	ticker := time.NewTicker(every)
	defer ticker.Stop()
	for {
		select {
		case <-s.life.Done():
			return
		case <-ticker.C:
		}
		if err := s.writeEvent([]byte(": keep-alive\n\n")); err != nil {
			return
		}
	}
}

// serveStream lets handler hold a stream until life ends. Once it is open, notify runs beside it, if given.
func (h *httpFront) serveStream(
	life context.Context, w http.ResponseWriter, r *http.Request,
	hangUp func(), handler http.Handler, notify func(*stream),
) {
	openStreams := h.streams.Add(1)
	defer h.streams.Add(-1)
	if openStreams > int64(h.limits.streams) {
		w.Header().Set("Retry-After", "5")
		message := fmt.Sprintf("The limit of %d open streams is reached. Try again later.", h.limits.streams)
		refuse(w, http.StatusServiceUnavailable, message)
		return
	}
	s := &stream{
		deadlineWriter: deadlineWriter{ResponseWriter: w, timeout: h.limits.write, hangUp: hangUp},
		life:           life,
		opened:         make(chan struct{}),
	}
	s.open = sync.OnceFunc(func() { close(s.opened) })
	w.Header().Set("X-Accel-Buffering", "no") // or nginx holds events back

	var helpers sync.WaitGroup
	helpers.Go(func() {
		select {
		case <-life.Done():
			return
		case <-s.opened:
		}
		if notify != nil {
			helpers.Go(func() {
				defer hangUp()
				notify(s)
			})
		}
		s.keepAlive(h.limits.heartbeat)
		s.setDeadline(time.Second) // frees a write that is stuck on a slow client
	})
	defer helpers.Wait()
	defer hangUp()
	handler.ServeHTTP(s, r.WithContext(life))
}
