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
	// inValue is set in the value of one of the entry's variables or headers.
	inValue bool
	// escaped is set after a backslash that the editor heeds. text then starts with that backslash.
	escaped bool
	// forProgram is set in an argument whose program can fill it in: a shell's script, or a header
	// that names the entry's own variable, as mcp-remote takes it.
	forProgram bool
}

var (
	plainVariable   = regexp.MustCompile(`^[A-Za-z_]\w*(?::-.*)?$`)
	folderVariables = []string{"workspaceFolder", "workspaceFolderBasename", "userHome", "pathSeparator", "/"}
	shellForms      = []string{"$X", "${X}", "${X:-}", editorOnlyForm, shellOnlyForm}     // those that a shell could fill in
	envForms        = []string{"${env:X}", "${X}", "{env:X}", "${X:-}", "$X", secretForm} // the first that a dialect has is written
	fileForms       = []string{"${file:X}", "{file:X}"}
	shells          = []string{"sh", "bash", "zsh", "dash", "fish", "cmd", "powershell", "pwsh", "wsl", "ssh"}
)

const (
	editorOnlyForm = "${editor:X}"    // the form of every variable that only VS Code knows, such as ${command:…}
	secretForm     = "${{secrets.X}}" // the form of a secret that Continue looks up by its name
	shellOnlyForm  = "${shell:X}"     // the form of every variable that only a shell knows, such as ${FILE%.txt}
)

// editorsKind matches the word before the colon in one of VS Code's variables, such as "command".
var editorsKind = regexp.MustCompile(`^[a-z]\w*$`)

func parseVariable(text string) variable {
	if !strings.HasSuffix(text, "}") {
		return variable{text: text, form: "$X", name: text[1:]}
	}
	if strings.HasPrefix(text, "${{") {
		return parseTemplate(text)
	}
	opening, inside, _ := strings.Cut(strings.TrimSuffix(text, "}"), "{")
	kind, name, _ := strings.Cut(inside, ":")
	isPlain := plainVariable.MatchString(inside)
	plainName, fallback, hasDefault := strings.Cut(inside, ":-")
	switch {
	case slices.Contains(folderVariables, inside):
		return variable{text: text, form: text}
	case isPlain && hasDefault:
		return variable{text: text, form: "${X:-}", name: plainName, fallback: fallback}
	case isPlain:
		return variable{text: text, form: "${X}", name: inside}
	case kind == "env" || kind == "file" || kind == "input":
		return variable{text: text, form: opening + "{" + kind + ":X}", name: name}
	case editorsKind.MatchString(kind):
		return variable{text: text, form: editorOnlyForm}
	}
	return variable{text: text, form: shellOnlyForm}
}

// parseTemplate reads a variable in double braces.
func parseTemplate(text string) variable {
	if name, isSecret := strings.CutPrefix(strings.Trim(text, "${} \t"), "secrets."); isSecret {
		return variable{text: text, form: secretForm, name: name}
	}
	return variable{text: text, form: editorOnlyForm}
}

// String hides a default that may be a key.
func (v variable) String() string {
	if redact.HoldsKey(v.name, v.fallback) || (v.inValue && v.fallback != "") {
		return "${" + v.name + ":-" + redact.Mask + "}"
	}
	return v.text
}

func (v variable) isEnv() bool { return slices.Contains(envForms, v.form) }

func (v variable) isFile() bool { return slices.Contains(fileForms, v.form) }

func (v variable) isWorkspace() bool { return strings.HasPrefix(v.form, "${workspace") }

// isPlainDollar reports whether the variable is more likely a $ inside a word, such as a password.
// No message may name such a one.
func (v variable) isPlainDollar() bool { return v.form == "$X" && v.name != strings.ToUpper(v.name) }

// fillsIn reports whether the dialect's editor fills in variables of that form.
func fillsIn(dialect editors.Dialect, form string) bool {
	return slices.Contains(strings.Fields(dialect.Variables.Forms), form)
}

// dialectAt is the dialect as it holds where the variable stands. Some editors fill in none outside the values.
func dialectAt(v variable, dialect editors.Dialect) editors.Dialect {
	if dialect.Variables.OnlyInValues && !v.inValue {
		dialect.Variables.Forms = ""
	}
	return dialect
}

// fillsInEnv reports whether the dialect has any form for a variable of the environment.
func fillsInEnv(dialect editors.Dialect) bool { return spellEnv(dialect, "") != "" }

// spellEnv is how the dialect names a variable of the environment. It is empty if the dialect cannot.
func spellEnv(dialect editors.Dialect, name string) string {
	return spellInFirstForm(dialect, envForms, name)
}

