package probe

import (
	"context"
	"encoding/json"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

func (s *Session) trace(sent bool, message any) {
	if s.options.Trace != nil {
		encoded, _ := json.Marshal(message) // it is, or has just been, on the wire
		s.options.Trace(sent, encoded)
	}
}

// tapped shows a transport's messages to the session's Trace.
type tapped struct {
	transport.Interface
	session *Session
}

func (s *Session) nextID() mcp.RequestId { return mcp.NewRequestId(s.asked.Add(1)) }

// SendRequest numbers mcp-go's requests along with our own.
func (t tapped) SendRequest(ctx context.Context, request transport.JSONRPCRequest) (*transport.JSONRPCResponse, error) {
	request.ID = t.session.nextID()
	return t.exchange(ctx, request)
}

func (t tapped) exchange(ctx context.Context, request transport.JSONRPCRequest) (*transport.JSONRPCResponse, error) {
	t.session.trace(true, request)
	response, err := t.Interface.SendRequest(ctx, request)
	if err == nil {
		t.session.trace(false, response)
	}
	return response, err
}

func (t tapped) SendNotification(ctx context.Context, notification mcp.JSONRPCNotification) error {
	t.session.trace(true, notification)
	return t.Interface.SendNotification(ctx, notification)
}

func (t tapped) SetNotificationHandler(handle func(mcp.JSONRPCNotification)) {
	t.Interface.SetNotificationHandler(func(notification mcp.JSONRPCNotification) {
		t.session.trace(false, notification)
		handle(notification)
	})
}

func (t tapped) SetProtocolVersion(version string) {
	if connection, isHTTP := t.Interface.(transport.HTTPConnection); isHTTP {
		connection.SetProtocolVersion(version)
	}
}
