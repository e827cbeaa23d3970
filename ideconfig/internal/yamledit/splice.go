package yamledit

import (
	"bytes"
	"strings"

	"mcpdesk/ideconfig/jsonc"
)

// splicer changes a file's bytes. It knows nothing of what they mean.
type splicer struct {
	text
	layout layout
}

func (s splicer) appendToBlank(mapping jsonc.Value) text {
	lines := s.layout.lines(mapping, 0)
	if s.column(len(s.text)) == 0 {
		lines = strings.TrimPrefix(lines, s.layout.newline) + s.layout.newline
	}
	return s.spliced(len(s.text), len(s.text), lines)
}

// add puts the one member or item of addition last in the collection at a place.
func (s splicer) add(at place, addition jsonc.Value) text {
	collection := at.slot.value
	if collection.isBlock() {
		end := s.lineEnd(collection.end)
		return s.spliced(end, end, s.layout.lines(addition, s.column(collection.start)))
	}
	if len(collection.slots) == 0 && at.parent != nil {
		return s.replace(at, addition)
	}
	inBrackets := inline(addition)
	added := inBrackets[1 : len(inBrackets)-1]
	if len(collection.slots) == 0 {
		return s.spliced(collection.start+1, collection.start+1, added)
	}
	end := collection.slots[len(collection.slots)-1].value.end
	return s.spliced(end, end, ", "+added)
}

// replace writes another value at a place. A comment on the key's line stays.
func (s splicer) replace(at place, value jsonc.Value) text {
	old := at.slot.value
	if words, areWords := wordsIn(value); areWords && len(words) > 0 && len(old.slots) > 0 && at.value.IsArray() {
		return s.rewriteList(at, words)
	}
	wasShortFlow := old.isFlow() && len(old.slots) > 0 && !s.spansLines(old)
	if at.parent.isFlow() || wasShortFlow || old.style == scalar && !needsLines(value) {
		return s.spliced(old.start, old.end, quotedLike(s.text[old.start:old.end], value))
	}
	if at.parent.style == blockList {
		return s.spliced(old.start, old.end, s.layout.afterDash(value, s.column(old.start)))
	}
	keyLineEnd, end := s.lineEnd(at.slot.head), s.lineEnd(old.end)
	comment := string(s.text[at.slot.head:keyLineEnd])
	if old.start <= keyLineEnd {
		comment = string(s.text[old.end:end])
	}
	written := s.layout.afterKey(value, s.column(at.slot.start))
	if needsLines(value) {
		return s.spliced(at.slot.head, end, comment+written)
	}
	return s.spliced(at.slot.head, end, written+comment)
}

func (s splicer) spansLines(value *node) bool { return s.lineEnd(value.start) < value.end }

// remove cuts a slot out. The comments above it stay.
func (s splicer) remove(at place) text {
	if at.parent.isFlow() {
		return s.removeFromFlow(at)
	}
	start, end := at.slot.start, s.lineEnd(at.slot.value.end)
	isAlone := len(at.parent.slots) == 1
	switch {
	case !s.startsLine(start) && isAlone:
		return s.spliced(start, at.slot.value.end, emptyLike(at.parent))
	case !s.startsLine(start): // it shares its line with a dash
		if next := at.parent.slots[1].start; len(bytes.TrimSpace(s.text[end:next])) == 0 {
			end = next
		}
		return s.spliced(start, end, "")
	case s.previousLineEnd(start) == s.lineStart(start): // it is on the first line
		return s.spliced(s.lineStart(start), min(end+len(s.newline()), len(s.text)), "")
	}
	rest := s.spliced(s.previousLineEnd(start), end, "")
	if isAlone && at.depth > 1 {
		return rest.spliced(at.owner.head, at.owner.head, " "+emptyLike(at.parent))
	}
	return rest
}

func emptyLike(block *node) string {
	if block.style == blockList {
		return "[]"
	}
	return "{}"
}

// removeFromFlow cuts a slot out of brackets, with one comma.
func (s splicer) removeFromFlow(at place) text {
	start, end := at.slot.start, at.slot.value.end
	if at.slot.comma >= 0 {
		afterComma := bytes.TrimLeft(s.text[at.slot.comma+1:], " ")
		return s.spliced(start, len(s.text)-len(afterComma), "")
	}
	if at.index == 0 {
		return s.spliced(start, end, "")
	}
	comma := at.parent.slots[at.index-1].comma
	if comma < 0 {
		return s.text
	}
	between := strings.TrimRight(string(s.text[comma+1:start]), " ")
	return s.spliced(comma, end, between)
}

// transplant puts the lines of a slot in another file in place of the target's, and shifts them to its column.
func (s splicer) transplant(other text, source, target place) text {
	if !source.parent.isBlock() || !target.parent.isBlock() {
		return s.text
	}
	oldMargin := strings.Repeat(" ", other.column(source.slot.start))
	newMargin := strings.Repeat(" ", s.column(target.slot.start))
	lines := string(other[source.slot.head:other.lineEnd(source.slot.value.end)])
	lines = strings.ReplaceAll(lines, "\r\n", "\n")
	shifted := strings.Split(lines, "\n")
	for i, line := range shifted[1:] {
		if rest, isIndented := strings.CutPrefix(line, oldMargin); isIndented && line != "" {
			shifted[i+1] = newMargin + rest
		}
	}
	return s.spliced(target.slot.head, s.lineEnd(target.slot.value.end), strings.Join(shifted, s.layout.newline))
}
