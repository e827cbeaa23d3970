package ideconfig

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mcpdesk/ideconfig/editors"
)

// variable is a mention of something to fill in, in any editor's syntax.
type variable struct {
	text     string
	form     string // as in Dialect.Variables
	name     string // or a file's path
	fallback string
}

var (
	variablePattern = regexp.MustCompile(`\$\{[^{}]+\}|\{(?:env|file):[^{}]+\}|\$[A-Za-z_]\w*`)
	plainVariable   = regexp.MustCompile(`^([A-Za-z_]\w*)(:-.*)?$`)
	envForms        = []string{"${env:X}", "${X}", "{env:X}", "${X:-}", "$X"} // the first that a dialect has is written
	fileForms       = []string{"${file:X}", "{file:X}"}
	shells          = []string{"sh", "bash", "zsh", "dash", "fish", "cmd", "powershell", "pwsh", "wsl", "ssh"}
)

const editorsOwn = "${editor:X}" // stands for all that only VS Code knows, such as ${command:…}

func parseVariable(text string) variable {
	if !strings.HasSuffix(text, "}") {
		return variable{text: text, form: "$X", name: text[1:]}
	}
	opening, inside, _ := strings.Cut(strings.TrimSuffix(text, "}"), "{")
	kind, name, _ := strings.Cut(inside, ":")
	plain := plainVariable.FindStringSubmatch(inside)
	switch {
	case slices.Contains([]string{"workspaceFolder", "workspaceFolderBasename", "userHome", "pathSeparator", "/"}, inside):
		return variable{text: text, form: text}
	case plain != nil && plain[2] != "":
		return variable{text: text, form: "${X:-}", name: plain[1], fallback: plain[2][2:]}
	case plain != nil:
		return variable{text: text, form: "${X}", name: inside}
	case kind == "env" || kind == "file" || kind == "input":
		return variable{text: text, form: opening + "{" + kind + ":X}", name: name}
	}
	return variable{text: text, form: editorsOwn}
}

// String hides a default, which may be a key.
func (v variable) String() string {
	if v.fallback != "" {
		return "${" + v.name + ":-" + masked + "}"
	}
	return v.text
}

func (v variable) isEnv() bool { return slices.Contains(envForms, v.form) }

func (v variable) isFile() bool { return slices.Contains(fileForms, v.form) }

func fills(dialect editors.Dialect, form string) bool {
	return slices.Contains(strings.Fields(dialect.Variables), form)
}

// spelt is name in the first of the forms that the dialect fills in, or is empty.
func spelt(dialect editors.Dialect, forms []string, name string) string {
	for _, form := range forms {
		if fills(dialect, form) {
			return strings.Replace(form, "X", name, 1)
		}
	}
	return ""
}

// folder is the value of a variable that stands for a folder, or is empty.
func (v variable) folder(h Host, project string) string {
	switch {
	case v.form == "${userHome}":
		return h.Home
	case v.form == "${pathSeparator}", v.form == "${/}":
		return map[bool]string{true: `\`, false: "/"}[h.OS == "windows"]
	case v.form == "${workspaceFolder}":
		return project
	case v.form == "${workspaceFolderBasename}" && project != "":
		return filepath.Base(project)
	}
	return ""
}

// mapVariables returns the entry with each variable replaced. It leaves alone what is for the
// program to fill in: in a shell's script, or in an argument that names one of the entry's own variables.
func (e Entry) mapVariables(replace func(variable) string) Entry {
	dialect, isShell, own := e.File.Dialect(), slices.Contains(shells, ProgramName(e.Command)), e.Env
	_, isConnect := e.Upstream()
	in := func(text string, isArgument bool) string {
		return variablePattern.ReplaceAllStringFunc(text, func(text string) string {
			v := parseVariable(text)
			_, isOwn := own[v.name]
			shellLike := v.form == "${X}" || v.form == "${X:-}" || v.form == editorsOwn
			if !fills(dialect, v.form) && (v.form == "$X" || isArgument && shellLike && (isShell || isOwn || isConnect)) {
				return text
			}
			return replace(v)
		})
	}
	e.Command, e.URL, e.Cwd, e.EnvFile = in(e.Command, false), in(e.URL, false), in(e.Cwd, false), in(e.EnvFile, false)
	e.Args, e.Env, e.Headers = slices.Clone(e.Args), cloned(e.Env), cloned(e.Headers)
	for i, arg := range e.Args {
		e.Args[i] = in(arg, true)
	}
	for _, values := range []map[string]string{e.Env, e.Headers} {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			values[name] = in(values[name], false)
		}
	}
	return e
}

// cloned is never nil.
func cloned(values map[string]string) map[string]string {
	copied := make(map[string]string, len(values))
	maps.Copy(copied, values)
	return copied
}

// withNamed folds Codex's named variables into the entry's own variables and headers.
func (e Entry) withNamed(value func(name string) string) Entry {
	e.Env, e.Headers = cloned(e.Env), cloned(e.Headers)
	for _, name := range e.named.env {
		if _, given := e.Env[name]; !given {
			e.Env[name] = value(name)
		}
	}
	for header, name := range e.named.headers {
		e.Headers[header] = value(name)
	}
	if e.named.bearer != "" {
		e.Headers["Authorization"] = "Bearer " + value(e.named.bearer)
	}
	e.named = namedVariables{}
	return e
}
