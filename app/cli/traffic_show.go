package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"mcpdesk/app/traffic"
)

// messageRow has columns of fixed widths, so that rows which come later line up too.
const messageRow = "%-15s  %-8s  %-10s  %-13s  %-28s  %-10s  %8s  %s"

type messagesOutput struct {
	Messages []traffic.Message `json:"messages"`
	Dropped  int64             `json:"dropped"`
}

func (c *trafficCommands) showMessages(filter traffic.Filter) error {
	page, err := c.traffic.Messages(filter)
	if err != nil {
		return err
	}
	defer c.remarkOnGaps(len(page.Found), page.Dropped)
	return c.result(messagesOutput{Messages: page.Found, Dropped: page.Dropped}, true, func() {
		if len(page.Found) > 0 {
			c.printMessageHeadings()
		}
		for _, message := range page.Found {
			c.printMessage(message)
		}
	})
}

func (c *trafficCommands) remarkOnGaps(found int, dropped int64) {
	if found == 0 {
		c.remark("No recorded message fits. After `mcpdesk watch NAME`, restart that server in your editor and use it.")
	}
	c.remarkOnDropped(dropped)
}

func (c *trafficCommands) remarkOnDropped(dropped int64) {
	if dropped > 0 {
		c.remark("The record lacks %s, dropped because the disk was full or recording fell behind. No call was affected.",
			english.Plural(int(dropped), "message", ""))
	}
}

func (c *trafficCommands) follow(ctx context.Context, filter traffic.Filter) error {
	encoder := json.NewEncoder(c.out)
	encoder.SetEscapeHTML(false)
	var dropped int64
	isFirst := true
	return c.traffic.Follow(ctx, filter, func(page traffic.Page[traffic.Message]) {
		if isFirst && !c.json {
			c.printMessageHeadings()
		}
		for _, message := range page.Found {
			if c.json {
				_ = encoder.Encode(message) // as with every line, a closed pipe has no reader to tell
			} else {
				c.printMessage(message)
			}
		}
		c.remarkOnDropped(page.Dropped - dropped)
		dropped, isFirst = page.Dropped, false
	})
}

func (c *trafficCommands) printMessageHeadings() {
	c.line(messageRow, "TIME", "EDITOR", "SERVER", "CALL", "MESSAGE", "STATUS", "MS", "CONTENT")
}

func (c *trafficCommands) printMessage(message traffic.Message) {
	const contentLength = 100
	what := "← " + cmp.Or(message.Tool, message.Method)
	switch message.From {
	case traffic.FromEditor:
		what = "→ " + cmp.Or(message.Tool, message.Method)
	case traffic.FromStderr:
		what = "stderr"
	}
	took := ""
	if message.Milliseconds > 0 {
		took = fmt.Sprintf("%.1f", message.Milliseconds)
	}
	content := oneLine(message.Gist())
	if letters := []rune(content); len(letters) > contentLength && message.From != traffic.FromStderr {
		content = string(letters[:contentLength]) + "…"
	}
	row := fmt.Sprintf(messageRow, message.Time.Format(time.Stamp), cmp.Or(message.Editor, "-"), oneLine(message.Server),
		message.Call, oneLine(what), message.Status, took, content)
	c.line("%s", strings.TrimRight(row, " "))
}

type statsOutput struct {
	Tools   []traffic.ToolStats `json:"tools"`
	Dropped int64               `json:"dropped"`
}

func (c *trafficCommands) showStats(filter traffic.Filter) error {
	page, err := c.traffic.Stats(filter)
	if err != nil {
		return err
	}
	defer c.remarkOnGaps(len(page.Found), page.Dropped)
	return c.result(statsOutput{Tools: page.Found, Dropped: page.Dropped}, true, func() {
		rows := [][]string{{"SERVER", "TOOL", "CALLS", "ERRORS", "MEDIAN", "P95"}}
		for _, tool := range page.Found {
			rows = append(rows, []string{
				tool.Server, tool.Tool, strconv.Itoa(tool.Calls), strconv.Itoa(tool.Errors),
				fmt.Sprintf("%.1f ms", tool.Median), fmt.Sprintf("%.1f ms", tool.P95),
			})
		}
		if len(page.Found) > 0 {
			c.table(rows)
		}
	})
}

type launchesOutput struct {
	Launches []traffic.Session `json:"launches"`
}

func (c *trafficCommands) showLaunches(filter traffic.Filter) error {
	sessions, err := c.traffic.Launches(filter)
	if err != nil {
		return err
	}
	defer c.remarkOnGaps(len(sessions), 0)
	return c.result(launchesOutput{Launches: sessions}, true, func() {
		for _, session := range sessions {
			c.printLaunch(session)
		}
	})
}

func (c *trafficCommands) printLaunch(session traffic.Session) {
	detail := func(name, text string) { c.line("    %-10s %s", name, oneLine(text)) }
	c.line("%s  %s started %s: %s", session.Time.Local().Format(time.Stamp), cmp.Or(session.Editor, "a client"),
		oneLine(session.Server), oneLine(session.Outcome()))
	if session.URL != "" {
		detail("URL", session.URL)
	} else {
		detail("command", strings.Join(session.Command, " "))
	}
	detail("folder", session.Folder)
	detail("variables", strings.Join(session.Variables, " "))
	for _, line := range session.Stderr {
		detail("stderr", line)
	}
	if session.Dropped > 0 {
		detail("dropped", english.Plural(int(session.Dropped), "message", ""))
	}
}
