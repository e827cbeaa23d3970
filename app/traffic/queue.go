package traffic

import (
	"bytes"
	"sync"
	"sync/atomic"
	"time"

	"mcpdesk/runtime/proxy"
)

const (
	// queueBytes may wait to be recorded. Lines that come on top of that are dropped.
	queueBytes = 4 << 20
	// lineOverhead is what a line costs in the queue, apart from its bytes.
	lineOverhead = 128
	// listingBytes is the size up to which a page of tools is also kept whole, for OnTools.
	listingBytes = 4 << 20
)

// line is one that has passed, and is not yet recorded.
type line struct {
	source      proxy.Source
	time        time.Time
	text        []byte
	isShortened bool
	// whole is set where a shortened line may be a listing of tools.
	whole []byte
}

// queue is all that a call waits for: its bytes are copied, and somebody else does the rest.
type queue struct {
	streams [proxy.FromProxy + 1]stream
	dropped atomic.Int64
	// filled gets a token when the first line comes, and not for those that follow.
	filled chan struct{}

	mu    sync.Mutex
	lines []line
	size  int
}

// stream gathers one source's chunks into lines.
type stream struct {
	mu        sync.Mutex
	start     []byte     // of the present line; nil once a long line is known to be no listing
	shortener *shortener // set once the line is too long
}

func (q *queue) tap(source proxy.Source, chunk []byte) {
	s := &q.streams[source]
	s.mu.Lock()
	defer s.mu.Unlock()
	for part := range bytes.Lines(chunk) {
		part, endsLine := bytes.CutSuffix(part, []byte("\n"))
		s.add(part)
		if endsLine {
			q.push(s.finish(source))
		}
	}
}

func (s *stream) add(part []byte) {
	if s.shortener == nil {
		s.start = append(s.start, part...)
		if len(s.start) > wholeBytes {
			s.beginShortening()
		}
		return
	}
	s.shortener.write(part)
	if s.start != nil && len(s.start)+len(part) <= listingBytes {
		s.start = append(s.start, part...)
	} else {
		s.start = nil
	}
}

func (s *stream) beginShortening() {
	s.shortener = &shortener{}
	s.shortener.write(s.start)
	if !bytes.Contains(s.start, []byte(`"tools"`)) || len(s.start) > listingBytes {
		s.start = nil
	}
}

func (s *stream) finish(source proxy.Source) line {
	finished := line{source: source, time: time.Now(), text: s.start}
	if s.shortener != nil {
		finished.text, finished.whole, finished.isShortened = s.shortener.kept, s.start, true
	}
	s.start, s.shortener = nil, nil
	return finished
}

// finishAll queues the lines that never got their newline.
func (q *queue) finishAll() {
	for source := range q.streams {
		q.tap(proxy.Source(source), []byte("\n"))
	}
}

func (q *queue) push(added line) {
	if len(bytes.TrimSpace(added.text)) == 0 {
		return
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.size > queueBytes {
		q.dropped.Add(1)
		return
	}
	q.size += len(added.text) + len(added.whole) + lineOverhead
	q.lines = append(q.lines, added)
	if len(q.lines) == 1 {
		select {
		case q.filled <- struct{}{}:
		default:
		}
	}
}

func (q *queue) take() []line {
	q.mu.Lock()
	defer q.mu.Unlock()
	taken := q.lines
	q.lines, q.size = nil, 0
	return taken
}
