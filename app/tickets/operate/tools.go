package operate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"mcpdesk/app/form"
	"mcpdesk/runtime/client"
	"mcpdesk/runtime/ticketapi"
)

// TypingError is a mistake in what was typed, which never reached the server.
type TypingError struct{ error }

// argumentsFor reads a form's values by the schema that the server gives for a tool.
func (s *Server) argumentsFor(ctx context.Context, name string, values map[string]string) (json.RawMessage, error) {
	tools, err := s.Tools(ctx)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(tools, func(tool client.Tool) bool { return tool.Name == name })
	if i < 0 {
		return nil, fmt.Errorf("%s has no tool %s: check that it is a ticket server", s.Name, name)
	}
	return parseArguments(tools[i], values)
}

func parseArguments(tool client.Tool, values map[string]string) (json.RawMessage, error) {
	arguments, err := form.Of(tool.InputSchema).Arguments(values)
	if err != nil {
		return nil, TypingError{err}
	}
	return arguments, nil
}

// Answer is a tool's whole result, whether or not the tool did what was asked.
type Answer struct {
	OK   bool
	JSON json.RawMessage
}

// Run calls any tool with what was typed into its form.
func (s *Server) Run(ctx context.Context, tool client.Tool, values map[string]string) (Answer, error) {
	arguments, err := parseArguments(tool, values)
	if err != nil {
		return Answer{}, err
	}
	if !tool.ReadOnly {
		if err := s.confirmWrite(); err != nil {
			return Answer{}, err
		}
	}
	traced := &Server{Target: s.Target}
	traced.Target.Polling = false // whoever tries a tool expects it in the trace
	result, err := call[json.RawMessage](ctx, traced, tool.Name, arguments)
	if refusal, ok := errors.AsType[*ticketapi.ToolError](err); ok {
		return Answer{JSON: json.RawMessage(refusal.Result)}, nil
	}
	return Answer{OK: true, JSON: result}, err
}
