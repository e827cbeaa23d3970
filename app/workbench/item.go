package workbench

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/yosida95/uritemplate/v3"

	"mcpdesk/app/form"
	"mcpdesk/diagnose/suite"
	"mcpdesk/runtime/client"
)

// Kind says what an Item is.
type Kind string

// The kinds of Item.
const (
	KindTool     Kind = "tool"
	KindResource Kind = "resource"
	KindTemplate Kind = "template"
	KindPrompt   Kind = "prompt"
)

// Item is anything of a server's that can be run: a tool, a resource, a template of resources or a prompt.
type Item struct {
	Kind Kind
	// Name is a tool's or a prompt's name, a resource's URI, or a template.
	Name string
	// Title is the name that a resource or a template has beside its URI, if any.
	Title       string
	Description string
	// Tool is zero for the other kinds.
	Tool client.Tool

	arguments []client.PromptArgument
}

// ToolItem is a tool as an Item.
func ToolItem(tool client.Tool) Item {
	return Item{Kind: KindTool, Name: tool.Name, Description: tool.Description, Tool: tool}
}

// ResourceItem is a resource or a template as an Item. A link in a result is a resource with only a URI.
func ResourceItem(resource client.Resource) Item {
	if resource.Template != "" {
		return Item{Kind: KindTemplate, Name: resource.Template, Title: resource.Name, Description: resource.Description}
	}
	return Item{Kind: KindResource, Name: resource.URI, Title: resource.Name, Description: resource.Description}
}

// PromptItem is a prompt as an Item.
func PromptItem(prompt client.Prompt) Item {
	return Item{Kind: KindPrompt, Name: prompt.Name, Description: prompt.Description, arguments: prompt.Arguments}
}

// Form has a field for each argument, or for each variable of a template.
func (i Item) Form() (fields form.Form) {
	switch i.Kind {
	case KindTool:
		return form.Of(i.Tool.InputSchema)
	case KindPrompt:
		for _, argument := range i.arguments {
			fields = append(fields, form.Text(argument.Name, argument.Description, argument.Required))
		}
	case KindTemplate:
		template, err := uritemplate.New(i.Name)
		if err != nil {
			return nil // running it says what is wrong
		}
		for _, variable := range template.Varnames() {
			isRequired := strings.Contains(i.Name, "{"+variable+"}") || strings.Contains(i.Name, "{+"+variable+"}")
			fields = append(fields, form.Text(variable, "", isRequired))
		}
	}
	return fields
}

// Request is an item with its arguments, which are a JSON object.
type Request struct {
	Item
	Arguments json.RawMessage
}

// URI is that of a resource, or of a template once it is filled in.
func (r Request) URI() (string, error) {
	if r.Kind != KindTemplate {
		return r.Name, nil
	}
	template, err := uritemplate.New(r.Name)
	if err != nil {
		return "", fmt.Errorf("%.200q is not a valid URI template: %w", r.Name, err)
	}
	var texts map[string]string
	if err := json.Unmarshal(r.Arguments, &texts); err != nil {
		return "", fmt.Errorf("a template's variables are texts: %w", err)
	}
	if missing := r.Form().Missing(texts); missing != nil {
		return "", fmt.Errorf("the template needs a value for %s", strings.Join(missing, ", "))
	}
	values := uritemplate.Values{}
	for name, text := range texts {
		values.Set(name, uritemplate.String(byteByByte(text)))
	}
	return template.Expand(values)
}

// byteByByte makes a character of each byte. The library escapes a character's number, where a URI needs its bytes in UTF-8.
func byteByByte(text string) string {
	var characters []rune
	for _, each := range []byte(text) {
		characters = append(characters, rune(each))
	}
	return string(characters)
}

// Do calls a tool, reads a resource or fills a prompt in. When ctx ends, the server is told to stop.
func (s *Session) Do(ctx context.Context, request Request) (Outcome, error) {
	switch request.Kind {
	case KindTool:
		return s.Call(ctx, request.Tool, request.Arguments)
	case KindPrompt:
		return s.ask(suite.Call{Prompt: request.Name, Arguments: request.Arguments}, func() (json.RawMessage, error) {
			return s.client.Request(ctx, mcp.MethodPromptsGet, client.Params{"name": request.Name, "arguments": request.Arguments})
		})
	}
	uri, err := request.URI()
	if err != nil {
		return Outcome{}, err
	}
	return s.ask(suite.Call{Resource: uri}, func() (json.RawMessage, error) {
		return s.client.Request(ctx, mcp.MethodResourcesRead, client.Params{"uri": uri})
	})
}

// Resources lists the server's resources, and then its templates.
func (s *Session) Resources(ctx context.Context) ([]client.Resource, error) {
	ctx, cancel := context.WithTimeout(ctx, suite.DefaultTimeout)
	defer cancel()
	resources, err := s.client.Resources(ctx)
	if err != nil {
		return nil, s.server.HideIn(err)
	}
	templates, err := s.client.Templates(ctx)
	return append(resources, templates...), s.server.HideIn(err)
}

// Prompts lists the server's prompts.
func (s *Session) Prompts(ctx context.Context) ([]client.Prompt, error) {
	ctx, cancel := context.WithTimeout(ctx, suite.DefaultTimeout)
	defer cancel()
	prompts, err := s.client.Prompts(ctx)
	return prompts, s.server.HideIn(err)
}

// Complete gives the server's suggestions for one field of a prompt or a template. values has what is typed in each.
func (s *Session) Complete(ctx context.Context, item Item, field string, values map[string]string) ([]string, error) {
	if !s.client.CanComplete() || (item.Kind != KindPrompt && item.Kind != KindTemplate) {
		return nil, nil
	}
	wanted := client.Completion{Template: item.Name, Argument: field, Typed: values[field], Others: map[string]string{}}
	if item.Kind == KindPrompt {
		wanted.Prompt = item.Name
	}
	for name, value := range values {
		if name != field && value != "" {
			wanted.Others[name] = value
		}
	}
	ctx, cancel := context.WithTimeout(ctx, suite.DefaultTimeout)
	defer cancel()
	suggestions, err := s.client.Complete(ctx, wanted)
	return suggestions, s.server.HideIn(err)
}
