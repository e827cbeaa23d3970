package servers

import (
	"context"

	"mcpdesk/app/edits"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/oauth"
)

// Route is how a new entry with a URL reaches its server.
type Route int

// The routes. BySignIn goes through `connect` if the user has signed in to the server, except in a file that gets committed.
const (
	BySignIn Route = iota
	ThroughConnect
	Directly
)

// PlanSharing plans to have a server's entries use MCP Desk's sign-in, or else their editors' own again.
func (s Service) PlanSharing(ctx context.Context, scope edits.Scope, name string, shares bool) (*edits.Edit, error) {
	return s.planWrapping(ctx, "sharing of a sign-in", scope, []string{name}, func(w *wrapping, entry ideconfig.Entry) {
		if written := entry.Written(); written.URL != "" {
			wrapper := w.wrapperOf(entry)
			wrapper.SignsIn = shares
			w.rewrap(ctx, entry, wrapper, written.Server)
		}
	})
}

// sharesSignIn reports whether an entry that its editor could call by itself is to go through `connect` all the same.
func (p placement) sharesSignIn(spelt ideconfig.Entry) bool {
	if spelt.Command != "" || spelt.IsWebSocket() || p.route == Directly {
		return false
	}
	if present, has := ideconfig.Read(spelt.File).Entry(spelt.Name); has && present.SameServer(spelt.Server) && present.CheckWrappable() != nil {
		return false
	}
	isSignedIn := oauth.Store{Dir: p.host.SignInFolder}.Status(spelt.URL).SignedIn
	return p.route == ThroughConnect || isSignedIn && !spelt.HasAuthorization() && !p.host.IsCommitted(spelt.File)
}
