package tools

import (
	"context"
	"encoding/json"
	"reflect"

	"github.com/mark3labs/mcp-go/mcp"
)

// effect is what a tool does to the store. Its annotations follow from it.
type effect int

const (
	reads   effect = iota
	adds           // each call adds something
	settles        // a repeated call changes nothing more
)

// about is the written part of a tool's row.
type about struct {
	name, title   string
	purpose, when string
	scope         string
	effect        effect
}

// tool is a row of the table: its words, the types that give its schemas, and its handler.
type tool struct {
	about
	input, output reflect.Type
	run           func(ctx context.Context, arguments json.RawMessage) (any, error)
}

// define makes a row from a typed handler, so that each argument is spelt once.
func define[In, Out any](handler func(context.Context, In) (Out, error), words about) *tool {
	return &tool{
		about: words, input: reflect.TypeFor[In](), output: reflect.TypeFor[Out](),
		run: func(ctx context.Context, arguments json.RawMessage) (any, error) {
			var in In
			if err := decodeStrictly("argument", arguments, &in); err != nil {
				return nil, err
			}
			return handler(ctx, in)
		},
	}
}

func (t *tool) listing() mcp.Tool {
	return mcp.Tool{
		Name: t.name, Title: t.title, Description: t.purpose + " " + t.when,
		RawInputSchema:  mustJSON(inputSchema(t.input)),
		RawOutputSchema: mustJSON(outputSchema(t.output)),
		Annotations: mcp.ToolAnnotation{
			Title:           t.title,
			ReadOnlyHint:    new(t.effect == reads),
			IdempotentHint:  new(t.effect != adds),
			DestructiveHint: new(false),
			OpenWorldHint:   new(false),
		},
	}
}

// outcome is the part that every result has.
type outcome struct {
	OK   bool   `json:"ok"`
	Next string `json:"next" jsonschema:"what to do now"`
}

func succeeded(next string) outcome { return outcome{OK: true, Next: next} }

// failure is the result of any call that did not succeed.
type failure struct {
	outcome
	Error string `json:"error" jsonschema:"why the call failed; only when ok is false"`
}
