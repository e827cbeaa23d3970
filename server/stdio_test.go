package server

import (
	"bytes"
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
