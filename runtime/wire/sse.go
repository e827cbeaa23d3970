package wire

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"github.com/mark3labs/mcp-go/mcp"
)

// legacySSE is the transport of 2024. Every answer comes on one stream, which first names the URL to post to.
// The stream is the session, so the connection ends when that does.
type legacySSE struct {
	*httpClient
	inbox    *inbox
	endpoint *url.URL
	ready    chan struct{} // closed once endpoint is set
}

func dialSSE(target Target, in *inbox) (*legacySSE, error) {
	client, err := newHTTPClient(target)
	if err != nil {
		return nil, err
	}
	s := &legacySSE{httpClient: client, inbox: in, ready: make(chan struct{})}
	go func() { in.end(s.listen()) }()
	return s, nil
}

// listen returns why the stream ended.
func (s *legacySSE) listen() error {
	handshake := NewRequest(null, mcp.MethodInitialize, nil)
	response, err := s.do(s.inbox.life, httpRequest{method: http.MethodGet, header: http.Header{"Accept": {streamType}}, message: handshake})
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if mediaTypeOf(response) != streamType {
		return wrongContent(response, Message{})
	}
	err = s.inbox.deliverStream(response.Body, &position{}, func(event Event) {
		if event.Type == "endpoint" && s.endpoint == nil {
			s.setEndpoint(response.Request.URL, event.Data)
		}
	})
	if s.endpoint == nil {
		return Garbled("its stream names no address for messages")
	}
	return err
}

func (s *legacySSE) setEndpoint(stream *url.URL, named string) {
	endpoint, err := stream.Parse(named)
	if err != nil || !s.isSameOrigin(endpoint) {
		s.inbox.end(Garbled("it asks for messages to go to another host, which must not get this one's headers"))
		return
	}
	s.endpoint = endpoint
	close(s.ready)
}

func (s *legacySSE) call(ctx context.Context, request Message) (Message, error) {
	reply, err := s.inbox.call(ctx, request, s.send)
	if errors.Is(err, errStreamEnded) {
		return Message{}, broke(request, errors.New("the server ended its stream"))
	}
	return reply, err
}

func (s *legacySSE) send(ctx context.Context, message Message) error {
	return s.inbox.whileAlive(ctx, func(ctx context.Context) error {
		select {
		case <-s.ready:
			return s.post(ctx, message)
		case <-ctx.Done():
			return ctx.Err()
		}
	})
}

func (s *legacySSE) post(ctx context.Context, message Message) error {
	response, err := s.do(ctx, httpRequest{method: http.MethodPost, address: s.endpoint, message: message})
	if err != nil {
		return err
	}
	return response.Body.Close()
}

func (s *legacySSE) close() { s.client.CloseIdleConnections() }
