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
	readOnly    effect = iota
	additive           // each call adds something
	idempotent         // a repeated call changes nothing more
	destructive        // it is idempotent, and what was there before is gone
)

// toolSpec is the hand-written part of a tool's row.
type toolSpec struct {
	name, title      string
	purpose, when    string
	scope            auth.Scope // none if it is open to all
	locked           bool       // it needs a credential in every mode
	effect           effect
	audited          bool // its changes go in the audit trail
	readsWithoutArgs bool // with no arguments it only reads
	openWorld        bool // it talks to another system
}

// tool is a row of the table: its spec, the types that give its schemas, and its handler.
type tool struct {
	toolSpec
	input, output reflect.Type
	run           func(ctx context.Context, arguments json.RawMessage) (any, error)
}

// defineTool makes a row from a typed handler, so that each argument is spelt once.
func defineTool[In, Out any](handler func(context.Context, In) (Out, error), spec toolSpec) *tool {
	return &tool{
		toolSpec: spec,
		input:    reflect.TypeFor[In](),
		output:   reflect.TypeFor[Out](),
		run: func(ctx context.Context, arguments json.RawMessage) (any, error) {
			var in In
			if err := decodeStrictly("argument", arguments, &in); err != nil {
				return nil, err
			}
			return handler(ctx, in)
		},
	}
}

func (t *tool) description() string { return t.purpose + " " + t.when }

func (t *tool) listing() mcp.Tool {
	return mcp.Tool{
		Name:            t.name,
		Title:           t.title,
		Description:     t.description(),
		RawInputSchema:  schemasByTool()[t.name].Input,
		RawOutputSchema: schemasByTool()[t.name].Output,
		Annotations: mcp.ToolAnnotation{
			Title:           t.title,
			ReadOnlyHint:    new(t.effect == readOnly),
			IdempotentHint:  new(t.effect != additive),
			DestructiveHint: new(t.effect == destructive),
			OpenWorldHint:   new(t.openWorld),
		},
	}
}

func (t *tool) forRules() settings.Tool {
	return settings.Tool{Name: t.name, Scope: t.scope, Locked: t.locked}
}

func (t *tool) rule(current *settings.Settings) auth.Rule { return current.Rule(t.forRules()) }

// ruleForSignIn is the rule for a call from one of our pages. It needs a credential in every mode,
// so that a page whose sign-in has ended does not carry on as an anonymous caller.
func (t *tool) ruleForSignIn(current *settings.Settings) auth.Rule {
	rule := t.rule(current)
	rule.Credential = true
	return rule
}

func (t *tool) operation(arguments json.RawMessage) operation {
	op := operation{name: t.name, arguments: arguments, writes: t.effect != readOnly, audited: t.audited}
	if t.readsWithoutArgs && decodeStrictly("argument", arguments, &struct{}{}) == nil {
		op.writes = false
		op.audited = false
	}
	if t.scope != "" {
		op.rule = t.rule
	}
	return op
}
