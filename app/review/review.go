// Package review is the report for a server's author: what editors make of its tools, and what models lack in them.
package review

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"mcpdesk/app/form"
	"mcpdesk/app/toolbook"
	"mcpdesk/diagnose"
	"mcpdesk/runtime/client"
)

// mostOfAKind bounds the findings on single tools. The last then counts the rest.
const mostOfAKind = 30

// Of judges the tools, and the results that have been seen of them. server is the name that its entry has, or would have.
func Of(server string, tools []client.Tool, seen Results) []diagnose.Check {
	return slices.Concat(
		titled("editors", "Every editor takes the tools", checkEditors(server, tools)...),
		titled("descriptions", "Tools are described", checkDescriptions(tools)),
		titled("annotations", "Tools say what they change", checkAnnotations(tools)),
		titled("results", "Results fit their outputSchema", checkResults(tools, seen)...),
		titled("tokens", "Cost in tokens", countTokens(tools)),
	)
}

func titled(id, title string, checks ...diagnose.Check) []diagnose.Check {
	if left := len(checks) - mostOfAKind; left > 0 {
		checks = checks[:mostOfAKind]
		checks[mostOfAKind-1].Detail += fmt.Sprintf(" %d more findings of this kind are not shown.", left)
	}
	for i := range checks {
		checks[i].ID, checks[i].Title = id, title
		if checks[i].Status == diagnose.Warn { // the title says what is so when all is well
			checks[i].Title = diagnose.TitleOf(checks[i].Cause)
		}
	}
	return checks
}

func checkEditors(server string, tools []client.Tool) []diagnose.Check {
	if objections := diagnose.Objections(server, tools); len(objections) > 0 {
		return objections
	}
	return []diagnose.Check{diagnose.Passed("No editor is known to refuse or rename any of them.")}
}

func checkDescriptions(tools []client.Tool) diagnose.Check {
	var bareTools, bareArguments []string
	for _, tool := range tools {
		if strings.TrimSpace(tool.Description) == "" {
			bareTools = append(bareTools, tool.Name)
		}
		for _, field := range form.Of(tool.InputSchema) {
			if strings.TrimSpace(field.Help) == "" {
				bareArguments = append(bareArguments, tool.Name+": "+field.Name)
			}
		}
	}
	check := diagnose.Passed("Each tool has a description.")
	if len(bareTools) > 0 {
		check = diagnose.Warned(diagnose.NoDescription, "These tools have no description: "+diagnose.Listed(bareTools)+".",
			"Say what each does, and when to use it. A model chooses a tool by that.")
	}
	// An argument's name is often enough, so this alone is no warning.
	if len(bareArguments) > 0 {
		check.Detail += " These arguments have none: " + diagnose.Listed(bareArguments) + "."
	}
	return check
}

func checkAnnotations(tools []client.Tool) diagnose.Check {
	var bare []string
	for _, tool := range tools {
		var listed struct {
			Annotations struct{ ReadOnlyHint, DestructiveHint *bool }
		}
		_ = json.Unmarshal([]byte(tool.Definition), &listed) // hints of another shape count as missing
		if listed.Annotations.ReadOnlyHint == nil && listed.Annotations.DestructiveHint == nil {
			bare = append(bare, tool.Name)
		}
	}
	if len(bare) == 0 {
		return diagnose.Passed("Each tool has a readOnlyHint or a destructiveHint.")
	}
	return diagnose.Warned(diagnose.NoAnnotations,
		"These tools have neither a readOnlyHint nor a destructiveHint, and so count as destructive: "+diagnose.Listed(bare)+".",
		"Add the annotations, so that an editor need not ask before a harmless call.")
}

func countTokens(tools []client.Tool) diagnose.Check {
	const mostNamed = 5
	total := 0
	var costs []toolbook.Tool
	for _, tool := range tools {
		cost := toolbook.Tool{Name: tool.Name, Tokens: toolbook.TokensOf(json.RawMessage(tool.Definition))}
		costs = append(costs, cost)
		total += cost.Tokens
	}
	slices.SortStableFunc(costs, func(a, b toolbook.Tool) int { return cmp.Compare(b.Tokens, a.Tokens) })
	var dearest []string
	for _, cost := range costs[:min(len(costs), mostNamed)] {
		dearest = append(dearest, fmt.Sprintf("%.80q (%d)", cost.Name, cost.Tokens))
	}
	return diagnose.Passed("The definitions add an estimated %d tokens to each request to a model. The largest: %s.",
		total, strings.Join(dearest, ", "))
}
