package ideconfig

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/runtime/redact"
)

// bareVariable is a whole value such as $API_KEY, which READMEs and people write for a variable.
var bareVariable = regexp.MustCompile(`^(Bearer )?\$([A-Z_][A-Z0-9_]*)$`)

// withBracedVariables writes $NAME as ${NAME} where it is a variable, and as plain text where it is not.
func (t *translator) withBracedVariables(entry Entry) Entry {
	entry = entry.mapVariables(func(v variable) string {
		switch {
		case v.escaped:
			return v.text[1:]
		case v.form == "$X" && !v.isPlainDollar() && !v.forProgram:
			return "${" + v.name + "}"
		}
		return v.text
	})
	if entry.File.spec == nil {
		for _, values := range []map[string]string{entry.Env, entry.Headers} {
			for name, value := range values {
				if match := bareVariable.FindStringSubmatch(value); match != nil {
					values[name] = match[1] + "${" + match[2] + "}"
				}
			}
		}
	}
	return entry
}

// spellVariables gives each variable the form that the editor fills in, or finds another way for its value to arrive.
func (t *translator) spellVariables(entry *Entry, connect Server) {
	fillsNone := !fillsInEnv(t.dialect)
	if fillsNone {
		t.passByName(entry)
	}
	*entry = entry.mapVariables(t.withoutInput)
	direct := *entry
	if t.dialect.Variables.Named {
		direct = withNamedHeaders(direct)
	}
	headersNeedFilling := fillsNone && slices.ContainsFunc(slices.Collect(maps.Values(direct.Headers)), mentionsEnv)
	if t.to.Takes(entry.Server) && !headersNeedFilling && !t.needsCommand {
		*entry = direct.mapVariables(t.spell)
		return
	}
	t.routeThroughConnect(entry, connect)
}

// routeThroughConnect makes the entry run `connect`, which fills in the headers from the variables that it inherits.
func (t *translator) routeThroughConnect(entry *Entry, connect Server) {
	t.note("%s cannot call it by itself here, so it goes through `mcpdesk connect`.", t.editor)
	entry.URL = replaceVariables(entry.URL, t.spell)
	onlyHeaders := Entry{Server: Server{Headers: entry.Headers}}
	for _, v := range onlyHeaders.variables() {
		connectFillsIn := v.isEnv() && v.form != "${X:-}"
		if !connectFillsIn || !t.passOn(entry, v.name) {
			t.refuseVariable(v)
		}
	}
	entry.Server = entry.ThroughConnect(connect)
}

// passByName takes out each variable of the form NAME=${NAME}, and has the server inherit it from the editor instead.
func (t *translator) passByName(entry *Entry) {
	for _, name := range slices.Sorted(maps.Keys(entry.Env)) {
		v, isWhole := asWholeVariable(entry.Env[name])
		if !isWhole {
			continue
		}
		isAsked := v.form == "${input:X}"
		isSameName := v.isEnv() && v.name == name && v.fallback == ""
		if !isAsked && !isSameName {
			continue
		}
		if !t.passOn(entry, name) {
			continue
		}
		if isAsked {
			t.note("%s asked for a value. It is now the variable %s: set that.", v.text, name)
		}
		delete(entry.Env, name)
		entry.inherited = append(entry.inherited, name)
	}
}

// passOn sees to it that the server inherits one of the editor's variables. It reports whether that can be done.
func (t *translator) passOn(entry *Entry, name string) bool {
	switch {
	case t.dialect.Variables.Named:
		if !slices.Contains(entry.named.env, name) {
			entry.named.env = append(entry.named.env, name)
		}
	case passesOn(t.to.Launcher(), name, ""):
		t.note("%s fills in no variable, and passes its own on: set %s where it is started.", t.editor, name)
	case t.dialect.Variables.Undocumented:
		t.note("It is not known whether %s passes %s on. "+
			"If it does not, add the server to your own files, without --project, and with the value itself.", t.editor, name)
	default:
		return false
	}
	return true
}

// withNamedHeaders is the reverse of withNamed, as far as Codex has keys for it.
func withNamedHeaders(entry Entry) Entry {
	entry.Headers = cloned(entry.Headers)
	entry.named.headers = map[string]string{}
	for name, value := range entry.Headers {
		token, isBearer := strings.CutPrefix(value, "Bearer ")
		v, isWhole := asWholeVariable(token)
		switch {
		case !isWhole || !v.isEnv() || v.fallback != "":
			continue
		case !isBearer:
			entry.named.headers[name] = v.name
		case strings.EqualFold(name, "Authorization"):
			entry.named.bearer = v.name
		default:
			continue
		}
		delete(entry.Headers, name)
	}
	return entry
}

