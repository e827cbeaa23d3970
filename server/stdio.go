package server

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"sync"

	mcpserver "github.com/mark3labs/mcp-go/server"

	"mcpdesk/server/auth"
	"mcpdesk/server/events"
	"mcpdesk/server/tools"
)

// stdioWorkers is how many of a client's calls run at once.
const stdioWorkers = 16

// ServeStdio answers one client until its input ends or ctx does.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	out = &serialWriter{to: out}
	listener := tools.NewListener(events.Filter{})
	ctx, cancel := context.WithCancel(tools.WithListener(tools.WithVisit(ctx, s.stdioVisit), listener))
	var notifying sync.WaitGroup
	defer notifying.Wait()
	defer cancel()
	notifying.Go(func() { s.service.NotifySession(ctx, listener) })

	stdio := mcpserver.NewStdioServer(s.mcp)
	mcpserver.WithWorkerPoolSize(stdioWorkers)(stdio)
	stdio.SetErrorLogger(slog.NewLogLogger(s.log.Handler(), slog.LevelWarn))
	err := stdio.Listen(ctx, &messageReader{from: bufio.NewReader(in), replies: out}, out)
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// stdioVisit presents the app's key, unless the entry has a credential of its own.
func (s *Server) stdioVisit() auth.Visit {
	visit := s.config.presented
	if visit.Key == "" && visit.Username == "" {
		_, visit.Key = s.own.current()
	}
	return visit
}

// serialWriter keeps messages from different goroutines apart.
type serialWriter struct {
	mu sync.Mutex
	to io.Writer
}

func (w *serialWriter) Write(message []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(message)
}

// messageReader passes lines on, but answers those that screen turns away. mcp-go would buffer any length.
type messageReader struct {
	from    *bufio.Reader
	replies io.Writer
	pending []byte
}

func (r *messageReader) Read(into []byte) (int, error) {
	for len(r.pending) == 0 {
		var err error
		if r.pending, err = r.nextLine(); err != nil && len(r.pending) == 0 {
			return 0, err
		}
	}
	n := copy(into, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}

// nextLine returns no line for one that it has answered.
func (r *messageReader) nextLine() (line []byte, err error) {
	err = bufio.ErrBufferFull
	for errors.Is(err, bufio.ErrBufferFull) {
		var part []byte
		if part, err = r.from.ReadSlice('\n'); len(line) <= maxMessageBytes {
			line = append(line, part...)
		}
	}
	if len(trimMessage(line)) == 0 {
		return nil, err
	}
	if _, rejected := screen(bytes.TrimSuffix(line, []byte("\n"))); rejected != nil {
		return nil, json.NewEncoder(r.replies).Encode(rejected.reply)
	}
	return append(trimMessage(line), '\n'), err
}
