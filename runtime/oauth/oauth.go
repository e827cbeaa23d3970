// Package oauth signs in to MCP servers, keeps their tokens, and refreshes them safely from any number of processes.
// Its errors are a *wire.Failure, with one of the causes here or of package wire.
package oauth

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"mcpdesk/runtime/redact"
	"mcpdesk/runtime/wire"
)

// The causes for which a server waits for its user. They are part of the diagnosis's JSON.
const (
	SignInNeeded  = "sign-in-needed"
	SignInExpired = "sign-in-expired"
	ScopeNeeded   = "sign-in-scope-needed"
)

// The causes for which a sign-in does not work.
const (
	MetadataMissing    = "oauth-metadata-missing"
	MetadataWrong      = "oauth-metadata-wrong"
	ResourceMismatch   = "oauth-resource-mismatch"
	IssuerMismatch     = "oauth-issuer-mismatch"
	NoPKCE             = "oauth-no-pkce"
	NoRegistration     = "oauth-no-registration"
	ScopeRefused       = "oauth-scope-refused"
	UnsafeAddress      = "oauth-unsafe-address"
	ServiceUnreachable = "oauth-unreachable"
	Refused            = "oauth-refused"
)

// WaitsForUser reports whether signing in would mend a failure with this cause.
func WaitsForUser(cause string) bool {
	return cause == SignInNeeded || cause == SignInExpired || cause == ScopeNeeded
}

func fail(cause, next, format string, args ...any) *wire.Failure {
	return &wire.Failure{Cause: cause, Detail: fmt.Sprintf(format, args...), Next: next}
}

// quoted is for a text that a server has chosen.
func quoted(text string) string { return wire.Excerpt([]byte(redact.Text(text))) }

// Canonical is the spelling of a server's URL under which its tokens are kept and asked for.
// The query is no part of it, as servers take options there.
func Canonical(server string) string {
	address, err := url.Parse(strings.TrimSpace(server))
	if err != nil {
		return server
	}
	host := strings.ToLower(address.Host)
	if address.Scheme == "https" {
		host = strings.TrimSuffix(host, ":443")
	}
	return address.Scheme + "://" + host + strings.TrimSuffix(address.EscapedPath(), "/")
}

// Challenge is what a server says when it turns a request down for want of a token.
type Challenge struct {
	MetadataURL string   `json:"resource_metadata,omitempty"`
	Scopes      []string `json:"scopes,omitempty"`
	// LacksScope says that the token is good, and does not allow enough.
	LacksScope bool `json:"lacks_scope,omitempty"`
}

func challengeIn(header http.Header) Challenge {
	challenges, _ := oauthex.ParseWWWAuthenticate(header.Values("WWW-Authenticate")) // without one, discovery guesses
	for _, each := range challenges {
		if each.Scheme == "bearer" {
			return Challenge{
				MetadataURL: each.Params["resource_metadata"],
				Scopes:      strings.Fields(each.Params["scope"]),
				LacksScope:  each.Params["error"] == "insufficient_scope",
			}
		}
	}
	return Challenge{}
}

// union keeps the order in which the scopes first appear.
func union(lists ...[]string) (all []string) {
	for _, scope := range slices.Concat(lists...) {
		if !slices.Contains(all, scope) {
			all = append(all, scope)
		}
	}
	return all
}
