package oauth

import (
	"context"
	"net/http"
	"slices"
	"sync"

	"mcpdesk/runtime/redact"
)

// Authorizer puts the stored tokens on a connection's requests. It is a wire.Authorizer.
type Authorizer struct {
	Store Store
	// OnNeed, if set, hears that a server waits for its user.
	OnNeed func(ctx context.Context, server string)

	refreshing sync.Mutex
	mu         sync.Mutex
	sent       redact.Secrets
}

// mostRefreshes allows for a token that another process has got, and that has run out in its turn.
const mostRefreshes = 2

// Authorize sends a request with the server's token, and sends it again with a fresh one if that is refused.
// A server that turns a request down has not acted on it.
func (a *Authorizer) Authorize(
	ctx context.Context, server string, isAwaited bool, send func(token string) (*http.Response, error),
) (*http.Response, error) {
	known, err := a.current(ctx, server)
	for refreshes := 0; err == nil; refreshes++ {
		token := known.Grant.AccessToken
		a.noteSent(token)
		response, sendErr := send(token)
		if sendErr != nil || !isAwaited {
			return response, sendErr
		}
		challenge, isAboutSignIn := known.challengeOf(response)
		if !isAboutSignIn {
			a.noteAccepted(ctx, known, response)
			return response, nil
		}
		response.Body.Close()
		if token != "" && refreshes < mostRefreshes && response.StatusCode == http.StatusUnauthorized {
			if known, err = a.refresh(ctx, server, token); err != nil || known.Grant.AccessToken != token {
				continue
			}
		}
		if need := a.noteNeed(ctx, known, challenge); need != nil {
			failure := need.Failure(server)
			if a.OnNeed != nil && failure.WantsSignIn {
				a.OnNeed(ctx, server)
			}
			return nil, failure
		}
		known, err = a.current(ctx, server) // somebody has got another token meanwhile
	}
	return nil, err
}

// current refreshes a token that is due. If that fails, one that has not yet expired still serves.
func (a *Authorizer) current(ctx context.Context, server string) (record, error) {
	known, err := a.Store.read(server)
	if err != nil || !hasPassed(known.Grant.RefreshAt) || known.Grant.RefreshToken == "" {
		return known, err
	}
	fresh, err := a.refresh(ctx, server, known.Grant.AccessToken)
	if err != nil && !hasPassed(known.Grant.Expires) {
		return known, nil
	}
	return fresh, err
}

func (a *Authorizer) refresh(ctx context.Context, server, stale string) (record, error) {
	a.refreshing.Lock()
	defer a.refreshing.Unlock()
	return a.Store.refresh(ctx, server, stale)
}

// Settle waits for a refresh that is under way. A process that left before its answer would lose the grant.
func (a *Authorizer) Settle() {
	a.refreshing.Lock()
	defer a.refreshing.Unlock()
}

// challengeOf takes a 401 for a plain demand for a key, unless the server has OAuth metadata or has been signed in to.
func (r record) challengeOf(response *http.Response) (_ Challenge, isAboutSignIn bool) {
	switch response.StatusCode {
	case http.StatusUnauthorized:
		challenge := challengeIn(response.Header)
		return challenge, challenge.MetadataURL != "" || r.Issuer != ""
	case http.StatusForbidden:
		challenge := challengeIn(response.Header)
		return challenge, challenge.LacksScope && (challenge.MetadataURL != "" || r.Issuer != "")
	}
	return Challenge{}, false
}

func (a *Authorizer) noteSent(token string) {
	const mostKept = 4
	a.mu.Lock()
	defer a.mu.Unlock()
	if token != "" && !slices.Contains(a.sent, token) {
		a.sent = append(a.sent[max(0, len(a.sent)-mostKept+1):], token)
	}
}

// Sent lists the last tokens that were sent, which a server may repeat in its answers. The Authorizer may be nil.
func (a *Authorizer) Sent() redact.Secrets {
	if a == nil {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.sent)
}