// spellInFirstForm is name in the first of the forms that the dialect fills in, or is empty.
func spellInFirstForm(dialect editors.Dialect, forms []string, name string) string {
	for _, form := range forms {
		switch {
		case !fillsIn(dialect, form):
		case form == secretForm:
			return "${{ secrets." + name + " }}"
		default:
			return strings.Replace(form, "X", name, 1)
		}
	}
	return ""
}

// folder is the value of a variable that stands for a folder, or is empty.
func (v variable) folder(h Host, project string) string {
	switch v.form {
	case "${userHome}":
		return h.Home
	case "${pathSeparator}", "${/}":
		if h.OS == "windows" {
			return `\`
		}
		return "/"
	case "${workspaceFolder}":
		return project
	case "${workspaceFolderBasename}":
		if project != "" {
			return filepath.Base(project)
		}
	}
	return ""
}

// mapVariables returns a copy of the entry with each variable replaced. It skips a $word, and a variable that is
// for the entry's program, unless the editor would fill those in too.
func (e Entry) mapVariables(replace func(variable) string) Entry {
	dialect := e.File.Dialect()
	replaceUnlessText := func(v variable) string {
		mayBeText := v.form == "$X" || v.forProgram
		if mayBeText && !fillsIn(dialectAt(v, dialect), v.form) {
			return v.text
		}
		return replace(v)
	}
	mapped := e
	mapped.Command = replaceVariables(e.Command, replaceUnlessText)
	mapped.URL = replaceVariables(e.URL, replaceUnlessText)
	mapped.Cwd = replaceVariables(e.Cwd, replaceUnlessText)
	mapped.EnvFile = replaceVariables(e.EnvFile, replaceUnlessText)
	mapped.Args = e.mapArguments(replaceUnlessText)
	mapped.Env = mapValues(e.Env, dialect, replaceUnlessText)
	mapped.Headers = mapValues(e.Headers, dialect, replaceUnlessText)
	return mapped
}

// mapArguments replaces the variables in a copy of the arguments, and marks those that are for the program.
func (e Entry) mapArguments(replace func(variable) string) []string {
	_, isConnect := e.Upstream()
	programFillsIn := isConnect || slices.Contains(shells, ProgramName(e.Command))
	args := slices.Clone(e.Args)
	for i, arg := range args {
		isHeader := strings.HasPrefix(arg, "--header=") || (i > 0 && redact.IsHeaderFlag(args[i-1]))
		args[i] = replaceVariables(arg, func(v variable) string {
			_, isEntrysOwn := e.Env[v.name]
			isForShell := programFillsIn && slices.Contains(shellForms, v.form)
			isForHeader := isHeader && isEntrysOwn && v.form == "${X}"
			v.forProgram = isForShell || isForHeader
			return replace(v)
		})
	}
	return args
}

// mapValues replaces the variables in a copy of an entry's variables or headers. The copy is never nil.
func mapValues(values map[string]string, dialect editors.Dialect, replace func(variable) string) map[string]string {
	replaceInValue := func(v variable) string {
		v.inValue = true
		return replace(v)
	}
	mapped := make(map[string]string, len(values))
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if dialect.Variables.SecondPass {
			mapped[name] = replaceEscapable(values[name], replaceInValue)
		} else {
			mapped[name] = replaceVariables(values[name], replaceInValue)
		}
	}
	return mapped
}

// variables lists what mapVariables would replace.
func (e Entry) variables() (found []variable) {
	e.mapVariables(func(v variable) string {
		found = append(found, v)
		return v.text
	})
	return found
}

// mapVariablesIn is mapVariables for one text that is in no editor's file, where a $word is plain text.
func mapVariablesIn(text string, replace func(variable) string) string {
	return replaceVariables(text, func(v variable) string {
		if v.form == "$X" {
			return v.text
		}
		return replace(v)
	})
}

// variablesIn lists everything in text that looks like a variable.
func variablesIn(text string) (found []variable) {
	for _, match := range redact.VariablePattern.FindAllString(text, -1) {
		found = append(found, parseVariable(match))
	}
	return found
}

// replaceVariables replaces everything in text that looks like a variable.
func replaceVariables(text string, replace func(variable) string) string {
	return redact.VariablePattern.ReplaceAllStringFunc(text, func(found string) string {
		return replace(parseVariable(found))
	})
}

var escapableVariable = regexp.MustCompile(`\\?(?:` + redact.VariablePattern.String() + `)`)

// replaceEscapable is replaceVariables where a backslash before a variable is a part of it.
func replaceEscapable(text string, replace func(variable) string) string {
	return escapableVariable.ReplaceAllStringFunc(text, func(found string) string {
		bare, escaped := strings.CutPrefix(found, `\`)
		v := parseVariable(bare)
		v.text = found
		v.escaped = escaped
		return replace(v)
	})
}

// cloned is a copy of values that is never nil, so it can be written to.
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
