package review

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"mcpdesk/diagnose"
	"mcpdesk/diagnose/suite"
	"mcpdesk/runtime/client"
)

// Results has each tool that has given a result, by its name. The value says how that broke its outputSchema, or is empty.
type Results map[string]string

// Note keeps a fault, even if a later result is sound.
func (r Results) Note(tool, fault string) {
	if r[tool] == "" {
		r[tool] = fault
	}
}

const tryTimeout = 3 * time.Second

// TryHarmlessTools calls each tool that has an outputSchema, declares itself read-only and needs no argument.
func TryHarmlessTools(ctx context.Context, session *client.Session, tools []client.Tool) Results {
	seen := Results{}
	for _, tool := range tools {
		if !tool.HasOutputSchema() || !tool.ReadOnly || needsArguments(tool) || ctx.Err() != nil {
			continue
		}
		limited, cancel := context.WithTimeout(ctx, tryTimeout)
		raw, err := session.CallTool(limited, tool, json.RawMessage("{}"))
		cancel()
		if result := client.ReadResult(raw); err == nil && !result.IsError {
			seen.Note(tool.Name, suite.CheckResult(tool, result))
		}
	}
	return seen
}

func needsArguments(tool client.Tool) bool {
	var schema struct{ Required []string }
	return json.Unmarshal([]byte(tool.InputSchema), &schema) != nil || len(schema.Required) > 0
}

func checkResults(tools []client.Tool, seen Results) (checks []diagnose.Check) {
	var sound, unseen []string
	for _, tool := range tools {
		fault, isSeen := seen[tool.Name]
		switch {
		case !tool.HasOutputSchema():
		case !isSeen:
			unseen = append(unseen, tool.Name)
		case fault == "":
			sound = append(sound, tool.Name)
		default:
			checks = append(checks, diagnose.Warned(diagnose.BreaksOutputSchema, fmt.Sprintf("%.80q: %.500s", tool.Name, fault),
				"Correct the result or the schema. A client on the official SDK fails such a call."))
		}
	}
	if len(sound) > 0 {
		checks = append(checks, diagnose.Passed("The results of %s fit.", diagnose.Listed(sound)))
	}
	if len(unseen) > 0 {
		skipped := diagnose.Skipped("No result has been seen of " + diagnose.Listed(unseen) + ".")
		skipped.Next = "Only a read-only tool that needs no argument is called for this report. Run the others yourself, or in a suite."
		checks = append(checks, skipped)
	}
	if !slices.ContainsFunc(tools, client.Tool.HasOutputSchema) {
		checks = append(checks, diagnose.Skipped("No tool has an outputSchema."))
	}
	return checks
}
