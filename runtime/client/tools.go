package client

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/runtime/wire"
)

const (
	mostPages = 1000
	mostTools = 10_000
)

// Tool is a tool as the server lists it.
type Tool struct {
	Name, Description string
	// InputSchema and OutputSchema are JSON, or empty.
	InputSchema, OutputSchema string
	ReadOnly                  bool
	// Destructive is what the protocol assumes of a tool that does not say.
	Destructive bool
}

// HasOutputSchema reports whether the tool says what its results hold.
func (t Tool) HasOutputSchema() bool { return strings.HasPrefix(t.OutputSchema, "{") }

// listedTool is read by us, because mcp-go's own types mend or refuse the very schemas that we must judge.
type listedTool struct {
	Name, Description         string
	InputSchema, OutputSchema json.RawMessage
	Annotations               struct {
		ReadOnlyHint    bool
		DestructiveHint *bool
	}
}

func (t listedTool) tool() Tool {
	hints := t.Annotations
	return Tool{
		Name:         t.Name,
		Description:  t.Description,
		InputSchema:  string(t.InputSchema),
		OutputSchema: string(t.OutputSchema),
		ReadOnly:     hints.ReadOnlyHint,
		Destructive:  !hints.ReadOnlyHint && (hints.DestructiveHint == nil || *hints.DestructiveHint),
	}
}

// Tools lists the server's tools, through all their pages.
func (s *Session) Tools(ctx context.Context) (tools []Tool, _ error) {
	if s.offers.Tools == nil {
		return nil, nil // an editor would not ask
	}
	params, bytesHeld := Params{}, 0
	for range mostPages {
		var page struct {
			Tools      []listedTool
			NextCursor *string
		}
		if err := s.Fetch(ctx, mcp.MethodToolsList, params, &page); err != nil {
			return nil, err
		}
		for _, listed := range page.Tools {
			tools = append(tools, listed.tool())
			bytesHeld += len(listed.Name) + len(listed.Description) + len(listed.InputSchema) + len(listed.OutputSchema)
		}
		if s.isLastPage(page.NextCursor) {
			return tools, nil
		}
		if params["cursor"] == *page.NextCursor || len(tools) > mostTools || bytesHeld > wire.MaxMessageBytes {
			break
		}
		params["cursor"] = *page.NextCursor
	}
	return nil, &wire.Failure{
		Cause:  wire.NoAnswer,
		Detail: fmt.Sprintf("The list of tools has no end: more pages were still to come after %d tools.", len(tools)),
		Next:   "Make the server leave nextCursor out of the last page.",
	}
}

// isLastPage takes an empty cursor for the end only before the 2026 revision, which makes it a cursor like any other.
func (s *Session) isLastPage(nextCursor *string) bool {
	return nextCursor == nil || *nextCursor == "" && !s.options.Modern
}

// OffersResourcesOrPrompts reports whether the server lists any of either.
func (s *Session) OffersResourcesOrPrompts(ctx context.Context) bool {
	var methods []mcp.MCPMethod
	if s.offers.Resources != nil {
		methods = append(methods, mcp.MethodResourcesList, mcp.MethodResourcesTemplatesList)
	}
	if s.offers.Prompts != nil {
		methods = append(methods, mcp.MethodPromptsList)
	}
	for _, method := range methods {
		var page struct{ Resources, ResourceTemplates, Prompts []json.RawMessage }
		err := s.Fetch(ctx, method, nil, &page)
		if err == nil && len(page.Resources)+len(page.ResourceTemplates)+len(page.Prompts) > 0 {
			return true
		}
	}
	return false
}

// CompleteResource asks what could fill a resource template's variable.
func (s *Session) CompleteResource(ctx context.Context, template, variable, typed string) ([]string, error) {
	var result mcp.CompleteResult
	err := s.Fetch(ctx, mcp.MethodCompletionComplete, Params{
		"ref":      mcp.ResourceReference{Type: "ref/resource", URI: template},
		"argument": mcp.CompleteArgument{Name: variable, Value: typed},
	}, &result)
	return result.Completion.Values, err
}
