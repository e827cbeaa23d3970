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
	parent, inline := d.Get(), false
	for i, name := range path {
		if !parent.IsObject() {
			return nil, parent.ErrorAt(fmt.Sprintf("%q must be an object, in braces", path[i-1]))
		}
		if members := parent.members(); len(members) > 0 {
			inline = d.text[d.skipToLineEnd(parent.node.StartOffset+1)] != '\n'
		}
		child := parent.Get(name)
		if !child.Exists() {
			return Parse(d.insert(parent, Member{name, nest(value, path[i+1:])}, inline))
		}
		parent = child
	}
	start, end := parent.node.StartOffset, parent.node.EndOffset
	return Parse(splice(d.data, start, end, d.layout(inline).render(value, d.indentAt(start))))
}

func (d *Document) setInBlank(value any, path []string) (*Document, error) {
	layout := d.layout(false)
	text := layout.render(nest(value, path), "") + layout.newline
	if before := bytes.TrimPrefix(d.data, bom); len(before) > 0 && !bytes.HasSuffix(before, []byte("\n")) {
		text = layout.newline + text
	}
	return Parse(slices.Concat(d.data, []byte(text)))
}

func nest(value any, path []string) any {
	for _, name := range slices.Backward(path) {
		value = Object{{name, value}}
	}
	return value
}

func (d *Document) insert(object Value, member Member, inline bool) []byte {
	opening, closing := object.node.StartOffset, object.node.EndOffset-1
	layout, outer := d.layout(inline), d.indentAt(opening)
	indent, comma := outer+layout.indent, ""
	if members := object.members(); len(members) > 0 {
		indent, comma = d.indentAt(members[0].Name.StartOffset), ","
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

// Rename returns the document with another name for one of its top-level members, if it has that member.
func (d *Document) Rename(from, to string) (*Document, error) {
	index := d.Get().indexOf(from)
	if index < 0 {
		return d, nil
	}
	name := d.Get().members()[index].Name
	return Parse(splice(d.data, name.StartOffset, name.EndOffset, Format(to)))
}

// Join returns the document with one object at path, which has the members of every object of that name there.
func (d *Document) Join(path ...string) (*Document, error) {
	last := len(path) - 1
	parent, kept := d.Get(path[:last]...), d.Get(path...)
	index := slices.IndexFunc(parent.members(), func(member hujson.ObjectMember) bool { return nameOf(member) == path[last] })
	if index == parent.indexOf(path[last]) || !kept.IsObject() {
		return d, nil
	}
	earlier := Value{document: d, node: &parent.members()[index].Value}
	if !earlier.IsObject() {
		return nil, earlier.ErrorAt(fmt.Sprintf("%q must be an object, in braces", path[last]))
	}
	inside := kept.node.StartOffset + 1
	grown, err := Parse(splice(d.data, inside, inside, d.insideOf(earlier)))
	if err != nil {
		return nil, err
	}
	joined, err := Parse(grown.remove(grown.Get(path[:last]...), index))
	if err != nil {
		return nil, err
	}
	if len(kept.members()) == 0 && len(earlier.members()) > 0 {
		if joined, err = joined.withoutLastComma(path); err != nil {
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
	if trimmed := bytes.TrimRight(inside, " \t\r\n"); !bytes.Contains(trimmed[bytes.LastIndexByte(trimmed, '\n')+1:], []byte("//")) {
		return string(trimmed)
	}
	return string(inside) // a comment needs its line's end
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

func (d *Document) remove(object Value, index int) []byte {
	members := object.members()
	start, end := members[index].Name.StartOffset, members[index].Value.EndOffset
	comma := d.skipTrivia(end)
	if d.text[comma] != ',' {
		comma = -1
		if index > 0 {
			comma = d.skipTrivia(members[index-1].Value.EndOffset)
		}
	}
	if comma == end {
		end, comma = end+1, -1
	}

	inside, closing := object.node.StartOffset+1, object.node.EndOffset-1
	before := len(bytes.TrimRight(d.text[:start], " \t")) - 1
	switch {
	case len(members) == 1 && isSpace(d.text[inside:start]) && isSpace(d.text[end:closing]):
		start, end = inside, closing
	case d.text[before] == '\n' && isSpace(d.text[end:end+bytes.IndexByte(d.text[end:], '\n')]):
		start = d.lineBreakStart(before) // the member had its lines to itself
	}

	data := splice(d.data, start, end, "")
	if comma > end {
		comma -= end - start
	}
	if comma >= 0 {
		data = splice(data, comma, comma+1, "")
	}
	return data
}

// lineBreakStart is where the line break begins whose last byte is at.
func (d *Document) lineBreakStart(at int) int {
	if d.text[at-1] == '\r' {
		return at - 1
	}
	return at
}

func (d *Document) indentAt(offset int) string {
	line := bytes.TrimPrefix(d.data[bytes.LastIndexByte(d.text[:offset], '\n')+1:offset], bom)
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

func isSpace(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }

func splice(data []byte, start, end int, text string) []byte {
	return slices.Concat(data[:start], []byte(text), data[end:])
}
