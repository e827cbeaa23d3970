//go:build linux

package e2e

import (
	"encoding/json"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const (
	remoteKey   = "the-hosts-own-key"
	remoteEntry = "mcp-ticket-demo-remote"
)

// deployment is an older release of the server behind a hosting platform's router.
type deployment struct {
	*httptest.Server
	// intercept answers in the server's place, for as long as it returns true.
	intercept   atomic.Pointer[func(http.ResponseWriter, *http.Request) bool]
	credentials sync.Map
}

func deploy(t *testing.T, authMode string, variables ...string) *deployment {
	host := newSandbox(t, olderBuild(t))
	server := host.command(host.program, "serve", "--http", "--store", "memory", "--port", host.port)
	server.Env = slices.Concat(server.Env, []string{"TRUSTED_PROXIES=127.0.0.1", "AUTH_MODE=" + authMode, "API_KEY=" + remoteKey}, variables)
	check(t, server.Start())
	t.Cleanup(func() {
		check(t, server.Process.Kill())
		_ = server.Wait() // it was killed
	})
	inner := &url.URL{Scheme: "http", Host: "127.0.0.1:" + host.port}
	eventually(t, "the server", func() bool {
		_, _, status := host.try("status", "--url", inner.Host)
		return status == 0
	})
	router := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(inner)
		r.SetXForwarded()
	}, ErrorLog: log.New(io.Discard, "", 0)}
	d := &deployment{}
	d.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if credential := r.Header.Get("Authorization"); credential != "" {
			d.credentials.Store(credential, true)
		}
		if intercept := d.intercept.Load(); intercept == nil || !(*intercept)(w, r) {
			forward(router, w, r)
		}
	}))
	t.Cleanup(d.Close)
	return d
}

func forward(proxy *httputil.ReverseProxy, w http.ResponseWriter, r *http.Request) {
	_ = http.NewResponseController(w).EnableFullDuplex() // or a quick answer cuts the proxy's own request short
	proxy.ServeHTTP(w, r)
}

func (d *deployment) wantCredentials(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for credential := range d.credentials.Range {
		got = append(got, credential.(string))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the host was sent %q, want %q", got, want)
	}
}

func TestARemoteHostGetsOnlyItsOwnKey(t *testing.T) {
	host, s := deploy(t, "write"), newSandbox(t, staticBuild(t))
	s.run("config", "api-key", "generate")
	s.run("config", "admin-password", "generate")
	s.run("register", "--editor", "cursor", "--url", " "+strings.TrimPrefix(host.URL, "http://")+"/health/ ")
	wantIn(t, s.read(".cursor/mcp.json"), `"url": "`+host.URL+`/mcp"`)
	s.wantFindings("unauthorized")
	host.wantCredentials(t)

	s.run("config", "remote-key", remoteKey)
	s.wantRepaired("unauthorized*")
	check(t, os.Mkdir(s.path("project"), 0o755))
	s.run("register", "--editor", "vscode", "--project", s.path("project"), "--mode", "remote")
	if strings.Contains(s.read("project/.vscode/mcp.json"), remoteKey) {
		t.Error("the key is in a project's file")
	}
	s.chatThrough("project/.vscode/mcp.json", remoteEntry)

	s.run("config", "probe-target", "remote")
	wantIn(t, s.run("diagnose"), "0.0.1, where this app is")
	s.wantFailure("nothing was written", "crud")
	wantIn(t, s.run("crud", "--yes"), "passed, with TCK-1005")
	wantIn(t, s.run("tickets"), "From chat")
	s.run("config", "auth-mode", "write")
	s.run("status")
	host.wantCredentials(t, "Bearer "+remoteKey)

	// After a move, the key stays behind until it is saved again.
	moved := deploy(t, "off")
	host.Close()
	_, remark, _ := s.try("config", "remote-url", moved.URL)
	wantIn(t, remark, "saved for another address")
	s.run("diagnose", "--fix", "--yes")
	wantIn(t, s.read(".cursor/mcp.json"), moved.URL)
	s.wantFindings()
	moved.wantCredentials(t)
}

func TestARefusedKeyIsOneFinding(t *testing.T) {
	host, s := deploy(t, "all"), newSandbox(t, staticBuild(t))
	s.run("config", "codeengine-url", host.URL)
	s.run("config", "codeengine-key", "a-wrong-key")
	s.run("register", "--editor", "cursor", "--mode", "codeengine")
	s.wantFindings("unauthorized")
	s.run("config", "probe-target", "codeengine")
	s.wantFindings("unauthorized")
	s.wantFailure("config codeengine-key", "diagnose")
	s.run("config", "codeengine-key", remoteKey)
	s.wantRepaired("unauthorized*")
}

