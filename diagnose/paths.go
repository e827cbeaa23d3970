package diagnose

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mcpdesk/ideconfig"
)

// desktopFolders is the PATH of a program that is started from the desktop. Windows gives it the shell's.
var desktopFolders = map[string][]string{
	"linux":  {"/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin", "/snap/bin"},
	"darwin": {"/usr/bin", "/bin", "/usr/sbin", "/sbin"},
}

// The folders that a shell's profile adds. We may have been started from the desktop too, and not have them.
var (
	profileFolders = []string{"/opt/homebrew/bin", "/usr/local/bin", "/home/linuxbrew/.linuxbrew/bin"}
	homeFolders    = []string{
		".local/bin", ".cargo/bin", ".volta/bin", ".bun/bin", ".deno/bin", "go/bin", ".asdf/shims", ".pyenv/shims", ".local/share/mise/shims",
		".nvm/versions/node/*/bin", ".local/share/fnm/aliases/default/bin",
	}
)

// searchPaths is where a command is looked for.
type searchPaths struct {
	host          ideconfig.Host
	folder        string // that a relative path starts from
	editor, shell []string
}

func (r *run) searchPaths(filled ideconfig.Filled) searchPaths {
	p := searchPaths{host: r.Host, folder: filled.Cwd, shell: filepath.SplitList(r.Host.Getenv("PATH"))}
	if r.Given != nil {
		p.folder, _ = os.Getwd() // without one, the launch names the cause
	}
	editor := filled.File.Editor
	if editor != nil && r.Host.OS != "windows" {
		for _, pattern := range homeFolders {
			found, _ := fs.Glob(os.DirFS(r.Host.Home), pattern) // the pattern is ours
			for _, folder := range slices.Backward(found) {     // the newest version first
				p.shell = append(p.shell, filepath.Join(r.Host.Home, folder))
			}
		}
		p.shell = append(p.shell, profileFolders...)
	}
	switch desktop := desktopFolders[r.Host.OS]; {
	case filled.Env["PATH"] != "":
		p.editor = filepath.SplitList(filled.Env["PATH"])
	case editor == nil || editor.Launcher.FromShell || desktop == nil:
		p.editor = slices.Concat(p.shell, desktop)
	default:
		p.editor = desktop
	}
	return p
}

// anywhere is the file that a command stands for, for the editor or else for a shell. It is empty if there is none.
func (p searchPaths) anywhere(command string) string {
	return cmp.Or(p.find(command, p.editor), p.find(command, p.shell))
}

// find prefers a file that can be run, but takes any other, whose launch then names the cause.
func (p searchPaths) find(command string, folders []string) (found string) {
	if strings.ContainsAny(command, "/"+string(filepath.Separator)) {
		if folders = []string{p.folder}; filepath.IsAbs(command) {
			folders = []string{""}
		}
	}
	endings := []string{""}
	if p.host.OS == "windows" { // npx, with no ending, is a script for another system
		endings = append(strings.Split(strings.ToLower(cmp.Or(p.host.Getenv("PATHEXT"), ".com;.exe;.bat;.cmd")), ";"), "")
	}
	for _, folder := range folders {
		for _, ending := range endings {
			path := filepath.Join(folder, command+ending)
			if info, err := os.Stat(path); err == nil && !info.IsDir() && filepath.IsAbs(path) {
				if p.host.OS == "windows" || info.Mode()&0o111 != 0 {
					return path
				}
				found = cmp.Or(found, path)
			}
		}
	}
	return found
}

var envShebang = regexp.MustCompile(`^#!\s*/usr/bin/env\s+(?:-S\s+)?([\w.-]+)`)

// interpreterOf is the program that a script finds through PATH, as npx does node. Most files have none.
func interpreterOf(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 128)) // what was read is enough
	if found := envShebang.FindSubmatch(start); found != nil {
		return string(found[1])
	}
	return ""
}

// resolved is a command's file, and the PATH that it needs.
type resolved struct {
	program string
	path    []string
	missed  string // the file that the editor's own PATH does not lead to, if any
}

func (p searchPaths) resolve(command string) resolved {
	found := resolved{program: p.anywhere(command), path: p.editor}
	if p.find(command, p.editor) == "" {
		found.missed = found.program
	}
	name := interpreterOf(found.program)
	if name == "" || found.missed == "" && p.find(name, p.editor) != "" {
		return found
	}
	// A version manager keeps a tool beside its own interpreter.
	if interpreter := p.find(name, slices.Concat([]string{filepath.Dir(found.program)}, p.shell)); interpreter != "" && interpreter != p.find(name, p.editor) {
		found.missed, found.path = cmp.Or(found.missed, interpreter), slices.Concat([]string{filepath.Dir(interpreter)}, p.editor)
	}
	return found
}

func (r resolved) pathVariable() string { return strings.Join(r.path, string(filepath.ListSeparator)) }

// checkDesktopPath finds the command that works in a terminal and not in the editor.
func (r *run) checkDesktopPath(entry ideconfig.Entry, filled ideconfig.Filled) *Check {
	if entry.Command == "" || entry.File.Editor == nil {
		return nil
	}
	paths := r.searchPaths(filled)
	found := paths.resolve(filled.Command)
	if found.missed == "" {
		return nil
	}
	why := entry.File.Editor.Name + ", started from the desktop, may not have that folder on its PATH"
	if entry.Env["PATH"] != "" {
		why = "The entry's own PATH lacks that folder"
	}
	check := warn(causeNotOnGUIPath, fmt.Sprintf("It needs %s, which only a shell finds. %s.", found.missed, why), "Give the command's full path, and a PATH if it is a script.")
	mended := ideconfig.Server{Name: entry.Name, Command: entry.Command, Args: entry.Args}
	if found.missed == found.program {
		mended.Command = found.program
	}
	if !slices.Equal(found.path, paths.editor) {
		mended.Env = map[string]string{"PATH": found.path[0] + string(filepath.ListSeparator) + cmp.Or(entry.Env["PATH"], resolved{path: paths.editor}.pathVariable())}
	}
	return new(check.mendedBy(rewrite("Use the full path", entry, mended)))
}
