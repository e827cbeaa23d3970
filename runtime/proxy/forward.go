package proxy

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/runtime/wire"
)

// schedule forwards a message in the background, so that a slow server never keeps the next one from being read.
func (p *proxy) schedule(ctx context.Context, message wire.Message) {
	ctx, release := p.cancellable(ctx, message)
	earlier, done := p.earlier, make(chan struct{})
	if mustFinishFirst(message) {
		p.earlier = done
	}
	forward := func() {
		defer close(done)
		defer release()
		if !message.IsReply() { // the server may need a reply in order to finish the earlier message
			<-earlier
		}
		p.forward(ctx, message)
	}
	if message.Method == mcp.MethodSubscriptionsListen {
		go forward() // it has no end to wait for
		return
	}
	p.pending <- struct{}{}
	go func() {
		forward()
		<-p.pending
		select {
		case p.progress <- struct{}{}:
		default:
		}
	}()
}

// mustFinishFirst reports whether later messages may depend on this one.
func mustFinishFirst(message wire.Message) bool {
	if message.IsRequest() {
		return message.Method == mcp.MethodInitialize || message.ChangesSubscription()
	}
	return !message.IsReply() && message.Method != mcp.MethodNotificationCancelled
}

// needsTurn leaves out what must pass however many calls are under way.
func needsTurn(request wire.Message) bool {
	return request.Method != mcp.MethodPing && request.Method != mcp.MethodSubscriptionsListen && !mustFinishFirst(request)
}

// cancellable gives a request a context that the client's cancellation ends.
func (p *proxy) cancellable(ctx context.Context, message wire.Message) (_ context.Context, release func()) {
	ctx, cancel := context.WithCancel(ctx)
	if !message.IsRequest() {
		return ctx, cancel
	}
	id := string(message.ID)
	p.cancels.Store(id, &cancel)
	return ctx, func() {
		p.cancels.CompareAndDelete(id, &cancel)
		cancel()
	}
}

func (p *proxy) forward(ctx context.Context, message wire.Message) {
	if message.IsRequest() {
		p.forwardRequest(ctx, message)
		return
	}
	if message.Method == mcp.MethodNotificationCancelled {
		defer p.cancelRequest(message)
	}
	if p.signIn.hasPostponed() {
		return // the server has no session to tell
	}
	if err := p.server.Send(ctx, message); err != nil && ctx.Err() == nil {
		p.client.Remark(err)
	}
}

func (p *proxy) cancelRequest(cancellation wire.Message) {
	var params struct{ RequestID json.RawMessage }
	_ = json.Unmarshal(cancellation.Params, &params) // without an id it cancels nothing
	if cancel, isUnderWay := p.cancels.Load(string(params.RequestID)); isUnderWay {
		(*cancel.(*context.CancelFunc))()
	}
}

// forwardRequest answers for the server if that does not. A cancelled request is owed nothing.
func (p *proxy) forwardRequest(ctx context.Context, request wire.Message) {
	if needsTurn(request) {
		select {
		case p.turns <- struct{}{}:
			defer func() { <-p.turns }()
		case <-ctx.Done():
			return
		}
	}
	reply, err := p.call(ctx, request)
	failure, isFailure := errors.AsType[*wire.Failure](err)
	switch {
	case err == nil:
		p.write(reply)
	case ctx.Err() != nil:
	case isFailure && failure.Reply != nil:
		p.write(*failure.Reply)
	default:
		p.refuse(request.ID, mcp.INTERNAL_ERROR, err.Error())
	}
}

// awaitPending returns once no message is under way, or none has been finished for as long as patience.
func (p *proxy) awaitPending(ctx context.Context, patience time.Duration) {
	for len(p.pending) > 0 {
		select {
		case <-p.progress:
		case <-time.After(patience):
			return
		case <-ctx.Done():
			return
		}
	}
}