func TestDiagnoseWaitsForASleepingHost(t *testing.T) {
	host, s := deploy(t, "off"), newSandbox(t, staticBuild(t))
	s.run("register", "--editor", "cursor", "--url", host.URL)
	var asked atomic.Int32
	for name, asleep := range map[string]func(http.ResponseWriter, *http.Request) bool{
		"a router that answers 503": func(w http.ResponseWriter, _ *http.Request) bool {
			asleep := asked.Add(1) <= 3
			if asleep {
				http.Error(w, "<html>Waking up</html>", http.StatusServiceUnavailable)
			}
			return asleep
		},
		"a router that holds the request": func(http.ResponseWriter, *http.Request) bool {
			if asked.Add(1) == 1 {
				time.Sleep(2500 * time.Millisecond)
			}
			return false
		},
	} {
		asked.Store(0)
		host.intercept.Store(&asleep)
		if stdout, stderr, status := s.try("diagnose", "--timeout", "2s"); status != 0 || !strings.Contains(stderr, "Waiting up to 18s for "+host.URL) {
			t.Errorf("%s: exit %d\n%s%s", name, status, stdout, stderr)
		}
	}

	host.intercept.Store(new(func(w http.ResponseWriter, _ *http.Request) bool {
		w.WriteHeader(http.StatusBadGateway)
		return json.NewEncoder(w).Encode("no server") == nil
	}))
	s.wantFailure("did not wake within 900ms", "diagnose", "--timeout", "100ms")
}

func TestNoCredentialFollowsARedirect(t *testing.T) {
	host, elsewhere, s := deploy(t, "write"), deploy(t, "write"), newSandbox(t, staticBuild(t))
	s.run("config", "remote-url", host.URL)
	s.run("config", "remote-key", remoteKey)
	s.run("config", "probe-target", "remote")
	s.run("register", "--editor", "cursor", "--mode", "remote")
	for _, spared := range []string{"", "/health"} {
		host.intercept.Store(new(func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path != spared {
				http.Redirect(w, r, elsewhere.URL+r.URL.Path, http.StatusTemporaryRedirect)
			}
			return r.URL.Path != spared
		}))
		s.wantFailure("redirects to "+elsewhere.URL, "diagnose")
		s.wantFailure("redirects to "+elsewhere.URL, "crud", "--yes")
	}
	elsewhere.wantCredentials(t)
}

func TestAKeyOverPlainHTTPIsWarnedOf(t *testing.T) {
	host, s := deploy(t, "write"), newSandbox(t, staticBuild(t))
	address := strings.Replace(host.URL, "127.0.0.1", "0.0.0.0", 1) // it reaches loopback without saying so
	s.run("config", "remote-url", address)
	s.run("config", "probe-target", "remote")
	for _, args := range [][]string{
		{"config", "remote-key", remoteKey},
		{"register", "--editor", "cursor", "--mode", "remote"},
		{"tickets"},
		{"crud", "--yes"},
		{"connect", address + "/mcp"},
	} {
		if _, remark, status := s.try(args...); status != 0 || !strings.Contains(remark, "over plain HTTP") {
			t.Errorf("%v: exit %d, remarking %q", args, status, remark)
		}
	}
	s.wantFindings("key-in-clear")
}

// The tray opens a session whenever the store changes, so any that it left open would pile up on the server.
func TestEverySessionIsEndedWithItsCredential(t *testing.T) {
	host, s := deploy(t, "all"), newSandbox(t, staticBuild(t))
	var opened, ended atomic.Int32
	host.intercept.Store(new(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Method == http.MethodPost && r.Header.Get("Mcp-Session-Id") == "" {
			opened.Add(1)
		} else if r.Method == http.MethodDelete && r.Header.Get("Authorization") == "Bearer "+remoteKey {
			ended.Add(1)
		}
		return false
	}))
	s.run("config", "remote-url", host.URL)
	s.run("config", "remote-key", remoteKey)
	s.run("config", "probe-target", "remote")
	s.run("register", "--editor", "cursor", "--mode", "remote")
	s.run("tickets")
	s.run("diagnose")
	s.run("tools", "--url", host.URL+"/mcp", "--header", "Authorization: Bearer "+remoteKey)
	if opened.Load() < 3 || ended.Load() != opened.Load() {
		t.Errorf("%d sessions were opened, and %d ended", opened.Load(), ended.Load())
	}
}
