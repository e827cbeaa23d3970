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
	"sync"

	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
)

// The folders that a shell's profile often adds. They stand in for a login shell that cannot be asked.
var (
	profileFolders = []string{"/opt/homebrew/bin", "/usr/local/bin", "/home/linuxbrew/.linuxbrew/bin"}
	homeFolders    = []string{
		".local/bin", ".cargo/bin", ".volta/bin", ".bun/bin", ".deno/bin", "go/bin", ".asdf/shims", ".pyenv/shims", ".local/share/mise/shims",
		".nvm/versions/node/*/bin", ".local/share/fnm/aliases/default/bin",
	}
)

// searchPaths is where a command is looked for.
type searchPaths struct {
	host   ideconfig.Host
	folder string // that a relative path starts from
	editor []string
	// shell is wherever else the user may have a program. It is worked out on demand, as that may start a login shell.
	shell func() []string
}

func (r *run) searchPaths(filled ideconfig.Filled) searchPaths {
	p := searchPaths{host: r.Host, folder: filled.Cwd, editor: filepath.SplitList(filled.Environment["PATH"])}
	if r.Given != nil {
		p.folder, _ = os.Getwd() // without one, the launch names the cause
	}
	p.shell = sync.OnceValue(func() []string {
		folders := filepath.SplitList(r.Host.TerminalEnvironment()["PATH"])
		if filled.File.Editor != nil && r.Host.OS != "windows" {
			folders = slices.Concat(folders, filepath.SplitList(r.Host.LoginEnvironment()["PATH"]), r.usualFolders())
		}
		return append(folders, filepath.SplitList(r.Host.DesktopPath())...)
	})
	return p
}

func (r *run) usualFolders() (folders []string) {
	for _, pattern := range homeFolders {
		found, _ := fs.Glob(os.DirFS(r.Host.Home), pattern) // the pattern is ours
		for _, folder := range slices.Backward(found) {     // the newest version first
			folders = append(folders, filepath.Join(r.Host.Home, folder))
		}
	}
	return append(folders, profileFolders...)
}

// anywhere is the file that a command stands for, for the editor or else for a shell. It is empty if there is none.
func (p searchPaths) anywhere(command string) string {
	if found := p.find(command, p.editor); found != "" {
		return found
	}
	return p.find(command, p.shell())
}

// find prefers a file that can be run, but takes any other, whose launch then names the cause.
func (p searchPaths) find(command string, folders []string) (found string) {
	if strings.ContainsAny(command, "/"+string(filepath.Separator)) {
		folders = []string{p.folder}
		if filepath.IsAbs(command) {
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
	program     string
	interpreter string // that the program finds through PATH, if it is such a script
	path        []string
	missed      string // the file that the editor's own PATH does not lead to, if any
}

func (p searchPaths) resolve(command string) resolved {
	found := resolved{program: p.anywhere(command), path: p.editor}
	if p.find(command, p.editor) == "" {
		found.missed = found.program
	}
	name := interpreterOf(found.program)
	if name == "" {
		return found
	}
	found.interpreter = p.find(name, p.editor)
	if found.missed == "" && found.interpreter != "" {
		return found
	}
	// A version manager keeps a tool beside its own interpreter.
	interpreter := p.find(name, slices.Concat([]string{filepath.Dir(found.program)}, p.shell()))
	if interpreter != "" && interpreter != found.interpreter {
		found.interpreter, found.missed = interpreter, cmp.Or(found.missed, interpreter)
		found.path = slices.Concat([]string{filepath.Dir(interpreter)}, p.editor)
	}
	return found
}

func (r resolved) pathVariable() string { return joinPath(r.path...) }

func joinPath(folders ...string) string { return strings.Join(folders, string(filepath.ListSeparator)) }

// doubtPath finds the command that works in a terminal and not in the editor.
func (r *run) doubtPath(entry ideconfig.Entry, filled ideconfig.Filled) *doubt {
	if entry.Command == "" || entry.File.Editor == nil {
		return nil
	}
	paths := r.searchPaths(filled)
	found := paths.resolve(filled.Command)
	if found.missed == "" {
		return nil
	}
	var why string
	switch editor, launcher := entry.File.Editor.Name, entry.File.Launcher(); {
	case entry.Env["PATH"] != "" && !launcher.AppendsPath:
		why = "The entry's own PATH lacks that folder"
	case launcher.Source == editors.Desktop:
		why = editor + ", started from the desktop, may not have that folder on its PATH"
	case launcher.Source == editors.LoginShell && len(r.Host.LoginEnvironment()) > 0:
		why = editor + " takes its PATH from your login shell, which lacks that folder"
	default:
		return nil // the editor has a shell's PATH, and so most likely that folder
	}
	check := warn(causeNotOnGUIPath, fmt.Sprintf("It needs %s, which only a shell finds. %s.", found.missed, why), nextForCommittedPath)
	if !r.Host.IsCommitted(entry.File) {
		mended := entry.Patch()
		if found.missed == found.program {
			mended.Command = found.program
		}
		if !slices.Equal(found.path, paths.editor) {
			mended.Env["PATH"] = joinPath(found.path[0], cmp.Or(entry.Env["PATH"], r.Host.DesktopPath()))
		}
		check.Next = "Give the command's full path, and a PATH if it is a script."
		check = check.mendedBy(patch("Use the full path", mended))
	}
	return doubted("path", "Command is on the editor's PATH", check, nil)
}
