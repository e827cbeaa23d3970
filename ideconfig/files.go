package ideconfig

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcpdesk/ideconfig/editors"
)

// File is one config file of one editor, which may not exist yet.
type File struct {
	Editor     *editors.Editor
	Path       string
	Project    string // the project's folder; empty for a user-level file
	spec       *editors.File
	section    string // the project whose section of a user-level file is meant
	root       string // in place of the dialect's, for misplaced entries
	container  string // a key under the root that holds servers in its turn
	parkedFrom string // the path of the editor's file, if this one is in the Parking
}

// Dialect is how the file spells its entries.
func (f File) Dialect() editors.Dialect {
	if f.spec == nil {
		return editors.Dialect{URLKey: usualURLKey}
	}
	return f.spec.Dialect
}

// Launcher is how the file's servers are started. One that is in no file starts as from a terminal.
func (f File) Launcher() editors.Launcher {
	switch {
	case f.spec == nil:
		return editors.Launcher{Source: editors.Terminal}
	case f.spec.Launcher != nil:
		return *f.spec.Launcher
	}
	return f.Editor.Launcher
}

// Root is the key that holds the entries, or the keys with a dot between them.
func (f File) Root() string { return strings.Join(f.keysInSection(), ".") }

func (f File) keysInSection() []string {
	keys := []string{cmp.Or(f.root, f.Dialect().Root)}
	if f.container != "" {
		keys = append(keys, f.container)
	}
	return keys
}

func (f File) sectionPath() []string {
	if f.section == "" {
		return nil
	}
	return []string{f.Editor.ProjectsKey, f.section}
}

func (f File) rootPath() []string { return subPath(f.sectionPath(), f.keysInSection()...) }

// The levels of a file. Each overrides those before it.
const (
	UserLevel    = "user"
	ProjectLevel = "project"
	LocalLevel   = "local" // one person's, for one project
)

// Level says whose servers the file holds.
func (f File) Level() string {
	switch {
	case f.spec != nil && f.spec.Local:
		return LocalLevel
	case f.Project != "":
		return ProjectLevel
	}
	return UserLevel
}

// rank orders an editor's files. A higher one overrides a lower.
func (f File) rank() int {
	if f.spec != nil && f.spec.Layer > 0 {
		return f.spec.Layer
	}
	return slices.Index([]string{UserLevel, ProjectLevel, LocalLevel}, f.Level())
}

// IsShared reports whether the editor reads the file although it belongs to another program first.
func (f File) IsShared() bool { return f.spec.Borrowed }

// Overrides reports whether an entry in the file hides one of the same name in other.
func (f File) Overrides(other File) bool { return f.Editor == other.Editor && f.rank() > other.rank() }

// Doubles reports whether the editor reads the file as well as other, and would offer a server in both twice.
func (f File) Doubles(other File) bool {
	return f.Editor == other.Editor && f.spec.Beside && !other.spec.Beside && f.Level() == other.Level()
}

// isSameAs reports whether the two have the same entries. Editors with different root keys share none, even in one file.
func (f File) isSameAs(other File) bool {
	return f.section == other.section && f.Dialect().Root == other.Dialect().Root && leadToSameFile(f.Path, other.Path)
}

func (h Host) locate(editor *editors.Editor, specs []editors.File, project string) (files []File) {
	for i := range specs {
		files = append(files, h.locateOne(editor, &specs[i], project)...)
	}
	return files
}

// locateOne finds a file of the table on this machine, by the first of its alternative paths that leads anywhere.
// A * in that path, or VS Code's profiles, can make it several files.
func (h Host) locateOne(editor *editors.Editor, spec *editors.File, project string) (files []File) {
	if spec == nil || (spec.ByProject && project == "") {
		return nil
	}
	for _, alternative := range spec.Paths {
		for _, path := range h.expand(alternative, project) {
			file := File{Editor: editor, Path: path, spec: spec}
			if isInProject(alternative) {
				file.Project = project
			} else if spec.ByProject {
				file.section = filepath.ToSlash(project)
			}
			files = append(files, file)
			if spec.Profiles {
				files = append(files, profilesOf(file)...)
			}
		}
		if len(files) > 0 {
			break
		}
	}
	return files
}

