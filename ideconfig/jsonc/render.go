package jsonc

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"
)

// Object is a JSON object to be written, in the order of its members.
type Object []Member

// Member is a name with its value: an Object, a Verbatim, or anything that encoding/json can encode.
type Member struct {
	Name  string
	Value any
}

// Verbatim is JSON text that is written exactly as it is.
type Verbatim string

// layout is a file's habits, which new text follows. The zero layout writes on one line.
type layout struct{ newline, indent string }

func (d *Document) layout(inline bool) layout {
	if inline {
		return layout{}
	}
	habits := layout{newline: "\n", indent: "  "}
	if first := bytes.IndexByte(d.data, '\n'); first > 0 && d.data[first-1] == '\r' {
		habits.newline = "\r\n"
	}
	if members := d.Get().members(); len(members) > 0 {
		habits.indent = cmp.Or(d.indentAt(members[0].Name.StartOffset), habits.indent)
	}
	return habits
}

// Format writes value as it would appear at the top of a new file.
func Format(value any) string { return layout{newline: "\n", indent: "  "}.render(value, "") }

// render writes value for a line that is indented by margin.
func (l layout) render(value any, margin string) string {
	if l.newline == "" {
		margin = ""
	}
	switch value := value.(type) {
	case Verbatim:
		return string(value)
	case Object:
		if len(value) == 0 {
			return "{}"
		}
		lines := make([]string, len(value))
		for i, member := range value {
			lines[i] = l.newline + margin + l.indent + l.member(member, margin+l.indent)
		}
		return "{" + strings.Join(lines, ",") + l.newline + margin + "}"
	case []string:
		items := make([]string, len(value))
		for i, item := range value {
			items[i] = l.render(item, margin)
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(margin, l.indent)
	_ = encoder.Encode(value) // a failure leaves no value, which the parse after every edit reports
	return strings.ReplaceAll(strings.TrimSuffix(encoded.String(), "\n"), "\n", l.newline)
}

func (l layout) member(member Member, margin string) string {
	return l.render(member.Name, margin) + ": " + l.render(member.Value, margin)
}
