// Package relay stands between an MCP client and a server that it cannot reach by itself.
package relay

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
)

const (
	maxMessageBytes = 32 << 20
	maxCalls        = 64              // under way at once; more wait their turn
	lastAnswers     = 5 * time.Second // how long calls may still take once the input has ended
)

// Upstream is a Streamable HTTP server.
type Upstream struct {
	URL string
	// Headers is asked for each request, so that a changed key holds at once.
	Headers func() (http.Header, error)
	// Patience is how long a call waits for a server that is not listening.
	Patience time.Duration
	// Remark tells the user of trouble that has no request to answer.
	Remark func(format string, args ...any)
}

// message is one line from the client, or one answer from the server. The relay passes raw on unchanged.
type message struct {
	ID     json.RawMessage `json:"id"`
	Method mcp.MCPMethod   `json:"method"`
	Params json.RawMessage `json:"params"`
	Result json.RawMessage `json:"result"`
	Error  json.RawMessage `json:"error"`

	raw []byte
}

// params is the parts of a message's params that the relay goes by.
type params struct {
	Name      string          `json:"name"`
	URI       string          `json:"uri"`
	RequestID json.RawMessage `json:"requestId"`
	Meta      *mcp.Meta       `json:"_meta"`
}

func parse(raw []byte) (m message, err error) {
	var line bytes.Buffer
	if err = json.Compact(&line, raw); err == nil {
		err = json.Unmarshal(raw, &m)
	}
	m.raw = line.Bytes()
	return m, err
}

func (m message) isRequest() bool { return m.Method != "" && m.ID != nil }

func (m message) params() (p params) {
	_ = json.Unmarshal(m.Params, &p) // the server judges them
	return p
}

// front is one client's connection.
type front struct {
	Upstream
	client *http.Client

	writing sync.Mutex
	out     io.Writer

	handshake handshake
	tools     sync.Map // a name → *mcp.Tool, for the arguments that the 2026 revision repeats as headers
	cancels   sync.Map // a request's id → *context.CancelFunc
	turns     chan struct{}
	calls     sync.WaitGroup
}

func newFront(upstream Upstream, out io.Writer) *front {
	// Headers are meant for one URL, so a redirect is reported and not followed.
	client := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return &front{Upstream: upstream, client: client, out: out, turns: make(chan struct{}, maxCalls)}
}

// Connect serves the upstream server to one client on in and out, until in or ctx ends.
func Connect(ctx context.Context, upstream Upstream, in io.Reader, out io.Writer) error {
	f := newFront(upstream, out)
	ctx, cancel := context.WithCancel(ctx)
	defer f.sayGoodbye(ctx)
	defer cancel()

	ended := make(chan error, 1)
	go func() {
		err := readLines(in, func(line []byte) { f.take(ctx, line) })
		defer time.AfterFunc(lastAnswers, cancel).Stop()
		f.calls.Wait()
		ended <- err
	}()
	return firstEnd(ctx, ended)
}

// firstEnd takes the end of ctx for no fault.
func firstEnd(ctx context.Context, ended <-chan error) error {
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		return nil
	}
}

// readLines keeps little more than the limit of a line that passes it.
func readLines(from io.Reader, take func(line []byte)) error {
	in := bufio.NewReader(from)
	for line := []byte(nil); ; {
		part, more, err := in.ReadLine()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if len(line) <= maxMessageBytes {
			line = append(line, part...)
		}
		if !more {
			take(bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))))
			line = nil
		}
	}
}

// admit reads a line from the client, and answers one that is no message.
func (f *front) admit(line []byte) (_ message, ok bool) {
	if len(line) == 0 {
		return message{}, false
	}
	if len(line) > maxMessageBytes {
		f.fail(nil, mcp.INVALID_REQUEST, fmt.Sprintf("The message exceeds the limit of %d MiB. Send a smaller one.", maxMessageBytes>>20))
		return message{}, false
	}
	m, err := parse(line)
	if err != nil {
		f.fail(nil, mcp.PARSE_ERROR, "The line is not a JSON-RPC message. Send one JSON object on each line.")
	}
	return m, err == nil
}

// take passes a line on. What later messages depend on is done before the next is read.
func (f *front) take(ctx context.Context, line []byte) {
	m, ok := f.admit(line)
	if !ok {
		return
	}
	if m.Method == mcp.MethodNotificationCancelled {
		if cancel, running := f.cancels.Load(string(m.params().RequestID)); running {
			defer (*cancel.(*context.CancelFunc))() // in the 2026 revision, closing the request is the cancellation
		}
	}
	switch {
	case m.Method == mcp.MethodInitialize:
		f.report(ctx, m, f.initialize(ctx, m))
	case !m.isRequest() || isWish(m.Method):
		f.report(ctx, m, f.pass(ctx, m))
	default:
		f.start(ctx, m)
	}
}

func (f *front) start(ctx context.Context, m message) {
	ctx, cancel := context.WithCancel(ctx)
	f.cancels.Store(string(m.ID), &cancel)
	run := func(send func(context.Context, message) error) {
		defer f.cancels.CompareAndDelete(string(m.ID), &cancel)
		defer cancel()
		f.report(ctx, m, send(ctx, m))
	}
	if m.Method == mcp.MethodSubscriptionsListen {
		go run(f.keepListening)
		return
	}
	f.turns <- struct{}{}
	f.calls.Go(func() {
		run(f.pass)
		<-f.turns
	})
}

// report answers a request that the server did not. A cancelled one is owed nothing.
func (f *front) report(ctx context.Context, m message, err error) {
	switch {
	case err == nil || ctx.Err() != nil:
	case m.isRequest():
		f.fail(m.ID, mcp.INTERNAL_ERROR, err.Error())
	default:
		f.Remark("%v", err)
	}
}

func (f *front) fail(id json.RawMessage, code int, text string) {
	var requestID mcp.RequestId
	_ = json.Unmarshal(id, &requestID) // none is answered as null
	reply, _ := json.Marshal(mcp.NewJSONRPCError(requestID, code, text, nil))
	f.deliver(message{raw: reply})
}

func (f *front) deliver(m message) {
	f.writing.Lock()
	defer f.writing.Unlock()
	_, _ = f.out.Write(append(m.raw, '\n')) // a client that has left also ends our input
}
