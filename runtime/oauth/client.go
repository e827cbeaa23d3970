package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"mcpdesk/assets"
	"mcpdesk/runtime/wire"
)

// The ways in which a client proves itself to a token endpoint.
const (
	authNone  = "none"
	authBasic = "client_secret_basic"
	authPost  = "client_secret_post"
)

// Client is who MCP Desk is to one authorization server.
type Client struct {
	ID         string `json:"id"`
	Secret     string `json:"secret,omitempty"`
	Redirect   string `json:"redirect,omitempty"`
	AuthMethod string `json:"auth_method,omitempty"`
	// Registered says that MCP Desk has registered it. Any other is the user's.
	Registered bool      `json:"registered,omitempty"`
	Expires    time.Time `json:"expires,omitzero"`
	// Doubted says that the authorization server may have forgotten it. That shows only in the browser, from which nothing comes back.
	Doubted bool `json:"doubted,omitempty"`
}

// authStyle is never left to the library, which would find it out by sending a code or a refresh token twice.
func (c Client) authStyle() oauth2.AuthStyle {
	if c.Secret != "" && c.AuthMethod == authBasic {
		return oauth2.AuthStyleInHeader
	}
	return oauth2.AuthStyleInParams
}

// authMethod is the first of the wanted methods that the service has. One that names none has the basic one.
func (p Provider) authMethod(wanted ...string) string {
	for _, method := range wanted {
		if slices.Contains(p.Service.TokenEndpointAuthMethodsSupported, method) {
			return method
		}
	}
	return authBasic
}

// CheckRegistration says why a client that the user has not given an ID cannot sign in, or is nil.
func (p Provider) CheckRegistration() *wire.Failure {
	if p.Service.RegistrationEndpoint != "" {
		return nil
	}
	next := "Register an app with that service, with the redirect " + DefaultRedirect + ", and sign in with --client-id."
	if p.Service.ClientIDMetadataDocumentSupported {
		next += " It also takes the URL of a client ID metadata document as the ID."
	}
	return fail(NoRegistration, next, "The authorization server %s does not let a client register itself.", quoted(p.Service.Issuer))
}

// chooseClient takes the user's client, or else the one that is kept for this issuer. It is zero if one must be registered.
func (p Provider) chooseClient(given Client, known record) (Client, error) {
	kept, isSameIssuer := known.Client, known.Issuer == p.Service.Issuer
	isUnreadDocument := strings.HasPrefix(given.ID, "https://") && given.Secret == "" &&
		!p.Service.ClientIDMetadataDocumentSupported && p.Service.RegistrationEndpoint != ""
	switch {
	case given.ID != "" && !isUnreadDocument:
		given.AuthMethod = p.authMethod(authBasic, authPost)
		return given, nil
	case kept.ID != "" && !kept.Registered && !isSameIssuer:
		return Client{}, fail(IssuerMismatch, "If you expect that, sign in with --client-id for the new one.",
			"The server now names the authorization server %s, and your client ID is for %s.", quoted(p.Service.Issuer), quoted(known.Issuer))
	case kept.ID != "" && !kept.Registered:
		kept.Redirect = cmp.Or(given.Redirect, kept.Redirect)
		return kept, nil
	case isSameIssuer && !kept.Doubted && !hasPassed(kept.Expires) && cmp.Or(given.Redirect, kept.Redirect) == kept.Redirect:
		return kept, nil
	}
	return Client{Redirect: given.Redirect}, nil
}

// register names no scope, as the client could then never ask for more.
func (p Provider) register(ctx context.Context, redirect string) (Client, error) {
	if failure := p.CheckRegistration(); failure != nil {
		return Client{}, failure
	}
	wanted := oauthex.ClientRegistrationMetadata{
		ClientName: assets.AppName, SoftwareVersion: assets.Version, ApplicationType: "native",
		RedirectURIs: []string{redirect}, ResponseTypes: []string{"code"}, GrantTypes: []string{"authorization_code", "refresh_token"},
		TokenEndpointAuthMethod: p.authMethod(authNone, authBasic, authPost),
	}
	registered, err := oauthex.RegisterClient(ctx, p.Service.RegistrationEndpoint, &wanted, p.guard.client())
	if _, isNetwork := errors.AsType[*url.Error](err); isNetwork {
		return Client{}, unreachable(p.Service.RegistrationEndpoint, err)
	}
	if err != nil {
		return Client{}, fail(NoRegistration, fmt.Sprintf("Register an app there yourself, with the redirect %s, and sign in with --client-id.", DefaultRedirect),
			"The authorization server would not register MCP Desk: %s.", quoted(err.Error()))
	}
	return Client{
		ID: registered.ClientID, Secret: registered.ClientSecret, Redirect: redirect, Registered: true, Expires: registered.ClientSecretExpiresAt,
		AuthMethod: cmp.Or(registered.TokenEndpointAuthMethod, wanted.TokenEndpointAuthMethod),
	}, nil
}
