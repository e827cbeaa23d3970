// Package ideconfig reads the MCP entries in editors' files, plans edits to them, applies and undoes them.
package ideconfig

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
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
	// SkipsProjectVariables leaves a project's own files of variables unread, as one variable is enough to run anything.
	SkipsProjectVariables bool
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
	return h.variable("XDGCONFIG")
}

func (h Host) variable(name string) string {
	switch {
	case name == "HOME":
		return h.Home
	case name == "CONFIG", name == "DOTCONFIG" && h.OS == "windows":
		return h.ConfigDir()
	case name == "LINUXCONFIG" && h.OS == "linux":
		return h.ConfigDir()
	case name == "LINUXCONFIG":
		return ""
	case name == "XDGCONFIG" && filepath.IsAbs(h.Getenv("XDG_CONFIG_HOME")):
		return h.Getenv("XDG_CONFIG_HOME")
	case name == "DOTCONFIG", name == "XDGCONFIG":
		return filepath.Join(h.Home, ".config")
	}
	return h.Getenv(name)
}

// expand gives the places that a path stands for: none if its variable has no value, or it needs a project and has none.
func (h Host) expand(pattern editors.Path, project string) []string {
	rest, mustExist := strings.CutSuffix(string(pattern), "?")
	base := project
	if inHome, isUsers := strings.CutPrefix(rest, "$"); isUsers {
		base, rest, _ = strings.Cut(inHome, "/")
		base = h.variable(base)
	}
	if base == "" {
		return nil
	}
	places := []string{filepath.Join(base, rest)}
	if strings.Contains(rest, "*") {
		places, _ = fs.Glob(os.DirFS(base), path.Dir(rest)) // the pattern is ours
		for i, folder := range places {
			places[i] = filepath.Join(base, folder, path.Base(rest))
		}
	}
	return slices.DeleteFunc(places, func(place string) bool { return mustExist && !exists(place) })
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
	for _, folder := range editor.Folders {
		if slices.ContainsFunc(h.expand(folder, ""), exists) {
			return true
		}
	}
	return slices.ContainsFunc(h.locate(editor, editor.UserFiles, ""), func(file File) bool {
		return exists(file.Path) || hasFolder(file) && filepath.Dir(file.Path) != filepath.Clean(h.Home)
	}) || slices.ContainsFunc(editor.Programs, func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	})
}

func hasFolder(file File) bool { return exists(filepath.Dir(file.Path)) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
