package client

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
)

// Tool is a tool as the server lists it.
type Tool struct {
	Name, Description string
	// InputSchema and OutputSchema are JSON, or empty.
	InputSchema, OutputSchema string
	ReadOnly                  bool
	// Destructive is what the protocol assumes of a tool that does not say.
	Destructive bool
	// Definition is the whole of it, as the server's own JSON.
	Definition string

	needsTask bool
}

// Definitions gives each tool's JSON.
func Definitions(tools []Tool) []json.RawMessage {
	definitions := make([]json.RawMessage, len(tools))
	for i, tool := range tools {
		definitions[i] = json.RawMessage(tool.Definition)
	}
	return definitions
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
	Execution  struct{ TaskSupport string }
	definition string
}

func (t *listedTool) UnmarshalJSON(data []byte) error {
	type fields listedTool // without this method
	t.definition = string(data)
	return json.Unmarshal(data, (*fields)(t))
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
		Definition:   t.definition,
		needsTask:    t.Execution.TaskSupport == "required",
	}
}

// Tools lists the server's tools, through all their pages.
func (s *Session) Tools(ctx context.Context) (tools []Tool, _ error) {
	if s.offers.Tools == nil {
		return nil, nil // an editor would not ask
	}
	listed, err := listAll[listedTool](ctx, s, mcp.MethodToolsList, "tools")
	for _, each := range listed {
		tools = append(tools, each.tool())
	}
	return tools, err
}
