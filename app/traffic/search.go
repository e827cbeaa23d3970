package traffic

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// search finds a text in any letter case, without making a copy of each body in lower case.
type search struct {
	// plain is the text as it was typed, and escaped as it is spelt inside a JSON string.
	plain, escaped string
}

func newSearch(text string) search {
	quoted := encode(text)
	return search{escaped: quoted[1 : len(quoted)-1], plain: text}
}

func (s search) finds(e entry) bool {
	return s.plain == "" || s.isIn(e.body) || e.outcome != nil && s.isIn(e.outcome.body)
}

func (s search) isIn(body string) bool {
	return containsFold(body, s.plain) || s.escaped != s.plain && containsFold(body, s.escaped)
}

func containsFold(body, part string) bool {
	first, _ := utf8.DecodeRuneInString(part)
	for _, start := range [...]rune{unicode.ToLower(first), unicode.ToUpper(first)} {
		for rest := body; ; rest = rest[1:] {
			at := strings.IndexRune(rest, start)
			if at < 0 || len(rest)-at < len(part) {
				break
			}
			rest = rest[at:]
			if strings.EqualFold(rest[:len(part)], part) {
				return true
			}
		}
	}
	return false
}
