package oauth

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"mcpdesk/runtime/redact"
	"mcpdesk/runtime/wire"
)

// longestMargin is how long before its end a long-lived token is refreshed.
const longestMargin = 30 * time.Second

func grantOf(token *oauth2.Token, earlier grant) grant {
	granted := grant{
		AccessToken: token.AccessToken, RefreshToken: cmp.Or(token.RefreshToken, earlier.RefreshToken),
		Scopes: earlier.Scopes, Expires: token.Expiry,
	}
	if scopes, _ := token.Extra("scope").(string); scopes != "" {
		granted.Scopes = strings.Fields(scopes)
	}
	if !token.Expiry.IsZero() {
		granted.RefreshAt = token.Expiry.Add(-min(longestMargin, time.Until(token.Expiry)/4))
	}
	return granted
}

func (g guard) context(ctx context.Context) context.Context {
	return context.WithValue(ctx, oauth2.HTTPClient, g.client())
}

// refresh replaces an access token that is due or was refused, unless another process has done so meanwhile.
// Only an authorization server that refuses the grant ends the sign-in.
func (s Store) refresh(ctx context.Context, server, stale string) (record, error) {
	return s.update(ctx, server, func(known *record) error {
		if known.Grant.AccessToken != stale || known.Grant.RefreshToken == "" {
			return nil
		}
		// The refresh token is good only once, so the answer must be awaited even if the caller has lost interest.
		ctx := context.WithoutCancel(ctx)
		// This is the one request of the library that takes further parameters, such as the resource.
		request := clientcredentials.Config{
			ClientID: known.Client.ID, ClientSecret: known.Client.Secret, AuthStyle: known.Client.authStyle(), TokenURL: known.TokenEndpoint,
			EndpointParams: url.Values{
				"grant_type": {"refresh_token"}, "refresh_token": {known.Grant.RefreshToken}, "resource": {known.Resource},
			},
		}
		token, err := request.Token(guardFor(ctx, server).context(ctx))
		if err == nil {
			known.Grant = grantOf(token, known.Grant)
			return nil
		}
		failure := known.explain(err)
		if failure.Cause != Refused && failure.Cause != ScopeRefused {
			return failure
		}
		known.Grant = grant{}
		known.Need = &Need{Cause: SignInExpired, Detail: "Your sign-in has expired, or was revoked. " + failure.Detail}
		known.Client.Doubted = known.Client.Doubted || isAboutClient(err)
		return nil
	})
}

func isAboutClient(err error) bool {
	refusal, isRefusal := errors.AsType[*oauth2.RetrieveError](err)
	return isRefusal && strings.HasSuffix(refusal.ErrorCode, "_client")
}

// explain tells a refusal by the token endpoint from a failure that may pass. It repeats none of the record's secrets.
func (r record) explain(err error) *wire.Failure {
	refusal, isRefusal := errors.AsType[*oauth2.RetrieveError](err)
	if !isRefusal {
		return unreachable(r.TokenEndpoint, err)
	}
	status, code := refusal.Response.StatusCode, refusal.ErrorCode
	mayPass := status >= http.StatusInternalServerError || status == http.StatusTooManyRequests ||
		code == "" || code == "server_error" || code == "temporarily_unavailable"
	if mayPass {
		return fail(ServiceUnreachable, "Try again later.", "The sign-in service at %s answers with HTTP %d.", quoted(r.TokenEndpoint), status)
	}
	secrets := redact.Secrets{r.Grant.AccessToken, r.Grant.RefreshToken, r.Client.Secret}
	return refusedWith(code, secrets.HideKnown(refusal.ErrorDescription))
}

func refusedWith(code, description string) *wire.Failure {
	words := quoted(strings.TrimSuffix(code+": "+description, ": "))
	if code == "invalid_scope" {
		return fail(ScopeRefused, "Sign in with --scope for each scope that you need, or ask the server's operator.",
			"The authorization server refuses the scopes: %s.", words)
	}
	return fail(Refused, "Sign in again. If you gave a client ID, check it and its secret.", "The authorization server answers %s.", words)
}

// Logout forgets a server's tokens and client, and asks its authorization server to revoke the tokens.
func (s Store) Logout(ctx context.Context, server string) (wasSignedIn, isRevoked bool, _ error) {
	unlock, err := s.lock(ctx, server, ".lock")
	if err != nil {
		return false, false, err
	}
	known, _ := s.read(server)                // one that cannot be read is removed all the same
	_ = os.Remove(s.path(server, turnSuffix)) // which ends a sign-in that waits for the browser
	err = os.Remove(s.path(server, ".json"))
	unlock()
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return false, false, err
	}
	if known.Grant.AccessToken == "" {
		return false, false, nil
	}
	return true, known.revoke(ctx), nil
}

func (r record) revoke(ctx context.Context) (isRevoked bool) {
	form := url.Values{"token": {cmp.Or(r.Grant.RefreshToken, r.Grant.AccessToken)}}
	isBasic := r.Client.authStyle() == oauth2.AuthStyleInHeader
	if !isBasic {
		form.Set("client_id", r.Client.ID)
	}
	if !isBasic && r.Client.Secret != "" {
		form.Set("client_secret", r.Client.Secret)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.RevocationEndpoint, strings.NewReader(form.Encode()))
	if err != nil {
		return false
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if isBasic {
		request.SetBasicAuth(url.QueryEscape(r.Client.ID), url.QueryEscape(r.Client.Secret))
	}
	response, err := guardFor(ctx, r.Server).client().Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}
