// Package ideconfig reads the MCP entries in editors' files, plans edits to them, applies and undoes them.
package ideconfig

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mcpdesk/ideconfig/editors"
)

// Host is the machine and user whose editors are meant.
type Host struct {
	OS     string // as runtime.GOOS
	Home   string
	Getenv func(string) string
}

// ThisHost is the user who runs the program, whose folder is home.
func ThisHost(home string) Host { return Host{OS: runtime.GOOS, Home: home, Getenv: os.Getenv} }

// ConfigDir is the system's folder for this user's settings.
func (h Host) ConfigDir() string {
	switch h.OS {
	case "windows":
		return cmp.Or(h.Getenv("APPDATA"), filepath.Join(h.Home, "AppData", "Roaming"))
	case "darwin":
		return filepath.Join(h.Home, "Library", "Application Support")
	}
	if dir := h.Getenv("XDG_CONFIG_HOME"); filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(h.Home, ".config")
}

func (h Host) variable(name string) string {
	switch {
	case name == "HOME":
		return h.Home
	case name == "CONFIG", name == "DOTCONFIG" && h.OS == "windows":
		return h.ConfigDir()
	case name == "DOTCONFIG":
		return filepath.Join(h.Home, ".config")
	}
	return h.Getenv(name)
}

// expand gives the places that a path stands for: none if its variable has no value.
func (h Host) expand(path editors.Path) []string {
	variable, rest, _ := strings.Cut(string(path), "/")
	base := h.variable(strings.TrimPrefix(variable, "$"))
	if base == "" {
		return nil
	}
	tail, anyFolder := strings.CutPrefix(rest, "*/")
	if !anyFolder {
		return []string{filepath.Join(base, rest)}
	}
	folders, _ := fs.Glob(os.DirFS(base), "*/"+filepath.ToSlash(filepath.Dir(tail))) // the pattern is ours
	for i, folder := range folders {
		folders[i] = filepath.Join(base, folder, filepath.Base(tail))
	}
	return folders
}

// File is one config file of one editor, which may not exist yet.
type File struct {
	Editor  *editors.Editor
	Path    string
	Project string // the project's folder; empty for a user-level file
	spec    *editors.File
}

// Dialect is how the file spells its entries.
func (f File) Dialect() editors.Dialect { return f.spec.Dialect }

// EditorByID finds an editor, whatever the case of its id.
func EditorByID(id string) (*editors.Editor, error) {
	var ids []string
	for _, editor := range editors.All {
		if strings.EqualFold(strings.TrimSpace(id), editor.ID) {
			return editor, nil
		}
		ids = append(ids, editor.ID)
	}
	return nil, fmt.Errorf("unknown editor %q: choose from %s", id, strings.Join(ids, ", "))
}

// Installed reports whether there is any sign of the editor. No vendor documents a surer way.
func (h Host) Installed(editor *editors.Editor) bool {
	for _, folder := range editor.Folders {
		if slices.ContainsFunc(h.expand(folder), exists) {
			return true
		}
	}
	return slices.ContainsFunc(h.everyUserFile(editor), hasFolder) || slices.ContainsFunc(editor.Programs, func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	})
}

func (h Host) everyUserFile(editor *editors.Editor) []File {
	var files []File
	for i := range editor.UserFiles {
		spec := &editor.UserFiles[i]
		for _, alternative := range spec.Paths {
			paths := h.expand(alternative)
			for _, path := range paths {
				files = append(files, File{Editor: editor, Path: path, spec: spec})
			}
			if len(paths) > 0 {
				break
			}
		}
	}
	return files
}

// UserFiles lists the user-level files that the editor reads on this machine.
func (h Host) UserFiles(editor *editors.Editor) []File {
	all := h.everyUserFile(editor)
	live := slices.DeleteFunc(slices.Clone(all), func(f File) bool { return f.spec.Optional && !hasFolder(f) })
	if len(live) == 0 {
		return all
	}
	return live
}

func projectFile(editor *editors.Editor, project string) File {
	spec := editor.ProjectFile
	return File{Editor: editor, Path: filepath.Join(project, string(spec.Paths[0])), Project: project, spec: spec}
}

// Files lists every file that the editor reads when it has project open, which may be empty.
func (h Host) Files(editor *editors.Editor, project string) []File {
	files := h.UserFiles(editor)
	if project != "" && editor.ProjectFile != nil {
		files = append(files, projectFile(editor, project))
	}
	return distinct(files)
}

// Targets lists the files that an edit goes to. With no editors named, it takes the installed ones,
// and in a project also those that have a project file, since a colleague may use them.
func (h Host) Targets(named []*editors.Editor, project string) []File {
	var files []File
	for _, editor := range editors.All {
		switch {
		case len(named) > 0 && !slices.Contains(named, editor):
		case project != "" && editor.ProjectFile != nil:
			files = append(files, projectFile(editor, project))
		case len(named) > 0 || h.Installed(editor):
			files = append(files, h.UserFiles(editor)...)
		}
	}
	return distinct(files)
}

// IsUserLevel reports whether file is some editor's user-level file, as a project in the home folder makes it.
func (h Host) IsUserLevel(file File) bool {
	return slices.ContainsFunc(editors.All, func(editor *editors.Editor) bool {
		return slices.ContainsFunc(h.everyUserFile(editor), func(user File) bool { return realPath(user.Path) == realPath(file.Path) })
	})
}

// distinct drops a file that one editor reaches by two paths.
func distinct(files []File) []File {
	var kept []File
	for _, file := range files {
		if !slices.ContainsFunc(kept, func(k File) bool { return k.Editor == file.Editor && realPath(k.Path) == realPath(file.Path) }) {
			kept = append(kept, file)
		}
	}
	return kept
}

func hasFolder(file File) bool { return exists(filepath.Dir(file.Path)) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
