package probe

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

const (
	maxPages = 1000
	maxTools = 10_000
)

// Tool is a tool as the server lists it.
type Tool struct {
	Name            string
	HasOutputSchema bool
}

// Listing is a Tool with all that is needed to call it.
type Listing struct {
	Tool
	Description  string
	InputSchema  string // JSON
	ReadOnly     bool
	OutputSchema string // JSON, or empty
	// Destructive is what the protocol assumes of a tool that does not say.
	Destructive bool
}

// Tools lists the server's tools.
func (s *Session) Tools(ctx context.Context) (tools []Tool, _ error) {
	listings, err := s.Listings(ctx)
	for _, listing := range listings {
		tools = append(tools, listing.Tool)
	}
	return tools, err
}

// toolPage is read by us, because mcp-go's own types mend or refuse the very schemas that we must judge.
type toolPage struct {
	Tools []struct {
		Name, Description         string
		InputSchema, OutputSchema json.RawMessage
		Annotations               struct {
			ReadOnlyHint    bool
			DestructiveHint *bool
		}
	}
	NextCursor string
	size       int
}

// Listings is Tools in full.
func (s *Session) Listings(ctx context.Context) (tools []Listing, _ error) {
	if s.client.GetServerCapabilities().Tools == nil {
		return nil, nil // an editor would not ask
	}
	cursor, size := "", 0
	for pages := 1; pages <= maxPages && len(tools) <= maxTools && size <= maxMessageBytes; pages++ {
		page, err := request(ctx, s, func() (toolPage, error) { return s.toolPage(ctx, cursor) })
		if err != nil {
			return nil, err
		}
		for _, tool := range page.Tools {
			tools = append(tools, Listing{
				Tool:        Tool{Name: tool.Name, HasOutputSchema: bytes.HasPrefix(tool.OutputSchema, []byte("{"))},
				Description: tool.Description, InputSchema: string(tool.InputSchema), ReadOnly: tool.Annotations.ReadOnlyHint,
				OutputSchema: string(tool.OutputSchema), Destructive: !tool.Annotations.ReadOnlyHint && *cmp.Or(tool.Annotations.DestructiveHint, new(true)),
			})
		}
		if page.NextCursor == "" {
			return tools, nil
		} else if page.NextCursor == cursor {
			break
		}
		cursor, size = page.NextCursor, size+page.size
	}
	return nil, &Failure{Cause: NoAnswer, Detail: fmt.Sprintf("The list of tools has no end: more pages were still to come after %d tools.", len(tools)), Next: "Make the server leave nextCursor out of the last page."}
}

func (s *Session) toolPage(ctx context.Context, cursor string) (page toolPage, _ error) {
	params := Params{}
	if cursor != "" {
		params["cursor"] = cursor
	}
	result, err := s.Ask(ctx, string(mcp.MethodToolsList), params)
	if err != nil {
		return page, err
	}
	if err := json.Unmarshal(result, &page); err != nil {
		return page, transport.NewError(err)
	}
	page.size = len(result)
	return page, nil
}

// OffersResourcesOrPrompts reports whether the server lists any of either.
func (s *Session) OffersResourcesOrPrompts(ctx context.Context) bool {
	var methods []mcp.MCPMethod
	if s.client.GetServerCapabilities().Resources != nil {
		methods = append(methods, mcp.MethodResourcesList, mcp.MethodResourcesTemplatesList)
	}
	if s.client.GetServerCapabilities().Prompts != nil {
		methods = append(methods, mcp.MethodPromptsList)
	}
	for _, method := range methods {
		var page struct{ Resources, ResourceTemplates, Prompts []json.RawMessage }
		result, err := s.Ask(ctx, string(method), Params{})
		if err == nil && json.Unmarshal(result, &page) == nil && len(page.Resources)+len(page.ResourceTemplates)+len(page.Prompts) > 0 {
			return true
		}
	}
	return false
}
