package yamledit

import (
	"slices"

	"mcpdesk/ideconfig/jsonc"
)

// itemDepth is how many keys lead to an item of a named list.
const itemDepth = 2

// makeView leaves out the top level's empty keys, and turns its named lists into objects.
func (d *Document) makeView() (err error) {
	d.unnamed = map[string][]jsonc.Verbatim{}
	view := jsonc.Object{}
	for key, value := range d.plain.Get().Members() {
		switch {
		case isNull(value):
		case d.namedLists && value.IsArray():
			view = append(view, jsonc.Member{Name: key, Value: d.byName(key, value)})
		default:
			view = append(view, jsonc.Member{Name: key, Value: value.Text()})
		}
	}
	d.view, err = jsonc.Parse([]byte(jsonc.Format(view)))
	return err
}

func (d *Document) byName(key string, list jsonc.Value) jsonc.Object {
	object := jsonc.Object{}
	for _, item := range list.Items() {
		if name := nameOf(item); name != "" {
			object = append(object, jsonc.Member{Name: name, Value: item.Text()})
		} else {
			d.unnamed[key] = append(d.unnamed[key], item.Text())
		}
	}
	return object
}

func nameOf(item jsonc.Value) (name string) {
	_ = item.Get(NameKey).Decode(&name) // a name that is no string is none
	return name
}

func isNull(value jsonc.Value) bool { return value.Text() == "null" }

// Unnamed lists the items that Get leaves out of the named list under a key.
func (d *Document) Unnamed(key string) []jsonc.Verbatim { return d.unnamed[key] }

// IsList reports whether the file has a list under a key of its top level.
func (d *Document) IsList(key string) bool { return d.plain.Get(key).IsArray() }

// place is as far as a path leads in a file.
type place struct {
	depth int // how many of the path's keys were found
	// parent holds the slot at its index. At depth 0 there is none, and the slot's value is the root.
	parent *node
	index  int
	slot   slot
	value  jsonc.Value
	// owner is the slot whose value is the parent.
	owner slot
	// isShared says that a value on the way has an anchor, an alias or a tag. isLost says that its place is not known.
	isShared, isLost bool
}

func (d *Document) follow(path []string) place {
	at := place{slot: slot{value: d.root}, value: d.plain.Get(), isLost: d.root == nil}
	for !at.isLost {
		collection := at.slot.value
		at.isShared = at.isShared || collection.isMarked || collection.hasMerge
		names, values := d.childrenAt(at)
		if at.depth == len(path) || len(names) == 0 {
			break
		}
		if len(names) != len(collection.slots) {
			at.isLost = true
			break
		}
		index := lastIndex(names, path[at.depth])
		if index < 0 {
			break
		}
		at.owner, at.parent, at.index = at.slot, collection, index
		at.slot, at.value = collection.slots[index], values[index]
		at.depth++
	}
	return at
}

// childrenAt lists what a path can name in the value at a place, in the file's order.
func (d *Document) childrenAt(at place) (names []string, values []jsonc.Value) {
	for name, value := range at.value.Members() {
		names, values = append(names, name), append(values, value)
	}
	if d.isNamedList(at.depth) {
		for _, item := range at.value.Items() {
			names, values = append(names, nameOf(item)), append(values, item)
		}
	}
	return names, values
}

// isNamedList reports whether the value that so many keys lead to is a named list.
func (d *Document) isNamedList(depth int) bool { return d.namedLists && depth == itemDepth-1 }

func lastIndex(names []string, wanted string) int {
	for i, name := range slices.Backward(names) {
		if name == wanted {
			return i
		}
	}
	return -1
}
