package tomledit

import (
	"bytes"
	"slices"

	"github.com/pelletier/go-toml/v2"
)

// statement is a table's header, a key with its value, or a member of an inline table.
type statement struct {
	path  []string
	table int // how much of path comes from the table that it stands in; all of it, for a header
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
	s := &scanner{text: text, tooDeepAt: -1, at: len(text) - len(bytes.TrimPrefix(text, bom))}
	var table []string
	for s.skipBlank(); s.at < len(text) && len(s.statements) <= maxStatements; s.skipBlank() {
		index, start := len(s.statements), len(bytes.TrimRight(text[:s.at], " \t"))
		if s.peek() == '[' {
			s.skip("[")
			keyStart := s.at
			table = s.key()
			s.statements = append(s.statements, statement{path: table, table: len(table), header: true, valueStart: keyStart, valueEnd: s.at})
		} else {
			s.keyValue(table, 0)
		}
		s.skipLine()
		s.statements[index].start, s.statements[index].end = start, s.at
	}
	return s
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

func (s *scanner) skipBlank() {
	for s.skip(" \t\r\n"); s.peek() == '#'; s.skip(" \t\r\n") {
		s.skipLine()
	}
}

func (s *scanner) key() (path []string) {
	for len(path) <= maxDepth {
		s.skip(" \t")
		start, name := s.at, struct{ K string }{}
		if quote := s.peek(); quote == '"' || quote == '\'' {
			s.skipString()
			_ = toml.Unmarshal(slices.Concat([]byte("K="), s.text[start:s.at]), &name) // the parser reports a bad one
		} else {
			s.skipTo(" \t\r\n.=]},")
			name.K = string(s.text[start:s.at])
		}
		path = append(path, name.K)
		if s.skip(" \t"); s.peek() != '.' {
			return path
		}
		s.advance(1)
	}
	s.giveUp()
	return path
}

func (s *scanner) giveUp() {
	if s.tooDeepAt < 0 {
		s.tooDeepAt, s.at = s.at, len(s.text)
	}
}

func (s *scanner) keyValue(table []string, depth int) {
	index, start := len(s.statements), s.at
	path := slices.Concat(table, s.key())
	s.skip("= \t")
	s.statements = append(s.statements, statement{path: path, table: len(table), start: start, valueStart: s.at, inline: depth > 0})
	s.value(path, depth)
	s.statements[index].valueEnd, s.statements[index].end = s.at, s.at
}

func (s *scanner) value(path []string, depth int) {
	switch opening := s.peek(); {
	case depth > maxDepth || len(path) > maxDepth:
		s.giveUp()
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

func (s *scanner) items(closing byte, item func()) {
	s.advance(1)
	for s.skipBlank(); s.at < len(s.text) && s.peek() != closing && len(s.statements) <= maxStatements; s.skipBlank() {
		before := s.at
		if s.peek() != ',' {
			item()
		}
		if s.at == before {
			s.advance(1)
		}
	}
	s.advance(1)
}

func (s *scanner) skipString() {
	quote := s.text[s.at : s.at+1]
	closing := quote
	if triple := bytes.Repeat(quote, 3); bytes.HasPrefix(s.text[s.at:], triple) {
		closing = triple
	}
	for s.advance(len(closing)); s.at < len(s.text) && !bytes.HasPrefix(s.text[s.at:], closing); s.advance(1) {
		if s.peek() == '\\' && quote[0] == '"' {
			s.advance(1)
		}
	}
	s.skip(string(quote)) // a multi-line string may end in quotes of its own
}
