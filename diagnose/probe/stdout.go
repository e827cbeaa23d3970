package probe

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"sync/atomic"
)

const (
	maxMessageBytes = 32 << 20
	// maxQuestions bounds the server's own requests between two answers. Each waits for its reply to be read.
	maxQuestions = 1000
)

// stdoutReader passes a child's messages on, and ends the stream at the first thing that is not one, unless it skips those.
type stdoutReader struct {
	lines   *bufio.Scanner
	count   int
	pending []byte
	noise   atomic.Pointer[Failure]
	skips   bool
	skipped atomic.Pointer[Failure] // the first
	ended   atomic.Bool
	// unfinished is a line that has not ended yet: the first, or one that lacks only its newline.
	unfinished         atomic.Pointer[string]
	questions, answers int
}

func newStdoutReader(from io.Reader, skipsNoise bool) *stdoutReader {
	r := &stdoutReader{lines: bufio.NewScanner(from), skips: skipsNoise}
	r.lines.Buffer(nil, maxMessageBytes)
	r.lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		// What does not start as a message is noise already: its newline may never come.
		start := bytes.TrimSpace(data)
		advance, line, err := bufio.ScanLines(data, atEOF || !r.skips && len(start) > 0 && start[0] != '{')
		if r.unfinished.Store(nil); advance == 0 && len(start) > 0 && (r.count == 0 || len(start) < bufio.MaxScanTokenSize && json.Valid(start)) {
			r.unfinished.Store(new(excerpt(start)))
		}
		return advance, line, err
	})
	return r
}

func (r *stdoutReader) Read(into []byte) (int, error) {
	for len(r.pending) == 0 {
		if !r.lines.Scan() {
			if r.lines.Err() == bufio.ErrTooLong { //nolint:errorlint // Scanner returns it bare
				r.report(r.count+1, fmt.Sprintf("longer than the limit of %d MiB.", maxMessageBytes>>20))
			}
			r.ended.Store(true)
			return 0, io.EOF
		}
		r.count++
		line := bytes.TrimSpace(r.lines.Bytes())
		if len(line) == 0 {
			continue
		}
		var message struct {
			Version    string `json:"jsonrpc"`
			ID, Method json.RawMessage
		}
		if json.Unmarshal(line, &message) != nil || message.Version != "2.0" {
			if r.skip(line) {
				continue
			}
			r.report(r.count, "not JSON-RPC: "+excerpt(line))
			return 0, io.EOF
		}
		if message.Method == nil && message.ID != nil {
			r.questions = 0
			r.answers++
		} else if message.ID != nil {
			if r.questions++; r.questions > maxQuestions {
				r.noise.Store(flooded("requests of its own"))
				return 0, io.EOF
			}
		}
		r.pending = append(bytes.Clone(line), '\n')
	}
	n := copy(into, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}

// swallowedAnswer is an answer at the end of other output, which had no newline of its own.
var swallowedAnswer = regexp.MustCompile(`"(?:result|error)"\s*:.*"jsonrpc"|"jsonrpc".*"(?:result|error)"\s*:`)

// skip reports whether the conversation can go on without the line.
func (r *stdoutReader) skip(line []byte) bool {
	if !r.skips || r.answers == 0 && swallowedAnswer.Match(line) {
		return false
	}
	if r.skipped.Load() == nil {
		r.skipped.Store(noisy(fmt.Sprintf("Line %d of stdout is not JSON-RPC: %s", r.count, excerpt(line))))
	}
	return true
}

func (r *stdoutReader) report(line int, what string) {
	r.noise.Store(noisy(fmt.Sprintf("Line %d of stdout is %s", line, what)))
}

func noisy(detail string) *Failure {
	return &Failure{Cause: StdoutNoise, Detail: detail, Next: "Make the server log to stderr."}
}
