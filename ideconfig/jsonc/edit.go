package jsonc

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/tailscale/hujson"
)

// Set returns the document with value at path. It makes the objects that lead there if they are missing.
// A new member goes first in its object, where it needs no change to any existing line.
func (d *Document) Set(value any, path ...string) (*Document, error) {
	if d.blank {
		return d.setInBlank(value, path)
	}
	parent := d.Get()
	inline := false // whether the innermost object that has members keeps the first on its brace's line
	for i, name := range path {
		if !parent.IsObject() {
			return nil, parent.ErrorAt(fmt.Sprintf("%q must be an object, in braces", path[i-1]))
		}
		if parent.HasMembers() {
			inline = d.text[d.skipToLineEnd(parent.node.StartOffset+1)] != '\n'
		}
		child := parent.Get(name)
		if !child.Exists() {
			return Parse(d.insert(parent, Member{name, nest(value, path[i+1:])}, inline))
		}
		parent = child
	}
	start, end := parent.node.StartOffset, parent.node.EndOffset
	if words, isList := value.([]string); isList && parent.IsArray() {
		value = Verbatim(d.listOf(parent).Rewritten(words))
	}
	text := d.layout(inline).render(value, d.indentAt(start))
	return Parse(splice(d.data, start, end, text))
}

func (d *Document) setInBlank(value any, path []string) (*Document, error) {
	layout := d.layout(false)
	text := layout.render(nest(value, path), "") + layout.newline
	if before := bytes.TrimPrefix(d.data, bom); len(before) > 0 && !bytes.HasSuffix(before, []byte("\n")) {
		text = layout.newline + text
	}
	return Parse(slices.Concat(d.data, []byte(text)))
}

// nest wraps value in one object for each name of path.
func nest(value any, path []string) any {
	for _, name := range slices.Backward(path) {
		value = Object{{name, value}}
	}
	return value
}

func (d *Document) insert(object Value, member Member, inline bool) []byte {
	opening, closing := object.node.StartOffset, object.node.EndOffset-1
	layout := d.layout(inline)
	outer := d.indentAt(opening)
	indent := outer + layout.indent
	comma := ""
	if members := object.members(); len(members) > 0 {
		indent = d.indentAt(members[0].Name.StartOffset)
		comma = ","
	}
	text := layout.member(member, indent) + comma
	if inline {
		return splice(d.data, opening+1, opening+1, text)
	}
	// A comment on the brace's line stays on that line.
	at := d.skipToLineEnd(opening + 1)
	if at == closing {
		return splice(d.data, at, at, layout.newline+indent+text+layout.newline+outer)
	}
	at = d.lineBreakStart(at)
	return splice(d.data, at, at, layout.newline+indent+text)
}

// Rename returns the document with another name for the member at path, if it has that member.
func (d *Document) Rename(to string, path ...string) (*Document, error) {
	last := len(path) - 1
	parent := d.Get(path[:last]...)
	index := parent.indexOf(path[last])
	if index < 0 {
		return d, nil
	}
	name := parent.members()[index].Name
	return Parse(splice(d.data, name.StartOffset, name.EndOffset, Format(to)))
}

// Join returns the document with one object at path, which has the members of every object of that name there.
func (d *Document) Join(path ...string) (*Document, error) {
	parentPath, name := path[:len(path)-1], path[len(path)-1]
	parent, kept := d.Get(parentPath...), d.Get(path...)
	first := slices.IndexFunc(parent.members(), func(member hujson.ObjectMember) bool { return nameOf(member) == name })
	if first == parent.indexOf(name) || !kept.IsObject() {
		return d, nil
	}
	earlier := Value{document: d, node: &parent.members()[first].Value}
	if !earlier.IsObject() {
		return nil, earlier.ErrorAt(fmt.Sprintf("%q must be an object, in braces", name))
	}
	// Move the members of the first object into the last, and then go on with any others.
	inside := kept.node.StartOffset + 1
	grown, err := Parse(splice(d.data, inside, inside, d.insideOf(earlier)))
	if err != nil {
		return nil, err
	}
	joined, err := Parse(grown.remove(grown.Get(parentPath...), first))
	if err != nil {
		return nil, err
	}
	if !kept.HasMembers() && earlier.HasMembers() {
		joined, err = joined.withoutLastComma(path)
		if err != nil {
			return nil, err
		}
	}
	return joined.Join(path...)
}

