package ideconfig

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"mcpdesk/ideconfig/jsonc"
)

// Change is a planned edit to one entry of one file. Planning writes nothing.
type Change struct {
	File File
	Name string // empty for a repair of the file as a whole
	// Previous is the entry as the file has it now, or nil.
	Previous *Entry
	// Err is a *FileError: why the file was, or will be, left alone.
	Err error
	// Rejected says why the editor will refuse the file even after the change.
	Rejected error
	// Needs is an earlier change without which this one must not be made.
	Needs *Change
	// MakesPrivate says that the file gets a key, and so must stop being readable by other accounts.
	MakesPrivate bool
	// Turns says whether the change is one that switches its server off or on.
	Turns Turn

	before, after           content
	beforeEntry, afterEntry jsonc.Verbatim
	emptyFolders            []string // to remove along with a file that we made
	renamedRoot             string   // the root key's former name, if the change renames it
	renamedFrom             string   // the entry's former name, if the change renames it
	setting                 []string // leads to a setting outside the entries, if the change is to that
	wraps                   bool     // it changes only the entry's wrapper, its keys or its hidden tools
	keysOf                  string   // the server's name, if the change is to a file of the Keyring
	summary                 summary
	// planFrom plans the change from any content. It runs again if the file has changed since the first plan.
	planFrom func(before content) error
}

// summary stands in for the diff of a change to the file as a whole, whose real text may hold secrets.
type summary struct{ before, after string }

// Action is "add", "update", "remove" or "none".
func (c *Change) Action() string {
	switch {
	case c.before.equal(c.after):
		return "none"
	case c.Name == "" || c.setting != nil:
		return "update"
	case c.beforeEntry == "":
		return "add"
	case c.afterEntry == "":
		return "remove"
	}
	return "update"
}

// Loses reports whether the entry that this change removes has settings that the one it Needs will lack.
func (c *Change) Loses() bool {
	if c.Needs == nil || c.Previous == nil {
		return false
	}
	gone := c.Previous
	kept, _ := c.Needs.result()
	if gone.usesWorkspaceFolder() && !kept.usesWorkspaceFolder() {
		return true
	}
	return gone.Cwd != kept.Cwd ||
		gone.EnvFile != kept.EnvFile ||
		len(gone.extras) > 0 ||
		gone.Sandboxed ||
		!hasEveryName(kept.Env, gone.Env) ||
		!hasEveryName(kept.Headers, gone.Headers)
}

func (s Server) usesWorkspaceFolder() bool {
	return strings.Contains(strings.Join(s.Texts(), " "), "${workspaceFolder")
}

func hasEveryName(values, wanted map[string]string) bool {
	for name := range wanted {
		if _, has := values[name]; !has {
			return false
		}
	}
	return true
}

// edit turns a document into the wanted one. path leads to the entry.
type edit func(from document, path []string) (document, error)

func plan(file File, name string, apply edit) *Change {
	change := &Change{File: file, Name: name}
	return change.planWith(func(before content) error { return change.planEdit(before, apply) })
}

// planWith plans the change from the file as it is now, and keeps planFrom so that it can plan again.
func (c *Change) planWith(planFrom func(before content) error) *Change {
	c.planFrom = planFrom
	before, err := readSettled(c.File.Path, c.File.Dialect().Format)
	if err == nil {
		err = planFrom(before)
	}
	if err != nil {
		c.fail(err)
	}
	return c
}

// planAgain plans from a file that has been saved since the first plan. If the entry itself was changed,
// it fails, because the user agreed to replace another text.
func (c *Change) planAgain() error {
	now, err := readSettled(c.File.Path, c.File.Dialect().Format)
	if err != nil {
		return err
	}
	plannedOver := c.beforeEntry
	if err := c.planFrom(now); err != nil {
		return err
	}
	if c.Action() != "none" && c.setting == nil && !sameJSON(plannedOver, c.beforeEntry) {
		return errChanged
	}
	return nil
}

// stillStands reports whether the entry is as the change left it. A program that saves its own copy of the file undoes it.
// Where that cannot be checked, it reports true.
func (c *Change) stillStands() bool {
	now, err := readSettled(c.File.Path, c.File.Dialect().Format)
	if err != nil || c.Name == "" {
		return true
	}
	parsed, err := parse(now.data, c.File.Dialect().Format)
	if err != nil {
		return true
	}
	return sameJSON(parsed.Get(c.path()...).Text(), c.afterEntry)
}

// path leads to the entry, or to the setting.
func (c *Change) path() []string {
	if c.setting != nil {
		return c.setting
	}
	return append(c.File.rootPath(), c.Name)
}

// pathBefore is path as it is before a renaming.
func (c *Change) pathBefore() []string {
	if c.renamedFrom != "" {
		return append(c.File.rootPath(), c.renamedFrom)
	}
	return c.path()
}

