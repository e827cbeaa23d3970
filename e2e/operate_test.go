//go:build linux

package e2e

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestTheDemoOnARemoteHostHasNoPublishedPassword(t *testing.T) {
	t.Parallel()
	host, s := deploy(t, "all", "ADMIN_PASSWORD=the hosts own"), newSandbox(t, staticBuild(t))
	s.wantFailure("needs a credential", "users", "--url", host.URL)
	host.wantCredentials(t) // the app's own login goes to no typed URL

	s.run("config", "remote-url", host.URL)
	s.run("config", "probe-target", "remote")
	s.env = append(s.env, "MCP_USERNAME=demo", "MCP_PASSWORD=the hosts own")
	s.wantFailure("add --yes", "keys", "issue", "unasked")
	var applied struct {
		Accounts []struct{ Password, Key string }
	}
	check(t, json.Unmarshal([]byte(s.run("demo", "apply", "--yes", "--json")), &applied))
	if reader, writer := applied.Accounts[0], applied.Accounts[1]; len(reader.Password) < 20 || s.run("config", "remote-key", "--show") != writer.Key+"\n" {
		t.Errorf("the password is %q, or the writer's key was not kept for the host", reader.Password)
	}
	grid := s.run("demo", "check", "--yes")
	wantIn(t, grid, "anonymous    denied 401")
	wantIn(t, grid, "stood in")
	if listed := s.run("users") + s.run("keys"); strings.Contains(listed, "-check-") || strings.Contains(listed, "unasked") {
		t.Errorf("left on the host:\n%s", listed)
	}
	s.run("crud", "--yes")
}

func TestTheBrowserTestNoticesAProxyThatInvitesAnybody(t *testing.T) {
	t.Parallel()
	host, s := deploy(t, "off"), newSandbox(t, staticBuild(t))
	s.wantFailure("to CORS_ORIGINS on the server's host", "cors", "test", "https://app.example.com", "--url", host.URL)
	host.intercept.Store(new(func(w http.ResponseWriter, r *http.Request) bool {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Allow-Headers", "content-type")
		r.Header.Del("Origin")
		return r.Method == http.MethodOptions
	}))
	s.wantFailure("✗ A stranger is turned away", "cors", "test", "https://app.example.com", "--url", host.URL)

	host.intercept.Store(new(func(w http.ResponseWriter, _ *http.Request) bool {
		http.Error(w, "<html><h1>Bad gateway</h1></html>", http.StatusBadGateway)
		return true
	}))
	s.wantFailure("HTTP 502 Bad Gateway, with a web page.", "settings", "--url", host.URL)
}

func TestADroppedStreamReconnectsAndMissesNothing(t *testing.T) {
	t.Parallel()
	for _, transport := range []string{"--sse=false", "--sse"} {
		t.Run(transport, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t, staticBuild(t))
			s.run("start")
			s.run("events", "on")
			s.run("events", "log", "from before", "--topic", "a", "--level", "error")
			listener := s.command(s.program, "events", "listen", transport, "--kind", "logs", "--topic", "a", "--level", "warning", "-n", "3")
			lines := bufio.NewScanner(must[io.ReadCloser](t)(listener.StdoutPipe()))
			listener.Stderr = listener.Stdout
			check(t, listener.Start())
			defer time.AfterFunc(time.Minute, func() { _ = listener.Process.Kill() }).Stop()
			next := func(want string) {
				t.Helper()
				for lines.Scan() {
					if !strings.HasPrefix(lines.Text(), "Reconnecting") {
						break
					}
				}
				wantIn(t, lines.Text(), want)
			}
			post := func(line string) {
				s.run("events", "log", "too mild", "--topic", "a")
				s.run("events", "log", "elsewhere", "--topic", "b", "--level", "error")
				s.run("events", "log", line, "--topic", "a/b", "--level", "error")
			}
			next("Listening")
			post("first\x1b[2J")
			next("first\ufffd[2J")
			check(t, s.server().kill())
			eventually(t, "the server to go", func() bool { return s.server().State == "crashed" })
			post("during the break")
			s.run("start")
			next("Listening")
			next("during the break")
			post("after it")
			next("after it")
			check(t, listener.Wait())
		})
	}
}
