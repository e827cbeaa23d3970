package registry

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// fold drops letter case and accents, and puts one space for each run of spaces, tabs and line breaks.
func fold(text string) string {
	withoutAccents := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
	return strings.Join(strings.Fields(withoutAccents), " ")
}

// Search gives the best of the rows that have every word in their name, title or description, and how many have.
func (c *Copy) Search(query string, most int) (best []Row, total int) {
	type match struct {
		line  *indexLine
		score int
	}
	var matches []match
	words := strings.Fields(fold(query))
	for i := range c.index {
		if score := c.index[i].score(words); score > 0 {
			matches = append(matches, match{&c.index[i], score})
		}
	}
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(b.score-a.score, len(a.line.name)-len(b.line.name), a.line.offset-b.line.offset)
	})
	for _, each := range matches[:min(most, len(matches))] {
		best = append(best, decodeRow(c.rawAt(*each.line)))
	}
	return best, len(matches)
}

// codeHost starts the name of every server that is published from an account there, and so says nothing about any.
const codeHost = "io.github."

// score is zero unless the row has every word. The server's own name counts most, then its publisher's, then the description.
func (l *indexLine) score(words []string) int {
	if l.status == Deleted {
		return 0
	}
	publisher, own, _ := strings.Cut(strings.TrimPrefix(l.name, codeHost), "/")
	total := 1
	for _, word := range words {
		score := 8*fit(own, word) + 3*fit(publisher, word) + fit(l.about, word)
		if score == 0 && (len(word) <= len(codeHost) || !strings.Contains(l.name, word)) {
			return 0
		}
		if word == l.name || strings.Contains(own, word) && isOnlyWord(own, word) {
			score += 30
		}
		total += 2 * max(score, 1)
	}
	if l.status == Deprecated {
		return max(1, total/4)
	}
	return total
}

// fit is 4 for a whole word of the text, 2 for the start of one, 1 for any other part, and 0 for none.
func fit(text, word string) (best int) {
	isInWord := func(at int) bool {
		return at >= 0 && at < len(text) && (text[at] >= 'a' && text[at] <= 'z' || text[at] >= '0' && text[at] <= '9')
	}
	for from := 0; best < 4; from++ {
		at := strings.Index(text[from:], word)
		if at < 0 {
			break
		}
		switch from += at; {
		case isInWord(from - 1):
			best = max(best, 1)
		case isInWord(from + len(word)):
			best = 2
		default:
			best = 4
		}
	}
	return best
}

// isOnlyWord reports whether a name has nothing but the word, and such as "mcp-" and "-server".
func isOnlyWord(name, word string) bool {
	before, after, _ := strings.Cut(name, word)
	return strings.Trim(strings.ReplaceAll(strings.ReplaceAll(before+after, "mcp", ""), "server", ""), "-_") == ""
}
