package ideconfig

import (
	"bytes"
	"errors"
	"slices"

	"mcpdesk/ideconfig/jsonc"
)

// ErrNothingToUndo is Undo's answer to an empty history.
var ErrNothingToUndo = errors.New("there is no edit to undo")

// Undone is what became of one file in an Undo.
type Undone struct {
	Editor, Path string
	// Exact is false when somebody had edited the file since, so that only our entry was taken back.
	Exact bool
	Err   error
}

// Undo takes back the last edit. A file that cannot be restored stays in the history for another try.
func (h History) Undo() (label string, files []Undone, err error) {
	err = h.locked(func() error {
		for edit, err := range h.records {
			if err != nil {
				return err
			}
			label = edit.Label
			var failed []step
			for _, s := range slices.Backward(edit.Files) { // one file may have had several steps
				undone := Undone{Editor: s.Editor, Path: s.Path}
				if undone.Exact, err = edit.undo(s); err != nil {
					undone.Err, failed = fileError(s.Path, err), append(failed, s)
				}
				files = append(files, undone)
			}
			slices.Reverse(files)
			slices.Reverse(failed)
			for _, s := range edit.Files { // last, since files may share a folder that we made
				removeEmpty(s.NewFolders)
			}
			return edit.keepOnly(failed)
		}
		return ErrNothingToUndo
	})
	return label, files, err
}

func (r *record) undo(s step) (exact bool, err error) {
	original, err := r.backupOf(s)
	if err != nil {
		return false, err
	}
	now, err := readContent(s.Path)
	switch {
	case err != nil:
		return false, err
	case now.equal(original):
		return true, nil
	case now.hash() == s.AfterHash:
		return true, s.swap(now, original)
	case !now.exists:
		return false, nil // its owner deleted it, entry and all
	}
	data, err := s.takeBackEntry(now.data, original.data)
	if err != nil {
		return false, err
	}
	return false, s.swap(now, content{data: data, exists: true})
}

// takeBackEntry reverses what the step did to its entry, in a file that has since been edited.
func (s step) takeBackEntry(now, original []byte) ([]byte, error) {
	if s.RenamedRoot != "" {
		return renameRoot(now, s.Root, s.RenamedRoot)
	} else if s.Name == "" && bytes.HasPrefix(original, bom) {
		return slices.Concat(bom, bytes.TrimPrefix(now, bom)), nil
	}
	old, err := parse(original, s.TOML)
	if err != nil {
		return nil, err
	}
	document, err := parse(now, s.TOML)
	if err != nil {
		return nil, err
	}
	path := s.entryPath()
	before, current := old.Get(path...), document.Get(path...)
	switch {
	case s.AfterEntry == "" && current.Exists(), s.AfterEntry != "" && !current.Exists():
		return now, nil // somebody has added or removed it again, and their word is the last
	case !before.Exists():
		document, err = document.remove(path...)
	case !current.IsObject() || !before.IsObject() || !s.TOML && sameJSON(current.Text(), s.AfterEntry): // TOML's comments are not in Text
		document, err = document.set(before.Text(), path...)
	default:
		document, err = patch(document, reversal(path, before, parseFragment(s.AfterEntry)))
	}
	if err != nil {
		return nil, err
	}
	return document.Bytes(), nil
}

// reversal lists the fields that turn after back into before, and no others.
func reversal(path []string, before, after jsonc.Value) []field {
	var fields []field
	for name, value := range before.Members() {
		if value.IsObject() && after.Get(name).IsObject() {
			fields = append(fields, reversal(at(path, name), value, after.Get(name))...)
		} else if !sameJSON(value.Text(), after.Get(name).Text()) {
			fields = append(fields, field{at(path, name), value.Text()})
		}
	}
	for name := range after.Members() {
		if !before.Get(name).Exists() {
			fields = append(fields, field{at(path, name), nil})
		}
	}
	return fields
}

// PlanRemove plans to take an entry out. If nothing else has changed since we added it, the file goes
// back to its very bytes of that time, so that no key or file that we made is left behind.
func (h History) PlanRemove(file File, name string) *Change {
	change := &Change{File: file, Name: name}
	return change.planWith(func(before content) error {
		err := change.edit(before, removeEntry)
		if change.emptyFolders = nil; err == nil && change.Action() == "remove" {
			h.leaveNoTrace(change)
		}
		return err
	})
}

func (h History) leaveNoTrace(change *Change) {
	for edit, err := range h.records {
		index := slices.IndexFunc(edit.Files, func(s step) bool {
			return s.Added && s.Path == change.File.Path && slices.Equal(s.entryPath(), change.path())
		})
		if err != nil || index < 0 {
			continue
		}
		added := edit.Files[index]
		if original, err := edit.backupOf(added); err == nil && added.leavesOf(original.data, change.after.data) {
			change.after, change.emptyFolders = original, added.NewFolders
		}
		return
	}
}

// leavesOf reports whether rest is what is left of original once the step's entry has come and gone.
func (s step) leavesOf(original, rest []byte) bool {
	document, err := parse(original, s.TOML)
	if err == nil {
		document, err = document.set(s.AfterEntry, s.entryPath()...)
	}
	if err == nil {
		document, err = document.remove(s.entryPath()...)
	}
	return err == nil && bytes.Equal(document.Bytes(), rest)
}
