package tools

import (
	"context"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"
)

const maxCompletions = 100 // the protocol's limit

// completer routes completion requests to the table of resources.
type completer struct{ *Service }

func (c completer) CompleteResourceArgument(ctx context.Context, uri string, argument mcp.CompleteArgument, _ mcp.CompleteContext) (*mcp.Completion, error) {
	for _, r := range c.resourceTable() {
		if r.uri != uri || r.complete == nil {
			continue
		}
		// Free, because an editor asks on every key press.
		op := operation{name: string(mcp.MethodCompletionComplete), rule: asTool(r.tool), free: true}
		values, err := attend(ctx, c.Service, op, func(ctx context.Context) ([]string, error) { return r.complete(ctx, argument.Value) })
		if err != nil {
			return nil, protocolError(err, "", false)
		}
		return &mcp.Completion{Values: append([]string{}, values[:min(len(values), maxCompletions)]...), HasMore: len(values) > maxCompletions}, nil
	}
	return &mcp.Completion{Values: []string{}}, nil
}

func (c completer) CompletePromptArgument(ctx context.Context, name string, argument mcp.CompleteArgument, known mcp.CompleteContext) (*mcp.Completion, error) {
	var uri string
	if argument.Name == ticketArgument && slices.ContainsFunc(prompts, func(p prompt) bool { return p.name == name && p.withTicket != "" }) {
		uri = ticketTemplate
	}
	return c.CompleteResourceArgument(ctx, uri, argument, known)
}
