package ideconfig

import (
	"path/filepath"
	"slices"
	"strings"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/runtime/redact"
)

// takeFolder works out where the server must start. It leaves that in the entry if the editor has a key for it, and else returns it.
func (t *translator) takeFolder(entry *Entry) (folder string) {
	startsInProject := t.to.Level() != UserLevel || t.to.Launcher().UserFolder == editors.ProjectFolder
	leavesProject := t.from.Project != "" && t.to.Project != t.from.Project
	isRelative := entry.Cwd != "" && !filepath.IsAbs(entry.Cwd) && !redact.VariablePattern.MatchString(entry.Cwd) && !strings.HasPrefix(entry.Cwd, "~")
	switch {
	case leavesProject && (isRelative || entry.Cwd == "" && len(entry.RelativePathsIn(t.from.Project)) > 0):
		entry.Cwd = filepath.Join(t.from.Project, entry.Cwd)
	case startsInProject && !leavesProject && !t.dialect.Cwd && slices.Contains([]string{".", "./", "${workspaceFolder}"}, entry.Cwd):
		entry.Cwd = ""
	case isRelative && !startsInProject:
		t.refuse("its working folder is relative to a project, and "+t.editor+" starts it in none", `Give "cwd" in full, or register it in a project.`)
	}
	if t.dialect.Cwd || entry.Cwd == "" {
		return ""
	}
	folder = Entry{Cwd: entry.Cwd}.mapVariables(t.spell).Cwd
	entry.Cwd = ""
	return folder
}

// startIn makes a shell change to the folder first, for an editor that has no key for it.
func (t *translator) startIn(entry *Entry, folder string) {
	switch {
	case folder == "":
	case t.OS == "windows":
		t.refuse(t.editor+" has no setting for the working folder, "+folder, "Give the server's files by their full paths, and leave cwd out.")
	default:
		t.note("%s has no setting for the working folder, so a shell changes to it first.", t.editor)
		entry.Server = entry.startedIn(folder)
	}
}

func (s Server) startedIn(folder string) Server {
	s.Args = slices.Concat([]string{"-c", `cd "$0" && exec "$@"`, folder, s.Command}, s.Args)
	s.Command = "/bin/sh"
	return s
}

// RelativePathsIn lists those of the command and its arguments that are relative paths, and lead to something from folder.
func (s Server) RelativePathsIn(folder string) (paths []string) {
	for i, word := range append([]string{s.Command}, s.Args...) {
		looksLikePath := strings.ContainsAny(word, `/\`) || i > 0 && filepath.Ext(word) != ""
		if looksLikePath && !filepath.IsAbs(word) && exists(filepath.Join(folder, word)) {
			paths = append(paths, word)
		}
	}
	return paths
}
