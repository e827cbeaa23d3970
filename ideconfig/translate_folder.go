package ideconfig

import (
	"path/filepath"
	"slices"
	"strings"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/runtime/redact"
)

// placeFolder works out where the server must start. If the editor has a key for that, the folder stays in the entry.
// Otherwise it is taken out and returned, for startIn.
func (t *translator) placeFolder(entry *Entry) (folder string) {
	t.adjustCwd(entry)
	if t.dialect.Cwd || entry.Cwd == "" {
		return ""
	}
	folder = mapVariablesIn(entry.Cwd, t.spell)
	entry.Cwd = ""
	return folder
}

// adjustCwd keeps the working folder meaning the same place in the other file.
func (t *translator) adjustCwd(entry *Entry) {
	isRelative := isRelativeFolder(entry.Cwd)
	if t.leavesProject() {
		needsProject := entry.Cwd == "" && len(entry.RelativePathsIn(t.from.Project)) > 0
		if isRelative || needsProject {
			entry.Cwd = filepath.Join(t.from.Project, entry.Cwd)
		}
		return
	}
	startsInProject := t.to.Level() != UserLevel || t.to.Launcher().UserFolder == editors.ProjectFolder
	namesProject := slices.Contains([]string{".", "./", "${workspaceFolder}"}, entry.Cwd)
	switch {
	case startsInProject && namesProject && !t.dialect.Cwd:
		entry.Cwd = "" // the editor starts it there anyway
	case isRelative && !startsInProject:
		t.refuse("its working folder is relative to a project, and "+t.editor+" starts it in none",
			`Give "cwd" in full, or register it in a project.`)
	}
}

func isRelativeFolder(folder string) bool {
	if folder == "" || strings.HasPrefix(folder, "~") || redact.VariablePattern.MatchString(folder) {
		return false
	}
	return !filepath.IsAbs(folder)
}

// startIn makes a shell change to the folder first, for an editor that has no key for it.
func (t *translator) startIn(entry *Entry, folder string) {
	if folder == "" {
		return
	}
	if t.OS == "windows" || t.dialect.Variables.Shell {
		t.refuse(t.editor+" has no setting for the working folder, "+folder,
			"Give the server's files by their full paths, and leave cwd out.")
		return
	}
	t.note("%s has no setting for the working folder, so a shell changes to it first.", t.editor)
	entry.Server = entry.startedIn(folder)
}

func (s Server) startedIn(folder string) Server {
	s.Args = slices.Concat([]string{"-c", `cd "$0" && exec "$@"`, folder, s.Command}, s.Args)
	s.Command = "/bin/sh"
	return s
}

// RelativePathsIn lists those of the command and its arguments that are relative paths, and lead to something from folder.
func (s Server) RelativePathsIn(folder string) (paths []string) {
	for i, word := range append([]string{s.Command}, s.Args...) {
		isArgument := i > 0
		looksLikePath := strings.ContainsAny(word, `/\`) || (isArgument && filepath.Ext(word) != "")
		if looksLikePath && !filepath.IsAbs(word) && exists(filepath.Join(folder, word)) {
			paths = append(paths, word)
		}
	}
	return paths
}
