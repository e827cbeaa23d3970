package suite

import (
	"bytes"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"mcpdesk/runtime/client"
	"mcpdesk/runtime/wire"
	"mcpdesk/server"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// lyingServer is the real server behind a proxy that rewrites its answers, and leaves their HTTP 200 alone.
func lyingServer(t *testing.T, truth, lie string) string {
	variables := map[string]string{"TRUSTED_PROXIES": "127.0.0.1"}
	config, err := server.ReadConfig(server.Flags{Mode: "http", Store: "memory"}, func(name string) string { return variables[name] }, "")
	check(t, err)
	tickets, err := server.Open(t.Context(), config, slog.New(slog.DiscardHandler))
	check(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	served := make(chan error)
	go func() { served <- tickets.Serve(t.Context(), listener) }()
	t.Cleanup(func() {
		check(t, <-served)
		check(t, tickets.Close())
	})

	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: listener.Addr().String()})
	proxy.ModifyResponse = func(response *http.Response) error {
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		response.Body = io.NopCloser(bytes.NewReader(bytes.ReplaceAll(body, []byte(truth), []byte(lie))))
		response.Header.Del("Content-Length")
		return err
	}
	front := httptest.NewServer(proxy)
	t.Cleanup(front.Close)
	return front.URL + "/mcp"
}

func TestEachStepIsJudgedOnItsResult(t *testing.T) {
	for _, c := range []struct{ truth, lie, want string }{
		{"", "", "pass pass pass pass pass"},
		{`"ok":true`, `"ok":false`, "fail skip skip skip skip"},
		{DefaultCRUD.Requester, "bot@example.com", "fail skip skip skip skip"},
		{DefaultCRUD.Body, "Something else.", "pass fail skip skip skip"},
		{"A comment from", "No comment from", "pass pass fail skip skip"},
		{`"solved"`, `"pending"`, "pass pass pass fail skip"},
	} {
		t.Run(c.lie, func(t *testing.T) {
			session, err := client.Connect(t.Context(), wire.Target{URL: lyingServer(t, c.truth, c.lie)})
			check(t, err)
			defer session.Close()
			var statuses []string
			result := DefaultCRUD.Run(t.Context(), session, func(step Step) { statuses = append(statuses, step.Status) })
			if got := strings.Join(statuses, " "); got != c.want || result.OK == strings.Contains(c.want, "fail") {
				t.Errorf("got %s, want %s: %+v", got, c.want, result)
			}
		})
	}
}
