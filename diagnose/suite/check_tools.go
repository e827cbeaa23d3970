package suite

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"mcpdesk/runtime/client"
)

func (c *column) checkAnnotations(ctx context.Context) error {
	return c.expect(ctx, exchange{
		method: "tools/list",
		params: `{}`,
		want: `{"tools": [{"name": "echo", "annotations": {"readOnlyHint": true, "idempotentHint": true}, ` +
			`"outputSchema": {"type": "object"}}]}`,
	})
}

func (c *column) checkStructuredOutput(ctx context.Context) error {
	return c.expect(ctx, exchange{
		method: "tools/call",
		params: `{"name": "echo", "arguments": {"message": "héllo"}}`,
		want:   `{"structuredContent": {"message": "héllo", "length": 5}}`,
	})
}

func (c *column) checkDice(ctx context.Context) error {
	raw, err := c.request(ctx, "tools/call", `{"name": "roll-dice", "arguments": {"count": 2, "sides": 4}}`)
	if err != nil {
		return err
	}
	if !isRollOfTwoDice(client.ReadResult(raw).Structured, 4) {
		return fmt.Errorf("two dice of four sides gave %.300s", raw)
	}
	return c.expect(ctx, exchange{
		method: "tools/call",
		params: `{"name": "roll-dice", "arguments": {"count": 0}}`,
		want:   `{"isError": true}`,
	})
}

func isRollOfTwoDice(structured json.RawMessage, sides int) bool {
	var dice struct {
		Rolls []int
		Total int
	}
	if err := json.Unmarshal(structured, &dice); err != nil || len(dice.Rolls) != 2 {
		return false
	}
	return dice.Rolls[0]+dice.Rolls[1] == dice.Total && slices.Max(dice.Rolls) <= sides
}

func (c *column) checkProgress(ctx context.Context) error {
	err := c.expect(ctx, exchange{
		method: "tools/call",
		params: `{"name": "long-task", "arguments": {"steps": 3, "step_ms": 20}, "_meta": {"progressToken": "walk"}}`,
		want:   `{"content": [{"text": "Finished 3 steps."}]}`,
	})
	if err != nil {
		return err
	}
	for step := 1; step <= 3; step++ {
		progress := fmt.Sprintf(`{"progressToken": "walk", "progress": %d, "total": 3}`, step)
		if err := c.await(ctx, "notifications/progress", progress); err != nil {
			return err
		}
	}
	return nil
}

// checkCancellation asks the server itself what became of the task.
func (c *column) checkCancellation(ctx context.Context) error {
	label := rand.Text()
	params := `{"name": "long-task", "arguments": {"steps": 60, "label": "` + label + `"}, "_meta": {"progressToken": "doomed"}}`
	running, cancel := context.WithCancel(ctx)
	defer cancel()
	go c.request(running, "tools/call", params) //nolint:errcheck // it is cancelled
	if err := c.await(ctx, "notifications/progress", `{"progressToken": "doomed"}`); err != nil {
		return err
	}
	cancel()
	cancelled := `{"tasks": [{"label": "` + label + `", "state": "cancelled"}]}`
	return waitFor(ctx, "the server to stop the task", func() bool { return coversJSON(c.stats(ctx), cancelled) })
}

func (c *column) checkElicitation(ctx context.Context) error {
	return c.expect(ctx, exchange{
		method: "tools/call",
		params: `{"name": "ask-user"}`,
		want:   `{"content": [{"text": "Hello, asked Who are you?."}]}`,
	})
}

// checkListChanges toggles twice, and so leaves the bonus as it found it.
func (c *column) checkListChanges(ctx context.Context) error {
	c.bonusLock.Lock()
	defer c.bonusLock.Unlock()
	if err := c.listen(ctx, `{"toolsListChanged": true, "resourcesListChanged": true, "promptsListChanged": true}`); err != nil {
		return err
	}
	firstErr := c.checkToggle(ctx)
	secondErr := c.checkToggle(ctx)
	return cmp.Or(firstErr, secondErr)
}

var bonusItem = regexp.MustCompile(`"(?:bonus-tool|bonus-prompt|demo://bonus)"`)

func (c *column) checkToggle(ctx context.Context) error {
	c.forgetNotifications()
	raw, err := c.request(ctx, "tools/call", `{"name": "toggle-bonus"}`)
	if err != nil {
		return err
	}
	isOn := coversJSON(decode(raw), `{"structuredContent": {"bonus": true}}`)
	for _, list := range []string{"tools", "resources", "prompts"} {
		listed, listErr := c.request(ctx, list+"/list", `{}`)
		notifyErr := c.await(ctx, "notifications/"+list+"/list_changed", "{}")
		if err := errors.Join(listErr, notifyErr); err != nil {
			return err
		}
		if bonusItem.Match(listed) != isOn {
			return fmt.Errorf("%s/list does not follow the bonus", list)
		}
	}
	return nil
}
