// Package lines is the one reader of messages that come one on each line.
package lines

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// ErrTooLong comes with the start of a line that passes the limit. The next read skips the rest of it.
var ErrTooLong = errors.New("the line is too long")

// Reader keeps little more than its limit in memory, however long a line is.
type Reader struct {
	// OnPartial, if set, sees each line that has begun and not yet ended. It returns true to take the line as it is.
	OnPartial func(soFar []byte) bool

	from         *bufio.Reader
	limit        int
	skipsTheRest bool
}

// NewReader reads lines of up to limit bytes.
func NewReader(from io.Reader, limit int) *Reader {
	return &Reader{from: bufio.NewReaderSize(from, 64<<10), limit: limit}
}

// Next returns a line without its newline. The last line needs none.
func (r *Reader) Next() ([]byte, error) {
	var line []byte
	for {
		part, endsLine, err := r.readPart()
		if err != nil && len(line) > 0 {
			return line, nil
		}
		if err != nil {
			return nil, err
		}
		if r.skipsTheRest {
			r.skipsTheRest = !endsLine
			continue
		}
		line = append(line, part...)
		if len(line) > r.limit {
			r.skipsTheRest = !endsLine
			return line, ErrTooLong
		}
		if endsLine || r.OnPartial != nil && r.OnPartial(line) {
			return line, nil
		}
	}
}

// readPart waits only until some bytes have come, and takes them up to the next newline.
func (r *Reader) readPart() (part []byte, endsLine bool, err error) {
	if _, err := r.from.Peek(1); err != nil {
		return nil, false, err
	}
	arrived, _ := r.from.Peek(r.from.Buffered()) // they are in the buffer
	part, rest, endsLine := bytes.Cut(arrived, []byte("\n"))
	_, err = r.from.Discard(len(arrived) - len(rest))
	return part, endsLine, err
}
