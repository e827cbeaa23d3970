package oauth

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"mcpdesk/runtime/redact"
	"mcpdesk/runtime/wait"
	"mcpdesk/runtime/wire"
)

// noteNeed records why a request was turned down, for the next sign-in and for the tray. It is nil if the token that
// was sent is no longer the stored one. No token is deleted: the server may be at fault.
func (a *Authorizer) noteNeed(ctx context.Context, sent record, challenge Challenge) *Need {
	need := new(sent.needAfter(challenge))
	_, _ = a.Store.update(ctx, sent.Server, func(known *record) error { // the error can be told without the record
		if token := known.Grant.AccessToken; token != "" && token != sent.Grant.AccessToken {
			need = nil
			return nil
		}
		need = new(known.needAfter(challenge))
		known.Need = need
		return nil
	})
	return need
}

func (r record) needAfter(challenge Challenge) Need {
	need := Need{Cause: SignInNeeded, Detail: "The server asks you to sign in.", Challenge: challenge}
	scopes := quoted(strings.Join(challenge.Scopes, " "))
	switch {
	case r.Grant.AccessToken == "" && r.Need != nil && r.Need.Cause != ScopeNeeded:
		need.Cause, need.Detail = r.Need.Cause, r.Need.Detail // which says how the sign-in was lost
	case r.Grant.AccessToken == "":
	case challenge.LacksScope && len(union(r.Asked, challenge.Scopes)) == len(r.Asked):
		need.Cause, need.Detail = ScopeRefused, "The server wants more than your sign-in allows, although that asked for all that it names: "+scopes+"."
	case challenge.LacksScope:
		need.Cause, need.Detail = ScopeNeeded, "The server wants a sign-in that allows more: "+scopes+"."
	default:
		need.Cause, need.Detail = SignInExpired, "The server no longer takes your sign-in."
	}
	need.Prompted = r.Need != nil && r.Need.Prompted
	return need
}

// noteAccepted forgets that a server had refused a token which it now takes.
func (a *Authorizer) noteAccepted(ctx context.Context, sent record, response *http.Response) {
	wasRefused := sent.Grant.AccessToken != "" && sent.Need != nil && sent.Need.Cause == SignInExpired
	if !wasRefused || response.StatusCode != http.StatusOK {
		return
	}
	_, _ = a.Store.update(ctx, sent.Server, func(known *record) error { // the next request tries again
		if known.Grant.AccessToken != "" {
			known.Need = nil
		}
		return nil
	})
}

// safeToPaste is a URL that means the same to every shell.
var safeToPaste = regexp.MustCompile(`^[\w@./:-]+$`)

// Failure says what the user must do.
func (n Need) Failure(server string) *wire.Failure {
	shown := redact.Text(Canonical(server))
	if !safeToPaste.MatchString(shown) {
		shown = "NAME"
	}
	next := fmt.Sprintf("Run `mcpdesk login %s`, or choose Sign in on the server's page in MCP Desk.", shown)
	if n.Cause == ScopeRefused {
		next = "Ask the server's operator whether your account may have that scope. `mcpdesk login` takes others with --scope."
	}
	return &wire.Failure{Cause: n.Cause, Detail: n.Detail, Next: next, WantsSignIn: WaitsForUser(n.Cause), MetadataURL: n.Challenge.MetadataURL}
}

// ClaimPrompt reports whether this process, alone of all, is to ask the user. It never is for a server that
// they have not signed in to before, as its entry may have come with a cloned repository.
func (s Store) ClaimPrompt(ctx context.Context, server string) (isOurs bool) {
	_, err := s.update(ctx, server, func(known *record) error {
		if known.Need != nil && !known.Need.Prompted && known.TokenEndpoint != "" {
			known.Need.Prompted, isOurs = true, true
		}
		return nil
	})
	return isOurs && err == nil
}

// AwaitSignIn returns true once the server has a token and waits for nothing, or false when ctx ends.
func (s Store) AwaitSignIn(ctx context.Context, server string) bool {
	for wait.Sleep(ctx, time.Second/2) {
		if status := s.Status(server); status.SignedIn && status.Need == nil {
			return true
		}
	}
	return false
}
