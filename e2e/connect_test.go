//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
)

// awaitLine skips to the message that holds part.
func (c *stdioClient) awaitLine(t *testing.T, part string) {
	t.Helper()
	for line := json.RawMessage(nil); !strings.Contains(string(line), part); {
		check(t, c.receive.Decode(&line))
	}
}

func TestConnectOutlivesARestartWithItsSubscriptions(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, staticBuild(t))
	s.run("config", "auth-mode", "all")
	s.run("start")
	connect := func() *stdioClient {
		return startStdio(t, s.command(s.program, "connect", "http://127.0.0.1:"+s.port+"/mcp"))
	}
	legacy, modern := connect(), connect()
	check(t, legacy.initialize())
	check(t, legacy.send.Encode(json.RawMessage(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)))
	check(t, legacy.request("resources/subscribe", `{"uri":"ticket://TCK-1001"}`, nil))
	check(t, modern.request("subscriptions/listen", `{"notifications":{"resourceSubscriptions":["ticket://TCK-1001"]},
		"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}`, nil))

	check(t, s.server().kill())
	created := make(chan string)
	go func() {
		id, err := legacy.createTicket("while it was away")
		created <- fmt.Sprint(id, " ", err)
	}()
	s.run("config", "api-key", "generate")
	s.run("start")
	if got := <-created; got != "TCK-1004 <nil>" && !strings.Contains(got, "not repeated") {
		t.Errorf("a call during the restart: %s", got)
	}
	legacy.mustCall(t, "run_query", `{"schema":"tickets"}`)

	writer, heard := s.adminOverStdio(), make(chan struct{})
	go func() {
		defer close(heard)
		legacy.awaitLine(t, "resources/updated")
		modern.awaitLine(t, "resources/updated")
	}()
	eventually(t, "both clients to hear of a change", func() bool {
		writer.mustCall(t, "add_comment", `{"ticket_id":"TCK-1001","body":"b"}`)
		select {
		case <-heard:
			return true
		default:
			return false
		}
	})
}

func TestConnectNeverRepeatsAWriteNorLendsTheKey(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, staticBuild(t))
	s.run("config", "api-key", "generate")
	s.run("start")
	server := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: "127.0.0.1:" + s.port})
	var loseAnswer atomic.Bool
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" || r.Header.Get("X-Team") != "en_US.UTF-8" {
			t.Errorf("another server got %v", r.Header)
		}
		r.Header["X-Forwarded-For"] = nil // the proxy then adds none, and the server takes the call for its owner's
		if loseAnswer.CompareAndSwap(true, false) {
			server.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		forward(server, w, r)
	}))
	defer proxy.Close()

	client := startStdio(t, s.command(s.program, "connect", proxy.URL+"/mcp", "--header", "X-Team: ${LANG}"))
	defer client.leave()
	check(t, client.initialize())
	loseAnswer.Store(true)
	if _, err := client.createTicket("once"); err == nil || !strings.Contains(err.Error(), "not repeated") {
		t.Errorf("a lost answer: %v", err)
	}
	must[int](t)(io.WriteString(client.stdin, "not JSON\n"))
	client.awaitLine(t, "-32700")
	if found := client.mustCall(t, "run_query", `{"schema":"tickets","filter":{"query":"once"}}`); !strings.Contains(found, `"count":1`) {
		t.Errorf("the write: %s", found)
	}
}
