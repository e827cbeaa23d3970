package tools

import (
	"context"

	"mcpdesk/server/desk"
	"mcpdesk/server/internal/announcer"
)

// Pages is what the web pages need of the server: who may see them, signing in, and their data.
type Pages struct {
	middleware *Middleware
	registry   *registry
	desk       *desk.Desk
	accounts   accountHandlers
	records    recordHandlers
	prober     *announcer.Prober
}

// View asks the gate about a page: one for admins, or one that follows the uiAuth setting.
func (p *Pages) View(ctx context.Context, forAdmins bool) (Viewer, *Failure) {
	who, err := p.middleware.identify(ctx)
	viewer := Viewer{SignedIn: who.caller.SignedIn, pages: p, access: who}
	if who.caller.Authenticated() {
		viewer.Principal = who.caller.Principal
	}
	if err == nil {
		rule := pageRule(&who.state.Settings)
		if forAdmins {
			rule = adminRule("This page")
		}
		err = p.middleware.gate.Check(who.caller, rule)
	}
	return viewer, p.middleware.Explain(ctx, "page", err)
}

// SignIn checks the request's credential, and returns the token that stands for it from now on.
func (p *Pages) SignIn(ctx context.Context) (string, *Failure) {
	m := p.middleware
	op := operation{name: "sign-in", audited: true, unmetered: true, rule: signInRule}
	token, err := handle(ctx, m, op, func(ctx context.Context) (string, error) {
		who := accessOf(ctx)
		return m.gate.SignIn(ctx, who.caller, m.ownAccounts(), who.state.Accounts)
	})
	return token, m.Explain(ctx, op.name, err)
}

// SignOut ends the request's sign-in, on every replica.
func (p *Pages) SignOut(ctx context.Context) *Failure {
	m := p.middleware
	state, err := m.settings.Current(ctx)
	if err == nil {
		err = m.gate.SignOut(ctx, RequestInfoOf(ctx), m.ownAccounts(), state.Accounts)
	}
	return m.Explain(ctx, "sign-out", err)
}
