package proxy_test

import (
	"io"
	"strings"
	"testing"

	"mcpdesk/runtime/proxy"
)

// pass sends the client's text through a middle that hides the tools a and c, and then the server's, a byte at a time.
func pass(t *testing.T, fromClient, fromServer string) (toServer, toClient string) {
	var output strings.Builder
	middle := proxy.Middle{Tap: func(proxy.Source, []byte) {}, Hidden: []string{"a", "c"}, Refusal: strings.ToUpper}
	client, flush := middle.Around(proxy.Client{In: strings.NewReader(fromClient), Out: &output})
	input, err := io.ReadAll(client.In)
	if err != nil {
		t.Fatal(err)
	}
	for i := range len(fromServer) {
		_, _ = io.WriteString(client.Out, fromServer[i:i+1]) // a Builder takes all
	}
	flush()
	return string(input), output.String()
}

func TestOnlyHiddenToolsLeaveAListing(t *testing.T) {
	const request = `{"id":1,"method":"tools\/list"}` + "\n"
	for sent, want := range map[string]string{
		`{"result": {"tools": [ {"name":"a"} , {"n":1.0,"name":"b"} , {"name":"c"} ]}, "id":1.0}` + "\r\n": `{"result": {"tools": [ {"n":1.0,"name":"b"} ]}, "id":1.0}` + "\r\n",
		`{"id":1,"result":{"tools":[{"name":"a"},{"name":"\u0063"}]}}`:                                     `{"id":1,"result":{"tools":[]}}`,
		`[{"id":2,"result":{"tools":[{"name":"a"}]}},{"id":1,"result":{"tools":[{"name":"a"}]}}]`:          `[{"id":2,"result":{"tools":[{"name":"a"}]}},{"id":1,"result":{"tools":[]}}]`,
		"noise\n" + `{"id":1,"method":"ping"}` + "\n" + `{"id":1,"result":{"tools":[{"name":"a"}]}}`:       "noise\n" + `{"id":1,"method":"ping"}` + "\n" + `{"id":1,"result":{"tools":[]}}`,
		`{"id":1,"result":{"tools":[{"name":"a"}`:                                                          `{"id":1,"result":{"tools":[{"name":"a"}`,
	} {
		if toServer, got := pass(t, request, sent); got != want || toServer != request {
			t.Errorf("%s became %s, want %s", sent, got, want)
		}
	}
}

func TestAHiddenToolsCallNeverReachesTheServer(t *testing.T) {
	const (
		hidden  = `{"id":"x","method":"tools/call","params":{"name":"a","Name":"b"}}`
		shown   = `{"id":2, "method":"tools/call","params":{"name":"b"}}`
		refusal = `{"jsonrpc":"2.0","id":"x","error":{"code":-32602,"message":"A"}}`
	)
	for sent, want := range map[string][2]string{
		hidden + "\n" + shown + "\r\n":                  {shown + "\r\n", refusal + "\n"},
		"[" + hidden + ", " + shown + "]\n":             {"[" + shown + "]\n", "[" + refusal + "]\n"},
		"[" + hidden + "]":                              {"", "[" + refusal + "]\n"},
		`{"method":"tools/call","params":{"name":"a"}}`: {"", ""},
		"tools, not JSON\n\n[]":                         {"tools, not JSON\n\n[]", ""},
	} {
		if toServer, toClient := pass(t, sent, ""); [2]string{toServer, toClient} != want {
			t.Errorf("%s: the server got %q and the client %q, want %q", sent, toServer, toClient, want)
		}
	}
}

func TestARefusalWaitsForTheEndOfTheServersLine(t *testing.T) {
	var output strings.Builder
	middle := proxy.Middle{Tap: func(proxy.Source, []byte) {}, Hidden: []string{"a"}, Refusal: strings.ToUpper}
	client, _ := middle.Around(proxy.Client{In: strings.NewReader(`{"id":1,"method":"tools/call","params":{"name":"a"}}`), Out: &output})
	_, _ = io.WriteString(client.Out, "half") // none of these can fail
	_, _ = io.ReadAll(client.In)
	_, _ = io.WriteString(client.Out, " a line\nnext")
	if want := "half a line\n" + `{"jsonrpc":"2.0","id":1,"error":{"code":-32602,"message":"A"}}` + "\nnext"; output.String() != want {
		t.Errorf("got %q", &output)
	}
}
