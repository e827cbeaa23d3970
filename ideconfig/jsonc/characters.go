package jsonc

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A web page or a word processor puts characters in text that look like quotes, spaces or nothing at all.
const (
	curlyDoubleQuotes = "“”„"
	curlySingleQuotes = "‘’"
	zeroWidth         = "\u200b\u200c\u200d\u2060\ufeff\u00ad\u200e\u200f"
)

func isSpecialSpace(r rune) bool { return r > unicode.MaxASCII && unicode.IsSpace(r) }

// describeOdd names a character that looks like another, or like nothing. It is empty for an ordinary one.
func describeOdd(r rune) string {
	switch {
	case strings.ContainsRune(curlyDoubleQuotes+curlySingleQuotes, r):
		return fmt.Sprintf("a curly quote (%U)", r)
	case strings.ContainsRune(zeroWidth, r):
		return fmt.Sprintf("a zero-width space (%U)", r)
	case r == '\u00a0' || r == '\u202f':
		return fmt.Sprintf("a no-break space (%U)", r)
	case isSpecialSpace(r):
		return fmt.Sprintf("a special space (%U)", r)
	}
	return ""
}

// OddCharacterIn names the first curly quote, special space or invisible character in text. It is empty if there is none.
func OddCharacterIn(text string) string {
	for _, r := range text {
		if name := describeOdd(r); name != "" {
			return name
		}
	}
	return ""
}

// PlainWord is text as it looks: without invisible characters, and without the spaces and curly quotes around it.
func PlainWord(text string) string {
	text = strings.TrimSpace(strings.Map(plainSpace, text))
	return strings.Trim(text, curlyDoubleQuotes+curlySingleQuotes)
}

// plainSpace is for strings.Map. It drops an invisible character, and makes a special space a plain one.
func plainSpace(r rune) rune {
	switch {
	case strings.ContainsRune(zeroWidth, r):
		return -1
	case isSpecialSpace(r):
		return ' '
	}
	return r
}

// IsUTF16 reports whether data starts with that encoding's byte order mark.
func IsUTF16(data []byte) bool {
	return bytes.HasPrefix(data, []byte{0xff, 0xfe}) || bytes.HasPrefix(data, []byte{0xfe, 0xff})
}

// BlameOddCharacter restates a parser's fault where its line has such a character in place of a quote or a space.
func BlameOddCharacter(fault *SyntaxError, data []byte, isTOML bool) *SyntaxError {
	lines := strings.Split(string(bytes.TrimPrefix(data, bom)), "\n")
	if fault.Line > len(lines) {
		return fault
	}
	line := lines[fault.Line-1]
	plain := string(straighten([]byte(line), isTOML, false))
	if plain == line && hasUnpairedQuote(line) {
		plain = string(straighten([]byte(line), isTOML, true))
	}
	// The first character that straightening has changed is the odd one.
	for at, r := range line {
		if !strings.HasPrefix(plain[min(at, len(plain)):], string(r)) {
			reason := describeOdd(r) + ", as text from a web page often has"
			return &SyntaxError{Line: fault.Line, Column: 1 + utf8.RuneCountInString(line[:at]), Reason: reason}
		}
	}
	return fault
}

func hasUnpairedQuote(line string) bool {
	return (strings.Count(line, `"`)-strings.Count(line, `\"`))%2 == 1
}

// Straightened gives the readings of data with plain quotes and spaces, the most cautious first. The text of
// strings and comments stays. The second reading lets a curly quote end a string that a plain one began.
func Straightened(data []byte, isTOML bool) [][]byte {
	return [][]byte{straighten(data, isTOML, false), straighten(data, isTOML, true)}
}

// straighten makes the quotes and spaces plain, outside strings and comments.
// With curlyEndsAny, a curly quote also ends a string that a plain one began.
func straighten(data []byte, isTOML, curlyEndsAny bool) []byte {
	rest := bytes.TrimPrefix(data, bom)
	plain := bytes.Clone(data[:len(data)-len(rest)])
	for len(rest) > 0 {
		token, length := straightenToken(rest, isTOML, curlyEndsAny)
		plain = append(plain, token...)
		rest = rest[length:]
	}
	return plain
}

// straightenToken reads the comment, string or single character that starts data. length is how much of data it was.
func straightenToken(data []byte, isTOML, curlyEndsAny bool) (plain []byte, length int) {
	if length := commentLength(data, isTOML); length > 0 {
		return data[:length], length
	}
	r, size := utf8.DecodeRune(data)
	if r == utf8.RuneError {
		return data[:size], size
	}
	quote, curlyEnds := quoteOf(r, isTOML)
	if quote == 0 {
		return []byte(strings.Map(plainSpace, string(r))), size
	}
	if r == rune(quote) && !curlyEndsAny {
		curlyEnds = ""
	}
	text, after := cutString(data[size:], quote, curlyEnds)
	return append([]byte{quote}, text...), len(data) - len(after)
}

// quoteOf gives the plain quote that r stands for, with its curly forms. It is zero if r begins no string.
func quoteOf(r rune, isTOML bool) (plain byte, curly string) {
	switch {
	case r == '"' || strings.ContainsRune(curlyDoubleQuotes, r):
		return '"', curlyDoubleQuotes
	case isTOML && (r == '\'' || strings.ContainsRune(curlySingleQuotes, r)):
		return '\'', curlySingleQuotes
	}
	return 0, ""
}

// cutString takes the rest of a string from data, and ends it with the plain quote.
func cutString(data []byte, quote byte, curly string) (text, after []byte) {
	for at := 0; at < len(data); {
		r, size := utf8.DecodeRune(data[at:])
		switch {
		case r == rune(quote) || strings.ContainsRune(curly, r):
			return append(bytes.Clone(data[:at]), quote), data[at+size:]
		case r == '\\' && quote == '"':
			size++ // skips the escaped character
		}
		at += size
	}
	return data, nil
}

func commentLength(data []byte, isTOML bool) int {
	var end string
	switch {
	case isTOML && data[0] == '#', !isTOML && bytes.HasPrefix(data, []byte("//")):
		end = "\n"
	case !isTOML && bytes.HasPrefix(data, []byte("/*")):
		end = "*/"
	default:
		return 0
	}
	if length := bytes.Index(data, []byte(end)); length >= 0 {
		return length + len(end)
	}
	return len(data)
}
