package tools

import (
	"context"
	"encoding/json"
	"reflect"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/server/auth"
	"mcpdesk/server/internal/settings"
)

// effect is what a tool does to the store. Its annotations follow from it.
type effect int

const (
	reads   effect = iota
	adds           // each call adds something
	settles        // a repeated call changes nothing more
	removes        // like settles, and what was there before is gone
)

// about is the written part of a tool's row.
type about struct {
	name, title   string
	purpose, when string
	scope         auth.Scope // none if it is open to all
	locked        bool       // it needs a credential in every mode
	effect        effect
	audited       bool // its changes go in the audit trail
	showsWhenBare bool // with no arguments it only reads
	reachesOut    bool // it talks to another system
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
		RawInputSchema:  schemasByTool()[t.name].Input,
		RawOutputSchema: schemasByTool()[t.name].Output,
		Annotations: mcp.ToolAnnotation{
			Title:           t.title,
			ReadOnlyHint:    new(t.effect == reads),
			IdempotentHint:  new(t.effect != adds),
			DestructiveHint: new(t.effect == removes),
			OpenWorldHint:   new(t.reachesOut),
		},
	}
}

func (t *tool) guarded() settings.Tool {
	return settings.Tool{Name: t.name, Scope: t.scope, Locked: t.locked}
}

func (t *tool) rule(current *settings.Settings) auth.Rule { return current.Rule(t.guarded()) }

// ruleForSignIn keeps a page whose sign-in has ended from going on as an anonymous caller, in any mode.
func (t *tool) ruleForSignIn(current *settings.Settings) auth.Rule {
	rule := t.rule(current)
	rule.Credential = true
	return rule
}
