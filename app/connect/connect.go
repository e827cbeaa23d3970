// Package connect serves an HTTP server over stdio, and adds the credential that an editor's file should not hold.
package connect

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"mcpdesk/app/servers"
	"mcpdesk/app/state"
	"mcpdesk/app/usage"
	"mcpdesk/runtime/loopback"
	"mcpdesk/runtime/proxy"
	"mcpdesk/runtime/ticketapi"
	"mcpdesk/runtime/wire"
)

// Service runs `connect`.
type Service struct {
	Settings state.Store
}

// Upstream is the server, as it was typed.
type Upstream struct {
	URL     string
	Headers []string // NAME:VALUE, where ${VAR} comes from the environment
	SSE     bool
	// Wait lets a call wait that long for a server that is not listening.
	Wait time.Duration
}

// Serve passes messages between an editor and the server, until the editor's input ends or ctx does.
func (s Service) Serve(ctx context.Context, upstream Upstream, editor proxy.Client) error {
	typedURL := strings.TrimSpace(upstream.URL)
	address, err := url.Parse(typedURL)
	if err != nil || !servers.IsHTTPURL(typedURL) {
		return usage.Errorf("that is not a server's URL: give one such as http://127.0.0.1:8787/mcp")
	}
	given, err := parseHeaders(upstream.Headers)
	if err != nil {
		return err
	}
	if authorization := credentialInEnvironment().Authorization(); authorization != "" && !hasCredential(address, given) {
		given.Set("Authorization", authorization)
	}
	credentials := s.withSavedKey(given)

	first, _ := credentials(address) // the first call reports a fault
	if warning := loopback.InClearWarning(address.String()); warning != "" && hasCredential(address, first) {
		editor.Remark(errors.New(warning))
	}
	target := wire.Target{URL: address.String(), SSE: upstream.SSE, Wait: upstream.Wait, Credentials: credentials, Foreign: true}
	return proxy.Serve(ctx, target, editor)
}

func credentialInEnvironment() ticketapi.Credential {
	if key := strings.TrimSpace(os.Getenv("MCP_API_KEY")); key != "" {
		return ticketapi.Credential{Key: key}
	}
	return ticketapi.Credential{
		User:     strings.TrimSpace(os.Getenv("MCP_USERNAME")),
		Password: strings.TrimRight(os.Getenv("MCP_PASSWORD"), "\r\n"),
	}
}

// withSavedKey reads the settings for each request, so that a new key holds at once.
func (s Service) withSavedKey(given http.Header) func(*url.URL) (http.Header, error) {
	return func(address *url.URL) (http.Header, error) {
		header := given.Clone()
		if hasCredential(address, given) {
			return header, nil
		}
		settings, err := s.Settings.Read()
		if key := settings.KeyFor(address); key != "" {
			header.Set("Authorization", "Bearer "+key)
		}
		return header, err
	}
}

func hasCredential(address *url.URL, header http.Header) bool {
	return header.Get("Authorization") != "" || header.Get("X-Api-Key") != "" || address.User != nil
}
