package ideconfig

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"time"

	"mcpdesk/ideconfig/editors"
)

// PastEdit is one step for Undo, or for Redo.
type PastEdit struct {
	Label string
	At    time.Time
	// Changes are as they were planned. They can be shown, and not applied again.
	Changes []*Change
}

// Recent lists the last edits, newest first. It ends before one whose record cannot be read.
func (h History) Recent(most int) []PastEdit { return h.recent(most, false) }

// Redoable lists the edits that were undone, in the order in which Redo would make them again.
func (h History) Redoable(most int) []PastEdit { return h.undone().recent(most, true) }

func (h History) recent(most int, isInverse bool) (past []PastEdit) {
	isContinued := false
	for edit, err := range h.records {
		if err != nil || len(past) == most && !isContinued {
			break
		}
		if !isContinued {
			past = append(past, PastEdit{Label: edit.Label, At: edit.At})
		}
		last := &past[len(past)-1]
		last.Changes = slices.Concat(edit.changes(isInverse), last.Changes)
		isContinued = edit.Continues
	}
	return past
}

// Fingerprint changes whenever an edit is made, undone or made again.
func (h History) Fingerprint() (text string) {
	for _, folder := range []string{h.Dir, h.undone().Dir} {
		if info, err := os.Stat(folder); err == nil {
			text += info.ModTime().String()
		}
	}
	for edit := range h.records { //nolint:errcheck // Undo reports a record that cannot be read
		return fmt.Sprint(text, edit.At, len(edit.Files))
	}
	return text
}

func (r *record) changes(isInverse bool) (changes []*Change) {
	for _, s := range r.Files {
		editor, err := EditorByID(s.Editor)
		if err != nil {
			continue
		}
		change := r.changeOf(s, editor)
		if isInverse {
			change.invert()
		}
		changes = append(changes, change)
	}
	if isInverse {
		slices.Reverse(changes)
	}
	return changes
}

// fileToRead is near enough to the step's file to read its entries by.
func (s step) fileToRead(editor *editors.Editor) File {
	spec := &editors.File{Dialect: editor.UserFiles[0].Dialect}
	spec.Dialect.Format, spec.Dialect.Root = s.format(), s.Root
	return File{Editor: editor, Path: s.Path, spec: spec, parkedFrom: s.ParkedFrom}
}

func (r *record) changeOf(s step, editor *editors.Editor) *Change {
	change := &Change{
		File:        s.fileToRead(editor),
		Name:        cmp.Or(s.SettingFor, s.Name),
		keysOf:      s.KeysOf,
		Turns:       s.Turns,
		renamedFrom: s.RenamedFrom,
		afterEntry:  s.AfterEntry,
		after:       content{data: []byte(s.AfterHash), exists: true}, // only so that it differs from before
	}
	if s.SettingFor != "" {
		change.setting = s.entryPath()
	}
	backup, _ := r.backupOf(s) // without it, the entry shows as new
	if parsed, err := parse(backup.data, s.format()); err == nil {
		change.beforeEntry = parsed.Get(s.pathBefore()...).Text()
	}
	return change
}

func (c *Change) invert() {
	c.beforeEntry, c.afterEntry = c.afterEntry, c.beforeEntry
	c.Turns = c.Turns.opposite()
	if c.renamedFrom != "" {
		c.Name, c.renamedFrom = c.renamedFrom, c.Name
	}
}
