package suite

import (
	"context"
	"errors"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
)

const logMethod = "notifications/message"

func (c *column) checkLogLevels(ctx context.Context) error {
	return errors.Join(
		c.setLevel(ctx, "debug"),
		c.expectLogs(ctx, "debug", 8),
		c.setLevel(ctx, "error"),
		c.expectLogs(ctx, "error", 4),
	)
}

func (c *column) checkSessionLevels(ctx context.Context) error {
	if c.modern {
		return noSessions
	}
	if c.Transport == "stdio" {
		return inapplicable("Over stdio a process has only one session.")
	}
	other, err := c.openAnother(ctx)
	if err != nil {
		return err
	}
	defer other.session.Close()
	return errors.Join(
		c.setLevel(ctx, "info"),
		other.setLevel(ctx, "alert"),
		c.expectLogs(ctx, "info", 7),
		other.expectLogs(ctx, "alert", 2),
	)
}

func (c *column) setLevel(ctx context.Context, level string) error {
	if c.modern {
		return nil // each request says its own
	}
	return c.expect(ctx, exchange{method: "logging/setLevel", params: `{"level": "` + level + `"}`, want: `{}`})
}

// expectLogs has the showcase log once at each level, and counts the messages that come.
func (c *column) expectLogs(ctx context.Context, level string, count int) error {
	c.forgetNotifications()
	meta := ""
	if c.modern {
		meta = fmt.Sprintf(`%q: %q`, mcp.MetaKeyLogLevel, level)
	}
	callErr := c.expect(ctx, exchange{method: "tools/call", params: `{"name": "emit-logs", "_meta": {` + meta + `}}`, want: `{}`})
	lastErr := c.await(ctx, logMethod, `{"level": "emergency"}`)
	if err := errors.Join(callErr, lastErr); err != nil {
		return err
	}
	if heard := c.notificationsOf(logMethod); len(heard) != count {
		return fmt.Errorf("at the level %s, %d messages came and not %d", level, len(heard), count)
	}
	return nil
}
