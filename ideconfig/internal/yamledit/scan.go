package yamledit

import (
	"bytes"
	"strings"
)

// scanner finds where the values lie in a file that the parser has accepted. The parser's own offsets are not exact.
// A mistake here harms no file, because each edit is parsed again and compared with what was meant.
type scanner struct {
	text
	at int
}

// scan is nil for a file that it cannot follow to its end.
func scan(data []byte) *node {
	s := &scanner{text: data}
	if bytes.HasPrefix(data, bom) {
		s.at = len(bom)
	}
	for s.skipTrivia(); s.peek() == '%' || s.isAtMarker("---"); s.skipTrivia() {
		s.at = s.lineEnd(s.at)
	}
	root := s.blockValue(-1, false)
	if s.skipTrivia(); !s.isAtEnd() {
		return nil
	}
	return root
}

// peek is 0 at the end of the file.
func (s *scanner) peek() byte { return s.byteAt(s.at) }

func (s *scanner) byteAt(at int) byte {
	if at >= len(s.text) {
		return 0
	}
	return s.text[at]
}

func isSpace(b byte) bool { return strings.IndexByte(" \t\r\n\x00", b) >= 0 }

func (s *scanner) isAtMarker(marker string) bool {
	return bytes.HasPrefix(s.text[s.at:], []byte(marker)) && isSpace(s.byteAt(s.at+len(marker))) && s.column(s.at) == 0
}

func (s *scanner) isAtEnd() bool {
	return s.at == len(s.text) || s.isAtMarker("---") || s.isAtMarker("...")
}

// isAtSign reports whether a dash or a colon is here, with a space after it.
func (s *scanner) isAtSign(sign byte) bool { return s.peek() == sign && isSpace(s.byteAt(s.at+1)) }

func (s *scanner) skipTrivia() {
	for s.at < len(s.text) {
		switch {
		case s.peek() == '#':
			s.at = s.lineEnd(s.at)
		case isSpace(s.peek()):
			s.at++
		default:
			return
		}
	}
}

// blockValue reads what follows a key or a dash in the column outer. After a key, a list may stand in that same column.
func (s *scanner) blockValue(outer int, followsKey bool) *node {
	before := s.at
	s.skipTrivia()
	column := s.column(s.at)
	isList := s.isAtSign('-')
	isInside := column > outer || followsKey && isList && column == outer
	switch {
	case s.isAtEnd() || !isInside:
		s.at = before
		return &node{style: empty, start: before, end: before}
	case s.skipMark():
		marked := s.blockValue(outer, followsKey)
		marked.isMarked = true
		return marked
	case isList:
		return s.block(blockList, s.dash)
	case s.isAtKey():
		return s.block(blockMapping, s.key)
	case s.peek() == '[' || s.peek() == '{':
		return s.flowValue()
	}
	return s.blockScalar(outer)
}

// block reads the slots that start in this column. readHead reads a key or a dash, if one is here.
func (s *scanner) block(kind style, readHead func() (slot, bool)) *node {
	block := &node{style: kind, start: s.at, end: s.at}
	for column := s.column(s.at); !s.isAtEnd() && s.column(s.at) == column; s.skipTrivia() {
		next, found := readHead()
		if !found {
			break
		}
		next.value = s.blockValue(column, kind == blockMapping)
		block.hasMerge = block.hasMerge || string(s.text[next.start:next.keyEnd]) == "<<"
		block.slots, block.end = append(block.slots, next), s.at
	}
	s.at = block.end
	return block
}

func (s *scanner) dash() (_ slot, found bool) {
	if !s.isAtSign('-') {
		return slot{}, false
	}
	s.at++
	return slot{start: s.at - 1, keyEnd: s.at - 1, head: s.at, comma: -1}, true
}

func (s *scanner) key() (_ slot, found bool) {
	start := s.at
	if s.isAtSign('-') || s.peek() == '[' || s.peek() == '{' {
		return slot{}, false
	}
	s.skipScalar(false)
	keyEnd := s.at
	s.skipBlanks()
	if !s.isAtSign(':') {
		return slot{}, false
	}
	s.at++
	return slot{start: start, keyEnd: keyEnd, head: s.at, comma: -1}, true
}

func (s *scanner) isAtKey() bool {
	ahead := *s
	_, found := ahead.key()
	return found
}

// flowValue reads a value in brackets, or one inside them.
func (s *scanner) flowValue() *node {
	value := &node{style: scalar, isMarked: s.peek() == '*'}
	for s.skipMark() {
		value.isMarked = true
		s.skipTrivia()
	}
	value.start = s.at
	switch s.peek() {
	case '[':
		value.style, value.slots = flowList, s.flowSlots()
	case '{':
		value.style, value.slots = flowMapping, s.flowSlots()
	default:
		s.skipScalar(true)
	}
	value.end = s.at
	return value
}

// flowSlots reads from an opening bracket to just after the closing one.
func (s *scanner) flowSlots() (slots []slot) {
	s.at++
	for s.skipTrivia(); s.at < len(s.text) && s.peek() != ']' && s.peek() != '}'; s.skipTrivia() {
		next := slot{start: s.at, head: s.at, comma: -1}
		next.value = s.flowValue()
		next.keyEnd = s.at
		if s.skipTrivia(); s.peek() == ':' {
			s.at++
			next.head = s.at
			s.skipTrivia()
			next.value = s.flowValue()
			s.skipTrivia()
		}
		if s.peek() == ',' {
			next.comma = s.at
			s.at++
		}
		s.at = max(s.at, next.start+1) // never stand still
		slots = append(slots, next)
	}
	s.at = min(s.at+1, len(s.text))
	return slots
}
