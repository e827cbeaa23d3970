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

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/runtime/client"
)

// capabilities are the rows of the walkthrough.
var capabilities = []struct {
	name  string
	check func(*column, context.Context) error
}{
	{"ping", (*column).checkPing},
	{"tool annotations", asking("tools/list", `{}`, `{"tools": [{"name": "echo", "annotations": {"readOnlyHint": true, "idempotentHint": true}, "outputSchema": {"type": "object"}}]}`)},
	{"structured output", asking("tools/call", `{"name": "echo", "arguments": {"message": "héllo"}}`, `{"structuredContent": {"message": "héllo", "length": 5}}`)},
	{"arguments and errors", (*column).checkDice},
	{"progress", (*column).checkProgress},
	{"cancellation", (*column).checkCancellation},
	{"elicitation", asking("tools/call", `{"name": "ask-user"}`, `{"content": [{"text": "Hello, asked Who are you?."}]}`)},
	{"log levels", (*column).checkLogLevels},
	{"log level per session", (*column).checkSessionLevels},
	{"list changes", (*column).checkListChanges},
	{"resources", asking(
		"resources/read", `{"uri": "demo://about"}`, `{"contents": [{"mimeType": "text/plain"}]}`,
		"resources/read", `{"uri": "demo://config"}`, `{"contents": [{"mimeType": "application/json"}]}`)},
	{"resource templates", asking(
		"resources/templates/list", `{}`, `{"resourceTemplates": [{"uriTemplate": "demo://greeting/{name}"}, {"uriTemplate": "demo://users/{id}"}]}`,
		"resources/list", `{}`, `{"resources": [{"uri": "demo://users/2"}, {"uri": "demo://greeting/world"}]}`,
		"resources/read", `{"uri": "demo://greeting/walker"}`, `{"contents": [{"text": "Hello, walker!"}]}`,
		"resources/read", `{"uri": "demo://users/2"}`, `{"contents": [{"text": "{\"id\":\"2\",\"role\":\"editor\"}"}]}`)},
	{"template completion", asking(
		"completion/complete", completing(`"type": "ref/resource", "uri": "demo://greeting/{name}"`, "name", "w"), `{"completion": {"values": ["world"], "total": 1}}`,
		"completion/complete", completing(`"type": "ref/resource", "uri": "demo://users/{id}"`, "id", ""), `{"completion": {"values": ["1", "2", "3"]}}`)},
	{"subscriptions", (*column).checkSubscription},
	{"prompts", asking(
		"prompts/get", `{"name": "code-review", "arguments": {"code": "x", "language": "go"}}`, `{"messages": [{"content": {"text": "Review this go code for faults first, and then for clarity:\n\nx"}}]}`,
		"prompts/get", `{"name": "commit-message", "arguments": {"changes": "y"}}`, `{"messages": [{"role": "assistant"}, {"role": "user", "content": {"text": "y"}}]}`)},
	{"prompt completion", asking(
		"completion/complete", completing(`"type": "ref/prompt", "name": "code-review"`, "language", "java"), `{"completion": {"values": ["java", "javascript"], "total": 2}}`,
		"completion/complete", completing(`"type": "ref/prompt", "name": "commit-message"`, "style", "c"), `{"completion": {"values": ["conventional"], "total": 1}}`)},
	{"Last-Event-ID replay", (*column).checkReplay},
	{"session teardown", (*column).checkTeardown},
}

// asking takes threes of a method, its params, and what its result must cover.
func asking(threes ...string) func(*column, context.Context) error {
	return func(c *column, ctx context.Context) error {
		for three := range slices.Chunk(threes, 3) {
			if err := c.wants(ctx, three[0], three[1], three[2]); err != nil {
				return err
			}
		}
		return nil
	}
}

func completing(reference, name, typed string) string {
	return fmt.Sprintf(`{"ref": {%s}, "argument": {"name": %q, "value": %q}}`, reference, name, typed)
}

const (
	noSessions = inapplicable("The 2026 revision has no sessions.")
	statsURI   = `{"uri": "demo://live/stats"}`
	logMethod  = "notifications/message"
)

func (c *column) checkPing(ctx context.Context) error {
	if c.modern {
		return inapplicable("The 2026 revision has no ping.")
	}
	return c.wants(ctx, "ping", `{}`, `{}`)
}

func (c *column) checkDice(ctx context.Context) error {
	raw, err := c.ask(ctx, "tools/call", `{"name": "roll-dice", "arguments": {"count": 2, "sides": 4}}`)
	var dice struct {
		Rolls []int
		Total int
	}
	if err != nil {
		return err
	}
	if json.Unmarshal(client.ReadResult(raw).Structured, &dice) != nil || len(dice.Rolls) != 2 || dice.Rolls[0]+dice.Rolls[1] != dice.Total || slices.Max(dice.Rolls) > 4 {
		return fmt.Errorf("two dice of four sides gave %.300s", raw)
	}
	return c.wants(ctx, "tools/call", `{"name": "roll-dice", "arguments": {"count": 0}}`, `{"isError": true}`)
}

