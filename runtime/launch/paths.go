package launch

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mcpdesk/ideconfig"
)

// The folders that a shell's profile often adds. They stand in for a login shell that cannot be asked.
var (
	profileFolders = []string{"/opt/homebrew/bin", "/usr/local/bin", "/home/linuxbrew/.linuxbrew/bin"}
	homeFolders    = []string{
		".local/bin", ".cargo/bin", ".volta/bin", ".bun/bin", ".deno/bin", "go/bin", ".asdf/shims", ".pyenv/shims", ".local/share/mise/shims",
		".nvm/versions/node/*/bin", ".local/share/fnm/aliases/default/bin",
	}
)

// SearchPaths is where a command is looked for.
type SearchPaths struct {
	host   ideconfig.Host
	folder string // that a relative path starts from
	// Editor is the PATH that the editor gives the command.
	Editor []string
	// shell is wherever else the user may have a program. It is worked out on demand, as that may start a login shell.
	shell func() []string
}

// SearchPathsOf gives the folders in which an entry's command is looked for.
func SearchPathsOf(host ideconfig.Host, filled ideconfig.Filled) SearchPaths {
	p := SearchPaths{host: host, folder: filled.Cwd, Editor: filepath.SplitList(filled.Environment["PATH"])}
	if filled.File.Editor == nil {
		p.folder, _ = os.Getwd() // without one, the launch names the cause
	}
	p.shell = sync.OnceValue(func() []string {
		folders := filepath.SplitList(host.TerminalEnvironment()["PATH"])
		if filled.File.Editor != nil && host.OS != "windows" {
			folders = slices.Concat(folders, filepath.SplitList(host.LoginEnvironment()["PATH"]), usualFolders(host.Home))
		}
		return append(folders, filepath.SplitList(host.DesktopPath())...)
	})
	return p
}

func usualFolders(home string) (folders []string) {
	for _, pattern := range homeFolders {
		found, _ := fs.Glob(os.DirFS(home), pattern)    // the pattern is ours
		for _, folder := range slices.Backward(found) { // the newest version first
			folders = append(folders, filepath.Join(home, folder))
		}
	}
	return append(folders, profileFolders...)
}

// Anywhere is the file that a command stands for, for the editor or else for a shell. It is empty if there is none.
func (p SearchPaths) Anywhere(command string) string {
	if found := p.find(command, p.Editor); found != "" {
		return found
	}
	return p.find(command, p.shell())
}

// find prefers a file that can be run, but takes any other, whose launch then names the cause.
func (p SearchPaths) find(command string, folders []string) (found string) {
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

// Resolved is a command's file, and the PATH that it needs.
type Resolved struct {
	Program string
	// Interpreter is what the program finds through PATH, if it is such a script.
	Interpreter string
	Path        []string
	// Missed is the file that the editor's own PATH does not lead to, if any.
	Missed string
}

// Resolve finds a command's file and, for a script, its interpreter.
func (p SearchPaths) Resolve(command string) Resolved {
	found := Resolved{Program: p.Anywhere(command), Path: p.Editor}
	if p.find(command, p.Editor) == "" {
		found.Missed = found.Program
	}
	name := interpreterOf(found.Program)
	if name == "" {
		return found
	}
	found.Interpreter = p.find(name, p.Editor)
	if found.Missed == "" && found.Interpreter != "" {
		return found
	}
	// A version manager keeps a tool beside its own interpreter.
	interpreter := p.find(name, slices.Concat([]string{filepath.Dir(found.Program)}, p.shell()))
	if interpreter != "" && interpreter != found.Interpreter {
		found.Interpreter = interpreter
		found.Missed = cmp.Or(found.Missed, interpreter)
		found.Path = slices.Concat([]string{filepath.Dir(interpreter)}, p.Editor)
	}
	return found
}

// JoinPath makes a PATH of folders.
func JoinPath(folders ...string) string { return strings.Join(folders, string(filepath.ListSeparator)) }
