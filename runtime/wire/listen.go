package wire

import (
	"context"
	"io"
	"net/http"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/runtime/wait"
)

const (
	// The pauses before a stream is opened again.
	longestPause = 2 * time.Second
	deniedPause  = 15 * time.Second
	// openingWait is for the first stream. Some servers send no header until they have an event.
	openingWait = 500 * time.Millisecond
	// mostRenewals is how many new sessions in a row may lack a stream, before the server is taken to offer none.
	mostRenewals = 2
)

var errNoStream = &Failure{
	Cause:  NotMCP,
	Status: http.StatusMethodNotAllowed,
	Detail: "The server has no stream of events.",
	Next:   "Check that no proxy before it holds streams back.",
}

// openStream asks for the session's stream of events, from after lastEventID if that is set.
func (s *streamable) openStream(ctx context.Context, within session, lastEventID string) (io.ReadCloser, error) {
	header := within.header()
	header.Set("Accept", streamType)
	if lastEventID != "" {
		header.Set("Last-Event-ID", lastEventID)
	}
	response, err := s.do(ctx, httpRequest{method: http.MethodGet, header: header})
	if err != nil {
		return nil, err
	}
	if mediaTypeOf(response) != streamType {
		response.Body.Close()
		return nil, errNoStream
	}
	return response.Body, nil
}

// startListening waits a moment for the stream to open, as a server drops a question that it has no stream for.
func (s *streamable) startListening(ctx context.Context) {
	ctx, endWait := context.WithTimeout(ctx, openingWait)
	defer endWait()
	go s.keepStream(s.inbox.life, endWait)
	<-ctx.Done()
}

// followStream delivers what one stream has. Its error means that the stream could not be opened.
func (s *streamable) followStream(ctx context.Context, within session, at *position, onAnswer func()) error {
	body, err := s.openStream(ctx, within, at.lastEventID)
	onAnswer()
	if err != nil {
		return err
	}
	_ = s.inbox.deliverStream(body, at, nil) // however it ends, it is opened again
	body.Close()
	return nil
}

// keepStream passes on what the server sends unasked, and opens the stream again whenever it ends.
func (s *streamable) keepStream(ctx context.Context, onAnswer func()) {
	var (
		within   session
		at       position
		pause    time.Duration
		renewals int
	)
	for wait.Sleep(ctx, pause) {
		if present := s.handshake.current(); present != within {
			within, at = present, position{}
		}
		err := s.followStream(ctx, within, &at, onAnswer)
		switch status := statusOf(err); {
		case s.inbox.options.SilenceLimit > 0:
			s.inbox.end(errStreamEnded)
		case err == nil:
			pause, renewals = at.pauseBeforeResuming(), 0
		case within.isUnknownTo(err) && renewals < mostRenewals:
			pause = longestPause
			if _, err := s.renew(ctx, within); err == nil {
				pause = 0
				renewals++
			}
		case status == http.StatusMethodNotAllowed, status == http.StatusNotFound:
			return // a server need not have a stream
		case status == 0: // it cannot be reached just now
			pause = min(pause+retryInterval, longestPause)
		default:
			pause = deniedPause
		}
	}
}

// keepSubscription is keepStream for the 2026 revision, where the stream is a request that has no end of its own.
func (s *streamable) keepSubscription(ctx context.Context, listen Message) (Message, error) {
	acknowledged := false
	receive := func(message Message) {
		isAcknowledgement := message.Method == mcp.MethodNotificationSubscriptionsAcknowledged
		if !isAcknowledgement || !acknowledged {
			s.inbox.deliver(message)
		}
		acknowledged = acknowledged || isAcknowledgement
	}
	for {
		reply, _, err := s.exchange(ctx, session{}, listen, receive)
		if err == nil && (reply.Refusal() != nil || !acknowledged) {
			return reply, nil //nolint:nilerr // a refusal is the server's reply
		}
		if !acknowledged && !hasLostAnswer(err) {
			return Message{}, err
		}
		if !wait.Sleep(ctx, longestPause/4) {
			return Message{}, ctx.Err()
		}
	}
}
