package jsonc

import (
	"bytes"

	"github.com/tailscale/hujson"
)

// SetAsIn is Set for a member that an earlier version of the file had. It goes back to its old place:
// under the comment that stood above it, or else before the members that followed it.
func (d *Document) SetAsIn(earlier *Document, value any, path ...string) (*Document, error) {
	last := len(path) - 1
	object, formerObject := d.Get(path[:last]...), earlier.Get(path[:last]...)
	formerIndex := formerObject.indexOf(path[last])
	if formerIndex < 0 || !object.IsObject() || object.Get(path[last]).Exists() {
		return d.Set(value, path...)
	}
	comment := earlier.commentAbove(formerObject, formerIndex)
	index, lineEnd := d.findComment(object, comment)
	if index < 0 {
		index = successorIn(object, formerObject.members()[formerIndex+1:])
		lineEnd = d.skipToLineEnd(d.gapStart(object, index))
	}
	if d.text[lineEnd] != '\n' { // the object is on one line
		return d.Set(value, path...)
	}

	layout, indent := d.layout(false), earlier.indentAt(formerObject.members()[formerIndex].Name.StartOffset)
	text := layout.newline + indent + layout.member(Member{path[last], value}, indent)
	at, members := d.lineBreakStart(lineEnd), object.members()
	if len(members) == 0 {
		return Parse(splice(d.data, at, at, text))
	}
	lastEnd := members[len(members)-1].Value.EndOffset
	if index < len(members) || d.text[d.skipTrivia(lastEnd)] == ',' {
		return Parse(splice(d.data, at, at, text+","))
	}
	return Parse(splice(splice(d.data, at, at, text), lastEnd, lastEnd, ","))
}

// gapStart is where the spaces and comments begin that stand before a member, or before the closing brace.
func (d *Document) gapStart(object Value, index int) int {
	if index == 0 {
		return object.node.StartOffset + 1
	}
	end := object.members()[index-1].Value.EndOffset
	if comma := d.skipTrivia(end); d.text[comma] == ',' {
		return comma + 1
	}
	return end
}

// commentAbove is the last line of comment that has a line to itself above a member. Most have none.
func (d *Document) commentAbove(object Value, index int) []byte {
	start := d.skipToLineEnd(d.gapStart(object, index))
	gap := bytes.TrimSpace(d.text[start:object.members()[index].Name.StartOffset])
	return bytes.TrimSpace(gap[bytes.LastIndexByte(gap, '\n')+1:])
}

// findComment gives the index of the member before which the comment stands, or -1, and the end of the comment's line.
func (d *Document) findComment(object Value, comment []byte) (index, lineEnd int) {
	for index := range len(object.members()) + 1 {
		start := d.gapStart(object, index)
		for at := d.skipToLineEnd(start); len(comment) > 0 && d.text[at] == '\n'; {
			end := d.skipToLineEnd(at + 1)
			if bytes.HasSuffix(bytes.TrimSpace(d.text[at:end]), comment) {
				return index, end
			}
			at = end
		}
	}
	return -1, 0
}

// successorIn is the index of the first of the followers that the object has. Without one, it is the object's end.
func successorIn(object Value, followers []hujson.ObjectMember) int {
	for _, follower := range followers {
		if index := object.indexOf(nameOf(follower)); index >= 0 {
			return index
		}
	}
	return len(object.members())
}
