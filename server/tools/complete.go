package tools

import (
	"context"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"
)

const maxCompletions = 100 // the protocol's limit

// completer routes completion requests to the table of resources.
type completer struct {
	middleware *Middleware
	registry   *registry
}

func (c completer) CompleteResourceArgument(
	ctx context.Context, uri string, argument mcp.CompleteArgument, _ mcp.CompleteContext,
) (*mcp.Completion, error) {
	for _, r := range c.registry.resources {
		if r.uri == uri && r.isTemplate() {
			return c.complete(ctx, r, argument.Value)
		}
	}
	return &mcp.Completion{Values: []string{}}, nil
}

func (c completer) complete(ctx context.Context, r resource, typed string) (*mcp.Completion, error) {
	// It is unmetered, because an editor asks on every key press.
	op := operation{name: string(mcp.MethodCompletionComplete), rule: ruleOfTool(r.tool), unmetered: true}
	values, err := handle(ctx, c.middleware, op, func(ctx context.Context) ([]string, error) {
		return r.complete(ctx, typed)
	})
	if err != nil {
		return nil, protocolError(err)
	}
	completion := &mcp.Completion{Values: []string{}, HasMore: len(values) > maxCompletions}
	completion.Values = append(completion.Values, values[:min(len(values), maxCompletions)]...)
	return completion, nil
}

func (c completer) CompletePromptArgument(
	ctx context.Context, name string, argument mcp.CompleteArgument, known mcp.CompleteContext,
) (*mcp.Completion, error) {
	var uri string
	takesTicket := slices.ContainsFunc(prompts, func(p prompt) bool { return p.name == name && p.withTicket != "" })
	if takesTicket && argument.Name == ticketArgument {
		uri = ticketTemplate
	}
	return c.CompleteResourceArgument(ctx, uri, argument, known)
}
