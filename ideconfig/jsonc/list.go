package jsonc

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// List is where an array and its items lie in a file. JSON and TOML write arrays alike, so it serves both.
type List struct {
	Data       []byte
	Start, End int // with the brackets
	Items      []ListItem
	// Quote writes a string in the file's format.
	Quote func(string) string
}

// ListItem is one item of a List.
type ListItem struct {
	Value      Value
	Start, End int
	Comma      int // the offset of the comma after it, or -1
}

// slot is an item, with the spaces and comments before it, and those between it and its comma.
type slot struct{ before, text, after string }

// slots is an array taken apart. end is what stands before the closing bracket.
type slots struct {
	all           []slot
	trailingComma string
	end           string
}

// Rewritten is the array's text with the wanted items. Its comments, its layout and the items that stay the same are kept.
func (l List) Rewritten(wanted []string) string {
	s := l.takeApart()
	if len(l.Items) == 0 && isSpace([]byte(s.end)) {
		s.end = ""
	}
	shorter := min(len(l.Items), len(wanted))
	sameAtEnd := 0
	for sameAtEnd < shorter && l.Items[len(l.Items)-1-sameAtEnd].is(wanted[len(wanted)-1-sameAtEnd]) {
		sameAtEnd++
	}
	at := shorter - sameAtEnd // where items come or go
	for i := range at {
		if !l.Items[i].is(wanted[i]) {
			s.all[i].text = l.Quote(wanted[i])
		}
	}
	for len(s.all) > len(wanted) {
		s.remove(at)
	}
	for ; len(s.all) < len(wanted); at++ {
		s.insert(at, l.Quote(wanted[at]))
	}
	return s.String()
}

func (i ListItem) is(wanted string) bool {
	var text *string
	return i.Value.Decode(&text) == nil && text != nil && *text == wanted
}

func (l List) takeApart() (s slots) {
	from := l.Start + 1
	for _, item := range l.Items {
		next := slot{before: string(l.Data[from:item.Start]), text: string(l.Data[item.Start:item.End])}
		from, s.trailingComma = item.End, ""
		if item.Comma >= 0 {
			next.after = string(l.Data[item.End:item.Comma])
			from, s.trailingComma = item.Comma+1, ","
		}
		s.all = append(s.all, next)
	}
	s.end = string(l.Data[from : l.End-1])
	return s
}

// remove hands the item's comments on to whatever follows it.
func (s *slots) remove(at int) {
	around := s.all[at].before + s.all[at].after
	s.all = slices.Delete(s.all, at, at+1)
	isLast := at == len(s.all)
	following := &s.end
	if !isLast {
		following = &s.all[at].before
	}
	switch {
	case strings.HasPrefix(strings.TrimLeft(*following, " \t\r"), "\n"):
		*following = strings.TrimRight(around, " \t\r\n") + *following
	case !isLast && isSpace([]byte(*following)):
		*following = around
	case !isSpace([]byte(around)):
		*following = around + *following
	}
}

// insert puts an item on a line of its own, if its neighbour has one. A comment stays with the item before it.
func (s *slots) insert(at int, text string) {
	added := slot{text: text}
	switch {
	case at < len(s.all):
		added.before = s.all[at].before
		s.all[at].before = cmp.Or(lastLineBreak(added.before), " ")
	case at > 0 && lastLineBreak(s.all[at-1].before) != "" && lastLineBreak(s.end) != "":
		closing := lastLineBreak(s.end)
		added.before = strings.TrimSuffix(s.end, closing) + lastLineBreak(s.all[at-1].before)
		s.end = closing
	case at > 0:
		added.before = " "
	}
	s.all = slices.Insert(s.all, at, added)
}

var endsInLineBreak = regexp.MustCompile(`\r?\n[ \t]*$`)

// lastLineBreak is the line break and the indentation in which text ends, if it does.
func lastLineBreak(text string) string { return endsInLineBreak.FindString(text) }

func (s *slots) String() string {
	items := make([]string, len(s.all))
	for i, each := range s.all {
		items[i] = each.before + each.text + each.after
	}
	if len(items) == 0 {
		return "[" + s.end + "]"
	}
	return "[" + strings.Join(items, ",") + s.trailingComma + s.end + "]"
}

// listOf is for a value that is an array.
func (d *Document) listOf(array Value) List {
	list := List{Data: d.data, Start: array.node.StartOffset, End: array.node.EndOffset, Quote: func(text string) string { return Format(text) }}
	for _, value := range array.Items() {
		item := ListItem{Value: value, Start: value.node.StartOffset, End: value.node.EndOffset, Comma: d.skipTrivia(value.node.EndOffset)}
		if d.text[item.Comma] != ',' {
			item.Comma = -1
		}
		list.Items = append(list.Items, item)
	}
	return list
}