// profilesOf lists the files of VS Code's other profiles, except those that use the default one's servers.
func profilesOf(standard File) (files []File) {
	user := filepath.Dir(standard.Path)
	folders, _ := os.ReadDir(filepath.Join(user, "profiles")) // without the folder there are no profiles
	if len(folders) == 0 {
		return nil
	}
	profiles := readProfiles(user)
	for _, folder := range folders {
		file := standard
		file.Path = filepath.Join(user, "profiles", folder.Name(), filepath.Base(standard.Path))
		i := slices.IndexFunc(profiles, func(p profile) bool { return p.Location == folder.Name() })
		hasOwnServers := i >= 0 && !profiles[i].UseDefaultFlags.MCP
		if profiles == nil { // without VS Code's list, only the file itself can tell
			hasOwnServers = exists(file.Path)
		}
		if hasOwnServers {
			files = append(files, file)
		}
	}
	return files
}

// profile is one of VS Code's profiles, as its storage.json has it.
type profile struct {
	Location        string
	UseDefaultFlags struct{ MCP bool }
}

// readProfiles is nil if the list is missing or cannot be read.
func readProfiles(userFolder string) []profile {
	var storage struct{ UserDataProfiles []profile }
	found, _ := readContent(filepath.Join(userFolder, "globalStorage", "storage.json"))
	_ = json.Unmarshal(found.data, &storage)
	return storage.UserDataProfiles
}

// UserFiles lists the editor's own user-level files on this machine.
func (h Host) UserFiles(editor *editors.Editor) []File {
	all := h.locate(editor, editor.UserFiles, "")
	inUse := slices.DeleteFunc(slices.Clone(all), func(f File) bool { return f.spec.Optional && !hasFolder(f) })
	if len(inUse) > 0 {
		return inUse
	}
	return slices.DeleteFunc(all, func(f File) bool { return f.spec.Rare })
}

// Files lists every file that the editor reads when it has project open, which may be empty. Overriding ones come later.
func (h Host) Files(editor *editors.Editor, project string) []File {
	others := slices.DeleteFunc(h.locate(editor, editor.AlsoReads, project), isMissing)
	files := slices.Concat(h.UserFiles(editor), h.locateOne(editor, editor.ProjectFile, project), others)
	needsEditor := func(file File) bool { return file.spec.IfInstalled }
	if slices.ContainsFunc(files, needsEditor) && !h.isInUse(editor) {
		files = slices.DeleteFunc(files, needsEditor)
	}
	slices.SortStableFunc(files, func(a, b File) int { return a.rank() - b.rank() })
	return distinct(files)
}

func isMissing(file File) bool { return !exists(file.Path) }

// FormerFiles lists the files that exist under a name which the editor does not read.
func (h Host) FormerFiles(editor *editors.Editor, project string) []File {
	former := slices.DeleteFunc(h.locate(editor, editor.FormerFiles, project), isMissing)
	isStillRead := func(file File) bool { return slices.ContainsFunc(h.Files(editor, project), file.isSameAs) }
	return slices.DeleteFunc(distinct(former), isStillRead)
}

// HomeOf is the file that the editor reads in place of a former one.
func (h Host) HomeOf(former File) (_ File, found bool) {
	homes := h.locateOne(former.Editor, former.Editor.ProjectFile, former.Project)
	if former.Level() == UserLevel {
		homes = h.UserFiles(former.Editor)
	}
	if len(homes) == 0 || homes[0].Level() != former.Level() {
		return File{}, false
	}
	return homes[0], true
}

// IsCommitted reports whether the file goes to everybody who works on its project.
func (h Host) IsCommitted(file File) bool {
	return file.Level() == ProjectLevel && !h.IsUserLevel(file)
}

// IsUserLevel reports whether file is some editor's user-level file, as a project in the home folder makes it.
func (h Host) IsUserLevel(file File) bool {
	return slices.ContainsFunc(editors.All, func(editor *editors.Editor) bool {
		return slices.ContainsFunc(h.locate(editor, editor.UserFiles, ""), file.isSameAs)
	})
}

// distinct drops a file that one editor reaches by two paths.
func distinct(files []File) []File {
	var kept []File
	for _, file := range files {
		if !slices.ContainsFunc(kept, func(k File) bool { return k.Editor == file.Editor && k.isSameAs(file) }) {
			kept = append(kept, file)
		}
	}
	return kept
}

// IsSection reports whether the file is the part for one project of a user-level file.
func (f File) IsSection() bool { return f.spec != nil && f.spec.ByProject }
