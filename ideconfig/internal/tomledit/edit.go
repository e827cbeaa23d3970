package tomledit

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"mcpdesk/ideconfig/jsonc"
)

// entryDepth is that of a server's entry, the one kind of value that gets a header of its own.
const entryDepth = 2

// Set returns the document with value at path. A new entry goes at the end of the file, and a new key first in its table.
func (d *Document) Set(value any, path ...string) (*Document, error) {
	for depth := 1; depth < len(path); depth++ {
		if parent := d.Get(path[:depth]...); parent.Exists() && !parent.IsObject() {
			return nil, d.ErrorAt(jsonc.Format(path[depth-1])+" must be a table", path[:depth]...)
		}
	}
	if i := slices.IndexFunc(d.statements, func(s statement) bool { return !s.header && slices.Equal(s.path, path) }); i >= 0 {
		return d.verified(splice(d.data, d.statements[i].valueStart, d.statements[i].valueEnd, inline(parsed(value))), path, true)
	}
	without, err := d.Delete(path...)
	if err != nil {
		return nil, err
	}
	return d.verified(without.insert(value, path), path, true)
}

func (d *Document) insert(value any, path []string) []byte {
	present := 0 // how much of path the file has
	for present < len(path)-1 && d.Get(path[:present+1]...).Exists() {
		present++
	}
	nested := value
	for _, name := range slices.Backward(path[present+1:]) {
		nested = jsonc.Object{{Name: name, Value: nested}}
	}
	member := func(from int) string { return key(path[from:present+1]) + " = " + inline(parsed(nested)) }

	for _, s := range d.statements {
		switch reaches := hasPrefix(s.path, path[:present]); {
		case present == 0 || !reaches || s.table > present:
		case !s.header && len(s.path) == present: // an inline table
			if bytes.ContainsRune(d.data[s.valueStart:s.valueEnd], '=') {
				return splice(d.data, s.valueStart+1, s.valueStart+1, " "+member(present)+",")
			}
			return splice(d.data, s.valueStart+1, s.valueStart+1, " "+member(present)+" ")
		case s.inline:
			return splice(d.data, s.start, s.start, member(s.table)+", ")
		case len(path) <= entryDepth:
		case s.header:
			return splice(d.data, s.end, s.end, d.lineBreakAfter(s.end)+d.indentAt(s.end)+member(present)+d.newline())
		default:
			return splice(d.data, s.start, s.start, d.indentAt(s.start)+member(s.table)+d.newline())
		}
	}
	if !parsed(value).IsObject() || len(path) > entryDepth {
		value, path = jsonc.Object{{Name: path[len(path)-1], Value: value}}, path[:len(path)-1]
	}
	return d.appended(table(parsed(value), path, d.newline()))
}

func (d *Document) appended(text string) []byte {
	if len(bytes.TrimPrefix(d.data, bom)) > 0 {
		text = d.lineBreakAfter(len(d.data)) + d.newline() + text
	}
	return slices.Concat(d.data, []byte(text))
}

// Tables is the text of the tables at and under path, with their comments, and with headers that say as instead.
func (d *Document) Tables(path, as []string) string {
	var text []byte
	copied := -1 // how far a table that is wanted has been
	for _, s := range d.statements {
		switch {
		case s.header && !hasPrefix(s.path, path):
			copied = -1
		case s.header:
			header := d.data[d.blankLineBefore(s.start):s.end]
			if !slices.Equal(path, as) {
				header = slices.Concat(d.data[d.blankLineBefore(s.start):s.valueStart], []byte(key(slices.Concat(as, s.path[len(path):]))), d.data[s.valueEnd:s.end])
			}
			text, copied = append(text, header...), s.end
		case copied >= 0 && !s.inline:
			text, copied = append(text, d.data[copied:s.end]...), s.end
		}
	}
	return strings.TrimLeft(string(text), "\r\n")
}

