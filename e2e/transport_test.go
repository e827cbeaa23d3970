//go:build linux

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"mcpdesk/runtime/wiretest"
)

// transportCase is a server over HTTP that does something unusual when it gets one kind of request.
type transportCase struct {
	name string
	// handlers are given the method to spoil: tools/list for Diagnose, which calls no tool, and tools/call for the rest.
	handlers func(t *testing.T, method string) wiretest.Handlers
	only2026 bool
	// fails is what each route must say. If it is empty, each must succeed.
	fails string
	// cause is Diagnose's, and the bridge's too if it fails.
	cause string
}

// spoil is for a case that has one handler.
func spoil(handler func(wiretest.Exchange)) func(*testing.T, string) wiretest.Handlers {
	return func(_ *testing.T, method string) wiretest.Handlers { return wiretest.Handlers{method: handler} }
}

func answerWithStatus(status int, reason string) func(*testing.T, string) wiretest.Handlers {
	return spoil(func(e wiretest.Exchange) { http.Error(e.Response, reason, status) })
}

var transportCases = []transportCase{
	{
		name:     "plain JSON",
		handlers: spoil(func(e wiretest.Exchange) { e.Reply(e.UsualResult()) }),
	},
	{
		name: "a stream with a notification and noise before the reply",
		handlers: spoil(func(e wiretest.Exchange) {
			e.Stream(": a comment")
			e.Stream("data: not JSON")
			e.Stream(`data: {"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"working"}}`)
			e.Stream("data: " + e.ReplyWith(e.UsualResult()))
		}),
	},
	{
		name:     "a stream that is closed early, and resumed",
		handlers: closesItsStreamEarly,
	},
	{
		name: "a 307 to the same origin",
		handlers: spoil(func(e wiretest.Exchange) {
			if e.Request.URL.Path == "/moved" {
				e.Reply(e.UsualResult())
				return
			}
			http.Redirect(e.Response, e.Request, "/moved", http.StatusTemporaryRedirect)
		}),
	},
	{
		name:     "a 307 to another origin",
		handlers: redirectsElsewhere,
		fails:    "/elsewhere",
		cause:    "not-mcp",
	},
	{
		name:     "a session that the server has forgotten",
		handlers: forgetsTheFirstSession,
	},
	{
		name:     "6 MB",
		handlers: spoil(func(e wiretest.Exchange) { e.Reply(e.PaddedResult(6e6)) }),
	},
	{
		name:     "40 MB as JSON",
		handlers: spoil(func(e wiretest.Exchange) { e.Reply(e.PaddedResult(40e6)) }),
		fails:    "limit of 32 MiB",
		cause:    "no-answer",
	},
	{
		name:     "40 MB in a stream",
		handlers: spoil(func(e wiretest.Exchange) { e.Stream("data: " + e.ReplyWith(e.PaddedResult(40e6))) }),
		fails:    "limit of 32 MiB",
		cause:    "no-answer",
	},
	{
		name:     "a server that dies before it answers",
		handlers: spoil(wiretest.Exchange.Die),
		fails:    "The connection broke",
		cause:    "connection-broke",
	},
	{
		name: "a server that dies in the middle of a stream",
		handlers: spoil(func(e wiretest.Exchange) {
			e.Stream(": working")
			e.Die()
		}),
		fails: "The connection broke",
		cause: "connection-broke",
	},
	{
		name:     "a 401",
		handlers: answerWithStatus(http.StatusUnauthorized, "the key has expired"),
		fails:    "the key has expired",
		cause:    "unauthorized",
	},
	{
		name:     "a 503",
		handlers: answerWithStatus(http.StatusServiceUnavailable, "no server behind the router"),
		fails:    "503",
		cause:    "server-error",
	},
	{
		name:     "only the 2026 revision",
		handlers: spoil(func(e wiretest.Exchange) { e.Reply(e.UsualResult()) }),
		only2026: true,
		cause:    "protocol-too-new",
	},
	{
		name:     "an empty cursor under the 2026 revision",
		handlers: listsItsToolBehindAnEmptyCursor,
		only2026: true,
		cause:    "protocol-too-new",
	},
}

func closesItsStreamEarly(t *testing.T, method string) wiretest.Handlers {
	const retry = 400 * time.Millisecond
	var reply atomic.Value
	var closedAt atomic.Int64
	return wiretest.Handlers{
		method: func(e wiretest.Exchange) {
			reply.Store(e.ReplyWith(e.UsualResult()))
			closedAt.Store(time.Now().UnixNano())
			e.Stream("id: first", fmt.Sprint("retry: ", retry.Milliseconds()), "data: ")
		},
		http.MethodGet: func(e wiretest.Exchange) {
			if e.Request.Header.Get("Last-Event-ID") != "first" {
				e.Response.WriteHeader(http.StatusMethodNotAllowed)
				return
			}
			if waited := time.Since(time.Unix(0, closedAt.Load())); waited < retry {
				t.Errorf("it came back after %v, and was asked to wait %v", waited, retry)
			}
			e.Stream("id: second", fmt.Sprint("data: ", reply.Load()))
		},
	}
}

