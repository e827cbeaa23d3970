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
	for _, s := range d.statements {
		if !s.header && slices.Equal(s.path, path) {
			replaced := splice(d.data, s.valueStart, s.valueEnd, d.replacementFor(s, value))
			return d.verified(replaced, path, mustExist)
		}
	}
	without, err := d.Delete(path...)
	if err != nil {
		return nil, err
	}
	return d.verified(without.insert(value, path), path, mustExist)
}

// replacementFor is the new text of a statement's value. An array keeps its comments.
func (d *Document) replacementFor(s statement, value any) string {
	words, isList := value.([]string)
	present := d.Get(s.path...)
	if !isList || !present.IsArray() {
		return inline(parsed(value))
	}
	list := jsonc.List{Data: d.data, Start: s.valueStart, End: s.valueEnd, Quote: quoted}
	values := present.Items()
	array := &scanner{text: d.data, at: s.valueStart, tooDeepAt: -1}
	array.items(']', func() {
		item := jsonc.ListItem{Value: values[len(list.Items)], Start: array.at, Comma: -1}
		array.value(nil, 1)
		item.End = array.at
		array.skipBlank()
		if array.peek() == ',' {
			item.Comma = array.at
		}
		list.Items = append(list.Items, item)
	})
	return list.Rewritten(words)
}

// insert adds a value that the file does not have: to a table that is there if it can, and else in a new one at the end.
func (d *Document) insert(value any, path []string) []byte {
	if data, inserted := d.insertInTable(value, path); inserted {
		return data
	}
	isEntry := parsed(value).IsObject() && len(path) <= entryDepth
	if !isEntry { // the header is its parent's
		last := len(path) - 1
		value = jsonc.Object{{Name: path[last], Value: value}}
		path = path[:last]
	}
	return d.appended(table(parsed(value), path, d.newline()))
}

// insertInTable makes the value the first key of the deepest table on its path, in the way that this table is written.
func (d *Document) insertInTable(value any, path []string) (_ []byte, inserted bool) {
	depth := d.existingDepth(path)
	if depth == 0 {
		return nil, false
	}
	for _, name := range slices.Backward(path[depth+1:]) {
		value = jsonc.Object{{Name: name, Value: value}}
	}
	// assignment is the new text, for a place where the first tableDepth keys of path are implied.
	assignment := func(tableDepth int) string {
		return key(path[tableDepth:depth+1]) + " = " + inline(parsed(value))
	}
	for _, s := range d.statements {
		if !hasPrefix(s.path, path[:depth]) || s.tableDepth > depth {
			continue
		}
		switch {
		case !s.header && len(s.path) == depth: // the table is inline, and s holds it
			return d.insertInInlineTable(s, assignment(depth)), true
		case s.inline: // the table is made by dotted keys inside an inline one
			return d.insertAt(s.start, assignment(s.tableDepth)+", "), true
		case len(path) <= entryDepth: // an entry gets a header of its own, unless an inline table rules that out
			continue
		case s.header:
			return d.insertAt(s.end, d.lineBreakAfter(s.end)+d.indentAt(s.end)+assignment(depth)+d.newline()), true
		default: // the table is made by dotted keys
			return d.insertAt(s.start, d.indentAt(s.start)+assignment(s.tableDepth)+d.newline()), true
		}
	}
	return nil, false
}

// existingDepth counts the keys at the start of path that the file has, without the last key.
func (d *Document) existingDepth(path []string) int {
	depth := 0
	for depth < len(path)-1 && d.Get(path[:depth+1]...).Exists() {
		depth++
	}
	return depth
}

func (d *Document) insertInInlineTable(table statement, assignment string) []byte {
	afterBrace := table.valueStart + 1
	hasMembers := bytes.ContainsRune(d.data[table.valueStart:table.valueEnd], '=')
	if hasMembers {
		return d.insertAt(afterBrace, " "+assignment+",")
	}
	return d.insertAt(afterBrace, " "+assignment+" ")
}

func (d *Document) insertAt(offset int, text string) []byte {
	return splice(d.data, offset, offset, text)
}

func (d *Document) appended(text string) []byte {
	if len(bytes.TrimPrefix(d.data, bom)) > 0 {
		text = d.lineBreakAfter(len(d.data)) + d.newline() + text
	}
	return slices.Concat(d.data, []byte(text))
}

