package relay

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/tmaxmax/go-sse"

	"mcpdesk/diagnose/probe"
	"mcpdesk/runtime/redact"
)

const retryPause = 200 * time.Millisecond

// errSessionGone is the server's word that it did nothing with a message, because it no longer knows the session.
var errSessionGone = &probe.Failure{Detail: "The server keeps ending the session.", Next: "See its log, and restart this entry."}

// brokenError is a connection that failed when the server may already have had the message.
type brokenError struct{ cause error }

func (e brokenError) Error() string {
	return "The connection broke before the answer came (" + redact.Text(e.cause.Error()) + "). " +
		"The call was not repeated, as it may have been carried out: check before you call again."
}

func pause(ctx context.Context, length time.Duration) (goOn bool) {
	select {
	case <-time.After(length):
		return true
	case <-ctx.Done():
		return false
	}
}

func (f *front) request(ctx context.Context, method string, within session, body []byte) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, method, f.URL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if request.Header, err = f.Headers(); err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json, text/event-stream")
	request.Header.Set("Content-Type", "application/json")
	if within.id != "" {
		request.Header.Set(mcp.HeaderSessionID, within.id)
	}
	if within.version != "" {
		request.Header.Set(mcp.HeaderProtocolVersion, within.version)
	}
	return request, nil
}

// addModernHeaders repeats parts of a message as headers, as the 2026 revision asks.
func (f *front) addModernHeaders(header http.Header, m message) {
	given := m.params()
	standard := mcp.StandardHeaders(given.Meta.ProtocolVersion(), m.Method, m.Params)
	if version := given.Meta.ProtocolVersion(); mcp.IsModernProtocol(version) {
		header.Set(mcp.HeaderProtocolVersion, version)
	}
	for name, value := range standard {
		header.Set(name, value)
	}
	if tool, listed := f.tools.Load(given.Name); listed && standard != nil && m.Method == mcp.MethodToolsCall {
		for name, value := range mcp.GenerateParamHeaders(tool.(*mcp.Tool), m.Params) {
			header.Set(name, value)
		}
	}
}

// post tries again only while no connection can be made, which is when the server cannot have heard.
func (f *front) post(ctx context.Context, within session, m message) (*http.Response, error) {
	for deadline := time.Now().Add(f.Patience); ; {
		request, err := f.request(ctx, http.MethodPost, within, m.raw)
		if err != nil {
			return nil, err
		}
		f.addModernHeaders(request.Header, m)
		response, err := f.client.Do(request)
		if err == nil {
			return response, nil
		}
		failure := probe.NetworkFailure(redact.Text(f.URL), err)
		if failure == nil || failure.Cause == probe.NoAnswer {
			return nil, brokenError{err}
		}
		if failure.Cause != probe.PortClosed || !m.isRequest() || time.Now().After(deadline) || !pause(ctx, retryPause) {
			return nil, failure
		}
	}
}

// exchange sends a message, and returns the reply if it is a request. What comes before the reply goes to hear.
func (f *front) exchange(ctx context.Context, within session, m message, hear func(message)) (reply message, sessionID string, err error) {
	response, err := f.post(ctx, within, m)
	if err != nil {
		return message{}, "", err
	}
	defer response.Body.Close()
	sessionID = response.Header.Get(mcp.HeaderSessionID)
	switch {
	case response.StatusCode == http.StatusNotFound && within.id != "":
		return message{}, "", errSessionGone
	case !m.isRequest() && response.StatusCode < http.StatusMultipleChoices:
		return message{}, "", nil
	case isStream(response):
		for event, err := range sse.Read(response.Body, &sse.ReadConfig{MaxEventSize: maxMessageBytes}) {
			if err != nil {
				return message{}, "", brokenError{err}
			}
			if heard, err := parse([]byte(event.Data)); err == nil && heard.Method == "" {
				return heard, sessionID, nil
			} else if err == nil {
				hear(heard)
			}
		}
		return message{}, "", brokenError{io.ErrUnexpectedEOF}
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxMessageBytes))
	if err != nil {
		return message{}, "", brokenError{err}
	}
	if reply, err = parse(body); err == nil && m.isRequest() && reply.ID != nil && string(reply.ID) != "null" {
		return reply, sessionID, nil
	}
	return message{}, "", refusal(response, body)
}

func isStream(response *http.Response) bool {
	return response.StatusCode == http.StatusOK && strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream")
}

// refusal words an answer that is not the reply to a request.
func refusal(response *http.Response, body []byte) error {
	var answer struct{ Error struct{ Message string } }
	if json.Unmarshal(body, &answer) == nil && answer.Error.Message != "" {
		return fmt.Errorf("HTTP %s: %s", response.Status, answer.Error.Message)
	}
	return fmt.Errorf("HTTP %s, which is not an MCP answer. Check the URL's path, which is usually /mcp, and the key", response.Status)
}

// pass sends a message on and its reply back. Only a tool can write, and a call of one is
// sent again only where the server is known not to have acted on it.
func (f *front) pass(ctx context.Context, m message) error {
	within := f.handshake.current()
	reply, _, err := f.exchange(ctx, within, m, f.deliver)
	if errors.As(err, new(brokenError)) && m.isRequest() && m.Method != mcp.MethodToolsCall {
		reply, _, err = f.exchange(ctx, within, m, f.deliver)
	}
	if errors.Is(err, errSessionGone) && m.isRequest() {
		if within, err = f.renew(ctx, within); err == nil {
			reply, _, err = f.exchange(ctx, within, m, f.deliver)
		}
	}
	if err != nil {
		return err
	}
	f.learn(ctx, m, reply)
	if m.isRequest() {
		f.deliver(reply)
	}
	return nil
}

func (f *front) learn(ctx context.Context, m, reply message) {
	switch {
	case m.Method == mcp.MethodNotificationInitialized:
		f.handshake.streaming.Do(func() { go f.keepStream(ctx) })
	case isWish(m.Method) && reply.Result != nil:
		f.handshake.remember(m)
	case m.Method == mcp.MethodToolsList && bytes.Contains(reply.Result, []byte("x-mcp-header")):
		var listed mcp.ListToolsResult
		_ = json.Unmarshal(reply.Result, &listed) // the client judges it
		for _, tool := range listed.Tools {
			f.tools.Store(tool.Name, &tool)
		}
	}
}
