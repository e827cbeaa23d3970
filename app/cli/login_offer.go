package cli

import (
	"context"

	"mcpdesk/app/desktop"
	"mcpdesk/app/signin"
	"mcpdesk/app/workbench"
	"mcpdesk/runtime/oauth"
	"mcpdesk/runtime/wire"
)

// mostSignIns keeps a server that is never content from asking for ever.
const mostSignIns = 2

// withSignIn does something with a server, and does it again if that takes a sign-in and the user makes one.
// A server that asks for a sign-in has not acted on the request.
func (c *workbenchCommands) withSignIn(ctx context.Context, target workbench.Target, do func() error) error {
	for signIns := 0; ; signIns++ {
		err := do()
		if !wire.WantsSignIn(err) || signIns == mostSignIns || !c.wantsToSignIn(ctx, target, err) {
			return err
		}
		if _, err := c.signIn.Login(ctx, signin.RemoteAt(target.Reached()), c.inTerminal(oauth.Login{}, false)); err != nil {
			return explainCancelled(ctx, err)
		}
	}
}

// wantsToSignIn asks a person. A script agrees with --yes, or to more scopes for a sign-in that it has by naming its browser.
func (c *workbenchCommands) wantsToSignIn(ctx context.Context, target workbench.Target, need error) bool {
	if !desktop.HasBrowser() {
		return false
	}
	if !c.canAsk() && wire.CauseOf(need) == oauth.ScopeNeeded && desktop.ChosenBrowser() != "" {
		return true
	}
	return c.confirm(ctx, target.Label+" needs you to sign in. Open the browser?")
}
