package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/runtime/lines"
)

// stdoutReader reads a child's messages. It fails at the first line that is not one, unless it skips those.
type stdoutReader struct {
	lines      *lines.Reader
	skipsNoise bool
	lineNumber int
	hasAnswer  bool

	firstSkipped atomic.Pointer[Failure]
	partial      atomic.Pointer[partialLine]
}

// partialLine is one that has begun, and has not ended yet.
type partialLine struct {
	text    []byte
	isFirst bool
}

func newStdoutReader(from io.Reader, skipsNoise bool) *stdoutReader {
	r := &stdoutReader{lines: lines.NewReader(from, MaxMessageBytes), skipsNoise: skipsNoise}
	r.lines.OnPartial = func(soFar []byte) bool {
		start := bytes.TrimSpace(soFar)
		if len(start) == 0 {
			return false
		}
		r.partial.Store(&partialLine{text: start, isFirst: r.lineNumber == 0})
		// What does not start as a message is noise already, and its newline may never come.
		return !skipsNoise && start[0] != '{'
	}
	return r
}

func (r *stdoutReader) next() (Message, error) {
	for {
		line, err := r.lines.Next()
		r.lineNumber++
		r.partial.Store(nil)
		if errors.Is(err, lines.ErrTooLong) {
			return Message{}, noisy(fmt.Sprintf("Line %d of stdout is longer than the limit of %d MiB.", r.lineNumber, MaxMessageBytes>>20))
		}
		if err != nil {
			return Message{}, err
		}
		line = bytes.TrimSpace(line)
		if len(line) == 0 {
			continue
		}
		message, err := Parse(line)
		if err == nil && message.Version == mcp.JSONRPC_VERSION {
			r.hasAnswer = r.hasAnswer || message.IsReply()
			return message, nil
		}
		noise := noisy(fmt.Sprintf("Line %d of stdout is not JSON-RPC: %s", r.lineNumber, Excerpt(line)))
		if !r.canSkip(line) {
			return Message{}, noise
		}
		r.firstSkipped.CompareAndSwap(nil, noise)
	}
}

// swallowedAnswer is an answer at the end of other output, which had no newline of its own.
var swallowedAnswer = regexp.MustCompile(`"(?:result|error)"\s*:.*"jsonrpc"|"jsonrpc".*"(?:result|error)"\s*:`)

// canSkip reports whether the conversation can go on without the line.
func (r *stdoutReader) canSkip(line []byte) bool {
	return r.skipsNoise && (r.hasAnswer || !swallowedAnswer.Match(line))
}

// unfinishedLine is a line that will never end: the very first, or a message that lacks only its newline.
func (r *stdoutReader) unfinishedLine() []byte {
	line := r.partial.Load()
	if line != nil && (line.isFirst || json.Valid(line.text)) {
		return line.text
	}
	return nil
}

func noisy(detail string) *Failure {
	return &Failure{Cause: StdoutNoise, Detail: detail, Next: "Make the server log to stderr."}
}
