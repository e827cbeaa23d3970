package ideconfig

import (
	"bytes"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/subosito/gotenv"

	"mcpdesk/ideconfig/editors"
)

// Environment is a process's variables.
type Environment map[string]string

// ParseEnvironment reads lines of NAME=VALUE, as os.Environ gives them.
func ParseEnvironment(lines []string) Environment {
	environment := Environment{}
	for _, line := range lines {
		if name, value, found := strings.Cut(line, "="); found && name != "" {
			environment[name] = value
		}
	}
	return environment
}

// Lines is the reverse of ParseEnvironment, in the order of the names.
func (e Environment) Lines() []string {
	lines := []string{}
	for _, name := range slices.Sorted(maps.Keys(e)) {
		lines = append(lines, name+"="+e[name])
	}
	return lines
}

// desktopFolders is the PATH of a program that is started from the desktop. Windows gives it the terminal's.
var desktopFolders = map[string]string{
	"linux":  "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/snap/bin",
	"darwin": "/usr/bin:/bin:/usr/sbin:/sbin",
}

// DesktopPath is the PATH that a program has when no shell has started it. It is empty where the two do not differ.
func (h Host) DesktopPath() string { return desktopFolders[h.OS] }

// envName is a variable's name as an Environment's key. On Windows, which ignores letter case, that is upper case.
func (h Host) envName(variable string) string {
	if h.OS == "windows" {
		return strings.ToUpper(variable)
	}
	return variable
}

func (h Host) copyEnvironment(source func() Environment) Environment {
	if source == nil {
		return Environment{}
	}
	original := source()
	environment := make(Environment, len(original))
	for name, value := range original {
		environment[h.envName(name)] = value
	}
	return environment
}

// TerminalEnvironment is a copy of the terminal's variables.
func (h Host) TerminalEnvironment() Environment { return h.copyEnvironment(h.Terminal) }

// LoginEnvironment is a copy of the login shell's variables. It is empty if there is no shell to ask.
func (h Host) LoginEnvironment() Environment { return h.copyEnvironment(h.LoginShell) }

// EditorEnvironment is the variables of the editor that reads file, with project open.
func (h Host) EditorEnvironment(file File, project string) Environment {
	launcher := file.Launcher()
	environment := h.startingEnvironment(launcher.Source)
	if h.SkipsProjectVariables {
		project = ""
	}
	for _, source := range launcher.VariableFiles {
		for name, value := range h.readVariableFile(source, project) {
			key := h.envName(name)
			if _, isSet := environment[key]; source.Overrides || !isSet {
				environment[key] = value
			}
		}
	}
	return environment
}

// startingEnvironment is an editor's variables before it reads any file of variables.
func (h Host) startingEnvironment(source editors.Source) Environment {
	if source == editors.Terminal || h.DesktopPath() == "" {
		return h.TerminalEnvironment()
	}
	if source == editors.Desktop {
		environment := h.TerminalEnvironment()
		environment["PATH"] = h.DesktopPath()
		return environment
	}
	if login := h.LoginEnvironment(); len(login) > 0 {
		return login
	}
	// There is no login shell to ask, and the terminal is the nearest thing to it.
	environment := h.TerminalEnvironment()
	environment["PATH"] = strings.TrimPrefix(environment["PATH"]+":"+h.DesktopPath(), ":")
	return environment
}

// readVariableFile gives nothing for a file that cannot be read, which editors pass over too.
func (h Host) readVariableFile(source editors.VariableFile, project string) map[string]string {
	path := h.findVariableFile(source, project)
	if path == "" {
		return nil
	}
	if source.Key != "" {
		return readStrings(new(Reader).setting(path, editors.JSON, []string{source.Key}))
	}
	found, _ := readContent(path)
	return gotenv.Parse(bytes.NewReader(found.data))
}

func (h Host) findVariableFile(source editors.VariableFile, project string) string {
	var inProject, elsewhere []string
	for folder := project; folder != ""; folder = filepath.Dir(folder) {
		for _, pattern := range source.Paths {
			if isInProject(pattern) {
				inProject = append(inProject, h.expand(pattern, folder)...)
			}
		}
		if !source.SearchesUp || folder == filepath.Dir(folder) {
			break
		}
	}
	for _, pattern := range source.Paths {
		elsewhere = append(elsewhere, h.expand(pattern, "")...)
	}
	for _, path := range slices.Concat(inProject, elsewhere) {
		if exists(path) {
			return path
		}
	}
	return ""
}

// inheritedFrom is what an editor hands a server of its own environment.
func inheritedFrom(own Environment, launcher editors.Launcher) Environment {
	passed := maps.Clone(own)
	maps.DeleteFunc(passed, func(name, value string) bool { return !passesOn(launcher, name, value) })
	return passed
}

func passesOn(launcher editors.Launcher, name, value string) bool {
	if launcher.Passes != nil {
		return slices.Contains(launcher.Passes, name)
	}
	filter := launcher.Withheld
	if filter == nil || filter.Except.MatchString(name) {
		return true
	}
	return !filter.Names.MatchString(name) && !filter.Values.MatchString(value)
}
