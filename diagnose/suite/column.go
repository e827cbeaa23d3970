package suite

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/runtime/client"
	"mcpdesk/runtime/wait"
)

// column is one session of the walkthrough, with the notifications that it has had.
type column struct {
	Way
	era       string
	modern    bool
	bonusLock *sync.Mutex // the showcase's bonus is the same for every client of a server
	session   *client.Session

	mu            sync.Mutex
	notifications []notification
}

type notification struct {
	method string
	params json.RawMessage
}

func (c *column) open(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, DefaultTimeout)
	defer cancel()
	options := client.Options{Modern: c.modern, Listen: true, OnNotification: c.keepNotification, Elicit: echoQuestion}
	c.session, err = client.Open(ctx, c.Target, options)
	return err
}

// echoQuestion puts the question into the answer, so that the tool's result shows that both arrived.
func echoQuestion(_ context.Context, question client.Question) client.Answer {
	content := encode(map[string]string{"name": "asked " + question.Message})
	return client.Answer{Action: "accept", Content: json.RawMessage(content)}
}

// openAnother opens a second session like this one. The caller closes it.
func (c *column) openAnother(ctx context.Context) (*column, error) {
	other := &column{Way: c.Way, modern: c.modern}
	return other, other.open(ctx)
}

func (c *column) try(ctx context.Context, capability capability) Cell {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	c.forgetNotifications()
	cell := Cell{Capability: capability.name, Transport: c.Transport, Era: c.era, Status: passed}
	err := capability.check(c, ctx)
	if err == nil {
		return cell
	}
	cell.Detail = err.Error()
	cell.Status = failed
	if errors.As(err, new(inapplicable)) {
		cell.Status = skipped
	}
	return cell
}

func (c *column) keepNotification(method string, params json.RawMessage) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.notifications = append(c.notifications, notification{method: method, params: params})
}

func (c *column) forgetNotifications() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.notifications = nil
}

// notificationsOf gives the params of each that has come with a method.
func (c *column) notificationsOf(method string) (params []any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, notification := range c.notifications {
		if notification.method == method {
			params = append(params, decode(notification.params))
		}
	}
	return params
}

// await waits for a notification whose params cover want. A result can overtake its own notifications.
func (c *column) await(ctx context.Context, method, want string) error {
	isWanted := func(params any) bool { return want == "{}" || coversJSON(params, want) }
	return waitFor(ctx, method+" with "+want, func() bool { return slices.ContainsFunc(c.notificationsOf(method), isWanted) })
}

func waitFor(ctx context.Context, what string, hasCome func() bool) error {
	if !wait.Until(ctx, 10*time.Millisecond, hasCome) {
		return fmt.Errorf("waited in vain for %s", what)
	}
	return nil
}

// exchange is a request, and what its result must cover. Both params and want are JSON.
type exchange struct{ method, params, want string }

// expect stops at the first exchange that fails.
func (c *column) expect(ctx context.Context, exchanges ...exchange) error {
	for _, e := range exchanges {
		raw, err := c.request(ctx, e.method, e.params)
		if err != nil {
			return err
		}
		if !coversJSON(decode(raw), e.want) {
			return fmt.Errorf("%s %s gave %.300s, without %s", e.method, e.params, raw, e.want)
		}
	}
	return nil
}

func coversJSON(actual any, want string) bool { return covers(actual, decode([]byte(want))) }

func (c *column) request(ctx context.Context, method, params string) (json.RawMessage, error) {
	object, _ := decode([]byte(params)).(map[string]any)
	if meta, has := object["_meta"].(map[string]any); has {
		object["_meta"] = client.Params(meta)
	}
	return c.session.Request(ctx, mcp.MCPMethod(method), object)
}

// listen opens a modern subscription, which lasts until ctx ends. The older revisions need none.
func (c *column) listen(ctx context.Context, filter string) error {
	if !c.modern {
		return nil
	}
	params := `{"notifications": ` + filter + `}`
	go c.request(ctx, "subscriptions/listen", params) //nolint:errcheck // a fault shows as no acknowledgement
	return c.await(ctx, "notifications/subscriptions/acknowledged", "{}")
}