func (c *column) checkProgress(ctx context.Context) error {
	err := c.wants(ctx, "tools/call", `{"name": "long-task", "arguments": {"steps": 3, "step_ms": 20}, "_meta": {"progressToken": "walk"}}`, `{"content": [{"text": "Finished 3 steps."}]}`)
	for step := 1; step <= 3 && err == nil; step++ {
		err = c.await(ctx, "notifications/progress", fmt.Sprintf(`{"progressToken": "walk", "progress": %d, "total": 3}`, step))
	}
	return err
}

// stats is the live resource as it is now, or nil.
func (c *column) stats(ctx context.Context) any {
	raw, _ := c.ask(ctx, "resources/read", statsURI) // a fault shows as stats that do not change
	return decode(client.ReadResult(raw).JSON())
}

// checkCancellation asks the server itself what became of the task.
func (c *column) checkCancellation(ctx context.Context) error {
	label := rand.Text()
	running, cancel := context.WithCancel(ctx)
	defer cancel()
	go c.ask(running, "tools/call", `{"name": "long-task", "arguments": {"steps": 60, "label": "`+label+`"}, "_meta": {"progressToken": "doomed"}}`) //nolint:errcheck // it is cancelled
	if err := c.await(ctx, "notifications/progress", `{"progressToken": "doomed"}`); err != nil {
		return err
	}
	cancel()
	return waitFor(ctx, "the server to stop the task", func() bool {
		return covers(c.stats(ctx), decode([]byte(`{"tasks": [{"label": "`+label+`", "state": "cancelled"}]}`)))
	})
}

func (c *column) setLevel(ctx context.Context, level string) error {
	if c.modern {
		return nil // each request says its own
	}
	return c.wants(ctx, "logging/setLevel", `{"level": "`+level+`"}`, `{}`)
}

func (c *column) wantLogs(ctx context.Context, level string, count int) error {
	c.forget()
	meta := map[bool]string{true: fmt.Sprintf(`%q: %q`, mcp.MetaKeyLogLevel, level)}[c.modern]
	if err := errors.Join(c.wants(ctx, "tools/call", `{"name": "emit-logs", "_meta": {`+meta+`}}`, `{}`), c.await(ctx, logMethod, `{"level": "emergency"}`)); err != nil {
		return err
	}
	if heard := c.notices(logMethod); len(heard) != count {
		return fmt.Errorf("at the level %s, %d messages came and not %d", level, len(heard), count)
	}
	return nil
}

func (c *column) checkLogLevels(ctx context.Context) error {
	return errors.Join(c.setLevel(ctx, "debug"), c.wantLogs(ctx, "debug", 8), c.setLevel(ctx, "error"), c.wantLogs(ctx, "error", 4))
}

func (c *column) checkSessionLevels(ctx context.Context) error {
	if c.modern {
		return noSessions
	} else if c.Transport == "stdio" {
		return inapplicable("Over stdio a process has only one session.")
	}
	other, err := c.another(ctx)
	if err != nil {
		return err
	}
	defer other.session.Close()
	return errors.Join(c.setLevel(ctx, "info"), other.setLevel(ctx, "alert"), c.wantLogs(ctx, "info", 7), other.wantLogs(ctx, "alert", 2))
}

// checkListChanges toggles twice, and so leaves the bonus as it found it.
func (c *column) checkListChanges(ctx context.Context) error {
	c.toggling.Lock()
	defer c.toggling.Unlock()
	err := c.listen(ctx, `{"toolsListChanged": true, "resourcesListChanged": true, "promptsListChanged": true}`)
	for range 2 {
		c.forget()
		raw, callErr := c.ask(ctx, "tools/call", `{"name": "toggle-bonus"}`)
		isOn := covers(decode(raw), decode([]byte(`{"structuredContent": {"bonus": true}}`)))
		for _, list := range []string{"tools", "resources", "prompts"} {
			if err = cmp.Or(err, callErr); err != nil {
				return err
			}
			listed, listErr := c.ask(ctx, list+"/list", `{}`)
			if err = errors.Join(listErr, c.await(ctx, "notifications/"+list+"/list_changed", "{}")); bonusItem.Match(listed) != isOn {
				err = cmp.Or(err, fmt.Errorf("%s/list does not follow the bonus", list))
			}
		}
	}
	return err
}

var bonusItem = regexp.MustCompile(`"(?:bonus-tool|bonus-prompt|demo://bonus)"`)

func (c *column) checkSubscription(ctx context.Context) error {
	before := c.stats(ctx)
	err := c.listen(ctx, `{"resourceSubscriptions": ["demo://live/stats"]}`)
	if !c.modern {
		err = c.wants(ctx, "resources/subscribe", statsURI, `{}`)
		defer c.ask(ctx, "resources/unsubscribe", statsURI) //nolint:errcheck // the session soon ends
	}
	if err = cmp.Or(err, c.await(ctx, mcp.MethodNotificationResourceUpdated, statsURI)); err != nil {
		return err
	}
	was, _ := member(before, "ticks")
	if now, _ := member(c.stats(ctx), "ticks"); now == was {
		return errors.New("an update was announced, and the resource had not changed")
	}
	return nil
}
