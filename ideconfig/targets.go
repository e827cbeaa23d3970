package ideconfig

import (
	"slices"

	"mcpdesk/ideconfig/editors"
)

// Targets lists the files that an edit goes to. With no editors named, it takes the installed ones,
// and in a project also the commonest others, since a colleague may use them.
func (h Host) Targets(named []*editors.Editor, project string) []File {
	var files []File
	for _, editor := range editors.All {
		if !h.isTarget(editor, named, project) {
			continue
		}
		if project != "" && editor.ProjectFile != nil {
			files = append(files, h.locateOne(editor, editor.ProjectFile, project)...)
		} else {
			files = append(files, h.UserFiles(editor)...)
		}
	}
	return distinct(files)
}

func (h Host) isTarget(editor *editors.Editor, named []*editors.Editor, project string) bool {
	if len(named) > 0 {
		return slices.Contains(named, editor)
	}
	return (project != "" && editor.InEveryProject) || h.Installed(editor)
}

// Double is an editor's own file that must give an entry up, because the editor will read it in Kept.
type Double struct{ Own, Kept File }

// Place adjusts the targets for one server, so that no editor gets it twice. If an editor also reads a shared
// file that has the name or is about to get it, that file is written in place of the editor's own.
func (h Host) Place(targets []File, name, project string) (write []File, doubles []Double) {
	write = slices.Clone(targets)
	for _, editor := range editors.All {
		if !slices.ContainsFunc(editor.AlsoReads, func(spec editors.File) bool { return spec.Beside }) {
			continue
		}
		files := distinct(slices.Concat(h.Naming(editorsOf(targets)...).Files(editor, project), h.locate(editor, editor.AlsoReads, project)))
		for _, beside := range files {
			for _, own := range files {
				if !beside.Doubles(own) {
					continue
				}
				i := slices.Index(write, own)
				wouldDouble := slices.ContainsFunc(targets, beside.isSameAs) || (i >= 0 && holds(beside, name))
				if !wouldDouble {
					continue
				}
				if holds(own, name) {
					doubles = append(doubles, Double{Own: own, Kept: beside})
				}
				if i >= 0 {
					write[i] = beside
				}
			}
		}
	}
	return distinct(write), doubles
}

func editorsOf(files []File) (all []*editors.Editor) {
	for _, file := range files {
		all = append(all, file.Editor)
	}
	return all
}

// Holders lists the targets, and each other file of their editors that has one of the names.
// With a project it looks only in that project's files, and without one only in the user's.
func (h Host) Holders(targets []File, project string, names ...string) []File {
	files := slices.Clone(targets)
	for _, target := range targets {
		for _, other := range slices.Concat(h.Files(target.Editor, project), h.FormerFiles(target.Editor, project)) {
			isProjectsFile := other.Level() != UserLevel
			wantsProjectsFile := project != ""
			if isProjectsFile == wantsProjectsFile && holdsAny(other, names) {
				files = append(files, other)
			}
		}
	}
	return distinct(files)
}

// AlsoReading names another editor that reads the file, if there is one.
func (h Host) AlsoReading(file File) string {
	for _, editor := range editors.All {
		if editor != file.Editor && h.Installed(editor) && slices.ContainsFunc(h.Files(editor, file.Project), file.isSameAs) {
			return editor.Name
		}
	}
	return ""
}

// IsAnothersOwn reports whether the file is the project file of another editor than the one that it was found for.
func (h Host) IsAnothersOwn(file File) bool {
	return slices.ContainsFunc(editors.All, func(editor *editors.Editor) bool {
		return editor != file.Editor && slices.ContainsFunc(h.locateOne(editor, editor.ProjectFile, file.Project), file.isSameAs)
	})
}

// trulyMisplaced leaves out the servers that another editor reads in the same file, under a root key of its own.
// That editor must be in use here, unless the file has servers under both keys, as a team with both editors has it.
func (h Host) trulyMisplaced(config Config) []Entry {
	if len(config.Entries) > 0 {
		h = h.Naming(editors.All...)
	}
	return slices.DeleteFunc(slices.Clone(config.Misplaced), func(misplaced Entry) bool {
		isItsPlace := func(file File) bool {
			return file.Path == misplaced.File.Path && file.Root() == misplaced.File.Root() && file.Dialect().OtherRoot != ""
		}
		return slices.ContainsFunc(editors.All, func(editor *editors.Editor) bool {
			return slices.ContainsFunc(h.Files(editor, misplaced.File.Project), isItsPlace)
		})
	})
}

func holds(file File, name string) bool {
	_, found := Read(file).Entry(name)
	return found
}

func holdsAny(file File, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return holds(file, name) })
}
