package app

import (
	"context"

	"mcpdesk/app/operate"
	"mcpdesk/server/demo"
)

// ApplyDemo asks, and sets the demo up. offer is set if the app has no key that works there, and could have the writer's.
func (o *Operator) ApplyDemo(ctx context.Context) (applied demo.Applied, offer *KeyOffer, err error) {
	if err = o.ask("The server is " + o.Name + ". " + demo.ApplyQuestion); err == nil {
		applied, err = operate.Demo(ctx, o.Server, demo.Apply)
	}
	if err == nil && applied.WriterKey() != "" && o.keySetting != "" && !o.asEditors(ctx).Authenticated {
		offer = &KeyOffer{o.app, o.keySetting, applied.WriterKey()}
	}
	return applied, offer, err
}

// KeyOffer is the chance to make the demo's writer's key the app's own.
type KeyOffer struct {
	app          *App
	setting, key string
}

// KeyOfferQuestion asks whether to accept a KeyOffer.
const KeyOfferQuestion = "Writes need a key now. Give this app the key of demo-writer, so that chat keeps working?"

// Accept saves the key, and returns what the user should know.
func (k *KeyOffer) Accept(ctx context.Context) (string, error) {
	remark, err := k.app.Set(ctx, k.setting, k.key)
	return sentences("The app has the key of demo-writer.", remark), err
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
	before := o.asEditors(ctx)
	removed, err := operate.Demo(ctx, o.Server, demo.Remove)
	after := o.asEditors(ctx)
	if err != nil || !before.Authenticated || after.Problem == "" {
		return removed, err
	}
	replacement, done := "", "The app's key was the demo's, and is cleared."
	if o.Own && after.NeedsCredential() {
		replacement, done = Generate, "The app's key was the demo's, and is replaced."
	}
	remark, err := o.app.Set(ctx, o.keySetting, replacement)
	removed.Summary = sentences(removed.Summary, done, remark)
	return removed, err
}
