package wire

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/runtime/wait"
)

// streamable is the Streamable HTTP transport. Each message is a POST, whose answer is the reply or a stream that ends in it.
type streamable struct {
	*httpClient
	inbox     *inbox
	handshake handshake
	listening sync.Once
	tools     sync.Map // a name → *mcp.Tool, for the arguments that the 2026 revision repeats as headers
}

func dialStreamable(target Target, in *inbox) (*streamable, error) {
	client, err := newHTTPClient(target)
	return &streamable{httpClient: client, inbox: in}, err
}

func (s *streamable) call(ctx context.Context, request Message) (reply Message, err error) {
	err = s.inbox.whileAlive(ctx, func(ctx context.Context) error {
		switch request.Method {
		case mcp.MethodInitialize:
			reply, err = s.initialize(ctx, request)
		case mcp.MethodSubscriptionsListen:
			reply, err = s.keepSubscription(ctx, request)
		default:
			reply, err = s.callInSession(ctx, request)
		}
		return err
	})
	return reply, err
}

func (s *streamable) callInSession(ctx context.Context, request Message) (Message, error) {
	if err := s.checkHeaderAnnotations(request); err != nil {
		return Message{}, err
	}
	within := s.handshake.current()
	reply, _, err := s.exchange(ctx, within, request, s.inbox.deliver)
	if hasLostAnswer(err) && !request.mayWrite() {
		reply, _, err = s.exchange(ctx, within, request, s.inbox.deliver)
	}
	if within.isUnknownTo(err) { // the server then did nothing with the request
		within, err = s.renew(ctx, within)
		if err == nil {
			reply, _, err = s.exchange(ctx, within, request, s.inbox.deliver)
		}
	}
	if within.isUnknownTo(err) {
		return Message{}, errSessionKeepsEnding
	}
	if err == nil {
		s.learnFrom(request, reply)
	}
	return reply, err
}

func (s *streamable) learnFrom(request, reply Message) {
	switch {
	case request.ChangesSubscription() && reply.Result != nil:
		s.handshake.rememberSubscription(request)
	case request.Method == mcp.MethodToolsList && bytes.Contains(reply.Result, []byte("x-mcp-header")):
		var listed mcp.ListToolsResult
		_ = json.Unmarshal(reply.Result, &listed) // the client judges it
		for _, tool := range listed.Tools {
			s.tools.Store(tool.Name, &tool)
		}
	}
}

func (s *streamable) send(ctx context.Context, message Message) error {
	within := s.handshake.current()
	if message.Method == mcp.MethodNotificationCancelled && within == (session{}) {
		return nil // in the 2026 revision, closing the request is the cancellation
	}
	err := s.inbox.whileAlive(ctx, func(ctx context.Context) error {
		_, _, err := s.exchange(ctx, within, message, s.inbox.deliver)
		return err
	})
	if err == nil && message.Method == mcp.MethodNotificationInitialized && s.inbox.options.Listen {
		s.listening.Do(func() { s.startListening(ctx) })
	}
	return err
}

// exchange posts a message, and returns the reply if it is a request. What comes before the reply goes to receive.
func (s *streamable) exchange(ctx context.Context, within session, message Message, receive func(Message)) (
	reply Message, sessionID string, err error,
) {
	response, err := s.do(ctx, httpRequest{method: http.MethodPost, header: s.headerFor(within, message), message: message})
	if err != nil {
		return Message{}, "", err
	}
	defer response.Body.Close()
	sessionID = response.Header.Get(mcp.HeaderSessionID)
	if message.Method == mcp.MethodInitialize {
		within.id = sessionID
	}
	switch {
	case !message.IsRequest():
	case mediaTypeOf(response) == streamType:
		reply, err = s.awaitReply(ctx, within, message, response.Body, receive)
	case mediaTypeOf(response) == jsonType:
		reply, err = readReply(response.Body, message)
	default:
		err = wrongContent(response, message)
	}
	return reply, sessionID, err
}

// headerFor also repeats parts of the message, where the 2026 revision asks for that.
func readReply(body io.Reader, request Message) (Message, error) {
	data, err := io.ReadAll(io.LimitReader(body, MaxMessageBytes+1))
	if err != nil {
		return Message{}, broke(request, err)
	}
	if len(data) > MaxMessageBytes {
		return Message{}, tooLarge()
	}
	reply, err := Parse(bytes.TrimSpace(data))
	if err != nil || !reply.answers(request) {
		return Message{}, Garbled("it is no reply to the request: " + Excerpt(data))
	}
	return withIDOf(request, reply), nil
}

// withIDOf gives an error that has no id the request's, or whoever sent that would wait on.
func withIDOf(request, reply Message) Message {
	if IDKey(reply.ID) == IDKey(request.ID) {
		return reply
	}
	return encoded(Message{ID: request.ID, Error: reply.Error})
}

// awaitReply reads a request's stream. If that ends early and has numbered its events, it asks for the rest.
func (s *streamable) awaitReply(ctx context.Context, within session, request Message, body io.ReadCloser, receive func(Message)) (
	Message, error,
) {
	var at position
	for {
		reply, err := readUntilReply(body, &at, request, receive)
		body.Close()
		if !hasLostAnswer(err) || at.lastEventID == "" || !wait.Sleep(ctx, at.pauseBeforeResuming()) {
			return reply, err
		}
		resumed, resumeErr := s.openStream(ctx, within, at.lastEventID)
		if resumeErr != nil {
			return Message{}, err
		}
		body = resumed
	}
}

func readUntilReply(body io.Reader, at *position, request Message, receive func(Message)) (Message, error) {
	for event, err := range readEvents(body, at) {
		if CauseOf(err) != "" {
			return Message{}, err
		}
		if err != nil {
			return Message{}, broke(request, err)
		}
		message, err := Parse([]byte(event.Data))
		switch {
		case err != nil: // editors pass over an event that is no message
		case message.answers(request):
			return withIDOf(request, message), nil
		default:
			receive(message)
		}
	}
	return Message{}, broke(request, io.ErrUnexpectedEOF)
}
