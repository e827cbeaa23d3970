// Package oauthtest is an MCP server with an authorization server of its own, for tests. It signs anybody in at once.
package oauthtest

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"mcpdesk/runtime/wiretest"
)

// The documents that a Server serves. ORIGIN stands for its own address.
const (
	resourceMetadata = `{"resource": "ORIGIN/mcp", "authorization_servers": ["ORIGIN/issuer"], "scopes_supported": ["notes"]}`
	serviceMetadata  = `{"issuer": "ORIGIN/issuer", "authorization_endpoint": "ORIGIN/authorize", "token_endpoint": "ORIGIN/token",
		"registration_endpoint": "ORIGIN/register", "code_challenge_methods_supported": ["S256"]}`
)

// Server has MCP at /mcp. Its fields must be set before it serves.
type Server struct {
	MCP wiretest.Server
	// Edits are pairs of an old and a new text, which are replaced in its documents and its challenge.
	Edits []string
	// Routes take the place of its own, by their path.
	Routes map[string]http.HandlerFunc

	mu            sync.Mutex
	access, fresh string // the tokens that are good
	tokenStatus   int
}

// Expire ends the access token. The token endpoint then answers with status, unless that is 0.
func (s *Server) Expire(status int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.access, s.tokenStatus = "", status
}

// AccessToken is the one that is good.
func (s *Server) AccessToken() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.access
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	spelt := func(text string) string {
		return strings.ReplaceAll(strings.NewReplacer(s.Edits...).Replace(text), "ORIGIN", "http://"+r.Host)
	}
	w.Header().Set("Content-Type", "application/json")
	switch path, query := r.URL.Path, r.URL.Query(); {
	case s.Routes[path] != nil:
		s.Routes[path](w, r)
	case path == "/.well-known/oauth-protected-resource/mcp":
		fmt.Fprint(w, spelt(resourceMetadata))
	case path == "/.well-known/oauth-authorization-server/issuer":
		fmt.Fprint(w, spelt(serviceMetadata))
	case path == "/register":
		fmt.Fprintf(w, `{"client_id": %q}`, rand.Text())
	case path == "/authorize":
		answer := url.Values{"state": {query.Get("state")}, "code": {"the-code"}}
		if strings.Contains(query.Get("scope"), "forbidden") {
			answer.Set("error", "invalid_scope")
		}
		http.Redirect(w, r, query.Get("redirect_uri")+"?"+answer.Encode(), http.StatusFound)
	case path == "/token":
		s.serveToken(w, r)
	case path != "/mcp":
		http.NotFound(w, r)
	case r.Header.Get("Authorization") == "Bearer "+cmp.Or(s.AccessToken(), "none"):
		s.MCP.ServeHTTP(w, r)
	default:
		w.Header().Set("WWW-Authenticate", spelt(`Bearer resource_metadata="ORIGIN/.well-known/oauth-protected-resource/mcp"`))
		w.WriteHeader(http.StatusUnauthorized)
	}
}

func (s *Server) serveToken(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	isGood := r.FormValue("code") == "the-code" || s.fresh != "" && r.FormValue("refresh_token") == s.fresh
	if s.tokenStatus != 0 || !isGood || r.FormValue("resource") != "http://"+r.Host+"/mcp" {
		w.WriteHeader(cmp.Or(s.tokenStatus, http.StatusBadRequest))
		fmt.Fprintf(w, `{"error": "invalid_grant", "error_description": "not %s"}`, r.FormValue("refresh_token"))
		return
	}
	s.access, s.fresh = strings.ToLower(rand.Text()), strings.ToLower(rand.Text())
	fmt.Fprintf(w, `{"access_token": %q, "refresh_token": %q, "token_type": "Bearer", "expires_in": 3600}`, s.access, s.fresh)
}

// Browse is a browser that follows every redirect. It does not wait.
func Browse(address string) {
	go func() {
		if response, err := http.Get(address); err == nil { //nolint:noctx // it ends with the test's server
			response.Body.Close()
		}
	}()
}
