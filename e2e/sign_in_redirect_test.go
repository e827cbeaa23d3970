//go:build linux

package e2e

import (
	"net/http/httptest"
	"testing"

	"mcpdesk/runtime/oauth/oauthtest"
)

func TestLoginReadsThePastedAddressOfAnHTTPSRedirectAlthoughABrowserOpens(t *testing.T) {
	t.Parallel()
	web := httptest.NewServer(&oauthtest.Server{})
	defer web.Close()
	s := newSandbox(t, staticBuild(t))
	s.env = append(s.env, "BROWSER="+need(t, "true"))
	s.wantFailure("no address was pasted", "login", web.URL+"/mcp", "--redirect", "https://app.invalid/back")
}

func TestLoginWithOptionsNeedsAServer(t *testing.T) {
	t.Parallel()
	_, stderr, status := newSandbox(t, staticBuild(t)).try("login", "--share")
	wantIn(t, stderr, "name the server")
	if status != 2 {
		t.Errorf("the status is %d", status)
	}
}
