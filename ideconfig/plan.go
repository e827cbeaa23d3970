package ideconfig

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/jsonc"
)

// Change is a planned edit to one entry of one file. Planning writes nothing.
type Change struct {
	File File
	Name string
	// Previous is the entry as the file has it now, or nil.
	Previous *Entry
	// Err is a *FileError: why the file was, or will be, left alone.
	Err error
	// Rejected says why the editor will refuse the file even after the change.
	Rejected error

	before, after           content
	beforeEntry, afterEntry jsonc.Verbatim
	emptyFolders            []string // to remove along with a file that we made
	planFrom                func(before content) error
}

// Action is "add", "update", "remove" or "none".
func (c *Change) Action() string {
	switch {
	case c.before.equal(c.after):
		return "none"
	case c.beforeEntry == "":
		return "add"
	case c.afterEntry == "":
		return "remove"
	}
	return "update"
}

// edit turns a document into the wanted one. path leads to the entry.
type edit func(document *jsonc.Document, path []string) (*jsonc.Document, error)

func plan(file File, name string, apply edit) *Change {
	change := &Change{File: file, Name: name}
	return change.planWith(func(before content) error { return change.edit(before, apply) })
}

// planWith plans from the file as it is. The way is kept, for when another change to the file comes first.
func (c *Change) planWith(planFrom func(before content) error) *Change {
	c.planFrom = planFrom
	before, err := readContent(c.File.Path)
	if err == nil {
		err = planFrom(before)
	}
	if err != nil {
		c.fail(err)
	}
	return c
}

func (c *Change) edit(before content, apply edit) error {
	c.before, c.after = before, before
	document, err := jsonc.Parse(before.data)
	if err != nil {
		return err
	}
	path := []string{c.File.Dialect().Root, c.Name}
	if previous := document.Get(path...); previous.Exists() {
		c.Previous, c.beforeEntry = new(readEntry(c.File, c.Name, previous)), previous.Text()
	}
	edited, err := apply(document, path)
	if err != nil {
		return err
	}
	c.afterEntry, c.Rejected = edited.Get(path...).Text(), rejection(edited, c.File.Dialect())
	if edited != document {
		c.after = content{data: edited.Bytes(), exists: true}
	}
	return nil
}

// PlanPut plans to add the server's entry, or to bring it up to date. What the user added to an
// existing entry stays, except for the variables named in dropEnv.
func PlanPut(file File, server Server, dropEnv ...string) *Change {
	return plan(file, server.Name, func(document *jsonc.Document, path []string) (*jsonc.Document, error) {
		dialect, existing := file.Dialect(), document.Get(path...)
		if !existing.IsObject() {
			return document.Set(newEntry(server, dialect), path...)
		}
		connection := slices.Concat(path, connectionPath(existing, dialect))
		if len(connection) > len(path) {
			dialect.StdioType = "stdio" // the nested shape always names its type
		}
		var fields []field
		for _, member := range connectionMembers(server, dialect) {
			// Every editor accepts a type of "stdio", so one that is there may stay.
			if member.Name != "type" || server.Command == "" || existing.Get("type").Text() != `"stdio"` {
				fields = append(fields, field{slices.Concat(connection, []string{member.Name}), member.Value})
			}
		}
		for _, name := range dropEnv {
			fields = append(fields, field{slices.Concat(connection, []string{"env", name}), nil})
		}
		for _, member := range sortedMembers(server.Env) {
			fields = append(fields, field{slices.Concat(connection, []string{"env", member.Name}), member.Value})
		}
		fields = append(fields, headerFields(document, slices.Concat(connection, []string{"headers"}), server.Headers)...)
		// Once the list exists it is the user's: the editor's own switches write to it.
		if key := dialect.ApproveKey; key != "" && len(server.Approved) > 0 && !existing.Get(key).Exists() {
			fields = append(fields, field{slices.Concat(path, []string{key}), server.Approved})
		}
		return patch(document, fields)
	})
}

