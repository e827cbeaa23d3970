package proxy_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http/httptest"
	"strings"
	"testing"

	"mcpdesk/runtime/proxy"
	"mcpdesk/runtime/wire"
	"mcpdesk/runtime/wiretest"
)

// editor is the client's end of a proxy.
type editor struct {
	t       *testing.T
	input   *io.PipeWriter
	replies *json.Decoder
	ended   chan error
}

func serve(t *testing.T, server *wiretest.Server) *editor {
	web := httptest.NewServer(server)
	in, input := io.Pipe()
	output, out := io.Pipe()
	e := &editor{t: t, input: input, replies: json.NewDecoder(output), ended: make(chan error, 1)}
	go func() {
		e.ended <- proxy.Serve(t.Context(), wire.Target{URL: web.URL}, proxy.Client{In: in, Out: out, Remark: func(error) {}})
		out.Close()
	}()
	t.Cleanup(func() {
		input.Close()
		output.Close()
		web.CloseClientConnections()
		web.Close()
	})
	return e
}

func (e *editor) send(line string) { fmt.Fprintln(e.input, line) }

func (e *editor) request(id int, method string) {
	e.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":{"name":"echo"}}`, id, method))
}

func (e *editor) wantNext(part string) {
	e.t.Helper()
	var reply json.RawMessage
	if err := e.replies.Decode(&reply); err != nil || !strings.Contains(string(reply), part) {
		e.t.Fatalf("got %.300s (%v), want %s in it", reply, err, part)
	}
}

func TestAMessagePassesUnchangedBothWays(t *testing.T) {
	const params, result = `{"name":"echo","arguments":{"n":12345678901234567890,"b":1,"a":"<"}}`, `{"z":1.50,"unknown":"<"}`
	e := serve(t, &wiretest.Server{On: wiretest.Handlers{"tools/call": func(call wiretest.Exchange) {
		if string(call.Params) != params {
			t.Errorf("the server got %s", call.Params)
		}
		call.Reply(result)
	}}})
	e.send("\ufeff" + `{"jsonrpc":"2.0","id":"one","method":"tools/call","params":` + params + "}\r")
	e.wantNext(`{"jsonrpc":"2.0","id":"one","result":` + result + "}")
}

func TestItEndsWithItsInputThoughInitializeIsNeverAnswered(t *testing.T) {
	t.Parallel()
	e := serve(t, &wiretest.Server{On: wiretest.Handlers{"initialize": wiretest.Exchange.Hang}})
	e.request(1, "initialize")
	e.request(2, "tools/list")
	e.input.Close()
	if err := <-e.ended; err != nil {
		t.Error(err)
	}
}

func TestCallsThatArePipedInAreAnsweredAfterTheInputEnds(t *testing.T) {
	e := serve(t, &wiretest.Server{})
	e.request(1, "initialize")
	e.request(2, "tools/call")
	e.input.Close()
	e.wantNext("protocolVersion")
	e.wantNext("hello")
}

func TestPingsAndCancellationsPassAHundredPendingCalls(t *testing.T) {
	cancelled := make(chan string, 1)
	e := serve(t, &wiretest.Server{On: wiretest.Handlers{
		"initialize": func(handshake wiretest.Exchange) {
			handshake.Response.Header().Set("Mcp-Session-Id", "one")
			handshake.Reply(handshake.UsualResult())
		},
		"tools/call":              wiretest.Exchange.Hang,
		"notifications/cancelled": func(notice wiretest.Exchange) { cancelled <- string(notice.Params) },
	}})
	e.request(0, "initialize")
	e.wantNext("protocolVersion")
	for id := 1; id <= 100; id++ {
		e.request(id, "tools/call")
	}
	e.request(101, "ping")
	e.wantNext(`"id":101`)
	e.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`)
	if got := <-cancelled; got != `{"requestId":7}` {
		t.Errorf("the server heard %s", got)
	}
}

func TestALineThatIsNoMessageIsRefusedAndTheNextServed(t *testing.T) {
	e := serve(t, &wiretest.Server{})
	e.send("not JSON")
	e.wantNext("-32700")
	go e.send(strings.Repeat("x", wire.MaxMessageBytes+1<<20) + "\n" + `{"jsonrpc":"2.0","id":1,"method":"ping"}`)
	e.wantNext("limit of 32 MiB")
	e.wantNext(`"id":1,"result"`)
}