// Tables is the text of the tables at and under path, with their comments. Their headers have newPath in place of path.
func (d *Document) Tables(path, newPath []string) string {
	var text []byte
	inWantedTable := false
	copiedTo := 0
	for _, s := range d.statements {
		if s.header {
			inWantedTable = hasPrefix(s.path, path)
		}
		if !inWantedTable || s.inline {
			continue
		}
		if s.header {
			text = append(text, d.movedHeader(s, path, newPath)...)
		} else {
			text = append(text, d.data[copiedTo:s.end]...)
		}
		copiedTo = s.end
	}
	return strings.TrimLeft(string(text), "\r\n")
}

// movedHeader is a header's line, and any blank line before it, with newPath in place of path.
func (d *Document) movedHeader(header statement, path, newPath []string) []byte {
	start := d.blankLineBefore(header.start)
	if slices.Equal(path, newPath) {
		return d.data[start:header.end]
	}
	newKey := key(slices.Concat(newPath, header.path[len(path):]))
	return slices.Concat(d.data[start:header.valueStart], []byte(newKey), d.data[header.valueEnd:header.end])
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
	return d.verified(without.appended(text), path, mustExist)
}

// Delete returns the document without what is at path. A table goes with the comments between its keys.
func (d *Document) Delete(path ...string) (*Document, error) {
	if !d.Get(path...).Exists() {
		return d, nil
	}
	type span struct{ start, end int }
	var cuts []span
	inCutTable := false
	for _, s := range d.statements {
		isUnderPath := hasPrefix(s.path, path)
		if s.header {
			inCutTable = isUnderPath
		}
		last := len(cuts) - 1
		isCutAlready := !s.header && last >= 0 && s.end <= cuts[last].end
		if !isUnderPath || isCutAlready {
			continue
		}
		switch {
		case s.header:
			cuts = append(cuts, span{d.blankLineBefore(s.start), s.end})
		case inCutTable:
			cuts[last].end = s.end
		case s.inline:
			return d.deleteInline(s, path)
		default:
			cuts = append(cuts, span{s.start, s.end})
		}
	}
	data := d.data
	for _, cut := range slices.Backward(cuts) {
		data = splice(data, cut.start, cut.end, "")
	}
	return d.verified(data, path, mustBeGone)
}

// deleteInline cuts one member out of an inline table, and then deletes whatever is left at path.
// Members go one at a time, because each takes a comma with it.
func (d *Document) deleteInline(member statement, path []string) (*Document, error) {
	start, end := d.withComma(member)
	shorter, err := Parse(splice(d.data, start, end, ""))
	if err != nil {
		return nil, d.cannotEdit(path)
	}
	rest, err := shorter.Delete(path...)
	if err != nil {
		return nil, d.cannotEdit(path)
	}
	return d.verified(rest.data, path, mustBeGone)
}

// withComma is the span of a member of an inline table, with the comma after it or else the one before.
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

// What verified expects at the edited path.
const (
	mustExist  = true
	mustBeGone = false
)

// verified lets an edit through only if the file is still valid, and means the same everywhere but at path.
func (d *Document) verified(data []byte, path []string, wantsValue bool) (*Document, error) {
	edited, err := Parse(data)
	if err != nil || edited.Get(path...).Exists() != wantsValue || meaningOutside(d.tree, path) != meaningOutside(edited.tree, path) {
		return nil, d.cannotEdit(path)
	}
	return edited, nil
}

func (d *Document) cannotEdit(path []string) error {
	const reason = "this table is laid out in a way that cannot be edited safely: give it a [header] of its own"
	return d.ErrorAt(reason, path[:len(path)-1]...)
}

// meaningOutside is a tree as text, without what is at path, and without the tables that only lead there.
func meaningOutside(tree map[string]any, path []string) string {
	return jsonc.Format(asJSON(pruned(tree, path), nil, nil))
}

func pruned(tree map[string]any, path []string) map[string]any {
	kept := maps.Clone(tree)
	delete(kept, path[0])
	if inner, isTable := tree[path[0]].(map[string]any); isTable && len(path) > 1 {
		if rest := pruned(inner, path[1:]); len(rest) > 0 {
			kept[path[0]] = rest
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

// blankLineBefore is where the line before starts if that is blank, and otherwise lineStart.
func (d *Document) blankLineBefore(lineStart int) int {
	if bytes.HasSuffix(d.data[:lineStart], []byte("\n"+d.newline())) {
		return lineStart - len(d.newline())
	}
	return lineStart
}

func splice(data []byte, start, end int, text string) []byte {
	return slices.Concat(data[:start], []byte(text), data[end:])
}
