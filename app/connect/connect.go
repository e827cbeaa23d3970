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
	"mcpdesk/app/signin"
	"mcpdesk/app/state"
	"mcpdesk/app/traffic"
	"mcpdesk/app/usage"
	"mcpdesk/app/wrap"
	"mcpdesk/runtime/loopback"
	"mcpdesk/runtime/proxy"
	"mcpdesk/runtime/ticketapi"
	"mcpdesk/runtime/wire"
)

// Service runs `connect`.
type Service struct {
	Settings state.Store
	Wrap     wrap.Service
	SignIn   signin.Service
}

// Upstream is the server, as it was typed.
type Upstream struct {
	URL string
	// URLFrom is a variable that holds the URL instead.
	URLFrom string
	Headers []string // NAME:VALUE, where ${VAR} comes from the environment
	// HeadersFrom are NAME=VARIABLE, and BearerFrom is a variable. One that is not set leaves its header out.
	HeadersFrom []string
	BearerFrom  string
	SSE, TrySSE bool
	// Wait lets a call wait that long for a server that is not listening.
	Wait time.Duration
	// Options that name a server make this stand in for an editor's own entry. It then sends only what the editor would.
	wrap.Options
}

// Serve passes messages between an editor and the server, until the editor's input ends or ctx does.
func (s Service) Serve(ctx context.Context, upstream Upstream, editor proxy.Client) error {
	address, err := upstream.address()
	if err != nil {
		return err
	}
	given, err := upstream.header()
	if err != nil {
		return err
	}
	launch, err := s.Wrap.WithKeys(ctx, upstream.Options, traffic.Recording{URL: address.String(), Env: os.Environ()}, given)
	if err != nil {
		return err
	}
	credentials := func(*url.URL) (http.Header, error) { return given, nil }
	options := upstream.Options
	if options.Server == "" {
		if authorization := credentialInEnvironment().Authorization(); authorization != "" && !hasCredential(address, given) {
			given.Set("Authorization", authorization)
		}
		credentials = s.withSavedKey(given)
		options.Server, options.NoRecord = address.Host, true
	}

	first, _ := credentials(address) // the first call reports a fault
	if warning := loopback.InClearWarning(address.String()); warning != "" && hasCredential(address, first) {
		editor.Remark(errors.New(warning))
	}
	authorizer := s.SignIn.ForEditor()
	defer authorizer.Settle()
	editor.AwaitSignIn = func(ctx context.Context) bool { return authorizer.Store.AwaitSignIn(ctx, launch.URL) }
	target := wire.Target{
		URL: launch.URL, SSE: upstream.SSE, TrySSE: upstream.TrySSE, Wait: upstream.Wait, Foreign: true,
		Credentials: credentials, SignIn: authorizer,
	}
	if upstream.Server == "" && len(upstream.Hidden) == 0 {
		return proxy.Serve(ctx, target, editor)
	}
	launch.Secrets, launch.Tokens = append(launch.Secrets, secretsIn(given)...), authorizer.Sent
	return s.Wrap.Serve(ctx, options, target, launch, editor)
}

func (u Upstream) address() (*url.URL, error) {
	typed := strings.TrimSpace(u.URL)
	if u.URLFrom != "" {
		typed = strings.TrimSpace(os.Getenv(u.URLFrom))
	}
	address, err := url.Parse(typed)
	switch {
	case err == nil && servers.IsHTTPURL(typed):
		return address, nil
	case u.URLFrom != "":
		return nil, usage.Errorf("the variable %s does not hold a server's URL: set it in the entry's env", u.URLFrom)
	}
	return nil, usage.Errorf("that is not a server's URL: give one such as http://127.0.0.1:8787/mcp")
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
