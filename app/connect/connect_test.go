package connect_test

import (
	"fmt"
	"io"
	"net"
	"net/http/httptest"
	"strings"
	"testing"

	"mcpdesk/app/connect"
	"mcpdesk/app/internal/apptest"
	"mcpdesk/runtime/proxy"
	"mcpdesk/runtime/wiretest"
)

func TestWhichCredentialIsSent(t *testing.T) {
	for name, c := range map[string]struct {
		isOurPort        bool
		variable, header string
		want             string
	}{
		"a stranger gets no saved key":   {},
		"our own server gets it":         {isOurPort: true, want: "Bearer the-saved-key"},
		"MCP_API_KEY outranks it":        {isOurPort: true, variable: "from-variable", want: "Bearer from-variable"},
		"a header outranks the variable": {variable: "from-variable", header: "Authorization: Token ${MCP_API_KEY}", want: "Token from-variable"},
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
		upstream := connect.Upstream{URL: web.URL + "/mcp"}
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
