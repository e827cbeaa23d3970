package server

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestStdioOutlivesBadMessages(t *testing.T) {
	var out bytes.Buffer
	huge := `{"jsonrpc":"2.0","id":7,"method":"ping","params":{"x":"` + strings.Repeat("x", maxMessageBytes) + `"}}`
	in := "\ufeff" + message("ping", "{}") + "\r\n\n{not json\n" + huge + "\n" + strings.Replace(message("ping", "{}"), `"id":1`, `"id":8`, 1)
	check(t, open(t, "stdio").ServeStdio(t.Context(), strings.NewReader(in), &out))
	contains(t, out.String(), `"id":1,"result"`, `"code":-32700`, `"id":7,"error"`, "limit of 4 MiB", `"id":8,"result"`)
}

func TestAPipedCallDoesNotOvertakeInitialize(t *testing.T) {
	s := open(t, "stdio")
	call := strings.Replace(message("tools/call", `{"name":"describe_server"}`), `"id":1`, `"id":2`, 1)
	for i := range 50 {
		name := fmt.Sprint("Script ", i)
		in := message("initialize", strings.Replace(hello, "Tester", name, 1)) + "\n" + call
		check(t, s.ServeStdio(t.Context(), strings.NewReader(in), io.Discard))
	}
	c, _ := listen(t, s, "127.0.0.1:0")
	c.admin().must("run_query", `{"schema":"clients","limit":50}`, `"count":50`)
}
