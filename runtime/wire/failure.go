package wire

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"mcpdesk/runtime/redact"
)

// The causes of a Failure. They are part of the diagnosis's JSON.
const (
	CommandNotFound      = "command-not-found"
	CommandNotExecutable = "command-not-executable"
	CwdMissing           = "cwd-missing"
	ExitedEarly          = "exited-early"
	StdoutNoise          = "stdout-noise"
	NoAnswer             = "no-answer"
	PortClosed           = "port-closed"
	DNSFailed            = "dns-failed"
	TLSFailed            = "tls-failed"
	ConnectionBroke      = "connection-broke"
	NotMCP               = "not-mcp"
	Unauthorized         = "unauthorized"
	Forbidden            = "forbidden"
	RateLimited          = "rate-limited"
	ServerError          = "server-error"
)

// Failure is why a server could not be reached or understood, and what to do about it.
type Failure struct {
	Cause  string
	Detail string
	Next   string
	// TimedOut says that the server had not answered when the time was up.
	TimedOut bool
	// Status is that of the HTTP answer, if there was one.
	Status int
	// Code is that of the protocol's error, if the server answered with one.
	Code int
	// Reply is the JSON-RPC reply that came inside such an answer, or nil.
	Reply *Message

	// WantsSignIn says that the request would be served once the user has signed in.
	WantsSignIn bool
	// MetadataURL is where the server then says that its OAuth metadata is, if it does.
	MetadataURL string

	lostAnswer bool // the connection ended when the server may already have had the message
}

func (f *Failure) Error() string {
	if strings.Contains(f.Detail, "\n") { // it ends with a traceback
		return f.Detail + "\n" + f.Next
	}
	return f.Detail + " " + f.Next
}

// CauseOf is the cause of a *Failure. For any other error it is empty.
func CauseOf(err error) string {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure.Cause
	}
	return ""
}

// IsDenial reports whether the server understood the request, and would not serve this caller.
func IsDenial(err error) bool {
	cause := CauseOf(err)
	return cause == Unauthorized || cause == Forbidden || cause == RateLimited || WantsSignIn(err)
}

// WantsSignIn reports whether err is a *Failure that signing in would mend.
func WantsSignIn(err error) bool {
	failure, ok := errors.AsType[*Failure](err)
	return ok && failure.WantsSignIn
}

func hasLostAnswer(err error) bool {
	failure, ok := errors.AsType[*Failure](err)
	return ok && failure.lostAnswer
}

// Flooded is the failure of a server that sends something for ever.
func Flooded(with string) *Failure {
	return &Failure{
		Cause:  NoAnswer,
		Detail: "The server sends " + with + " without end, in place of an answer.",
		Next:   "Look for a loop in the server.",
	}
}

// Garbled is the failure of a server whose answer cannot be read as MCP.
func Garbled(reason string) *Failure {
	return &Failure{
		Cause:  NotMCP,
		Detail: "The answer is not MCP: " + reason + ".",
		Next:   "Check that this is the address or command of an MCP server.",
	}
}

func tooLarge() *Failure {
	return &Failure{
		Cause:  NoAnswer,
		Detail: fmt.Sprintf("The server sends a message larger than the limit of %d MiB, or data without end.", MaxMessageBytes>>20),
		Next:   "Ask for less at once, or look for a loop in the server.",
	}
}

// broke is the failure of a connection that ended before the answer to message came.
func broke(message Message, cause error) *Failure {
	reason := redact.Text(cause.Error())
	failure := &Failure{
		Cause:  ConnectionBroke,
		Detail: "The connection broke before the answer came (" + reason + ").",
		Next:   "See the server's log, and try again.",
	}
	switch {
	case message.opensConnection():
		failure = Garbled(reason) // nothing has shown yet that this is an MCP server
	case message.mayWrite():
		failure.Detail += " The call was not repeated, as it may have been carried out."
		failure.Next = "Check before you call again."
	}
	failure.lostAnswer = true
	return failure
}

// Excerpt quotes the start of what a server sent.
func Excerpt(text []byte) string {
	const most = 200
	text = bytes.TrimSpace(text)
	if len(text) > most*utf8.UTFMax || utf8.RuneCount(text) > most {
		return fmt.Sprintf("%.*q…", most, text)
	}
	return fmt.Sprintf("%q", text)
}
