package ideconfig

import (
	"path/filepath"
	"slices"

	"mcpdesk/ideconfig/editors"
)

// EveryFile lists the files that exist of every editor: the user's, the project's, and each that an edit has touched.
// gone lists the projects that had an entry of one of the names, and whose folder is no longer there.
func (h History) EveryFile(host Host, project string, names ...string) (files []File, gone []string) {
	projects := []string{"", project}
	var writtenFiles []File
	for _, written := range h.writtenEntries(host) {
		folder := written.file.Project
		writtenFiles = append(writtenFiles, written.file)
		projects = append(projects, folder)
		isGone := folder != "" && !exists(folder)
		if isGone && !written.removed && slices.Contains(names, written.name) && !slices.Contains(gone, folder) {
			gone = append(gone, folder)
		}
	}
	slices.Sort(projects)
	for _, project := range slices.Compact(projects) {
		for _, editor := range editors.All {
			files = append(files, host.Files(editor, project)...)
			files = append(files, host.FormerFiles(editor, project)...)
		}
	}
	files = append(files, writtenFiles...)
	return distinct(slices.DeleteFunc(files, isMissing)), gone
}

// writtenEntry is an entry that some edit has touched.
type writtenEntry struct {
	file    File
	name    string
	removed bool // by the last edit that touched it
}

// writtenEntries lists each entry once, the most recently touched first.
func (h History) writtenEntries(host Host) (entries []writtenEntry) {
	type key struct{ path, name string }
	seen := map[key]bool{}
	for edit := range h.records { //nolint:errcheck // Undo reports a record that cannot be read
		for _, s := range slices.Backward(edit.Files) {
			file, known := s.file(host)
			if !known || seen[key{s.Path, s.Name}] {
				continue
			}
			seen[key{s.Path, s.Name}] = true
			entries = append(entries, writtenEntry{file: file, name: s.Name, removed: s.AfterEntry == ""})
		}
	}
	return entries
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

// file is the file that the step wrote. It is found even if a variable that is no longer set led to it.
func (s step) file(host Host) (_ File, known bool) {
	editor, err := EditorByID(s.Editor)
	isSection := len(s.Under) > 1 // one project's part of a user-level file, which is listed anyway
	if err != nil || isSection || s.SettingFor != "" || s.ParkedFrom != "" {
		return File{}, false
	}
	// Any folder above the file may be its project.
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
