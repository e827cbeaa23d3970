package yamledit

import "strings"

func (s *scanner) skipBlanks() {
	for s.peek() == ' ' || s.peek() == '\t' {
		s.at++
	}
}

// skipMark passes over an anchor or a tag, and reports whether one was here.
func (s *scanner) skipMark() bool {
	if s.peek() != '&' && s.peek() != '!' {
		return false
	}
	for !isSpace(s.peek()) {
		s.at++
	}
	return true
}

// skipScalar passes over a quoted text, or over a plain one as far as its line has it.
func (s *scanner) skipScalar(inFlow bool) {
	if quote := s.peek(); quote == '"' || quote == '\'' {
		s.skipQuoted(quote)
		return
	}
	end := s.at
	for ; !s.isAtEndOfPlain(inFlow); s.at++ {
		if !isSpace(s.peek()) {
			end = s.at + 1
		}
	}
	s.at = end
}

func (s *scanner) isAtEndOfPlain(inFlow bool) bool {
	here := s.peek()
	startsComment := here == '#' && s.at > 0 && isSpace(s.text[s.at-1])
	endsItem := inFlow && strings.IndexByte(",[]{}", here) >= 0
	return here == 0 || here == '\r' || here == '\n' || startsComment || endsItem || s.isAtSign(':')
}

func (s *scanner) skipQuoted(quote byte) {
	for s.at++; s.at < len(s.text); s.at++ {
		isEscape := quote == '"' && s.peek() == '\\' || quote == '\'' && s.peek() == quote && s.byteAt(s.at+1) == quote
		if isEscape {
			s.at++
		} else if s.peek() == quote {
			break
		}
	}
	s.at = min(s.at+1, len(s.text))
}

// blockScalar reads a text that may go on in the lines that are indented beyond the column outer.
func (s *scanner) blockScalar(outer int) *node {
	first := s.peek()
	value := &node{style: scalar, start: s.at, isMarked: first == '*'}
	isLiteral := first == '|' || first == '>'
	s.skipScalar(false)
	for value.end = s.at; first != '"' && first != '\''; value.end = s.at {
		s.at = s.lineEnd(s.at)
		for s.at < len(s.text) && isSpace(s.peek()) {
			s.at++
		}
		if s.isAtEnd() || s.column(s.at) <= outer || s.peek() == '#' && !isLiteral {
			break
		}
		if isLiteral {
			s.at = s.lineEnd(s.at)
		} else {
			s.skipScalar(false)
		}
	}
	s.at = value.end
	return value
}
