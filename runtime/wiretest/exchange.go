package wiretest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// Exchange is one message, and the ways to answer it.
type Exchange struct {
	ID     json.RawMessage
	Method string
	Params json.RawMessage

	Response http.ResponseWriter `json:"-"`
	Request  *http.Request       `json:"-"`
	out      io.Writer
}

// UsualResult is what a sound server would answer.
func (e Exchange) UsualResult() string {
	switch e.Method {
	case "initialize":
		return agreement
	case "server/discover":
		return discovery
	case "tools/list":
		return Tools
	case "tools/call":
		return Greeting
	}
	return "{}"
}

// PaddedResult is UsualResult, with that many bytes more.
func (e Exchange) PaddedResult(size int) string {
	return `{"_meta":{"padding":"` + strings.Repeat("x", size) + `"},` + e.UsualResult()[1:]
}

// ReplyWith is the message that carries a result.
func (e Exchange) ReplyWith(result string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":%s}`, e.ID, result)
}

// Reply answers with a result, as plain JSON.
func (e Exchange) Reply(result string) { e.send(http.StatusOK, e.ReplyWith(result)) }

// Refuse answers with a JSON-RPC error.
func (e Exchange) Refuse(status int, refusal string) {
	e.send(status, fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"error":%s}`, e.ID, refusal))
}

func (e Exchange) send(status int, message string) {
	e.setStatus(status)
	fmt.Fprintln(e.out, message)
}

func (e Exchange) setStatus(status int) {
	if e.Response != nil {
		e.Response.Header().Set("Content-Type", "application/json")
		e.Response.WriteHeader(status)
	}
}

// Stream sends one event of a stream. Each field is a line such as "id: 1" or "data: {}".
func (e Exchange) Stream(fields ...string) {
	e.Response.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprint(e.out, strings.Join(fields, "\n"), "\n\n")
	_ = http.NewResponseController(e.Response).Flush() // fails only if the client has left
}

// Hang returns once the client has left.
func (e Exchange) Hang() { <-e.Request.Context().Done() }

// Die drops the connection, as a server that crashes does.
func (Exchange) Die() { panic(http.ErrAbortHandler) }
