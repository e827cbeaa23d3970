package oauth

import (
	"context"
	"errors"
	"net/url"
	"slices"

	"golang.org/x/oauth2"
)

// chooseScopes never asks for less than the last sign-in did, unless the user says so.
func (p Provider) chooseScopes(given []string, challenge Challenge, known record) []string {
	scopes := challenge.Scopes
	if known.Issuer == p.Service.Issuer {
		scopes = union(known.Asked, challenge.Scopes)
	}
	switch {
	case len(given) > 0:
		scopes = given
	case len(scopes) == 0:
		scopes = p.Scopes
	}
	if len(scopes) > 0 && slices.Contains(p.Service.ScopesSupported, offlineAccess) {
		return union(scopes, []string{offlineAccess})
	}
	return union(scopes)
}

func (p Provider) authorize(ctx context.Context, wanted record, back *callback, login Login) (grant, error) {
	config := oauth2.Config{
		ClientID: wanted.Client.ID, ClientSecret: wanted.Client.Secret, RedirectURL: back.redirect, Scopes: wanted.Asked,
		Endpoint: oauth2.Endpoint{AuthURL: p.Service.AuthorizationEndpoint, TokenURL: p.Service.TokenEndpoint, AuthStyle: wanted.Client.authStyle()},
	}
	verifier, resource := oauth2.GenerateVerifier(), oauth2.SetAuthURLParam("resource", p.Resource)
	options := []oauth2.AuthCodeOption{oauth2.S256ChallengeOption(verifier), resource}
	if slices.Contains(wanted.Asked, offlineAccess) {
		options = append(options, oauth2.SetAuthURLParam("prompt", "consent")) // without which OpenID grants no refresh token
	}
	login.Show(config.AuthCodeURL(back.state, options...))

	answer, err := awaitAnswer(ctx, back, login)
	if err != nil {
		return grant{}, err
	}
	if err := p.checkAnswer(answer); err != nil {
		return grant{}, err
	}
	token, err := config.Exchange(p.guard.context(ctx), answer.Get("code"), oauth2.VerifierOption(verifier), resource)
	if err != nil {
		return grant{}, wanted.explain(err)
	}
	return grantOf(token, grant{Scopes: wanted.Asked}), nil
}

var errNothingPasted = errors.New("no address was pasted, and the browser cannot come back from an HTTPS redirect: sign in again, and paste it")

func awaitAnswer(ctx context.Context, back *callback, login Login) (url.Values, error) {
	for pasted := login.Pasted; ; {
		select {
		case answer := <-back.answers:
			return answer, nil
		case text, isOpen := <-pasted:
			if !isOpen && !isListenedAt(back.redirect) {
				return nil, errNothingPasted
			}
			if !isOpen {
				pasted = nil // the browser may still come back by itself
			} else if !back.takePasted(text) {
				login.Misfit()
			}
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// checkAnswer looks at the issuer first: nothing else in another's answer may be believed, or shown.
func (p Provider) checkAnswer(answer url.Values) error {
	const next = "Sign in again. If it stays so, tell the server's operator."
	switch {
	case answer.Has("iss") && answer.Get("iss") != p.Service.Issuer:
		return fail(IssuerMismatch, next, "The browser's answer does not come from %s, so it was not used.", quoted(p.Service.Issuer))
	case !answer.Has("iss") && p.Service.AuthorizationResponseIssParameterSupported:
		return fail(IssuerMismatch, next, "The browser's answer does not name its issuer, as %s promises, so it was not used.", quoted(p.Service.Issuer))
	case answer.Get("error") != "":
		return refusedWith(answer.Get("error"), answer.Get("error_description"))
	case answer.Get("code") == "":
		return fail(Refused, next, "The browser came back without a code.")
	}
	return nil
}
