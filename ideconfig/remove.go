package ideconfig

import (
	"bytes"
	"path/filepath"
	"slices"

	"mcpdesk/ideconfig/editors"
)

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
		} else if err == nil {
			change.after = added.withoutOurRoot(original.data, change.after)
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

// withoutOurRoot takes the key of the entries out of rest, if the step made it and nothing is left in it.
func (s step) withoutOurRoot(original []byte, rest content) content {
	root := at(s.Under, s.Root)
	was, wasErr := parse(original, s.TOML)
	now, err := parse(rest.data, s.TOML)
	if wasErr != nil || err != nil || s.TOML || was.Get(root...).Exists() || now.Get(root...).Text() != "{}" {
		return rest
	}
	if now, err = now.remove(root...); err != nil {
		return rest
	}
	return content{data: now.Bytes(), exists: true}
}

// EveryFile lists the files of every editor: the user's, the project's, and those of each project that an edit has touched.
func (h History) EveryFile(host Host, project string) (files []File) {
	projects := []string{"", project}
	for edit := range h.records { //nolint:errcheck // Undo reports a record that cannot be read
		for _, s := range edit.Files {
			if found := s.project(host); !slices.Contains(projects, found) {
				projects = append(projects, found)
			}
		}
	}
	for _, project := range slices.Compact(projects) {
		for _, editor := range editors.All {
			files = append(files, slices.Concat(host.Files(editor, project), host.FormerFiles(editor, project))...)
		}
	}
	return distinct(slices.DeleteFunc(files, isMissing))
}

// project is the folder whose project file the step wrote, or empty.
func (s step) project(host Host) string {
	editor, err := EditorByID(s.Editor)
	for folder := filepath.Dir(s.Path); err == nil && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		ofProject := host.locateOne(editor, editor.ProjectFile, folder)
		if slices.ContainsFunc(ofProject, func(file File) bool { return file.Path == s.Path && !host.IsUserLevel(file) }) {
			return folder
		}
	}
	return ""
}
