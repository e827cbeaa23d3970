package client

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/runtime/wire"
)

// Resource is one that the server lists. It has a URI, or else a Template for many.
type Resource struct {
	URI         string `json:"uri,omitempty"`
	Template    string `json:"uriTemplate,omitempty"`
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	MIMEType    string `json:"mimeType,omitempty"`
}

// Prompt is one that the server lists.
type Prompt struct {
	Name        string           `json:"name"`
	Description string           `json:"description,omitempty"`
	Arguments   []PromptArgument `json:"arguments,omitempty"`
}

// PromptArgument is always a text.
type PromptArgument struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Required    bool   `json:"required"`
}

// Resources lists those that have a URI of their own.
func (s *Session) Resources(ctx context.Context) ([]Resource, error) {
	if s.offers.Resources == nil {
		return nil, nil
	}
	return listAll[Resource](ctx, s, mcp.MethodResourcesList, "resources")
}

// Templates lists the resources whose URI has variables.
func (s *Session) Templates(ctx context.Context) ([]Resource, error) {
	if s.offers.Resources == nil {
		return nil, nil
	}
	templates, err := listAll[Resource](ctx, s, mcp.MethodResourcesTemplatesList, "resourceTemplates")
	if failure, ok := errors.AsType[*wire.Failure](err); ok && failure.Code == mcp.METHOD_NOT_FOUND {
		return nil, nil // many servers that have none do not know the request
	}
	return templates, err
}

// Prompts lists the server's prompts.
func (s *Session) Prompts(ctx context.Context) ([]Prompt, error) {
	if s.offers.Prompts == nil {
		return nil, nil
	}
	return listAll[Prompt](ctx, s, mcp.MethodPromptsList, "prompts")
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

// Completion asks what could fill an argument of a Prompt, or else a variable of a Template.
type Completion struct {
	Prompt, Template string
	Argument, Typed  string
	// Others are the arguments that are already filled in.
	Others map[string]string
}

// CanComplete reports whether the server says that it suggests values.
func (s *Session) CanComplete() bool { return s.offers.Completions != nil }

// Complete gives the server's suggestions.
func (s *Session) Complete(ctx context.Context, wanted Completion) ([]string, error) {
	params := Params{
		"ref":      mcp.ResourceReference{Type: "ref/resource", URI: wanted.Template},
		"argument": mcp.CompleteArgument{Name: wanted.Argument, Value: wanted.Typed},
	}
	if wanted.Prompt != "" {
		params["ref"] = mcp.PromptReference{Type: "ref/prompt", Name: wanted.Prompt}
	}
	if len(wanted.Others) > 0 {
		params["context"] = mcp.CompleteContext{Arguments: wanted.Others}
	}
	var result mcp.CompleteResult
	err := s.Fetch(ctx, mcp.MethodCompletionComplete, params, &result)
	return result.Completion.Values, err
}
