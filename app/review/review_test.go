package review_test

import (
	"fmt"
	"strings"
	"testing"

	"mcpdesk/app/review"
	"mcpdesk/diagnose"
	"mcpdesk/runtime/client"
)

func soundTool(name string) client.Tool {
	schema := `{"type":"object","properties":{"text":{"type":"string","description":"What to say"}}}`
	return client.Tool{
		Name: name, Description: "Says it", InputSchema: schema,
		Definition: fmt.Sprintf(`{"name":%q,"description":"Says it","inputSchema":%s,"annotations":{"readOnlyHint":true}}`, name, schema),
	}
}

func warningsIn(checks []diagnose.Check) (lines []string) {
	for _, check := range checks {
		if check.Status == diagnose.Warn {
			lines = append(lines, check.Cause+": "+check.Detail)
		}
	}
	return lines
}

func TestSoundToolsGetNoWarning(t *testing.T) {
	if got := warningsIn(review.Of("notes", []client.Tool{soundTool("say")}, nil)); got != nil {
		t.Errorf("got %q", got)
	}
}

func TestEveryFaultOfEveryToolIsNamed(t *testing.T) {
	bare := client.Tool{Name: "bare", InputSchema: `{"type":"object","properties":{"rows":{"type":"array"}}}`, Definition: `{"name":"bare"}`}
	typed := soundTool("typed")
	typed.OutputSchema = `{"type":"object"}`
	tools := []client.Tool{soundTool("notes.add"), soundTool("drop note"), bare, typed, soundTool("twin"), soundTool("twin")}
	got := strings.Join(warningsIn(review.Of("notes", tools, review.Results{"typed": "It lacks a member."})), "\n")
	for _, want := range []string{
		`would refuse the tool "notes.add", as its name has a dot. This holds for Claude Desktop`,
		`renames the tool "drop note"`,
		`has an array without "items", at /properties/rows. This holds for VS Code`,
		`Two tools are named "twin". This holds for every editor.`,
		`no-description: These tools have no description: "bare". These arguments have none: "bare: rows".`,
		`no-annotations: These tools have neither a readOnlyHint nor a destructiveHint, and so count as destructive: "bare".`,
		`breaks-output-schema: "typed": It lacks a member.`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in\n%s", want, got)
		}
	}
}
