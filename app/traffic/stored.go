package traffic

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"iter"
	"os"
	"slices"
	"strings"
	"time"
)

// Cursor is how far the record has been read: the size of each of its files.
type Cursor map[string]int64

// stored is a session's files.
type stored struct {
	service  Service
	id       string
	segments []file // the newest first
	modified time.Time
	dropped  int64
	running  bool
	launch   Launch
}

// storedSessions opens no segment. The session that was written last comes first.
func (s Service) storedSessions() (sessions []*stored, _ error) {
	files, err := s.prune(s.bounds())
	byID := map[string]*stored{}
	for _, each := range files {
		session := byID[each.session]
		if session == nil {
			session = &stored{service: s, id: each.session, modified: each.modified}
			byID[each.session] = session
			sessions = append(sessions, session)
		}
		switch each.kind {
		case segmentFile:
			session.segments = append(session.segments, each)
		case droppedFile:
			session.dropped = max(session.dropped, each.number)
		case lockFile:
			session.running = s.isHeld(each)
		}
	}
	for _, session := range sessions {
		slices.SortFunc(session.segments, func(a, b file) int { return cmp.Compare(b.number, a.number) })
	}
	return sessions, err
}

// readLaunch reports false if no segment has one, as when a newer release wrote them.
func (s *stored) readLaunch() bool {
	return slices.ContainsFunc(s.segments, func(segment file) bool {
		opened, err := os.Open(s.service.path(segment))
		if err != nil {
			return false
		}
		defer opened.Close()
		header, _ := bufio.NewReader(opened).ReadString('\n') // half a header is not JSON
		launch, isKnownFormat := strings.CutPrefix(header, formatLine)
		return isKnownFormat && json.Unmarshal([]byte(launch), &s.launch) == nil
	})
}

func (s *stored) hasMoreThan(read Cursor) bool {
	return slices.ContainsFunc(s.segments, func(segment file) bool { return segment.size > read[segment.name()] })
}

// newestFirst yields the records that came after the cursor. It sets the launch's editor to the one that the
// session turned out to have, since the first records come before the editor has said its name.
func (s *stored) newestFirst(after Cursor) iter.Seq[record] {
	return func(yield func(record) bool) {
		isFirst := true
		for _, segment := range s.segments {
			for line := range s.linesOf(segment, after[segment.name()]) {
				read, ok := parseRecord(line)
				if ok && isFirst {
					s.launch.Editor, isFirst = read.editor, false
				}
				if ok && !yield(read) {
					return
				}
			}
		}
	}
}

// linesOf yields, backwards, the whole lines that end past an offset. A half-written last line is left for later.
func (s *stored) linesOf(segment file, after int64) iter.Seq[string] {
	return func(yield func(string) bool) {
		if segment.size <= after {
			return
		}
		text := s.read(segment)
		start := strings.LastIndexByte(text[:min(len(text), int(after))], '\n') + 1
		lines := strings.Split(text[start:], "\n")
		for _, line := range slices.Backward(lines[:len(lines)-1]) {
			if !yield(line) {
				return
			}
		}
	}
}

// read gives what the segment held when it was listed. One that has been deleted since is empty.
func (s *stored) read(segment file) string {
	opened, err := os.Open(s.service.path(segment))
	if err != nil {
		return ""
	}
	defer opened.Close()
	var text strings.Builder
	text.Grow(int(segment.size))
	_, _ = io.CopyN(&text, opened, segment.size) // the whole lines so far will do
	return text.String()
}

// entry is a record, with the outcome of its call.
type entry struct {
	record
	session *stored
	// isCall marks a request. Its outcome is its answer or its cancellation, or is nil.
	isCall  bool
	outcome *record
}

// entries is newestFirst, with each request given its outcome's status and time.
func (s *stored) entries(after Cursor) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		outcomes := map[int64]*record{}
		for read := range s.newestFirst(after) {
			next := entry{record: read, session: s}
			switch {
			case read.from == fromExit:
				s.running = false
				continue
			case read.isRequest():
				next.settle(outcomes[read.call])
				delete(outcomes, read.call)
			case read.call != 0 && outcomes[read.call] == nil:
				outcome := read
				outcomes[read.call] = &outcome
			}
			if !yield(next) {
				return
			}
		}
	}
}

func (e *entry) settle(outcome *record) {
	e.isCall, e.outcome = true, outcome
	switch {
	case outcome != nil:
		e.status, e.took = outcome.status, outcome.took
	case e.session.running:
		e.status = StatusPending
	default:
		e.status = StatusUnanswered
	}
}
