package server

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"mcpdesk/runtime/lines"
	"mcpdesk/server/auth"
	"mcpdesk/server/events"
	"mcpdesk/server/tools"
)

// stdioWorkers is how many of a client's calls run at once.
const stdioWorkers = 16

// ServeStdio answers one client until its input ends or ctx does.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	listener := tools.NewListener(events.Filter{})
	ctx, cancel := context.WithCancel(tools.WithListener(tools.WithRequestInfo(ctx, s.stdioRequestInfo), listener))
	var notifying sync.WaitGroup
	defer notifying.Wait()
	defer cancel()
	notifying.Go(func() { s.service.Notifier.NotifySession(ctx, listener) })

	return listenOnStdio(ctx, s.service.MCP, in, out, s.log)
}

func listenOnStdio(ctx context.Context, protocol *mcpserver.MCPServer, in io.Reader, out io.Writer, log *slog.Logger) error {
	replies := &serialWriter{to: out, wrote: make(chan struct{}, 1)}
	stdio := mcpserver.NewStdioServer(protocol)
	mcpserver.WithWorkerPoolSize(stdioWorkers)(stdio)
	stdio.SetErrorLogger(slog.NewLogLogger(log.Handler(), slog.LevelWarn))
	err := stdio.Listen(ctx, &messageReader{from: lines.NewReader(in, maxMessageBytes), replies: replies}, replies)
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// presentsAppKey holds for a stdio entry that has no credential of its own, and has not asked to be anonymous.
func (c Config) presentsAppKey() bool {
	return !c.HTTP && c.presented.Key == "" && c.presented.Username == "" && !c.anonymous
}

func (s *Server) stdioRequestInfo() auth.RequestInfo {
	info := s.config.presented
	if !s.config.presentsAppKey() {
		return info
	}
	_, info.Key = s.own.current()
	// Auth may be switched on by a page or a tool, which makes the app no key. Its entries must keep working.
	if info.Key == "" && s.service.Middleware.AuthMode() != auth.ModeOff {
		info.Key = s.own.spareKey
	}
	return info
}

// serialWriter keeps messages from different goroutines apart.
type serialWriter struct {
	mu    sync.Mutex
	to    io.Writer
	wrote chan struct{} // holds a token once anything has been written
}

func (w *serialWriter) Write(message []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	select {
	case w.wrote <- struct{}{}:
	default:
	}
	return w.to.Write(message)
}

// messageReader passes lines on, but answers those that screen turns away. mcp-go would buffer any length.
type messageReader struct {
	from    *lines.Reader
	replies *serialWriter
	pending []byte
	greeted bool // the last line was initialize
}

func (r *messageReader) Read(into []byte) (int, error) {
	for len(r.pending) == 0 {
		var err error
		if r.pending, err = r.nextLine(); err != nil {
			return 0, err
		}
	}
	n := copy(into, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}

// nextLine returns no line for one that it has answered.
func (r *messageReader) nextLine() ([]byte, error) {
	r.awaitHandshake()
	line, err := r.from.Next()
	if err != nil && !errors.Is(err, lines.ErrTooLong) { // screen answers a line that is too long
		return nil, err
	}
	if len(trimMessage(line)) == 0 {
		return nil, nil
	}
	read, rejected := screen(line)
	if rejected != nil {
		return nil, json.NewEncoder(r.replies).Encode(rejected.reply)
	}
	r.greeted = read.Method == mcp.MethodInitialize
	return append(trimMessage(line), '\n'), nil
}

// awaitHandshake is for a script that pipes its lines in without waiting: mcp-go would let a call overtake initialize.
func (r *messageReader) awaitHandshake() {
	if !r.greeted {
		return
	}
	r.greeted = false
	select {
	case <-r.replies.wrote:
	case <-time.After(time.Second): // an initialize with no id gets no answer
	}
}
