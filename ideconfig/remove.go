package ideconfig

import (
	"bytes"
	"errors"
	"slices"

	"mcpdesk/ideconfig/jsonc"
)

// PlanRemove plans to take an entry out. If nothing else has changed since we added it, the file goes
// back to its very bytes of that time, so that no key or file that we made is left behind.
func (h History) PlanRemove(file File, name string) *Change {
	change := &Change{File: file, Name: name}
	return change.planWith(func(before content) error {
		change.emptyFolders = nil
		err := change.planEdit(before, removeEntry)
		if errors.Is(err, errBuiltIn) {
			return nil // the file has no server of that name
		}
		if err != nil {
			return err
		}
		if change.Action() == "remove" {
			h.restoreOriginal(change)
			h.removeCreated(change)
		}
		return nil
	})
}

// restoreOriginal turns a removal into a return to the backup from before we added the entry,
// if nothing else in the file has changed since.
func (h History) restoreOriginal(change *Change) {
	edit, added := h.newest(func(s step) bool {
		return s.Added && s.Path == change.File.Path && slices.Equal(s.entryPath(), change.path())
	})
	if edit == nil {
		return
	}
	original, err := edit.backupOf(added)
	if err != nil {
		return
	}
	expected, err := added.addAndRemove(original.data)
	if err == nil && bytes.Equal(expected, change.after.data) {
		change.after = original
		change.emptyFolders = added.NewFolders
	}
}

// addAndRemove is what is left of original once the step's entry has been added and removed again.
func (s step) addAndRemove(original []byte) ([]byte, error) {
	parsed, err := parse(original, s.format())
	if err != nil {
		return nil, err
	}
	added, err := parsed.set(s.AfterEntry, s.entryPath()...)
	if err != nil {
		return nil, err
	}
	removed, err := added.remove(s.entryPath()...)
	if err != nil {
		return nil, err
	}
	return removed.Bytes(), nil
}

// created is what we had to create for the first of our entries in a file.
// Each step copies it from the one before, because old steps are pruned.
type created struct {
	Root    bool     `json:"root,omitempty"`
	File    bool     `json:"file,omitempty"`
	Folders []string `json:"folders,omitempty"`
}

func (c *Change) sharesRootWith(s step) bool {
	return s.Path == c.File.Path && slices.Equal(subPath(s.Under, s.Root), c.File.rootPath())
}

// createdBy is what to record for a change that is about to be applied. earlier are the steps before it in its own edit.
func (h History) createdBy(change *Change, earlier []step) created {
	if change.setting != nil {
		return created{}
	}
	var root jsonc.Value
	if before, err := parse(change.before.data, change.File.Dialect().Format); err == nil {
		root = before.Get(change.File.rootPath()...)
	}
	if !root.HasMembers() {
		return created{Root: !root.Exists(), File: !change.before.exists, Folders: missingFolders(realPath(change.File.Path))}
	}
	// The entries that are there may be ours.
	if i := slices.IndexFunc(earlier, change.sharesRootWith); i >= 0 {
		return earlier[i].Created
	}
	_, last := h.newest(change.sharesRootWith)
	return last.Created
}

// removeCreated extends a removal to the root key, the file and the folders that we created, if they are now empty.
func (h History) removeCreated(change *Change) {
	if !change.after.exists {
		return
	}
	_, last := h.newest(change.sharesRootWith)
	dialect := change.File.Dialect()
	rest, err := parse(change.after.data, dialect.Format)
	if err != nil {
		return
	}
	root := change.File.rootPath()
	if last.Created.Root && isEmptyRoot(rest, root) {
		rest, err = rest.remove(root...)
		if err != nil {
			return
		}
	}
	change.after.data = rest.Bytes()
	if last.Created.File && holdsNothing(bytes.TrimPrefix(rest.Bytes(), []byte(dialect.Preamble))) {
		change.after = content{}
		change.emptyFolders = last.Created.Folders
	}
}

// isEmptyRoot reports whether the root key is left with nothing under it. In TOML it goes with its last entry.
func isEmptyRoot(d document, root []string) bool {
	switch d := d.(type) {
	case tomlDocument:
		return false
	case yamlDocument:
		if len(d.Unnamed(root[0])) > 0 {
			return false
		}
	}
	return d.Get(root...).Text() == "{}"
}

// holdsNothing reports whether data is only spaces, and perhaps a pair of braces.
func holdsNothing(data []byte) bool {
	withoutSpaces := string(bytes.Join(bytes.Fields(data), nil))
	return withoutSpaces == "" || withoutSpaces == "{}"
}
