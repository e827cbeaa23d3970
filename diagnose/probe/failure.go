package probe

import (
	"bytes"
	"fmt"
	"unicode/utf8"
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
	NotMCP               = "not-mcp"
	Unauthorized         = "unauthorized"
	Forbidden            = "forbidden"
	RateLimited          = "rate-limited"
	Refused              = "server-error"
)

// Failure is why a server could not be reached or understood, and what to do about it.
type Failure struct {
	Cause  string
	Detail string
	Next   string
	// TimedOut says that the server had not answered when the time was up.
	TimedOut bool
}

func (f *Failure) Error() string { return f.Detail + " " + f.Next }

func flooded(with string) *Failure {
	return &Failure{Cause: NoAnswer, Detail: "The server sends " + with + " without end, in place of an answer.", Next: "Look for a loop in the server."}
}

// excerpt quotes the start of what a server sent.
func excerpt(text []byte) string {
	const most = 200
	if text = bytes.TrimSpace(text); len(text) > most*utf8.UTFMax || utf8.RuneCount(text) > most {
		return fmt.Sprintf("%.*q…", most, text)
	}
	return fmt.Sprintf("%q", text)
}
