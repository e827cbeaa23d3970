package wire

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"strconv"
	"time"

	"github.com/tmaxmax/go-sse"
)

// Event is one event of a stream. ID is that of the last event that had one.
type Event struct{ ID, Type, Data string }

// position is where a stream has got to, which is where it is resumed.
type position struct {
	lastEventID string
	retry       time.Duration // how long the server wants us to wait first, or 0
}

// pauseBeforeResuming follows the server's wish, within limits that keep it from making us spin or hang.
func (p position) pauseBeforeResuming() time.Duration {
	if p.retry == 0 {
		return retryInterval
	}
	return min(max(p.retry, 20*time.Millisecond), time.Minute)
}

// readEvents yields the events that have data, and keeps at up to date. An error comes last.
func readEvents(body io.Reader, at *position) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		body := untilLineEnd{io.TeeReader(body, &retryField{at: at})}
		for event, err := range sse.Read(body, &sse.ReadConfig{MaxEventSize: MaxMessageBytes}) {
			if errors.Is(err, bufio.ErrTooLong) {
				err = tooLarge()
			}
			if event.LastEventID != "" {
				at.lastEventID = event.LastEventID
			}
			isEmpty := err == nil && event.Data == ""
			if !isEmpty && !yield(Event{ID: at.lastEventID, Type: event.Type, Data: event.Data}, err) {
				return
			}
		}
	}
}

// untilLineEnd reads on to the end of a line. sse.Read scans an event anew after each read,
// which takes quadratic time for a large one that arrives in small parts.
type untilLineEnd struct{ from io.Reader }

func (r untilLineEnd) Read(into []byte) (filled int, _ error) {
	for {
		count, err := r.from.Read(into[filled:])
		hasLineEnd := bytes.ContainsAny(into[filled:filled+count], "\r\n")
		filled += count
		if err != nil || hasLineEnd || filled == len(into) {
			return filled, err
		}
	}
}

// retryField watches a stream for its "retry:" lines, which sse.Read does not report.
type retryField struct {
	at        *position
	lineStart []byte
}

func (f *retryField) Write(more []byte) (int, error) {
	const longestLine = len("retry: 4294967295\r\n")
	for part := range bytes.Lines(more) {
		room := longestLine - len(f.lineStart)
		f.lineStart = append(f.lineStart, part[:min(room, len(part))]...)
		if bytes.HasSuffix(part, []byte("\n")) {
			f.note(f.lineStart)
			f.lineStart = f.lineStart[:0]
		}
	}
	return len(more), nil
}

func (f *retryField) note(line []byte) {
	value, isRetry := bytes.CutPrefix(line, []byte("retry:"))
	if !isRetry {
		return
	}
	if milliseconds, err := strconv.ParseUint(string(bytes.TrimSpace(value)), 10, 32); err == nil {
		f.at.retry = time.Duration(milliseconds) * time.Millisecond
	}
}

var errStreamEnded = &Failure{Cause: ConnectionBroke, Detail: "The server has ended its stream.", Next: "Restart this entry."}

// deliverStream hands on all that a lasting stream has, and returns why it ended. onOther gets the events that are no message.
func (in *inbox) deliverStream(body io.Reader, at *position, onOther func(Event)) error {
	if limit := in.options.SilenceLimit; limit > 0 {
		silence := time.AfterFunc(limit, func() { in.end(errStreamEnded) })
		defer silence.Stop()
		body = io.TeeReader(body, timerReset{silence, limit})
	}
	for event, err := range readEvents(body, at) {
		if CauseOf(err) != "" {
			return err
		}
		if message, err := Parse([]byte(event.Data)); err == nil {
			in.deliver(message)
		} else if onOther != nil {
			onOther(event)
		}
	}
	return errStreamEnded
}

// timerReset starts its timer afresh at each write.
type timerReset struct {
	timer *time.Timer
	limit time.Duration
}

func (t timerReset) Write(more []byte) (int, error) {
	t.timer.Reset(t.limit)
	return len(more), nil
}