// SetTables is Set with the text from Tables.
func (d *Document) SetTables(text string, path ...string) (*Document, error) {
	without, err := d.Delete(path...)
	if err != nil {
		return nil, err
	}
	if !strings.HasSuffix(text, "\n") {
		text += d.newline()
	}
	return d.verified(without.appended(text), path, true)
}

// Delete returns the document without what is at path. A table goes with the comments between its keys.
func (d *Document) Delete(path ...string) (*Document, error) {
	if !d.Get(path...).Exists() {
		return d, nil
	}
	var spans [][2]int
	inTable := false
	for _, s := range d.statements {
		last, doomed := len(spans)-1, hasPrefix(s.path, path)
		switch {
		case s.header:
			if inTable = doomed; doomed {
				spans = append(spans, [2]int{d.blankLineBefore(s.start), s.end})
			}
		case !doomed, last >= 0 && s.end <= spans[last][1]:
		case inTable:
			spans[last][1] = s.end
		case s.inline: // one at a time, as each takes a comma with it
			start, end := d.withComma(s)
			shorter, err := Parse(splice(d.data, start, end, ""))
			if err == nil {
				shorter, err = shorter.Delete(path...)
			}
			if err != nil {
				return nil, d.cannotEdit(path)
			}
			return d.verified(shorter.data, path, false)
		default:
			spans = append(spans, [2]int{s.start, s.end})
		}
	}
	data := d.data
	for _, span := range slices.Backward(spans) {
		data = splice(data, span[0], span[1], "")
	}
	return d.verified(data, path, false)
}

// withComma is a member of an inline table, with the comma after it or else the one before.
func (d *Document) withComma(member statement) (start, end int) {
	before := bytes.TrimRight(d.data[:member.start], " \t")
	after := bytes.TrimLeft(d.data[member.end:], " \t")
	switch {
	case bytes.HasPrefix(after, []byte(",")):
		return len(before), len(d.data) - len(after) + 1
	case bytes.HasSuffix(before, []byte(",")):
		return len(before) - 1, member.end
	}
	return len(before), len(d.data) - len(after)
}

// verified lets an edit through only if the file is still valid, and means the same everywhere but at path.
func (d *Document) verified(data []byte, path []string, present bool) (*Document, error) {
	edited, err := Parse(data)
	if err != nil || edited.Get(path...).Exists() != present || meaning(d.tree, path) != meaning(edited.tree, path) {
		return nil, d.cannotEdit(path)
	}
	return edited, nil
}

func (d *Document) cannotEdit(path []string) error {
	return d.ErrorAt("this table is laid out in a way that cannot be edited safely: give it a [header] of its own", path[:len(path)-1]...)
}

// meaning is a tree as text, without what is at path, and without the tables that only lead there.
func meaning(tree map[string]any, path []string) string {
	return jsonc.Format(asJSON(pruned(tree, path), nil, nil))
}

func pruned(tree map[string]any, path []string) map[string]any {
	kept := maps.Clone(tree)
	delete(kept, path[0])
	if inner, isTable := tree[path[0]].(map[string]any); isTable && len(path) > 1 {
		if inner = pruned(inner, path[1:]); len(inner) > 0 {
			kept[path[0]] = inner
		}
	}
	return kept
}

func (d *Document) newline() string {
	if first := bytes.IndexByte(d.data, '\n'); first > 0 && d.data[first-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// lineBreakAfter is what it takes to end the line at offset: nothing, unless the file ends there without one.
func (d *Document) lineBreakAfter(offset int) string {
	if d.data[offset-1] == '\n' {
		return ""
	}
	return d.newline()
}

func (d *Document) indentAt(lineStart int) string {
	line := d.data[lineStart:]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

func (d *Document) blankLineBefore(lineStart int) int {
	if bytes.HasSuffix(d.data[:lineStart], []byte("\n"+d.newline())) {
		return lineStart - len(d.newline())
	}
	return lineStart
}

func splice(data []byte, start, end int, text string) []byte {
	return slices.Concat(data[:start], []byte(text), data[end:])
}