// headerFields sets and removes headers, in whatever letter case the file has them.
func headerFields(document *jsonc.Document, path []string, wanted map[string]string) (fields []field) {
	present := readStrings(document.Get(path...))
	remaining := len(present)
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		spellings := slices.DeleteFunc(slices.Sorted(maps.Keys(present)), func(spelt string) bool { return !strings.EqualFold(spelt, name) })
		var value any
		if wanted[name] == "" {
			remaining -= len(spellings)
		} else if value = wanted[name]; len(spellings) == 0 {
			spellings, remaining = []string{name}, remaining+1
		}
		for _, spelt := range spellings {
			fields = append(fields, field{slices.Concat(path, []string{spelt}), value})
		}
	}
	if remaining == 0 && len(present) > 0 {
		return []field{{path, nil}}
	}
	return fields
}

// PlanReplace plans to write the server's entry in place of whatever has its name.
func PlanReplace(file File, server Server) *Change {
	return plan(file, server.Name, func(document *jsonc.Document, path []string) (*jsonc.Document, error) {
		return document.Set(newEntry(server, file.Dialect()), path...)
	})
}

// Snippet is the whole of a new file that holds only the server's entry, for somebody to copy.
func Snippet(dialect editors.Dialect, server Server) string {
	return jsonc.Format(jsonc.Object{{Name: dialect.Root, Value: jsonc.Object{{Name: server.Name, Value: newEntry(server, dialect)}}}})
}

func removeEntry(document *jsonc.Document, path []string) (*jsonc.Document, error) {
	return document.Delete(path...)
}

// connectionMembers lists every key that says how to connect. Those that must be absent are nil.
func connectionMembers(server Server, dialect editors.Dialect) jsonc.Object {
	values := map[string]any{"command": server.Command, "args": append([]string{}, server.Args...)}
	kind := dialect.StdioType
	if server.Command == "" {
		values, kind = map[string]any{dialect.URLKey: server.URL}, dialect.HTTPType
	}
	if kind != "" {
		values["type"] = kind
	}
	var members jsonc.Object
	for _, key := range slices.Concat([]string{"type", "command", "args"}, urlKeys) {
		members = append(members, jsonc.Member{Name: key, Value: values[key]})
	}
	return members
}

func newEntry(server Server, dialect editors.Dialect) jsonc.Object {
	entry := slices.DeleteFunc(connectionMembers(server, dialect), func(m jsonc.Member) bool { return m.Value == nil })
	if len(server.Env) > 0 {
		entry = append(entry, jsonc.Member{Name: "env", Value: sortedMembers(server.Env)})
	}
	if headers := slices.DeleteFunc(sortedMembers(server.Headers), func(m jsonc.Member) bool { return m.Value == "" }); len(headers) > 0 {
		entry = append(entry, jsonc.Member{Name: "headers", Value: headers})
	}
	if dialect.ApproveKey != "" && len(server.Approved) > 0 {
		entry = append(entry, jsonc.Member{Name: dialect.ApproveKey, Value: server.Approved})
	}
	return entry
}

func sortedMembers(values map[string]string) jsonc.Object {
	var members jsonc.Object
	for _, name := range slices.Sorted(maps.Keys(values)) {
		members = append(members, jsonc.Member{Name: name, Value: values[name]})
	}
	return members
}

// field is the value wanted at a path. nil wants nothing there.
type field struct {
	path  []string
	value any
}

// patch changes only the fields that differ. Members are added first in their object, so it works
// backwards to leave them in order, and it deletes last so that no object is ever emptied on the way.
func patch(document *jsonc.Document, fields []field) (_ *jsonc.Document, err error) {
	for _, f := range slices.Backward(fields) {
		if f.value != nil && !sameJSON(document.Get(f.path...).Text(), jsonc.Verbatim(jsonc.Format(f.value))) {
			if document, err = document.Set(f.value, f.path...); err != nil {
				return nil, err
			}
		}
	}
	for _, f := range fields {
		if f.value == nil {
			if document, err = document.Delete(f.path...); err != nil {
				return nil, err
			}
		}
	}
	return document, nil
}

// parseFragment reads the text of one value. It is the missing Value if text is empty or malformed.
func parseFragment(text jsonc.Verbatim) jsonc.Value {
	document, err := jsonc.Parse([]byte(`{"":` + text + `}`))
	if err != nil {
		return jsonc.Value{}
	}
	return document.Get("")
}

// sameJSON compares two values, however each is spelt.
func sameJSON(a, b jsonc.Verbatim) bool {
	var first, second any
	return a == b || a != "" && b != "" &&
		parseFragment(a).Decode(&first) == nil && parseFragment(b).Decode(&second) == nil && reflect.DeepEqual(first, second)
}
