package traffic

import (
	"bytes"
	"unicode/utf8"

	"mcpdesk/runtime/redact"
)

const (
	// wholeBytes is the size up to which a line is recorded whole.
	wholeBytes = 64 << 10
	// keptTextBytes is what stays of each text in a longer message.
	keptTextBytes = 2 << 10
	// mostShortenedBytes bounds even a message that is nested without end.
	mostShortenedBytes = 4 * wholeBytes
)

// shortener cuts a JSON value down as it streams past, and leaves it valid.
// It cuts long texts, and then the ends of inner lists and objects. The outermost members stay, as the id may come last.
type shortener struct {
	kept  []byte
	depth int
	// skipsFrom is the depth of the list or object whose remaining parts are left out, or 0.
	skipsFrom int

	inText    bool
	textStart int  // in kept
	textIsCut bool // or is being skipped
	// escapeLeft counts the bytes that the present escape still needs. It is -1 just after the backslash.
	escapeLeft int
}

func (s *shortener) write(chunk []byte) {
	for _, next := range chunk {
		switch {
		case !s.inText:
			s.takeOutsideText(next)
		case !s.textIsCut || s.escapeLeft != 0 || next == '"' || next == '\\': // the rest of a cut text is passed over quickly
			s.takeInText(next)
		}
	}
}

func (s *shortener) takeInText(next byte) {
	isInEscape := s.escapeLeft != 0
	switch {
	case s.escapeLeft < 0 && next == 'u':
		s.escapeLeft = 4
	case s.escapeLeft < 0:
		s.escapeLeft = 0
	case isInEscape:
		s.escapeLeft--
	case next == '\\':
		s.escapeLeft = -1
	case next == '"':
		s.inText = false
		s.keep(next)
		return
	}
	if s.textIsCut {
		return
	}
	if len(s.kept)-s.textStart > keptTextBytes && !isInEscape && utf8.RuneStart(next) {
		s.kept = append(s.kept, redact.CutMark...)
		s.textIsCut = true
		return
	}
	s.keep(next)
}

func (s *shortener) takeOutsideText(next byte) {
	switch next {
	case '"':
		s.inText, s.textStart, s.textIsCut = true, len(s.kept), s.skipsFrom > 0
	case '{', '[':
		s.depth++
	case '}', ']':
		if s.depth == s.skipsFrom {
			s.skipsFrom = 0
		}
		s.depth--
	case ',':
		if s.skipsFrom == 0 && len(s.kept) > s.room() {
			s.skipsFrom = s.depth
		}
	}
	s.keep(next)
}

// room is larger further out, where a message has its id, and a result its isError.
func (s *shortener) room() int {
	level := s.depth
	if bytes.HasPrefix(s.kept, []byte("[")) {
		level-- // a batch
	}
	switch {
	case level <= 1:
		return 3 * wholeBytes
	case level == 2:
		return 2 * wholeBytes
	}
	return wholeBytes
}

func (s *shortener) keep(next byte) {
	if s.skipsFrom == 0 && len(s.kept) < mostShortenedBytes {
		s.kept = append(s.kept, next)
	}
}