func redirectsElsewhere(t *testing.T, method string) wiretest.Handlers {
	other := serveMock(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	return wiretest.Handlers{method: func(e wiretest.Exchange) {
		http.Redirect(e.Response, e.Request, other+"/elsewhere", http.StatusTemporaryRedirect)
	}}
}

func forgetsTheFirstSession(_ *testing.T, method string) wiretest.Handlers {
	var sessions atomic.Int32
	return wiretest.Handlers{
		"initialize": func(e wiretest.Exchange) {
			e.Response.Header().Set("Mcp-Session-Id", fmt.Sprint(sessions.Add(1)))
			e.Reply(e.UsualResult())
		},
		method: func(e wiretest.Exchange) {
			if e.Request.Header.Get("Mcp-Session-Id") == "1" {
				http.Error(e.Response, "no such session", http.StatusNotFound)
				return
			}
			e.Reply(e.UsualResult())
		},
	}
}

func listsItsToolBehindAnEmptyCursor(*testing.T, string) wiretest.Handlers {
	return wiretest.Handlers{"tools/list": func(e wiretest.Exchange) {
		if strings.Contains(string(e.Params), `"cursor":""`) {
			e.Reply(wiretest.Tools)
			return
		}
		e.Reply(`{"tools":[],"nextCursor":""}`)
	}}
}

// serveMock returns the URL of a server that lasts as long as the test.
func serveMock(t testing.TB, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL + "/mcp"
}

// route is one way in which MCP Desk reaches a server. It returns all that it said.
type route struct {
	name, method string
	reach        func(s *sandbox, c transportCase, url string) (ok bool, said string)
}

var routes = []route{
	{"call", "tools/call", func(s *sandbox, _ transportCase, url string) (bool, string) {
		return s.callsEcho("--url", url)
	}},
	{"connect", "tools/call", func(s *sandbox, _ transportCase, url string) (bool, string) {
		return s.callsEcho("--", s.program, "connect", url)
	}},
	{"diagnose", "tools/list", reachByDiagnose},
	{"bridge", "tools/call", reachByBridge},
}

func (s *sandbox) callsEcho(server ...string) (ok bool, said string) {
	stdout, stderr, status := s.try(append([]string{"call", "echo"}, server...)...)
	return status == 0 && stdout == "hello\n", stdout + stderr
}

func reachByDiagnose(s *sandbox, c transportCase, url string) (ok bool, said string) {
	causes, report := s.diagnosed("--url", url)
	if causes != c.cause {
		s.t.Errorf("the cause is %q, want %q", causes, c.cause)
	}
	if c.only2026 {
		wantIn(s.t, report, "cannot use it, and others may not: VS Code, Cline, Gemini CLI, Codex, opencode, Qwen Code.")
	}
	return !strings.Contains(report, `"status": "fail"`), report
}

func reachByBridge(s *sandbox, c transportCase, url string) (ok bool, said string) {
	const mostThatTheTypeScriptSDKReads = 10 << 20
	s.write(cursorFile, fmt.Sprintf(`{"mcpServers": {"mock": {"url": %q}}}`, url))
	var result json.RawMessage
	bridge := s.bridge("--allow", "mock")
	check(s.t, bridge.request("tools/call", `{"name":"execute_tool","arguments":{"toolId":"mock/echo"}}`, &result))
	if len(result) > mostThatTheTypeScriptSDKReads {
		s.t.Errorf("the answer has %d bytes", len(result))
	}
	if c.fails != "" {
		wantIn(s.t, string(result), `"cause":"`+c.cause+`"`)
	}
	return !bytes.Contains(result, []byte(`"isError":true`)) && bytes.Contains(result, []byte("hello")), string(result)
}

func TestEachTransportCaseEndsTheSameOnEveryRoute(t *testing.T) {
	t.Parallel()
	for _, c := range transportCases {
		for _, route := range routes {
			t.Run(c.name+"/"+route.name, func(t *testing.T) {
				t.Parallel()
				server := &wiretest.Server{On: c.handlers(t, route.method), Only2026: c.only2026}
				ok, said := route.reach(newSandbox(t, staticBuild(t)), c, serveMock(t, server))
				if ok != (c.fails == "") || !strings.Contains(said, c.fails) {
					t.Errorf("success is %t, and it should say %q:\n%.2000s", ok, c.fails, said)
				}
				if c.cause == "connection-broke" && route.method == "tools/call" {
					wantIn(t, said, "it may have been carried out")
				}
				if calls := server.Count("tools/call"); c.fails != "" && calls > 1 {
					t.Errorf("a call that failed was sent %d times", calls)
				}
			})
		}
	}
}

func TestEachWaitOutlastsA503(t *testing.T) {
	t.Parallel()
	for name, commandLine := range map[string]string{
		"call":     "call echo --wait 20s --url URL",
		"test":     "test suite.yaml --wait 20s --url URL",
		"diagnose": "diagnose --wait 20s --url URL",
		"connect":  "call echo -- PROGRAM connect URL --wait 20s",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var refusals atomic.Int32
			url := serveMock(t, &wiretest.Server{On: wiretest.Handlers{"initialize": func(e wiretest.Exchange) {
				if refusals.Add(1) <= 3 {
					http.Error(e.Response, "starting", http.StatusServiceUnavailable)
					return
				}
				e.Reply(e.UsualResult())
			}}})
			s := newSandbox(t, staticBuild(t))
			s.write("suite.yaml", "steps:\n  - tool: echo\n")
			s.run(strings.Fields(strings.NewReplacer("URL", url, "PROGRAM", s.program).Replace(commandLine))...)
		})
	}
}
