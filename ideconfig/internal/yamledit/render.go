package yamledit

import (
	"regexp"
	"strconv"
	"strings"

	"mcpdesk/ideconfig/jsonc"
)

// layout is a file's habits, which new text follows.
type layout struct {
	newline string
	// step is how far a mapping is indented under its key, and listStep how far a list is.
	step, listStep int
}

var usualLayout = layout{newline: "\n", step: 2, listStep: 2}

// Format writes a value that jsonc can write, as it would appear at the top of a new file.
func Format(value any) string {
	return strings.TrimPrefix(usualLayout.lines(valueOf(value), 0), "\n") + "\n"
}

func (d *Document) layout() layout {
	habits := usualLayout
	habits.newline = text(d.data).newline()
	if step, found := d.firstStep(d.root, blockMapping); found {
		habits.step, habits.listStep = step, step
	}
	if step, found := d.firstStep(d.root, blockList); found {
		habits.listStep = step
	}
	return habits
}

// firstStep is how far the first block of a style is indented under its key.
func (d *Document) firstStep(outer *node, wanted style) (step int, found bool) {
	for _, s := range outer.slots {
		if outer.style == blockMapping && s.value.style == wanted {
			return text(d.data).column(s.value.start) - text(d.data).column(s.start), true
		}
		if step, found := d.firstStep(s.value, wanted); found {
			return step, true
		}
	}
	return 0, false
}

// needsLines reports whether a value is written on lines of its own.
func needsLines(value jsonc.Value) bool { return value.HasMembers() || len(value.Items()) > 0 }

// lines writes a mapping's members, or a list's items, in a column. Each line comes after its line break.
func (l layout) lines(collection jsonc.Value, column int) string {
	var written strings.Builder
	margin := l.newline + strings.Repeat(" ", column)
	for name, value := range collection.Members() {
		written.WriteString(margin + quoteIfNeeded(name) + ":" + l.afterKey(value, column))
	}
	for _, item := range collection.Items() {
		written.WriteString(margin + "- " + l.afterDash(item, column+len("- ")))
	}
	return written.String()
}

// afterKey is what follows the colon of a key that stands in a column.
func (l layout) afterKey(value jsonc.Value, column int) string {
	switch {
	case !needsLines(value):
		return " " + inline(value)
	case value.IsArray():
		return l.lines(value, column+l.listStep)
	}
	return l.lines(value, column+l.step)
}

// afterDash is an item that starts in a column, on its dash's line.
func (l layout) afterDash(item jsonc.Value, column int) string {
	if !needsLines(item) {
		return inline(item)
	}
	return strings.TrimLeft(l.lines(item, column), " \r\n")
}

// inline writes a value on one line, in a form that is also right inside brackets.
func inline(value jsonc.Value) string {
	var parts []string
	for name, member := range value.Members() {
		parts = append(parts, quoteIfNeeded(name)+": "+inline(member))
	}
	for _, item := range value.Items() {
		parts = append(parts, inline(item))
	}
	if value.IsObject() {
		return "{" + strings.Join(parts, ", ") + "}"
	}
	if value.IsArray() {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	if content, isString := stringIn(value); isString {
		return quoteIfNeeded(content)
	}
	return string(value.Text())
}

func stringIn(value jsonc.Value) (content string, isString bool) {
	isString = strings.HasPrefix(string(value.Text()), `"`) && value.Decode(&content) == nil
	return content, isString
}

var (
	// plainText is what no reader takes for anything but a string. All else gets quotes, needed or not.
	plainText = regexp.MustCompile(`^(?:[A-Za-z_/]|--?[A-Za-z])(?:[\w./@=+-]|:[\w/])*$`)
	// reservedWord has the booleans of YAML 1.1 too, which some readers still follow.
	reservedWord = regexp.MustCompile(`(?i)^(?:y|n|yes|no|on|off|true|false|null|-?(?:inf|infinity|nan)|_[\d_.]*)$`)
)

func quoteIfNeeded(content string) string {
	if plainText.MatchString(content) && !reservedWord.MatchString(content) {
		return content
	}
	return strconv.Quote(content) // each of Go's escapes means the same in YAML
}

// quotedLike writes a value on one line, in the kind of quotes that an older one starts with.
func quotedLike(old []byte, value jsonc.Value) string {
	content, isString := stringIn(value)
	switch {
	case !isString || len(old) == 0:
		return inline(value)
	case old[0] == '"':
		return strconv.Quote(content)
	case old[0] == '\'' && !strings.ContainsFunc(content, func(r rune) bool { return !strconv.IsPrint(r) }):
		return "'" + strings.ReplaceAll(content, "'", "''") + "'"
	}
	return inline(value)
}
