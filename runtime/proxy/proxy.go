// Package proxy stands between an MCP client on stdio and a server, which is a URL or a child process.
// It passes everything on unchanged, apart from the tools that it is told to hide.
package proxy

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/runtime/lines"
	"mcpdesk/runtime/wire"
)

const (
	// mostCallsAtOnce are under way at the server. More wait their turn.
	mostCallsAtOnce = 64
	// mostPending messages are held. Past that, the client's input is not read until one is done.
	mostPending = 4096
	// lastAnswerWait is how long the next answer may take, once the client's input has ended.
	lastAnswerWait = 5 * time.Second
)

// Client is the side that speaks over stdio.
type Client struct {
	In  io.Reader
	Out io.Writer
	// Remark tells the user of trouble that has no request to answer.
	Remark func(error)
	// AwaitSignIn returns true once the user has signed in to the server. Without it, a want of that is an error like any other.
	AwaitSignIn func(context.Context) bool
}

// proxy serves one client.
type proxy struct {
	client  Client
	server  *wire.Conn
	writing sync.Mutex
	signIn  signInWait

	// earlier is closed once the last message that later ones depend on is done. Only the reader uses it.
	earlier  chan struct{}
	turns    chan struct{}
	pending  chan struct{}
	progress chan struct{} // gets a token whenever a message is done
	cancels  sync.Map      // a request's id → *context.CancelFunc
}

// Serve serves the target to the client, until the client's input ends, or ctx does, or the connection is lost for good.
func Serve(ctx context.Context, target wire.Target, client Client) error {
	p := &proxy{
		client:   client,
		earlier:  make(chan struct{}),
		turns:    make(chan struct{}, mostCallsAtOnce),
		pending:  make(chan struct{}, mostPending),
		progress: make(chan struct{}, 1),
		signIn:   signInWait{wanted: make(chan struct{}, 1)},
	}
	close(p.earlier)
	var err error
	p.server, err = wire.Dial(target, wire.Options{Receive: p.write, Listen: true, OutlastsSignIn: client.AwaitSignIn != nil})
	if err != nil {
		return err
	}
	defer p.server.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	if client.AwaitSignIn != nil {
		go p.announceSignIns(ctx)
	}
	inputEnded := make(chan error, 1)
	go func() { inputEnded <- p.read(ctx) }()
	select {
	case err := <-inputEnded:
		// A request that waits for the server to come up must get its error.
		p.awaitPending(ctx, max(lastAnswerWait, target.Wait+time.Second))
		return err
	case <-p.server.Done():
		p.awaitPending(ctx, lastAnswerWait)
		return p.server.Err()
	case <-ctx.Done():
		return nil
	}
}

func (p *proxy) read(ctx context.Context) error {
	input := lines.NewReader(p.client.In, wire.MaxMessageBytes)
	for {
		line, err := input.Next()
		switch {
		case errors.Is(err, lines.ErrTooLong):
			text := fmt.Sprintf("The message exceeds the limit of %d MiB. Send a smaller one.", wire.MaxMessageBytes>>20)
			p.refuse(nil, mcp.INVALID_REQUEST, text)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		default:
			p.takeLine(ctx, bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))))
		}
	}
}

func (p *proxy) takeLine(ctx context.Context, line []byte) {
	if len(line) == 0 {
		return
	}
	message, err := wire.Parse(line)
	if err != nil {
		p.refuse(nil, mcp.PARSE_ERROR, "The line is not a JSON-RPC message. Send one JSON object on each line.")
		return
	}
	p.schedule(ctx, message)
}

func (p *proxy) refuse(id json.RawMessage, code int, text string) {
	p.write(wire.NewError(id, wire.RPCError{Code: code, Message: text}))
}

func (p *proxy) write(message wire.Message) {
	p.writing.Lock()
	defer p.writing.Unlock()
	_, _ = p.client.Out.Write(append(slices.Clip(message.Raw), '\n')) // a client that has left also ends our input
}
