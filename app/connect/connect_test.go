package connect_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http/httptest"
	"strings"
	"testing"

	"mcpdesk/app/connect"
	"mcpdesk/app/internal/apptest"
	"mcpdesk/app/traffic"
	"mcpdesk/app/wrap"
	"mcpdesk/runtime/proxy"
	"mcpdesk/runtime/wiretest"
)

func TestWhichCredentialIsSent(t *testing.T) {
	for name, c := range map[string]struct {
		isOurPort          bool
		variable, header   string
		server, bearerFrom string
		want               string
	}{
		"a stranger gets no saved key":       {},
		"our own server gets it":             {isOurPort: true, want: "Bearer the-saved-key"},
		"MCP_API_KEY outranks it":            {isOurPort: true, variable: "from-variable", want: "Bearer from-variable"},
		"a header outranks the variable":     {variable: "from-variable", header: "Authorization: Token ${MCP_API_KEY}", want: "Token from-variable"},
		"an editor's own entry gets neither": {server: "notes", isOurPort: true, variable: "from-variable"},
		"unless it names the variable":       {server: "notes", bearerFrom: "MCP_API_KEY", variable: "from-variable", want: "Bearer from-variable"},
		"which may be unset":                 {server: "notes", bearerFrom: "MCP_API_KEY"},
	} {
		presented := make(chan string, 1)
		web := httptest.NewServer(&wiretest.Server{On: wiretest.Handlers{"ping": func(e wiretest.Exchange) {
			presented <- e.Request.Header.Get("Authorization")
			e.Reply("{}")
		}}})
		defer web.Close()
		user := apptest.NewUser(t)
		user.Write("mcpdesk/secrets.json", `{"version": 1, "api-key": "the-saved-key"}`)
		if c.isOurPort {
			user.Write("mcpdesk/settings.json", fmt.Sprintf(`{"version": 1, "port": %d}`, web.Listener.Addr().(*net.TCPAddr).Port))
		}
		t.Setenv("MCP_API_KEY", c.variable)
		t.Setenv("MCP_USERNAME", "")
		upstream := connect.Upstream{URL: web.URL + "/mcp", BearerFrom: c.bearerFrom}
		upstream.Server = c.server
		if c.header != "" {
			upstream.Headers = []string{c.header}
		}
		editor := proxy.Client{In: strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"ping"}`), Out: io.Discard}
		user.Check(user.Connect.Serve(t.Context(), upstream, editor))
		if got := <-presented; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAWatchedURLIsRecordedWithoutItsKeysAndHidesATool(t *testing.T) {
	web := httptest.NewServer(&wiretest.Server{On: wiretest.Handlers{"ping": func(e wiretest.Exchange) {
		e.Reply(fmt.Sprintf(`{"heard":"%s and %s"}`, e.Request.Header.Get("X-Api-Key"), e.Request.URL.Query().Get("token")))
	}}})
	defer web.Close()
	user := apptest.NewUser(t)
	t.Setenv("FIRST", web.URL+"/mcp?token=open-sesame")
	t.Setenv("SECOND", "plain words")
	upstream := connect.Upstream{
		URLFrom: "FIRST", HeadersFrom: []string{"X-Api-Key=SECOND", "X-Other=NOT_SET"},
		Options: wrap.Options{Server: "notes", Hidden: []string{"echo"}},
	}
	var output strings.Builder
	input := `{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\n" + `{"jsonrpc":"2.0","id":2,"method":"tools/list"}` + "\n" +
		`{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"echo"}}`
	user.Check(user.Connect.Serve(t.Context(), upstream, proxy.Client{In: strings.NewReader(input), Out: &output}))
	for _, want := range []string{"plain words and open-sesame", `"tools":[]`, "mcpdesk tools notes --show echo"} {
		if !strings.Contains(output.String(), want) {
			t.Errorf("%s is missing from %s", want, &output)
		}
	}

	calls, err := user.Traffic.Calls(traffic.Filter{Server: "notes"})
	user.Check(err)
	sessions, err := user.Traffic.Sessions("notes")
	user.Check(err)
	recorded, err := json.Marshal([]any{calls, sessions})
	user.Check(err)
	for _, want := range []string{"*** and ***", "token=***", `"tools":[{"name":"echo"`, `"status":"refused"`} {
		if !strings.Contains(string(recorded), want) {
			t.Errorf("%s is missing from %s", want, recorded)
		}
	}
}