// planEdit works out what apply makes of the content before. It replaces any earlier plan.
func (c *Change) planEdit(before content, apply edit) error {
	c.before, c.after = before, before
	c.Previous = nil
	c.beforeEntry = ""
	parsed, err := c.File.parseToEdit(before)
	if err != nil {
		return err
	}
	c.findInContainer(parsed)
	previous := parsed.Get(c.pathBefore()...)
	if c.setting == nil && isBuiltIn(previous, c.File.Dialect()) {
		return &FileError{Path: c.File.Path, Err: errBuiltIn, Next: "Give the server another name, with --name."}
	}
	c.beforeEntry = previous.Text()
	if previous.Exists() && c.setting == nil {
		if isContainer(c.Name, previous, c.File.Dialect()) {
			reason := fmt.Errorf("%q there is no server, but holds others", c.Name)
			return &FileError{Path: c.File.Path, Err: reason, Next: "Use another name. `mcpdesk list` shows the servers in it."}
		}
		c.Previous = new(readEntry(c.File, cmp.Or(c.renamedFrom, c.Name), previous))
	}
	edited, err := apply(parsed, c.pathBefore())
	if err != nil {
		return err
	}
	c.afterEntry = edited.Get(c.path()...).Text()
	if edited != parsed {
		if err := cmp.Or(c.checkForShell(), c.File.checkCreating(before)); err != nil {
			return err
		}
		c.after = content{data: edited.Bytes(), exists: true}
	}
	if c.after.exists && !c.File.IsParked() {
		c.Rejected = edited.rejection(c.File.Dialect())
	}
	c.MakesPrivate = c.Action() != "none" && c.File.Project == "" && c.holdsKey() && isReadableByOthers(c.File.Path)
	return nil
}

// findInContainer points the change at the dialect's container of servers, if its entry is only in there.
func (c *Change) findInContainer(parsed document) {
	inside := c.File
	inside.container = c.File.Dialect().Container
	isOutside := parsed.Get(c.pathBefore()...).Exists()
	isInside := parsed.Get(inside.rootPath()...).Get(cmp.Or(c.renamedFrom, c.Name)).Exists()
	if c.setting == nil && c.File.container == "" && isInside && !isOutside {
		c.File = inside
	}
}

// result is the entry as the change leaves it. It is not found if the change removes it.
func (c *Change) result() (_ Entry, found bool) {
	return readEntry(c.File, c.Name, parseFragment(c.afterEntry)), c.afterEntry != "" && c.setting == nil
}

// Written is the entry as the change leaves it in its own file. It is not found if there will be none.
func (c *Change) Written() (_ Entry, found bool) { return c.result() }

func (c *Change) holdsKey() bool {
	entry, _ := c.result()
	return entry.LiteralKey() != ""
}

// PlanPut plans to add the server's entry, or to bring it up to date. What the user added to an
// existing entry stays, except for the variables named in dropEnv.
func PlanPut(file File, server Server, dropEnv ...string) *Change {
	return PlanEntry(Entry{Server: server, File: file}, dropEnv...)
}

// PlanEntry is PlanPut for all that an entry can hold, in its own File.
func PlanEntry(entry Entry, dropEnv ...string) *Change {
	return planWriting(entry, func(from document, path []string) (document, error) {
		isInContainer := len(path) > len(entry.File.rootPath())+1
		if isInContainer {
			entry.StartLimit, entry.CallLimit = 0, 0 // a container spells them in a way of its own
		}
		if !from.Get(path...).IsObject() {
			return from.set(newEntry(entry, entry.File.Dialect()), path...)
		}
		return update(from, path, entry, dropEnv)
	})
}

// PlanReplace plans to write the server's entry in place of whatever has its name.
func PlanReplace(file File, server Server) *Change {
	return PlanReplaceEntry(Entry{Server: server, File: file})
}

// PlanReplaceEntry is PlanReplace for all that an entry can hold, in its own File.
func PlanReplaceEntry(entry Entry) *Change {
	return planWriting(entry, func(from document, path []string) (document, error) {
		return from.set(newEntry(entry, entry.File.Dialect()), path...)
	})
}

func planWriting(entry Entry, write edit) *Change {
	return plan(entry.File, entry.Name, underWrapper(entry.File, entry.Name, write, entry.rewrapping))
}

func removeEntry(from document, path []string) (document, error) { return from.remove(path...) }

// field is the value wanted at a path. nil wants nothing there.
type field struct {
	path  []string
	value any
}

// setFields changes only the fields that differ. A new member goes first in its object, so it works backwards
// to leave them in order. It deletes last, so that no object is emptied on the way.
func setFields(d document, fields []field) (document, error) {
	var err error
	for _, f := range slices.Backward(fields) {
		if f.value == nil || sameJSON(d.Get(f.path...).Text(), jsonc.Verbatim(jsonc.Format(f.value))) {
			continue
		}
		d, err = d.set(f.value, f.path...)
		if err != nil {
			return nil, err
		}
	}
	for _, f := range fields {
		if f.value != nil {
			continue
		}
		d, err = d.remove(f.path...)
		if err != nil {
			return nil, err
		}
	}
	return d, nil
}

// parseFragment reads the text of one value. It is the missing Value if text is empty or malformed.
func parseFragment(text jsonc.Verbatim) jsonc.Value {
	parsed, err := jsonc.Parse([]byte(`{"":` + text + `}`))
	if err != nil {
		return jsonc.Value{}
	}
	return parsed.Get("")
}

// sameJSON compares two values, however each is spelt.
func sameJSON(a, b jsonc.Verbatim) bool {
	if a == b {
		return true
	}
	if a == "" || b == "" {
		return false
	}
	var first, second any
	if parseFragment(a).Decode(&first) != nil || parseFragment(b).Decode(&second) != nil {
		return false
	}
	return reflect.DeepEqual(first, second)
}
