package ideconfig

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/runtime/redact"
)

// variable is a mention of something to fill in, in any editor's syntax.
type variable struct {
	text     string
	form     string // as in Variables.Forms
	name     string // or a file's path
	fallback string
	// inValue is set in the value of a variable or a header, and escaped there after a backslash that the editor heeds.
	inValue, escaped bool
	// forProgram is set in an argument whose program can fill it in: a shell's script, or a header
	// that names the entry's own variable, as mcp-remote takes it.
	forProgram bool
}

var (
	plainVariable = regexp.MustCompile(`^([A-Za-z_]\w*)(:-.*)?$`)
	envForms      = []string{"${env:X}", "${X}", "{env:X}", "${X:-}", "$X"} // the first that a dialect has is written
	fileForms     = []string{"${file:X}", "{file:X}"}
	shells        = []string{"sh", "bash", "zsh", "dash", "fish", "cmd", "powershell", "pwsh", "wsl", "ssh"}
)

const (
	editorsOwn = "${editor:X}" // stands for all that only VS Code knows, such as ${command:…}
	shellsOwn  = "${shell:X}"  // and this for all that only a shell does, such as ${FILE%.txt}
)

var editorsKind = regexp.MustCompile(`^[a-z]\w*$`)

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
	case editorsKind.MatchString(kind):
		return variable{text: text, form: editorsOwn}
	}
	return variable{text: text, form: shellsOwn}
}

// String hides a default that may be a key.
func (v variable) String() string {
	if redact.HoldsKey(v.name, v.fallback) || v.inValue && v.fallback != "" {
		return "${" + v.name + ":-" + redact.Mask + "}"
	}
	return v.text
}

func (v variable) isEnv() bool { return slices.Contains(envForms, v.form) }

func (v variable) isFile() bool { return slices.Contains(fileForms, v.form) }

func fills(dialect editors.Dialect, form string) bool {
	return slices.Contains(strings.Fields(dialect.Variables.Forms), form)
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
	case (v.form == "${pathSeparator}" || v.form == "${/}") && h.OS == "windows":
		return `\`
	case v.form == "${pathSeparator}" || v.form == "${/}":
		return "/"
	case v.form == "${workspaceFolder}":
		return project
	case v.form == "${workspaceFolderBasename}" && project != "":
		return filepath.Base(project)
	}
	return ""
}

// mapVariables returns the entry with each variable replaced. Where the editor does not fill one in, it
// leaves alone what is plain text, such as $word, and what is for the program to fill in.
func (e Entry) mapVariables(replace func(variable) string) Entry {
	dialect, own := e.File.Dialect(), e.Env
	_, isConnect := e.Upstream()
	fillsAny := isConnect || slices.Contains(shells, ProgramName(e.Command))
	unlessPlain := func(v variable) string {
		if !fills(dialect, v.form) && (v.form == "$X" || v.forProgram) {
			return v.text
		}
		return replace(v)
	}
	inArgument := func(v variable, isHeader bool) string {
		_, isOwn := own[v.name]
		isShellLike := slices.Contains([]string{"$X", "${X}", "${X:-}", editorsOwn, shellsOwn}, v.form)
		v.forProgram = fillsAny && isShellLike || isHeader && isOwn && v.form == "${X}"
		return unlessPlain(v)
	}
	inValue := func(v variable) string {
		v.inValue = true
		return unlessPlain(v)
	}

	for _, text := range []*string{&e.Command, &e.URL, &e.Cwd, &e.EnvFile} {
		*text = replaceVariables(*text, false, unlessPlain)
	}
	e.Args, e.Env, e.Headers = slices.Clone(e.Args), cloned(e.Env), cloned(e.Headers)
	for i, arg := range e.Args {
		isHeader := strings.HasPrefix(arg, "--header=") || i > 0 && redact.IsHeaderFlag(e.Args[i-1])
		e.Args[i] = replaceVariables(arg, false, func(v variable) string { return inArgument(v, isHeader) })
	}
	for _, values := range []map[string]string{e.Env, e.Headers} {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			values[name] = replaceVariables(values[name], dialect.Variables.SecondPass, inValue)
		}
	}
	return e
}

var escapableVariable = regexp.MustCompile(`\\?(?:` + redact.VariablePattern.String() + `)`)

// replaceVariables hands over each variable in text. With heedsEscapes, a backslash before one is a part of it.
func replaceVariables(text string, heedsEscapes bool, replace func(variable) string) string {
	if !heedsEscapes {
		return redact.VariablePattern.ReplaceAllStringFunc(text, func(found string) string { return replace(parseVariable(found)) })
	}
	return escapableVariable.ReplaceAllStringFunc(text, func(found string) string {
		bare, escaped := strings.CutPrefix(found, `\`)
		v := parseVariable(bare)
		v.text, v.escaped = found, escaped
		return replace(v)
	})
}

// cloned is never nil.
func cloned(values map[string]string) map[string]string {
	copied := make(map[string]string, len(values))
	maps.Copy(copied, values)
	return copied
}

// withNamedAsVariables folds Codex's named variables into the entry's own variables and headers, as ${NAME}.
func (e Entry) withNamedAsVariables() Entry {
	return e.withNamed(func(name string) (string, bool) { return "${" + name + "}", true })
}

// withNamed folds in those of Codex's named variables that have a value.
func (e Entry) withNamed(lookUp func(name string) (value string, isSet bool)) Entry {
	e.Env, e.Headers = cloned(e.Env), cloned(e.Headers)
	for _, name := range e.named.env {
		if _, given := e.Env[name]; given {
			continue
		}
		if value, isSet := lookUp(name); isSet {
			e.Env[name] = value
		}
	}
	for _, header := range slices.Sorted(maps.Keys(e.named.headers)) {
		if value, _ := lookUp(e.named.headers[header]); value != "" {
			e.Headers[header] = value
		}
	}
	if e.named.bearer != "" {
		token, _ := lookUp(e.named.bearer)
		e.Headers["Authorization"] = "Bearer " + token
	}
	e.named = namedVariables{}
	return e
}
