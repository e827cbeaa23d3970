package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/tmaxmax/go-sse"
)

// bareSession is HTTP with no MCP client in between, for what a client would hide.
type bareSession struct{ url, id string }

const (
	hello     = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"walkthrough","version":"1"}}}`
	pingAgain = `{"jsonrpc":"2.0","id":2,"method":"ping"}`
)

func (b *bareSession) do(ctx context.Context, method, body, lastEventID string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, b.url, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	for name, value := range map[string]string{"Content-Type": "application/json", "Accept": "application/json, text/event-stream", mcp.HeaderSessionID: b.id, "Last-Event-ID": lastEventID} {
		if value != "" {
			request.Header.Set(name, value)
		}
	}
	return http.DefaultClient.Do(request)
}

// wants sends a message, whose status must be of the class of wanted: 2xx or 4xx.
func (b *bareSession) wants(ctx context.Context, method, body string, wanted int) error {
	response, err := b.do(ctx, method, body, "")
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if _, err := io.Copy(io.Discard, response.Body); err != nil {
		return err
	}
	if b.id = cmp.Or(b.id, response.Header.Get(mcp.HeaderSessionID)); response.StatusCode/100 != wanted/100 {
		return fmt.Errorf("%s %.60s got HTTP %d, and not %d", method, body, response.StatusCode, wanted)
	}
	return nil
}

// stream opens the stream of events. take reads some that have data, and hangUp ends it.
func (b *bareSession) stream(ctx context.Context, lastEventID string) (take func(count int) []sse.Event, hangUp func(), _ error) {
	response, err := b.do(ctx, http.MethodGet, "", lastEventID) //nolint:bodyclose // hangUp does
	if err != nil {
		return nil, nil, err
	}
	next, stop := iter.Pull2(sse.Read(response.Body, nil))
	return func(count int) (events []sse.Event) {
		for len(events) < count {
			event, err, more := next()
			if err != nil || !more {
				break
			} else if event.Data != "" {
				events = append(events, event)
			}
		}
		return events
	}, func() { response.Body.Close(); stop() }, nil
}

// checkReplay asks again for events that it has already had, which a mere queue could not give.
func (c *column) checkReplay(ctx context.Context) error {
	if c.modern {
		return inapplicable("The 2026 revision has no replay.")
	} else if c.Transport != "http" {
		return inapplicable("Only Streamable HTTP numbers its events.")
	}
	c.toggling.Lock()
	defer c.toggling.Unlock()
	session := &bareSession{url: c.Target.URL}
	if err := session.wants(ctx, http.MethodPost, hello, http.StatusOK); err != nil {
		return err
	}
	defer session.wants(ctx, http.MethodDelete, "", http.StatusOK) //nolint:errcheck // teardown has its own row
	take, hangUp, err := session.stream(ctx, "")
	if err != nil {
		return err
	}
	for range 2 { // from another session, so that the news comes on this one's stream
		err = cmp.Or(err, c.wants(ctx, "tools/call", `{"name": "toggle-bonus"}`, `{}`))
	}
	first := take(6)
	if hangUp(); err != nil || len(first) < 6 || first[0].LastEventID == "" {
		return cmp.Or(err, fmt.Errorf("six numbered events should have come, and these did: %.300v", first))
	}
	if take, hangUp, err = session.stream(ctx, first[2].LastEventID); err != nil {
		return err
	}
	defer hangUp()
	if again := take(3); !slices.Equal(again, first[3:]) {
		return fmt.Errorf("the last three events should have come again, and these did: %.300v", again)
	}
	return nil
}

func (c *column) checkTeardown(ctx context.Context) error {
	session := &bareSession{url: c.Target.URL}
	switch {
	case c.Transport == "stdio":
		other, err := c.another(ctx)
		if err != nil {
			return err
		}
		defer other.session.Close()
		if !other.session.EndInput(ctx) {
			return errors.New("the process did not end by itself when its input did")
		}
		return nil
	case c.Transport == "sse": // whose stream is a session, in any era
		return session.checkStreamEndsIt(ctx)
	case c.modern:
		return noSessions
	}
	return cmp.Or(
		session.wants(ctx, http.MethodPost, hello, http.StatusOK), session.wants(ctx, http.MethodPost, pingAgain, http.StatusOK),
		session.wants(ctx, http.MethodDelete, "", http.StatusOK), session.wants(ctx, http.MethodPost, pingAgain, http.StatusNotFound))
}

func (b *bareSession) checkStreamEndsIt(ctx context.Context) error {
	take, hangUp, err := b.stream(ctx, "")
	if err != nil {
		return err
	}
	defer hangUp()
	named := take(1)
	base, _ := url.Parse(b.url) // it has just been called
	if len(named) == 0 {
		return errors.New("the stream names no address for messages")
	}
	endpoint, err := base.Parse(named[0].Data)
	if err != nil || endpoint.Host != base.Host {
		return errors.New("the stream names another host for messages")
	}
	b.url = endpoint.String()
	if err := b.wants(ctx, http.MethodPost, hello, http.StatusAccepted); err != nil {
		return err
	}
	hangUp()
	return until(ctx, "the session to be forgotten", func() bool { return b.wants(ctx, http.MethodPost, pingAgain, http.StatusNotFound) == nil })
}