// asWholeVariable is the variable in braces that is all of text, if there is one.
func asWholeVariable(text string) (_ variable, isWhole bool) {
	if !strings.HasSuffix(text, "}") || redact.VariablePattern.FindString(text) != text {
		return variable{}, false
	}
	return parseVariable(text), true
}

// mentionsEnv reports whether text has a variable of the environment, in braces.
func mentionsEnv(text string) bool {
	return slices.ContainsFunc(variablesIn(text), func(v variable) bool { return v.isEnv() && v.form != "$X" })
}

// withoutInput puts a variable in place of VS Code's question, which is defined outside the entry.
func (t *translator) withoutInput(v variable) string {
	if v.form != "${input:X}" {
		return v.text
	}
	t.note("%s asked for a value. It is now the variable %s: set that.", v.text, variableName(v.name))
	return "${env:" + variableName(v.name) + "}"
}

// spell writes a variable in a form that the other editor fills in, or else writes its value out.
func (t *translator) spell(v variable) string {
	dialect := dialectAt(v, t.dialect)
	changesMeaning := t.leavesProject() && v.isWorkspace()
	if v.form == "$X" || (fillsIn(dialect, v.form) && !changesMeaning) {
		return v.text
	}
	// An empty default may be dropped if the editor takes a variable without a value as empty.
	defaultIsImplied := v.fallback == "" && dialect.Variables.Unset == editors.UnsetIsEmpty
	losesDefault := v.form == "${X:-}" && !defaultIsImplied
	if v.isEnv() && !losesDefault && fillsInEnv(dialect) {
		return spellEnv(dialect, v.name)
	}
	if v.isFile() {
		if spelt := spellInFirstForm(dialect, fileForms, t.movedFilePath(v)); spelt != "" {
			return spelt
		}
	}
	return t.writeOut(v)
}

// writeOut puts the folder itself in place of a variable that stands for one, and refuses any other variable.
func (t *translator) writeOut(v variable) string {
	folder := v.folder(t.Host, cmp.Or(t.from.Project, t.to.Project))
	if v.isEnv() && v.name == "HOME" {
		folder = t.Home
	}
	if folder == "" {
		t.refuseVariable(v)
		return v.text
	}
	t.note("%s would not fill in %s as it is meant, so it is written out as %s.", t.editor, v.text, folder)
	return folder
}

// movedFilePath is the path of a {file:…} for the other file. A relative one would start from another folder there.
func (t *translator) movedFilePath(v variable) string {
	if t.from.Path == "" || strings.HasPrefix(v.name, "~/") {
		return v.name
	}
	return t.fileNamed(v, t.from)
}

func (t *translator) refuseVariable(v variable) {
	next := "Register it there by its command or URL, with the value itself in that place."
	if v.inValue {
		next = "Register it there with the value itself, as with `mcpdesk register --from ID --env NAME=VALUE` or --header NAME:VALUE."
	}
	if t.to.Level() == ProjectLevel {
		next = "Use a plain variable of the name that the server reads, as in --env 'NAME=${NAME}', or add it to your own files, without --project."
	}
	t.refuse(fmt.Sprintf("%s does not fill in %s, and the server would get that text", t.editor, v), next)
}

// escapeDollar protects a $ in plain text from an editor that would take it for a variable.
// Its refusal does not quote the text, which may be a password.
func (t *translator) escapeDollar(v variable) string {
	if v.form != "$X" || v.forProgram || t.dialect.Variables.Shell {
		return v.text
	}
	_, isSet := t.EditorEnvironment(t.to, t.to.Project)[v.name]
	if isSet && !v.inValue && !v.isPlainDollar() {
		return v.text // it is meant as the variable that it is
	}
	if isSet {
		t.refuse("it has a $ before the name of a variable that is set, which "+t.editor+" would fill in",
			"Put the whole value in a variable, and name that.")
	}
	if v.inValue && t.dialect.Variables.SecondPass {
		return strings.Replace(v.text, "$", `\$`, 1)
	}
	return v.text
}
