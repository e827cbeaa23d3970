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
	// Terminal gives the variables that a program has in the user's terminal.
	Terminal func() Environment
	// LoginShell gives those that an editor learns by asking the user's shell. It may be nil, or give nil.
	LoginShell func() Environment
	// SkipsProjectVariables leaves a project's own files of variables unread. One hostile variable can run any code.
	SkipsProjectVariables bool
	// Keyring has the keys that were moved out of editors' files. It may be nil.
	Keyring Keyring
	// SignInFolder has the user's OAuth tokens. Without it, none is sent.
	SignInFolder string

	named []*editors.Editor // those that the user has asked for by name
}

// Naming is the host for a command that names editors. Their files are read even if they were not detected.
func (h Host) Naming(named ...*editors.Editor) Host {
	h.named = named
	return h
}

// ThisHost is the user who runs the program, whose folder is home.
func ThisHost(home string) Host {
	terminal := func() Environment { return ParseEnvironment(os.Environ()) }
	return Host{OS: runtime.GOOS, Home: home, Getenv: os.Getenv, Terminal: terminal}
}

// ConfigDir is the system's folder for this user's settings.
func (h Host) ConfigDir() string {
	switch h.OS {
	case "windows":
		return cmp.Or(h.Getenv("APPDATA"), filepath.Join(h.Home, "AppData", "Roaming"))
	case "darwin":
		return filepath.Join(h.Home, "Library", "Application Support")
	}
	return h.xdgConfigDir()
}

// pathVariable is the value of the variable that starts an editors.Path.
func (h Host) pathVariable(name string) string {
	switch name {
	case "HOME":
		return h.Home
	case "CONFIG":
		return h.ConfigDir()
	case "XDGCONFIG":
		return h.xdgConfigDir()
	case "LINUXCONFIG":
		if h.OS == "linux" {
			return h.ConfigDir()
		}
		return ""
	case "WINCONFIG":
		if h.OS == "windows" {
			return h.ConfigDir()
		}
		return ""
	case "WINLOCAL":
		if h.OS == "windows" {
			return cmp.Or(h.Getenv("LOCALAPPDATA"), filepath.Join(h.Home, "AppData", "Local"))
		}
		return ""
	case "DOTCONFIG":
		if h.OS == "windows" {
			return h.ConfigDir()
		}
		return filepath.Join(h.Home, ".config")
	}
	return h.Getenv(name)
}

func (h Host) xdgConfigDir() string {
	if folder := h.Getenv("XDG_CONFIG_HOME"); filepath.IsAbs(folder) {
		return folder
	}
	return filepath.Join(h.Home, ".config")
}

// isInProject reports whether a path of the table is relative to a project's folder.
func isInProject(pattern editors.Path) bool { return !strings.HasPrefix(string(pattern), "$") }

// expand gives the places that a path stands for: none if its variable has no value, or it needs a project and has none.
func (h Host) expand(pattern editors.Path, project string) []string {
	rest, mustExist := strings.CutSuffix(string(pattern), "?")
	base := project
	if !isInProject(pattern) {
		name, afterName, _ := strings.Cut(strings.TrimPrefix(rest, "$"), "/")
		base = h.pathVariable(name)
		rest = afterName
	}
	if base == "" {
		return nil
	}
	places := []string{filepath.Join(base, rest)}
	if strings.Contains(rest, "*") {
		places = placesMatching(base, rest)
	}
	return slices.DeleteFunc(places, func(place string) bool { return mustExist && !exists(place) })
}

// placesMatching fills in each * of a pattern. Each place's folder exists, though the place itself may not.
// Glob gets only the part up to the last *, as it would list every folder on the rest of the way.
func placesMatching(base, pattern string) (places []string) {
	lastStar := strings.LastIndex(pattern, "*")
	lastName, below, _ := strings.Cut(pattern[lastStar:], "/")
	matches, _ := fs.Glob(os.DirFS(base), pattern[:lastStar]+lastName) // the pattern is ours
	for _, match := range matches {
		if place := filepath.Join(base, match, below); exists(filepath.Dir(place)) {
			places = append(places, place)
		}
	}
	return places
}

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
	if editor.OnlyOn != "" && editor.OnlyOn != h.OS {
		return false
	}
	for _, folder := range editor.Folders {
		if slices.ContainsFunc(h.expand(folder, ""), exists) {
			return true
		}
	}
	return slices.ContainsFunc(h.locate(editor, editor.UserFiles, ""), h.isSignOfEditor) || slices.ContainsFunc(editor.Programs, isOnPath)
}

// isSignOfEditor reports whether a user-level file, or its folder, shows that its editor is installed.
func (h Host) isSignOfEditor(file File) bool {
	if !hasFolder(file) {
		return false
	}
	if exists(file.Path) && !file.spec.IfInstalled {
		return true
	}
	isInHome := filepath.Dir(file.Path) == filepath.Clean(h.Home) // that folder exists without the editor too
	mayBeAnothers := slices.ContainsFunc(editors.All, func(other *editors.Editor) bool {
		return other.ID == file.Editor.SharesFolderWith && h.Installed(other)
	})
	return !isInHome && !mayBeAnothers
}

// isInUse reports whether the editor is installed, or was asked for by name.
func (h Host) isInUse(editor *editors.Editor) bool {
	return slices.Contains(h.named, editor) || h.Installed(editor)
}

func isOnPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

func hasFolder(file File) bool { return exists(filepath.Dir(file.Path)) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
