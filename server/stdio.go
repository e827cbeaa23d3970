package server

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"
)

// ServeStdio answers one client until its input ends or ctx does.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	out = &serialWriter{to: out}
	stdio := mcpserver.NewStdioServer(s.mcp)
	stdio.SetErrorLogger(slog.NewLogLogger(s.log.Handler(), slog.LevelWarn))
	err := stdio.Listen(ctx, &messageReader{from: bufio.NewReader(in), replies: out}, out)
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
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

// messageReader passes lines on, but answers an oversized one itself: mcp-go would buffer any length.
type messageReader struct {
	from    *bufio.Reader
	replies io.Writer
	pending []byte
}

func (r *messageReader) Read(into []byte) (int, error) {
	for len(r.pending) == 0 {
		line, err := r.nextLine()
		// PowerShell starts a pipe with a byte order mark.
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) > 0 {
			line = append(line, '\n')
			r.pending = line
		} else if err != nil {
			return 0, err
		}
	}
	n := copy(into, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}

// nextLine returns no line for one that is too long.
func (r *messageReader) nextLine() (line []byte, err error) {
	err = bufio.ErrBufferFull
	for errors.Is(err, bufio.ErrBufferFull) {
		var part []byte
		if part, err = r.from.ReadSlice('\n'); len(line) <= maxMessageBytes {
			line = append(line, part...)
		}
	}
	if len(line) <= maxMessageBytes {
		return line, err
	}
	message := fmt.Sprintf("The message exceeds the limit of %d MiB. Send a smaller one.", maxMessageBytes>>20)
	return nil, json.NewEncoder(r.replies).Encode(mcp.NewJSONRPCError(leadingID(line), mcp.INVALID_REQUEST, message, nil))
}

// leadingID finds the id in the start of a message, so that its sender is not left waiting.
func leadingID(start []byte) (id mcp.RequestId) {
	decoder := json.NewDecoder(bytes.NewReader(start))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var key json.Token
		if key, err = decoder.Token(); key == "id" {
			_ = decoder.Decode(&id) // an unreadable id is answered as null
			break
		}
		if err == nil {
			err = decoder.Decode(new(json.RawMessage))
		}
	}
	return id
}
