package suite

import (
	"context"
	"errors"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/runtime/client"
)

const statsURI = `{"uri": "demo://live/stats"}`

func (c *column) checkResources(ctx context.Context) error {
	return c.expect(ctx, exchange{
		method: "resources/read",
		params: `{"uri": "demo://about"}`,
		want:   `{"contents": [{"mimeType": "text/plain"}]}`,
	}, exchange{
		method: "resources/read",
		params: `{"uri": "demo://config"}`,
		want:   `{"contents": [{"mimeType": "application/json"}]}`,
	})
}

func (c *column) checkTemplates(ctx context.Context) error {
	return c.expect(ctx, exchange{
		method: "resources/templates/list",
		params: `{}`,
		want:   `{"resourceTemplates": [{"uriTemplate": "demo://greeting/{name}"}, {"uriTemplate": "demo://users/{id}"}]}`,
	}, exchange{
		method: "resources/list",
		params: `{}`,
		want:   `{"resources": [{"uri": "demo://users/2"}, {"uri": "demo://greeting/world"}]}`,
	}, exchange{
		method: "resources/read",
		params: `{"uri": "demo://greeting/walker"}`,
		want:   `{"contents": [{"text": "Hello, walker!"}]}`,
	}, exchange{
		method: "resources/read",
		params: `{"uri": "demo://users/2"}`,
		want:   `{"contents": [{"text": "{\"id\":\"2\",\"role\":\"editor\"}"}]}`,
	})
}

func (c *column) checkTemplateCompletion(ctx context.Context) error {
	return c.expect(ctx, exchange{
		method: "completion/complete",
		params: `{"ref": {"type": "ref/resource", "uri": "demo://greeting/{name}"}, "argument": {"name": "name", "value": "w"}}`,
		want:   `{"completion": {"values": ["world"], "total": 1}}`,
	}, exchange{
		method: "completion/complete",
		params: `{"ref": {"type": "ref/resource", "uri": "demo://users/{id}"}, "argument": {"name": "id", "value": ""}}`,
		want:   `{"completion": {"values": ["1", "2", "3"]}}`,
	})
}

func (c *column) checkSubscription(ctx context.Context) error {
	before := c.stats(ctx)
	if !c.modern {
		defer c.request(ctx, "resources/unsubscribe", statsURI) //nolint:errcheck // the session soon ends
	}
	if err := c.subscribeToStats(ctx); err != nil {
		return err
	}
	if err := c.await(ctx, mcp.MethodNotificationResourceUpdated, statsURI); err != nil {
		return err
	}
	ticksBefore, _ := member(before, "ticks")
	ticksNow, _ := member(c.stats(ctx), "ticks")
	if ticksNow == ticksBefore {
		return errors.New("an update was announced, and the resource had not changed")
	}
	return nil
}

func (c *column) subscribeToStats(ctx context.Context) error {
	if c.modern {
		return c.listen(ctx, `{"resourceSubscriptions": ["demo://live/stats"]}`)
	}
	return c.expect(ctx, exchange{method: "resources/subscribe", params: statsURI, want: `{}`})
}

// stats is the live resource as it is now, or nil.
func (c *column) stats(ctx context.Context) any {
	raw, _ := c.request(ctx, "resources/read", statsURI) // a fault shows as stats that do not change
	return decode(client.ReadResult(raw).JSON())
}
