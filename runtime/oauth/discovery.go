package oauth

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"mcpdesk/runtime/redact"
)

const (
	maxMetadataBytes = 1 << 20
	forTheOperator   = "That is for the server's operator to fix: "
)

// Provider is where and how to sign in to a server. After a failure it has what was found until then.
type Provider struct {
	// Resource is what the server calls itself, and MetadataURL where it says so. The latter is empty for a server
	// of the 2025-03-26 revision, which has no such document and is its own authorization server.
	Resource, MetadataURL string
	Scopes                []string
	// Service is nil until the authorization server's metadata has been read.
	Service *oauthex.AuthServerMeta

	guard guard
}

// Discover reads a server's metadata and its authorization server's, and checks both. It signs in to nothing.
func Discover(ctx context.Context, server string, challenge Challenge) (Provider, error) {
	return discover(ctx, guardFor(ctx, server), Canonical(server), challenge)
}

func discover(ctx context.Context, g guard, server string, challenge Challenge) (Provider, error) {
	provider := Provider{Resource: server, guard: g}
	address, err := url.Parse(server)
	if err != nil {
		return provider, err
	}
	issuer, err := provider.readResource(ctx, address, challenge)
	if err != nil {
		return provider, err
	}
	service, err := provider.readService(ctx, issuer)
	if err != nil {
		return provider, err
	}
	provider.Service = service
	return provider, provider.checkService(ctx)
}

func originOf(address *url.URL) string { return address.Scheme + "://" + address.Host }

// readResource returns the issuer that the server names.
func (p *Provider) readResource(ctx context.Context, server *url.URL, challenge Challenge) (issuer string, _ error) {
	root := originOf(server) + "/.well-known/oauth-protected-resource"
	places := slices.Compact([]string{root + server.EscapedPath(), root})
	if named, err := server.Parse(challenge.MetadataURL); challenge.MetadataURL != "" && err == nil {
		places = []string{named.String()}
	}
	var metadata oauthex.ProtectedResourceMetadata
	place, err := p.guard.readFirst(ctx, places, &metadata)
	switch {
	case err != nil:
		return "", err
	case place == "" && challenge.MetadataURL != "":
		return "", fail(MetadataMissing, forTheOperator+"serve that document as JSON, to callers with no token.",
			"The server points to its OAuth metadata at %s, and there is none.", quoted(challenge.MetadataURL))
	case place == "":
		return originOf(server), nil
	case !covers(metadata.Resource, server.String()):
		return "", fail(ResourceMismatch, `Check the URL. If it is right, the operator must put it under "resource".`,
			"The metadata at %s is for %s, and not for this server.", quoted(place), quoted(metadata.Resource))
	case len(metadata.AuthorizationServers) == 0:
		return "", fail(MetadataWrong, forTheOperator+`list the issuer under "authorization_servers".`,
			"The metadata at %s names no authorization server.", quoted(place))
	}
	p.Resource, p.MetadataURL, p.Scopes = metadata.Resource, place, metadata.ScopesSupported
	return metadata.AuthorizationServers[0], nil
}

// covers reports whether a resource is the server, or a path above it on the same origin.
func covers(resource, server string) bool {
	return strings.Contains(resource, "://") && strings.HasPrefix(server+"/", Canonical(resource)+"/")
}

func (p *Provider) readService(ctx context.Context, issuer string) (*oauthex.AuthServerMeta, error) {
	if err := p.guard.check(ctx, issuer); err != nil {
		return nil, err
	}
	address, _ := url.Parse(issuer) // check has parsed it
	origin, path := originOf(address), strings.TrimSuffix(address.EscapedPath(), "/")
	places := slices.Compact([]string{
		origin + "/.well-known/oauth-authorization-server" + path,
		origin + "/.well-known/openid-configuration" + path,
		origin + path + "/.well-known/openid-configuration",
	})
	var service oauthex.AuthServerMeta
	place, err := p.guard.readFirst(ctx, places, &service)
	switch {
	case err != nil:
		return nil, err
	case place == "" && p.MetadataURL == "":
		return nil, fail(MetadataMissing, "If it takes a key, give it one in a header. For OAuth it must serve /.well-known/oauth-protected-resource.",
			"The server publishes no OAuth metadata, so there is no way to sign in to it.")
	case place == "":
		return nil, fail(MetadataMissing, forTheOperator+"name the right issuer, or serve its metadata.",
			"The authorization server %s has no metadata, neither at %s nor for OpenID.", quoted(issuer), quoted(places[0]))
	case !isSameIssuer(service.Issuer, issuer, path == ""):
		return nil, fail(IssuerMismatch, forTheOperator+"the two must be the same, letter for letter.",
			"The server names the issuer %s, and the metadata there is of %s.", quoted(issuer), quoted(service.Issuer))
	}
	return &service, nil
}

// isSameIssuer forgives only the slash after a bare host, which many libraries add.
func isSameIssuer(found, wanted string, isBareHost bool) bool {
	return found == wanted || isBareHost && strings.TrimSuffix(found, "/") == strings.TrimSuffix(wanted, "/")
}

func (p *Provider) checkService(ctx context.Context) error {
	service := p.Service
	if service.AuthorizationEndpoint == "" || service.TokenEndpoint == "" {
		return fail(MetadataWrong, forTheOperator+`give "authorization_endpoint" and "token_endpoint".`,
			"The metadata of %s does not say where to sign in.", quoted(service.Issuer))
	}
	for _, endpoint := range []string{service.AuthorizationEndpoint, service.TokenEndpoint, service.RegistrationEndpoint} {
		if err := p.guard.check(ctx, cmp.Or(endpoint, service.TokenEndpoint)); err != nil {
			return err
		}
	}
	if !slices.Contains(service.CodeChallengeMethodsSupported, "S256") {
		return fail(NoPKCE, forTheOperator+`support it, and list "S256" under "code_challenge_methods_supported".`,
			"The authorization server %s does not offer PKCE with S256, without which MCP clients must not sign in.", quoted(service.Issuer))
	}
	return nil
}

// readFirst decodes the first of the places that has a document, and returns that place. It is empty if none has.
func (g guard) readFirst(ctx context.Context, places []string, into any) (place string, _ error) {
	for _, place := range places {
		body, status, err := g.get(ctx, place)
		isWebPage := strings.HasPrefix(http.DetectContentType(body), "text/html") // many sites answer any path with one
		switch {
		case err != nil:
			return "", unreachable(place, err)
		case status >= http.StatusInternalServerError || status == http.StatusTooManyRequests:
			return "", fail(ServiceUnreachable, "Try again later.", "%s answers with HTTP %d.", quoted(place), status)
		case status != http.StatusOK || isWebPage:
			continue
		}
		if err := json.Unmarshal(body, into); err != nil {
			return "", fail(MetadataWrong, forTheOperator+"correct that document.",
				"The metadata at %s cannot be read: %s.", quoted(place), redact.Text(fmt.Sprintf("%.200v", err)))
		}
		return place, nil
	}
	return "", nil
}

func (g guard) get(ctx context.Context, address string) (body []byte, status int, _ error) {
	if err := g.check(ctx, address); err != nil {
		return nil, 0, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, 0, err
	}
	request.Header.Set("Accept", "application/json")
	response, err := g.client().Do(request)
	if err != nil {
		return nil, 0, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, maxMetadataBytes))
	return body, response.StatusCode, err
}
