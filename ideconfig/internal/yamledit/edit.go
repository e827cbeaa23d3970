package yamledit

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"mcpdesk/ideconfig/jsonc"
)

// Set returns the document with value at path. It makes the mappings that lead there if they are missing.
// A new key goes last in its mapping, and a new item last in its list.
func (d *Document) Set(value any, path ...string) (*Document, error) {
	at, err := d.placeToEdit(path)
	if err != nil {
		return nil, err
	}
	if d.namedLists && at.depth < itemDepth && len(path) > itemDepth { // a new item needs its name too
		value, path = d.nested(value, path, itemDepth), path[:itemDepth]
	}
	if d.isNamedList(len(path) - 1) {
		value = withName(valueOf(value), path[len(path)-1])
	}
	wanted := valueOf(d.nested(value, path, at.depth))
	edit := splicer{text: d.data, layout: d.layout()}
	var edited text
	switch {
	case d.isBlank:
		edited = edit.appendToBlank(wanted)
	case at.depth == len(path) || isNull(at.value):
		edited = edit.replace(at, wanted)
	case d.isNamedList(at.depth) && !at.value.IsArray():
		return nil, d.errorAt(at.slot.start, fmt.Sprintf("%q must be a list, with a dash before each item", path[0]))
	case !d.isNamedList(at.depth) && !at.value.IsObject():
		return nil, d.errorAt(at.slot.start, fmt.Sprintf("%q must hold keys with values", path[at.depth-1]))
	default:
		edited = edit.add(at, wanted)
	}
	meant, err := d.viewWith(value, path, at)
	if err != nil {
		return nil, err
	}
	return d.verified(edited, meant, path)
}

// nested wraps a value in what the keys of path need, from the one at depth on.
func (d *Document) nested(value any, path []string, depth int) any {
	for i := len(path) - 1; i >= depth; i-- {
		if d.isNamedList(i) {
			value = jsonc.Verbatim("[" + jsonc.Format(withName(valueOf(value), path[i])) + "]")
		} else {
			value = jsonc.Object{{Name: path[i], Value: value}}
		}
	}
	return value
}

// withName is an item of a named list, with that name first.
func withName(item jsonc.Value, name string) jsonc.Object {
	object := jsonc.Object{{Name: NameKey, Value: name}}
	for key, value := range item.Members() {
		if key != NameKey {
			object = append(object, jsonc.Member{Name: key, Value: value.Text()})
		}
	}
	return object
}

// viewWith is what the view must show once the value is set. A key with no value on the way makes room for it.
func (d *Document) viewWith(value any, path []string, at place) (_ *jsonc.Document, err error) {
	view := d.view
	if isNull(at.value) {
		if view, err = view.Delete(path[:at.depth]...); err != nil {
			return nil, err
		}
	}
	return view.Set(value, path...)
}

// Delete returns the document without the key at path. A mapping or a list that it leaves empty stays, as {} or [].
func (d *Document) Delete(path ...string) (*Document, error) {
	if !d.Get(path...).Exists() {
		return d, nil
	}
	at, err := d.placeToEdit(path)
	if err != nil {
		return nil, err
	}
	meant, err := d.view.Delete(path...)
	if err != nil {
		return nil, err
	}
	return d.verified(splicer{text: d.data}.remove(at), meant, path)
}

// Rename returns the document with another name for the key or the item at path, which stays where it is.
func (d *Document) Rename(to string, path ...string) (*Document, error) {
	if !d.Get(path...).Exists() {
		return d, nil
	}
	at, err := d.placeToEdit(path)
	if err != nil {
		return nil, err
	}
	meant, err := d.view.Rename(to, path...)
	if err != nil {
		return nil, err
	}
	start, end := at.slot.start, at.slot.keyEnd
	if d.isNamedList(len(path) - 1) {
		name := d.follow(slices.Concat(path, []string{NameKey})).slot.value
		start, end = name.start, name.end
		if meant, err = meant.Set(to, path[0], to, NameKey); err != nil {
			return nil, err
		}
	}
	return d.verified(text(d.data).spliced(start, end, quotedLike(d.data[start:end], valueOf(to))), meant, path)
}

// CopyFrom sets path to the value at fromPath in another document. The value keeps its comments and its spelling,
// unless its lines cannot stand here.
func (d *Document) CopyFrom(from *Document, fromPath, path []string) (*Document, error) {
	copied, err := d.Set(from.Get(fromPath...).Text(), path...)
	if err != nil {
		return nil, err
	}
	source, target := from.follow(fromPath), copied.follow(path)
	if source.isLost || source.isShared || target.isLost || source.depth != len(fromPath) {
		return copied, nil
	}
	edit := splicer{text: copied.data, layout: copied.layout()}
	if exact, err := copied.verified(edit.transplant(from.data, source, target), copied.view, path); err == nil {
		return exact, nil
	}
	return copied, nil
}

var loneCR = regexp.MustCompile(`\r(?:[^\n]|$)`)

// placeToEdit follows a path, and refuses one where an edit could change more than is meant.
func (d *Document) placeToEdit(path []string) (place, error) {
	at := d.follow(path)
	switch {
	case d.hasSeveral:
		return at, d.errorAt(0, "the file holds several YAML documents, and only a file with one can be edited safely")
	case loneCR.Match(d.data):
		return at, d.errorAt(loneCR.FindIndex(d.data)[0], "this line ends in a CR alone: save the file with LF or CRLF line ends")
	case at.isShared || !at.isLost && at.depth == len(path) && at.slot.value.hasMarks():
		return at, d.errorAt(at.slot.start, "this uses an anchor, an alias or a tag, so an edit here could change other values too")
	case at.isLost:
		return at, d.cannotEdit(path)
	}
	return at, nil
}

// verified parses an edited file, and takes it only if it means just what it is meant to.
func (d *Document) verified(edited text, meant *jsonc.Document, path []string) (*Document, error) {
	result, err := Parse(edited, d.namedLists)
	if err != nil || result.hasSeveral || !reflect.DeepEqual(result.unnamed, d.unnamed) || !isSame(result.Get(), meant.Get()) {
		return nil, d.cannotEdit(path)
	}
	return result, nil
}

func isSame(a, b jsonc.Value) bool {
	var first, second any
	return a.Decode(&first) == nil && b.Decode(&second) == nil && reflect.DeepEqual(first, second)
}

func (d *Document) cannotEdit(path []string) error {
	return d.ErrorAt(fmt.Sprintf("%q is written in a way that cannot be edited safely", strings.Join(path, ".")), path...)
}
