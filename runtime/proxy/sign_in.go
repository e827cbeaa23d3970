package proxy

import (
	"cmp"
	"context"
	"encoding/json"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/assets"
	"mcpdesk/runtime/wire"
)

// signInWait keeps a client connected while its server waits for a sign-in. An editor ends a server whose handshake
// fails, so the proxy answers that itself, and makes it once the user has signed in. Other requests get the error.
type signInWait struct {
	// wanted gets a token when the client has been refused something, and is to hear of the sign-in.
	wanted chan struct{}

	mu        sync.Mutex
	postponed *wire.Message // the client's handshake
}

func (w *signInWait) hasPostponed() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.postponed != nil
}

func (w *signInWait) postpone(handshake *wire.Message) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.postponed = handshake
}

// call is the server's Call, with the handshake before it if that was postponed.
func (p *proxy) call(ctx context.Context, request wire.Message) (reply wire.Message, err error) {
	switch {
	case request.Method == mcp.MethodInitialize:
		p.signIn.postpone(nil)
	case request.Method == mcp.MethodPing && p.signIn.hasPostponed():
		return wire.NewResult(request.ID, json.RawMessage("{}")), nil
	default:
		err = p.catchUp(ctx)
	}
	if err == nil {
		reply, err = p.server.Call(ctx, request)
	}
	if !wire.WantsSignIn(err) || p.client.AwaitSignIn == nil {
		return reply, err
	}
	if request.Method == mcp.MethodInitialize || request.Method == mcp.MethodToolsList {
		select {
		case p.signIn.wanted <- struct{}{}:
		default:
		}
	}
	if request.Method != mcp.MethodInitialize {
		return reply, err
	}
	p.signIn.postpone(&request)
	p.client.Remark(err)
	return provisionalHandshake(request, err), nil
}

// catchUp makes the handshake that was postponed, if there is one.
func (p *proxy) catchUp(ctx context.Context) error {
	p.signIn.mu.Lock()
	defer p.signIn.mu.Unlock()
	if p.signIn.postponed == nil {
		return nil
	}
	reply, err := p.server.Call(ctx, *p.signIn.postponed)
	if err != nil {
		return err
	}
	if refusal := reply.Refusal(); refusal != nil {
		return refusal
	}
	p.signIn.postponed = nil
	return p.server.Send(ctx, wire.NewRequest(nil, mcp.MethodNotificationInitialized, nil))
}

// announceSignIns has the client ask for its lists again, each time that the user has signed in.
func (p *proxy) announceSignIns(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-p.signIn.wanted:
		}
		if !p.client.AwaitSignIn(ctx) {
			return
		}
		select {
		case <-p.signIn.wanted: // one announcement serves all that was refused meanwhile
		default:
		}
		for _, changed := range []mcp.MCPMethod{
			mcp.MethodNotificationToolsListChanged, mcp.MethodNotificationPromptsListChanged, mcp.MethodNotificationResourcesListChanged,
		} {
			p.write(wire.NewRequest(nil, changed, nil))
		}
	}
}

// provisionalHandshake offers whatever the server may turn out to have.
func provisionalHandshake(request wire.Message, reason error) wire.Message {
	type changingList struct {
		ListChanged bool `json:"listChanged"`
	}
	var asked struct{ ProtocolVersion string }
	_ = json.Unmarshal(request.Params, &asked) // the server judges them later
	result, _ := json.Marshal(struct {         // it holds only texts and switches
		ProtocolVersion string                  `json:"protocolVersion"`
		Capabilities    map[string]changingList `json:"capabilities"`
		ServerInfo      mcp.Implementation      `json:"serverInfo"`
		Instructions    string                  `json:"instructions"`
	}{
		ProtocolVersion: cmp.Or(asked.ProtocolVersion, mcp.LATEST_LEGACY_PROTOCOL_VERSION),
		Capabilities:    map[string]changingList{"tools": {true}, "prompts": {true}, "resources": {true}},
		ServerInfo:      mcp.Implementation{Name: assets.ProbeName, Version: assets.Version},
		Instructions:    "If this server has no tools, tell the user: " + reason.Error(),
	})
	return wire.NewResult(request.ID, result)
}
