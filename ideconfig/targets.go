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
		switch wanted := slices.Contains(named, editor) || len(named) == 0 && (project != "" && editor.InEveryProject || h.Installed(editor)); {
		case !wanted:
		case project != "" && editor.ProjectFile != nil:
			files = append(files, h.locateOne(editor, editor.ProjectFile, project)...)
		default:
			files = append(files, h.UserFiles(editor)...)
		}
	}
	return distinct(files)
}

// Double is an editor's own file that must give an entry up, because the editor will read it in Kept.
type Double struct{ Own, Kept File }

// Place fits the targets to one name, so that no editor gets the server twice. Where an editor also
// reads a file that has the name or is about to, that file stands for its own.
func (h Host) Place(targets []File, name, project string) (write []File, doubles []Double) {
	write = slices.Clone(targets)
	for _, editor := range editors.All {
		files := distinct(slices.Concat(h.Files(editor, project), h.locate(editor, editor.AlsoReads, project)))
		for _, beside := range files {
			for _, own := range files {
				i := slices.Index(write, own)
				if !beside.Doubles(own) || !slices.ContainsFunc(targets, beside.isSameAs) && (i < 0 || !holds(beside, name)) {
					continue
				}
				if holds(own, name) {
					doubles = append(doubles, Double{own, beside})
				}
				if i >= 0 {
					write[i] = beside
				}
			}
		}
	}
	return distinct(write), doubles
}

// Holders lists the targets, and those other files of their editors, for the same project or for none, that have one of the names.
func (h Host) Holders(targets []File, project string, names ...string) []File {
	files := slices.Clone(targets)
	for _, target := range targets {
		for _, other := range slices.Concat(h.Files(target.Editor, project), h.FormerFiles(target.Editor, project)) {
			if (other.Level() != UserLevel) == (project != "") && slices.ContainsFunc(names, func(name string) bool { return holds(other, name) }) {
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

func holds(file File, name string) bool {
	_, found := Read(file).Entry(name)
	return found
}
