package wire

import (
	"context"
	"slices"
	"sync"
)

// inbox hands what a server sends to whoever waits for it.
type inbox struct {
	options Options
	life    context.Context //nolint:containedctx // the connection's, which outlasts each request
	end     context.CancelCauseFunc

	mu      sync.Mutex
	waiting map[string][]chan Message // by the request's id, the oldest first
}

func newInbox(options Options) *inbox {
	life, end := context.WithCancelCause(context.Background())
	return &inbox{options: options, life: life, end: end, waiting: map[string][]chan Message{}}
}

func (in *inbox) tap(direction Direction, message Message) {
	if in.options.Tap != nil {
		in.options.Tap(direction, message.Raw)
	}
}

func (in *inbox) deliver(message Message) {
	if message.IsReply() && in.deliverReply(message) {
		return
	}
	in.tap(Received, message)
	if in.options.Receive != nil {
		in.options.Receive(message)
	}
}

func (in *inbox) deliverReply(reply Message) (wasAwaited bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	key := IDKey(reply.ID)
	if len(in.waiting[key]) == 0 {
		return false
	}
	in.waiting[key][0] <- reply
	in.waiting[key] = in.waiting[key][1:]
	return true
}

// call is for a transport on which all replies share one stream.
func (in *inbox) call(ctx context.Context, request Message, send func(context.Context, Message) error) (Message, error) {
	replies, forget := in.expect(request)
	defer forget()
	if err := send(ctx, request); err != nil && len(replies) == 0 { // the stream may bring the reply, and end, before the send returns
		return Message{}, err
	}
	select {
	case reply := <-replies:
		return reply, nil
	case <-ctx.Done():
		return Message{}, ctx.Err()
	case <-in.life.Done():
	}
	if len(replies) > 0 { // a server may leave as soon as it has answered
		return <-replies, nil
	}
	return Message{}, context.Cause(in.life)
}

func (in *inbox) expect(request Message) (_ <-chan Message, forget func()) {
	key, replies := IDKey(request.ID), make(chan Message, 1)
	in.mu.Lock()
	defer in.mu.Unlock()
	in.waiting[key] = append(in.waiting[key], replies)
	return replies, func() {
		in.mu.Lock()
		defer in.mu.Unlock()
		in.waiting[key] = slices.DeleteFunc(in.waiting[key], func(other chan Message) bool { return other == replies })
		if len(in.waiting[key]) == 0 {
			delete(in.waiting, key)
		}
	}
}

// whileAlive runs send with a context that also ends when the connection does.
func (in *inbox) whileAlive(ctx context.Context, send func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(in.life, cancel)()
	err := send(ctx)
	if err != nil && in.life.Err() != nil {
		return context.Cause(in.life)
	}
	return err
}
