package tickets

import (
	"context"

	"mcpdesk/app/internal/plaintext"
	"mcpdesk/app/state"
	"mcpdesk/app/tickets/operate"
	"mcpdesk/runtime/ticketapi"
	"mcpdesk/server/demo"
)

// ApplyDemo asks, and sets the demo up. The offer is set if the app has no key that works there, and could have the writer's.
func (o *Operator) ApplyDemo(ctx context.Context) (demo.Applied, *KeyOffer, error) {
	if err := o.ask("The server is " + o.Name + ". " + demo.ApplyQuestion); err != nil {
		return demo.Applied{}, nil, err
	}
	applied, err := operate.Demo(ctx, o.Server, demo.Apply)
	if err != nil || applied.WriterKey() == "" || o.keySetting == "" || o.identityOfEditors(ctx).Authenticated {
		return applied, nil, err
	}
	return applied, &KeyOffer{configurator: o.configurator, setting: o.keySetting, key: applied.WriterKey()}, nil
}

// KeyOffer is the chance to make the demo's writer's key the app's own.
type KeyOffer struct {
	configurator Configurator
	setting, key string
}

// KeyOfferQuestion asks whether to accept a KeyOffer.
const KeyOfferQuestion = "Writes need a key now. Give this app the key of demo-writer, so that chat keeps working?"

// Accept saves the key, and returns what the user should know.
func (k *KeyOffer) Accept(ctx context.Context) (string, error) {
	remark, err := k.configurator.Set(ctx, k.setting, k.key)
	return plaintext.Sentences("The app has the key of demo-writer.", remark), err
}

// CheckDemo tries each role against each scope.
func (o *Operator) CheckDemo(ctx context.Context) (demo.Grid, error) {
	return operate.Demo(ctx, o.Server, demo.Check)
}

// RemoveDemo asks, and takes the demo back. If the app had one of its keys, it gets another or none.
func (o *Operator) RemoveDemo(ctx context.Context) (demo.Removed, error) {
	if err := o.ask("The server is " + o.Name + ". " + demo.RemoveQuestion); err != nil {
		return demo.Removed{}, err
	}
	before := o.identityOfEditors(ctx)
	removed, err := operate.Demo(ctx, o.Server, demo.Remove)
	after := o.identityOfEditors(ctx)
	keyHasEnded := before.Authenticated && after.Problem != ""
	if err != nil || !keyHasEnded {
		return removed, err
	}
	replacement, done := "", "The app's key was the demo's, and is cleared."
	if o.Own && after.NeedsCredential() {
		replacement, done = state.Generate, "The app's key was the demo's, and is replaced."
	}
	remark, err := o.configurator.Set(ctx, o.keySetting, replacement)
	removed.Summary = plaintext.Sentences(removed.Summary, done, remark)
	return removed, err
}

// identityOfEditors says who the server takes the app's key for.
func (o *Operator) identityOfEditors(ctx context.Context) ticketapi.Identity {
	if o.key == "" {
		return ticketapi.Identity{}
	}
	asEditors := operate.Server{Target: ticketapi.Credential{Key: o.key}.On(o.Target)}
	identity, _ := asEditors.Describe(ctx) // unknown counts as refused
	return identity
}
