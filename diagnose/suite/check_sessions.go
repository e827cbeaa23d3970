package suite

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"mcpdesk/runtime/client"
	"mcpdesk/runtime/wire"
)

// checkReplay asks again for events that it has already had, which a mere queue could not give.
func (c *column) checkReplay(ctx context.Context) error {
	if c.modern {
		return inapplicable("The 2026 revision has no replay.")
	}
	if c.Transport != "http" {
		return inapplicable("Only Streamable HTTP numbers its events.")
	}
	c.bonusLock.Lock()
	defer c.bonusLock.Unlock()
	session, err := client.Connect(ctx, c.Target)
	if err != nil {
		return err
	}
	defer session.Close()
	first, err := c.causeSixEvents(ctx, session.Conn())
	if err != nil {
		return err
	}
	replay, err := session.Conn().OpenEvents(ctx, first[2].ID)
	if err != nil {
		return err
	}
	defer replay.Close()
	if again := replay.Take(3); !slices.Equal(again, first[3:]) {
		return fmt.Errorf("the last three events should have come again, and these did: %.300v", again)
	}
	return nil
}

// causeSixEvents changes three lists twice from the column's own session, so that the news comes on the listener's stream.
func (c *column) causeSixEvents(ctx context.Context, listener *wire.Conn) ([]wire.Event, error) {
	stream, err := listener.OpenEvents(ctx, "")
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	for range 2 {
		if err := c.expect(ctx, exchange{method: "tools/call", params: `{"name": "toggle-bonus"}`, want: `{}`}); err != nil {
			return nil, err
		}
	}
	events := stream.Take(6)
	if len(events) < 6 || events[0].ID == "" {
		return nil, fmt.Errorf("six numbered events should have come, and these did: %.300v", events)
	}
	return events, nil
}

func (c *column) checkTeardown(ctx context.Context) error {
	if c.modern && c.Transport == "http" { // an SSE stream is a session in any era
		return noSessions
	}
	other, err := c.openAnother(ctx)
	if err != nil {
		return err
	}
	conn := other.session.Conn()
	if c.Transport == "stdio" {
		defer other.session.Close()
		if !conn.EndsWithItsInput(ctx) {
			return errors.New("the process did not end by itself when its input did")
		}
		return nil
	}
	other.session.Close()
	return waitFor(ctx, "the session to be forgotten", func() bool { return conn.IsSessionForgotten(ctx) })
}
