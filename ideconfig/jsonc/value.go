package jsonc

import (
	"bytes"
	"encoding/json"
	"iter"
	"slices"
	"unicode/utf8"

	"github.com/tailscale/hujson"
)

// Value is a part of a Document. The zero Value is a part that is missing.
type Value struct {
	document *Document
	node     *hujson.Value
}

// Get follows a path of member names. Where a name is repeated the last one counts, as in editors.
func (d *Document) Get(path ...string) Value {
	return Value{document: d, node: &d.root}.Get(path...)
}

// Get follows a path of member names from v.
func (v Value) Get(path ...string) Value {
	for _, name := range path {
		index := v.indexOf(name)
		if index < 0 {
			return Value{}
		}
		v.node = &v.members()[index].Value
	}
	return v
}

// Exists reports whether the file has this part.
func (v Value) Exists() bool { return v.node != nil }

// IsObject reports whether v is an object.
func (v Value) IsObject() bool { return v.Exists() && v.node.Value.Kind() == '{' }

// IsArray reports whether v is an array.
func (v Value) IsArray() bool { return v.Exists() && v.node.Value.Kind() == '[' }

// HasMembers reports whether v is an object that is not empty.
func (v Value) HasMembers() bool { return len(v.members()) > 0 }

// Members yields an object's members in the file's order, repeated names included.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		members := v.members()
		for i := range members {
			if !yield(nameOf(members[i]), Value{document: v.document, node: &members[i].Value}) {
				return
			}
		}
	}
}

// Items lists an array's items. Anything else has none.
func (v Value) Items() (items []Value) {
	if !v.IsArray() {
		return nil
	}
	elements := v.node.Value.(*hujson.Array).Elements
	for i := range elements {
		items = append(items, Value{document: v.document, node: &elements[i]})
	}
	return items
}

// Text is v as the file spells it, with any comments inside it.
func (v Value) Text() Verbatim {
	if !v.Exists() {
		return ""
	}
	return Verbatim(v.document.data[v.node.StartOffset:v.node.EndOffset])
}

// Decode is json.Unmarshal of v. A missing part leaves target alone.
func (v Value) Decode(target any) error {
	if !v.Exists() {
		return nil
	}
	plain := v.node.Clone()
	plain.Minimize()
	return json.Unmarshal(plain.Pack(), target)
}

// ErrorAt reports a fault at the place where v starts.
func (v Value) ErrorAt(reason string) error { return v.document.errorAt(v.node.StartOffset, reason) }

func (v Value) members() []hujson.ObjectMember {
	if !v.IsObject() {
		return nil
	}
	return v.node.Value.(*hujson.Object).Members
}

// indexOf is the position of the last member of that name, or -1.
func (v Value) indexOf(name string) int {
	for i, member := range slices.Backward(v.members()) {
		if isNamed(member, name) {
			return i
		}
	}
	return -1
}

func nameOf(member hujson.ObjectMember) string { return member.Name.Value.(hujson.Literal).String() }

// isNamed decodes only a name with an escape in it, as looking members up is most of the work of reading a file.
func isNamed(member hujson.ObjectMember, name string) bool {
	quoted := member.Name.Value.(hujson.Literal)
	if bytes.IndexByte(quoted, '\\') >= 0 || !utf8.Valid(quoted) {
		return nameOf(member) == name
	}
	return string(quoted[1:len(quoted)-1]) == name
}
