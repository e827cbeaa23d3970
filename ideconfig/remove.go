package ideconfig

import (
	"bytes"
	"path/filepath"
	"slices"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/jsonc"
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
	edit, added := h.newest(func(s step) bool {
		return s.Added && s.Path == change.File.Path && slices.Equal(s.entryPath(), change.path())
	})
	if original, err := edit.backupOf(added); err == nil && edit != nil && added.leavesOf(original.data, change.after.data) {
		change.after, change.emptyFolders = original, added.NewFolders
	}
	if _, last := h.newest(change.sharesRootWith); change.after.exists {
		last.Made.takeOutOf(change)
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

// made is what was not there before the first of our entries. Each step hands it on, as old ones are pruned.
type made struct {
	Root    bool     `json:"root,omitempty"`
	File    bool     `json:"file,omitempty"`
	Folders []string `json:"folders,omitempty"`
}

func (c *Change) sharesRootWith(s step) bool {
	return s.Path == c.File.Path && slices.Equal(at(s.Under, s.Root), c.File.rootPath())
}

// madeBy works out the made of a change that is about to be applied, after the steps of its own edit.
func (h History) madeBy(change *Change, own []step) made {
	var root jsonc.Value
	if before, err := parse(change.before.data, change.File.Dialect().TOML); err == nil {
		root = before.Get(change.File.rootPath()...)
	}
	for range root.Members() { // it has entries, which may be ours
		if i := slices.IndexFunc(own, change.sharesRootWith); i >= 0 {
			return own[i].Made
		}
		_, last := h.newest(change.sharesRootWith)
		return last.Made
	}
	return made{Root: !root.Exists(), File: !change.before.exists, Folders: missingFolders(realPath(change.File.Path))}
}

// takeOutOf extends a removal to what we made, if that is now empty.
func (m made) takeOutOf(change *Change) {
	rest, err := parse(change.after.data, change.File.Dialect().TOML)
	if root := change.File.rootPath(); err == nil && m.Root && !change.File.Dialect().TOML && rest.Get(root...).Text() == "{}" {
		rest, err = rest.remove(root...)
	}
	if err != nil {
		return
	}
	change.after.data = rest.Bytes()
	if left := string(bytes.Join(bytes.Fields(rest.Bytes()), nil)); m.File && (left == "" || left == "{}") {
		change.after, change.emptyFolders = content{}, m.Folders
	}
}

// EveryFile lists the files that exist of every editor: the user's, the project's, and each that an edit has touched.
// gone lists the projects that had an entry of one of the names, and are no longer there.
func (h History) EveryFile(host Host, project string, names ...string) (files []File, gone []string) {
	projects, seen := []string{"", project}, map[[2]string]bool{}
	var written []File
	for edit := range h.records { //nolint:errcheck // Undo reports a record that cannot be read
		for _, s := range slices.Backward(edit.Files) {
			file, known := s.file(host)
			if !known || seen[[2]string{s.Path, s.Name}] {
				continue
			}
			seen[[2]string{s.Path, s.Name}], written, projects = true, append(written, file), append(projects, file.Project)
			if file.Project != "" && !exists(file.Project) && s.AfterEntry != "" && slices.Contains(names, s.Name) && !slices.Contains(gone, file.Project) {
				gone = append(gone, file.Project)
			}
		}
	}
	slices.Sort(projects)
	for _, project := range slices.Compact(projects) {
		for _, editor := range editors.All {
			files = append(files, slices.Concat(host.Files(editor, project), host.FormerFiles(editor, project))...)
		}
	}
	return distinct(slices.DeleteFunc(append(files, written...), isMissing)), gone
}

// file is the one that the step wrote, even where a variable that is no longer set led to it.
func (s step) file(host Host) (_ File, known bool) {
	editor, err := EditorByID(s.Editor)
	if err != nil || len(s.Under) > 1 { // a section for one project is in a file that is known anyway
		return File{}, false
	}
	for folder := filepath.Dir(s.Path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		for _, file := range host.locateOne(editor, editor.ProjectFile, folder) {
			if file.Path == s.Path && !host.IsUserLevel(file) {
				return file, true
			}
		}
	}
	for i, spec := range editor.UserFiles {
		if spec.Dialect.Root == s.entryPath()[0] {
			return File{Editor: editor, Path: s.Path, spec: &editor.UserFiles[i]}, true
		}
	}
	return File{}, false
}

// Projects lists the folders in which an edit has written a project's file.
func (h History) Projects(host Host) (projects []string) {
	seen := map[string]bool{}
	for edit := range h.records { //nolint:errcheck // Undo reports a record that cannot be read
		for _, s := range edit.Files {
			if seen[s.Path] {
				continue
			}
			seen[s.Path] = true
			if file, _ := s.file(host); file.Project != "" {
				projects = append(projects, file.Project)
			}
		}
	}
	return projects
}
