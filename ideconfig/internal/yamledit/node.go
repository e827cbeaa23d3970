package yamledit

import (
	"bytes"
	"slices"
)

// style is the way in which a value is written.
type style int

const (
	empty  style = iota // nothing follows the key
	scalar              // also an alias
	blockMapping
	blockList
	flowMapping // in braces
	flowList    // in square brackets
)

// node is where a value lies in the file. Its end is before any comment that follows it.
type node struct {
	style      style
	start, end int
	slots      []slot
	// isMarked says that it has an anchor or a tag, or is an alias. hasMerge says that it has the key <<.
	isMarked, hasMerge bool
}

// slot is one key of a mapping with its value, or one item of a list.
type slot struct {
	start  int // of the key, the dash, or an item in brackets
	keyEnd int
	head   int // just after the colon or the dash
	value  *node
	comma  int // the offset of the comma after it, or -1
}

func (n *node) isBlock() bool { return n.style == blockMapping || n.style == blockList }

func (n *node) isFlow() bool { return n.style == flowMapping || n.style == flowList }

// hasMarks reports whether the value, or any inside it, has an anchor, an alias or a tag.
func (n *node) hasMarks() bool {
	return n.isMarked || slices.ContainsFunc(n.slots, func(s slot) bool { return s.value.hasMarks() })
}

// text is a file's bytes, with ways to find their lines.
type text []byte

func (t text) lineStart(at int) int {
	start := bytes.LastIndexByte(t[:at], '\n') + 1
	if start == 0 && at >= len(bom) && bytes.HasPrefix(t, bom) {
		return len(bom)
	}
	return start
}

// lineEnd is where the line break after at begins, or the end of the file.
func (t text) lineEnd(at int) int {
	length := bytes.IndexAny(t[at:], "\r\n")
	if length < 0 {
		return len(t)
	}
	return at + length
}

// previousLineEnd is where the line break before at begins. On the first line it is the line's start.
func (t text) previousLineEnd(at int) int {
	before := bytes.TrimSuffix(t[:t.lineStart(at)], []byte("\n"))
	return len(bytes.TrimSuffix(before, []byte("\r")))
}

func (t text) column(at int) int { return at - t.lineStart(at) }

// startsLine reports whether only spaces stand before at on its line.
func (t text) startsLine(at int) bool { return len(bytes.TrimSpace(t[t.lineStart(at):at])) == 0 }

func (t text) newline() string {
	if first := bytes.IndexByte(t, '\n'); first > 0 && t[first-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

func (t text) spliced(start, end int, replacement string) text {
	return slices.Concat(t[:start], []byte(replacement), t[end:])
}
