package tomledit

import (
	"bytes"
	"slices"

	"github.com/pelletier/go-toml/v2"
)

// statement is a table's header, a key with its value, or a member of an inline table.
type statement struct {
	path       []string
	tableDepth int // how much of path comes from the table that it stands in; all of it, for a header
	// start and end take in whole lines, except for a member of an inline table.
	start, end           int
	valueStart, valueEnd int // of a header, its key
	header, inline       bool
}

// scanner finds where statements lie, which the parser does not tell. It runs before the parser, so it
// must end on any input; its findings count only for a valid file.
type scanner struct {
	text       []byte
	at         int
	statements []statement
	tooDeepAt  int
}

func scan(text []byte) *scanner {
	s := &scanner{text: text, tooDeepAt: -1}
	if bytes.HasPrefix(text, bom) {
		s.at = len(bom)
	}
	var table []string
	s.skipBlank()
	for s.hasMore() {
		index := len(s.statements)
		lineStart := len(bytes.TrimRight(text[:s.at], " \t"))
		if s.peek() == '[' {
			table = s.header()
		} else {
			s.keyValue(table, 0)
		}
		s.skipLine()
		s.statements[index].start = lineStart
		s.statements[index].end = s.at
		s.skipBlank()
	}
	return s
}

// hasMore reports whether there is text left, and the limit on statements has not been passed.
func (s *scanner) hasMore() bool { return s.at < len(s.text) && len(s.statements) <= maxStatements }

// header scans a table's header, and returns its path.
func (s *scanner) header() []string {
	s.skip("[")
	keyStart := s.at
	path := s.key()
	s.statements = append(s.statements, statement{path: path, tableDepth: len(path), header: true, valueStart: keyStart, valueEnd: s.at})
	return path
}

func (s *scanner) peek() byte {
	if s.at >= len(s.text) {
		return 0
	}
	return s.text[s.at]
}

func (s *scanner) skip(these string) { s.at = len(s.text) - len(bytes.TrimLeft(s.text[s.at:], these)) }

func (s *scanner) skipTo(these string) {
	if length := bytes.IndexAny(s.text[s.at:], these); length >= 0 {
		s.at += length
	} else {
		s.at = len(s.text)
	}
}

func (s *scanner) advance(by int) { s.at = min(s.at+by, len(s.text)) }

func (s *scanner) skipLine() {
	s.skipTo("\n")
	s.advance(1)
}

// skipBlank skips spaces, line breaks and comments.
func (s *scanner) skipBlank() {
	s.skip(" \t\r\n")
	for s.peek() == '#' {
		s.skipLine()
		s.skip(" \t\r\n")
	}
}

// key scans a key, which may have several parts with dots between them.
func (s *scanner) key() (path []string) {
	for len(path) <= maxDepth {
		s.skip(" \t")
		path = append(path, s.keyPart())
		s.skip(" \t")
		if s.peek() != '.' {
			return path
		}
		s.advance(1)
	}
	s.stopTooDeep()
	return path
}

func (s *scanner) keyPart() string {
	start := s.at
	if first := s.peek(); first != '"' && first != '\'' {
		s.skipTo(" \t\r\n.=]},")
		return string(s.text[start:s.at])
	}
	s.skipString()
	// A quoted key is written as a string is, so the parser can decode it as a value. It reports a bad one later.
	var decoded struct{ Key string }
	_ = toml.Unmarshal(slices.Concat([]byte("Key="), s.text[start:s.at]), &decoded)
	return decoded.Key
}

func (s *scanner) stopTooDeep() {
	if s.tooDeepAt < 0 {
		s.tooDeepAt = s.at
		s.at = len(s.text)
	}
}

// keyValue scans a key and its value. depth counts the inline tables and arrays around it.
func (s *scanner) keyValue(table []string, depth int) {
	start := s.at
	path := slices.Concat(table, s.key())
	s.skip("= \t")
	// The statement is added first, so that it comes before those inside its value.
	index := len(s.statements)
	s.statements = append(s.statements, statement{path: path, tableDepth: len(table), start: start, valueStart: s.at, inline: depth > 0})
	s.value(path, depth)
	s.statements[index].valueEnd = s.at
	s.statements[index].end = s.at
}

func (s *scanner) value(path []string, depth int) {
	opening := s.peek()
	switch {
	case depth > maxDepth || len(path) > maxDepth:
		s.stopTooDeep()
	case opening == '"' || opening == '\'':
		s.skipString()
	case opening == '[':
		s.items(']', func() { s.value(slices.Concat(path, []string{inArray}), depth+1) })
	case opening == '{':
		s.items('}', func() { s.keyValue(path, depth+1) })
	default:
		start := s.at
		s.skipTo(",]}#\r\n")
		s.at = start + len(bytes.TrimRight(s.text[start:s.at], " \t"))
	}
}

// inArray stands in a path for an array's item, which no edit goes into.
const inArray = "\x00"

// items scans an array or an inline table up to its closing bracket. scanItem scans each item.
func (s *scanner) items(closing byte, scanItem func()) {
	s.advance(1)
	s.skipBlank()
	for s.hasMore() && s.peek() != closing {
		before := s.at
		if s.peek() != ',' {
			scanItem()
		}
		if s.at == before { // a comma, or a character that starts no item
			s.advance(1)
		}
		s.skipBlank()
	}
	s.advance(1)
}

func (s *scanner) skipString() {
	quote := s.text[s.at : s.at+1]
	closing := quote
	if triple := bytes.Repeat(quote, 3); bytes.HasPrefix(s.text[s.at:], triple) {
		closing = triple
	}
	s.advance(len(closing))
	for s.at < len(s.text) && !bytes.HasPrefix(s.text[s.at:], closing) {
		if s.peek() == '\\' && quote[0] == '"' {
			s.advance(1)
		}
		s.advance(1)
	}
	s.skip(string(quote)) // a multi-line string may end in quotes of its own
}
