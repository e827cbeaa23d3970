package wire_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/runtime/wire"
	"mcpdesk/runtime/wiretest"
)

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL
}

func dial(t *testing.T, target wire.Target, options wire.Options) *wire.Conn {
	t.Helper()
	conn, err := wire.Dial(target, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(conn.Close)
	return conn
}

func call(t *testing.T, conn *wire.Conn, method mcp.MCPMethod) (wire.Message, error) {
	return conn.Call(t.Context(), wire.NewRequest(json.RawMessage("1"), method, json.RawMessage("{}")))
}

func TestEachHTTPFaultHasItsCause(t *testing.T) {
	status := func(code int) func(wiretest.Exchange) {
		return func(e wiretest.Exchange) { http.Error(e.Response, "why", code) }
	}
	for name, c := range map[string]struct {
		answer func(wiretest.Exchange)
		cause  string
	}{
		"401":             {status(http.StatusUnauthorized), wire.Unauthorized},
		"403":             {status(http.StatusForbidden), wire.Forbidden},
		"404":             {status(http.StatusNotFound), wire.NotMCP},
		"429":             {status(http.StatusTooManyRequests), wire.RateLimited},
		"500":             {status(http.StatusInternalServerError), wire.ServerError},
		"a web page":      {func(e wiretest.Exchange) { fmt.Fprint(e.Response, "<html>Sign in</html>") }, wire.NotMCP},
		"another's reply": {func(e wiretest.Exchange) { e.ID = json.RawMessage("2"); e.Reply("{}") }, wire.NotMCP},
		"a crash":         {wiretest.Exchange.Die, wire.ConnectionBroke},
		"an empty stream": {func(e wiretest.Exchange) { e.Stream(": nothing") }, wire.ConnectionBroke},
	} {
		address := serve(t, &wiretest.Server{On: wiretest.Handlers{"tools/call": c.answer}})
		if _, err := call(t, dial(t, wire.Target{URL: address}, wire.Options{}), mcp.MethodToolsCall); wire.CauseOf(err) != c.cause {
			t.Errorf("%s: got %q (%v), want %s", name, wire.CauseOf(err), err, c.cause)
		}
	}
}

func TestOnlyAReadIsRepeatedAfterALostAnswer(t *testing.T) {
	for method, want := range map[mcp.MCPMethod]int{mcp.MethodToolsList: 2, mcp.MethodToolsCall: 1} {
		server := &wiretest.Server{On: wiretest.Handlers{string(method): wiretest.Exchange.Die}}
		_, err := call(t, dial(t, wire.Target{URL: serve(t, server), Wait: time.Minute}, wire.Options{}), method)
		if got := server.Count(string(method)); got != want || wire.CauseOf(err) != wire.ConnectionBroke {
			t.Errorf("%s was sent %d times, want %d; it ended in %v", method, got, want, err)
		}
	}
}

func TestCredentialsAreAskedForEachRequestAndEachRedirect(t *testing.T) {
	presented := make(chan string, 4)
	address := serve(t, &wiretest.Server{On: wiretest.Handlers{"ping": func(e wiretest.Exchange) {
		presented <- e.Request.Header.Get("Authorization")
		if e.Request.URL.Path == "/old" {
			http.Redirect(e.Response, e.Request, "/new", http.StatusPermanentRedirect)
			return
		}
		e.Reply("{}")
	}}})
	asked := 0
	credentials := func(at *url.URL) (http.Header, error) {
		asked++
		return http.Header{"Authorization": {fmt.Sprint(asked, at.Path)}}, nil
	}
	conn := dial(t, wire.Target{URL: address + "/old", Credentials: credentials, Foreign: true}, wire.Options{})
	for range 2 {
		if _, err := call(t, conn, mcp.MethodPing); err != nil {
			t.Fatal(err)
		}
	}
	if got := []string{<-presented, <-presented, <-presented, <-presented}; !slices.Equal(got, []string{"1/old", "2/new", "3/old", "4/new"}) {
		t.Errorf("the server got %q", got)
	}
}

func TestTheTapSeesEachMessageOnceAndInOrder(t *testing.T) {
	address := serve(t, &wiretest.Server{On: wiretest.Handlers{"ping": func(e wiretest.Exchange) {
		e.Stream(`data: {"jsonrpc":"2.0","method":"notifications/progress"}`)
		e.Stream("data: " + e.ReplyWith("{}"))
	}}})
	var seen []string
	tap := func(direction wire.Direction, raw json.RawMessage) {
		message, _ := wire.Parse(raw)
		seen = append(seen, fmt.Sprintf("sent=%t %s", direction == wire.Sent, message.Method))
	}
	if _, err := call(t, dial(t, wire.Target{URL: address}, wire.Options{Tap: tap}), mcp.MethodPing); err != nil {
		t.Fatal(err)
	}
	if want := []string{"sent=true ping", "sent=false notifications/progress", "sent=false "}; !slices.Equal(seen, want) {
		t.Errorf("got %q, want %q", seen, want)
	}
}

func TestLegacySSEPostsOnlyToItsOwnOrigin(t *testing.T) {
	other := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another origin got the message") }))
	for endpoint, wantsReply := range map[string]bool{"/message": true, other + "/message": false} {
		replies := make(chan string, 1)
		address := serve(t, &wiretest.Server{On: wiretest.Handlers{
			http.MethodGet: func(e wiretest.Exchange) {
				e.Stream("event: endpoint", "data: "+endpoint)
				select {
				case reply := <-replies:
					e.Stream("data: " + reply)
				case <-e.Request.Context().Done():
				}
			},
			"initialize": func(e wiretest.Exchange) { replies <- e.ReplyWith(e.UsualResult()) },
		}})
		reply, err := call(t, dial(t, wire.Target{URL: address, SSE: true}, wire.Options{}), mcp.MethodInitialize)
		if (reply.Result != nil) != wantsReply {
			t.Errorf("with the endpoint %s: got %s and %v", endpoint, reply.Raw, err)
		}
	}
}

func TestEachFaultOfAChildHasItsCause(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the children are shell scripts")
	}
	const answers = `read line; echo '{"jsonrpc":"2.0","id":1,"result":{}}'`
	for name, c := range map[string]struct {
		script      string
		skipsNoise  bool
		cause, says string
	}{
		"sound":             {script: answers},
		"noise, forgiven":   {script: "echo Ready; " + answers, skipsNoise: true},
		"noise, not":        {script: "echo Ready; read line; read line", cause: wire.StdoutNoise, says: "Ready"},
		"an exit with word": {script: "echo no token >&2; exit 3", cause: wire.ExitedEarly, says: "no token"},
	} {
		conn := dial(t, wire.Target{Command: "/bin/sh", Args: []string{"-c", c.script}, SkipsNoise: c.skipsNoise}, wire.Options{})
		if _, err := call(t, conn, mcp.MethodInitialize); wire.CauseOf(err) != c.cause || !strings.Contains(fmt.Sprint(err), c.says) {
			t.Errorf("%s: got %v, want %q and %q", name, err, c.cause, c.says)
		}
	}
}
