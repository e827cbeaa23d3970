package diagnose

import (
	"fmt"
	"runtime"
	"strings"

	"mcpdesk/assets"
)

// Markdown is the report for a bug tracker. All that came from a file or a server is in code blocks,
// where it can be no link, picture or mention.
func (r Report) Markdown() string {
	var problems, rest strings.Builder
	for _, check := range r.Checks {
		switch check.Status {
		case Fail:
			fmt.Fprintf(&problems, "\n### Failed: `%s`\n\n%s", check.Cause, CodeBlock(check.Text()))
		case Warn:
			fmt.Fprintf(&problems, "\n### Warning: `%s`\n\n%s", check.Cause, CodeBlock(check.Text()))
		default:
			rest.WriteString(check.Text())
		}
	}
	text := fmt.Sprintf("## MCP diagnosis\n\n**%s**\n\n%s %s on %s/%s.\n%s",
		r.Summary(), assets.AppName, assets.Version, runtime.GOOS, runtime.GOARCH, &problems)
	if rest.Len() > 0 {
		text += "\n### Other checks\n\n" + CodeBlock(rest.String())
	}
	return text
}

// CodeBlock is lines of text as Markdown that they cannot break out of.
func CodeBlock(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence + "text\n" + text + fence + "\n"
}