// insideOf is the text between an object's braces, with a comma after its last member, so that more may follow.
func (d *Document) insideOf(object Value) string {
	start, closing := object.node.StartOffset+1, object.node.EndOffset-1
	inside := d.data[start:closing]
	if members := object.members(); len(members) > 0 {
		end := members[len(members)-1].Value.EndOffset
		if d.text[d.skipTrivia(end)] != ',' {
			inside = splice(inside, end-start, end-start, ",")
		}
	}
	trimmed := bytes.TrimRight(inside, " \t\r\n")
	lastLine := trimmed[bytes.LastIndexByte(trimmed, '\n')+1:]
	if bytes.Contains(lastLine, []byte("//")) {
		return string(inside) // a comment needs its line's end
	}
	return string(trimmed)
}

func (d *Document) withoutLastComma(path []string) (*Document, error) {
	members := d.Get(path...).members()
	comma := d.skipTrivia(members[len(members)-1].Value.EndOffset)
	return Parse(splice(d.data, comma, comma+1, ""))
}

// Delete returns the document without the member at path, and without any others of the same name there.
func (d *Document) Delete(path ...string) (*Document, error) {
	last := len(path) - 1
	parent := d.Get(path[:last]...)
	index := parent.indexOf(path[last])
	if index < 0 {
		return d, nil
	}
	shorter, err := Parse(d.remove(parent, index))
	if err != nil {
		return nil, err
	}
	return shorter.Delete(path...)
}

// remove cuts one member out of an object, with one comma. Comments beside the member stay.
func (d *Document) remove(object Value, index int) []byte {
	member := object.members()[index]
	start, end := member.Name.StartOffset, member.Value.EndOffset
	comma := d.commaOf(object, index)
	if comma == end { // the comma follows at once, so one cut takes both
		start, end = d.widenCut(object, start, end+1)
		return splice(d.data, start, end, "")
	}
	start, end = d.widenCut(object, start, end)
	data := splice(d.data, start, end, "")
	if comma < 0 {
		return data
	}
	if comma > end {
		comma -= end - start // the cut has moved it
	}
	return splice(data, comma, comma+1, "")
}

// commaOf is the offset of the comma after a member, or else of the one before it. It is -1 if there is neither.
func (d *Document) commaOf(object Value, index int) int {
	members := object.members()
	if after := d.skipTrivia(members[index].Value.EndOffset); d.text[after] == ',' {
		return after
	}
	if index > 0 {
		return d.skipTrivia(members[index-1].Value.EndOffset)
	}
	return -1
}

// widenCut extends the span of a member over the spaces and the line break that would be left useless without it.
func (d *Document) widenCut(object Value, start, end int) (int, int) {
	inside, closing := object.node.StartOffset+1, object.node.EndOffset-1
	if len(object.members()) == 1 && isSpace(d.text[inside:start]) && isSpace(d.text[end:closing]) {
		return inside, closing
	}
	beforeIndent := len(bytes.TrimRight(d.text[:start], " \t")) - 1
	restOfLine, _, _ := bytes.Cut(d.text[end:], []byte("\n"))
	if d.text[beforeIndent] == '\n' && isSpace(restOfLine) { // the member has its lines to itself
		return d.lineBreakStart(beforeIndent), end
	}
	return start, end
}

// lineBreakStart is where the line break begins whose last byte is at.
func (d *Document) lineBreakStart(at int) int {
	if d.text[at-1] == '\r' {
		return at - 1
	}
	return at
}

// indentAt is the indentation of the line that holds offset.
func (d *Document) indentAt(offset int) string {
	lineStart := bytes.LastIndexByte(d.text[:offset], '\n') + 1
	line := bytes.TrimPrefix(d.data[lineStart:offset], bom)
	width := len(line) - len(bytes.TrimLeft(line, " \t"))
	return string(line[:width])
}

func isSpace(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }

func splice(data []byte, start, end int, text string) []byte {
	return slices.Concat(data[:start], []byte(text), data[end:])
}
