package ideconfig

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// ErrKeyInline is why a server cannot go into a project's file.
var ErrKeyInline = errors.New("the command line or URL holds a key, and a project's file gets committed")

var plainName = regexp.MustCompile(`^[\w-]+$`)

// Translate spells an entry for another file. Its notes say what could not be carried over as it was.
// connect is this program, for an editor that cannot call the URL itself.
func (h Host) Translate(entry Entry, to File, connect Server) (_ Entry, notes []string, _ error) {
	t := &translation{Host: h, to: to}
	if upstream, isConnect := entry.Upstream(); isConnect && entry.File.spec != nil && !entry.File.Takes(upstream) {
		entry.Server = upstream
	}
	entry = entry.mapVariables(func(v variable) string { // into one syntax, which needs no dialect to be read
		if v.form == "$X" {
			return "${" + v.name + "}"
		}
		return v.text
	}).withNamed(func(name string) string { return "${" + name + "}" })
	if address, _, _ := strings.Cut(entry.URL, "?"); strings.HasSuffix(address, "/sse") && entry.Type == "" && !entry.SSE && (entry.File.spec == nil || entry.TriesSSE()) {
		t.note("Its URL ends in /sse and it names no transport, so it is taken for the legacy SSE one.")
		entry.SSE = true
	}
	if len(entry.extras) > 0 {
		t.note("Not carried over: %s.", strings.Join(entry.extras, ", "))
	}
	entry = Entry{Server: entry.Server, Cwd: entry.Cwd, EnvFile: entry.EnvFile, Disabled: entry.Disabled}
	if to.Editor.Limits.PlainServerNames && !plainName.MatchString(entry.Name) {
		t.note("%s may not start a server whose name has more than letters, digits, _ and -: choose another name.", to.Editor.Name)
	}
	t.noteBlanks(entry.Server)
	t.dropUnknownKeys(&entry)
	if to.Level() == ProjectLevel {
		if entry.HasKeyInline() {
			return Entry{}, nil, ErrKeyInline
		}
		t.keepKeysOut(&entry)
	}
	entry = entry.mapVariables(t.withoutInput)
	if to.Dialect().NamesVariables && to.Takes(entry.Server) {
		nameVariables(&entry)
	}
	if !to.Takes(entry.Server) || to.Dialect().Variables == "" && slices.ContainsFunc(slices.Collect(maps.Values(entry.Headers)), mentionsEnv) && entry.named.isEmpty() {
		t.note("%s cannot call it by itself, so it goes through `mcpdesk connect`.", to.Editor.Name)
		entry.named.env = t.passHeaderVariables(entry.Headers)
		entry.Server = entry.ThroughConnect(connect)
	}
	entry = entry.mapVariables(t.spell)
	entry.File = to
	entry.mapVariables(func(v variable) string {
		if v.form == "$X" { // and not quoted, as it may be part of a password
			t.note("%s takes a $ before a letter for a variable, and the entry has one: check that you mean that.", to.Editor.Name)
		}
		return v.text
	})
	return entry, t.notes, nil
}

type translation struct {
	Host
	to    File
	notes []string
}

func (t *translation) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(t.notes, note) {
		t.notes = append(t.notes, note)
	}
}

func (t *translation) noteBlanks(server Server) {
	for _, text := range slices.Concat([]string{server.Command, server.URL}, server.Args, slices.Sorted(maps.Values(server.Env)), slices.Sorted(maps.Values(server.Headers))) {
		if placeholder.MatchString(text) {
			t.note("It seems to have a blank to fill in, such as YOUR_KEY: put your own value there.")
		}
	}
}

// passHeaderVariables sees to it that `connect` gets the variables that it must fill in.
func (t *translation) passHeaderVariables(headers map[string]string) (named []string) {
	Entry{Server: Server{Headers: headers}}.mapVariables(func(v variable) string {
		if v.isEnv() && t.to.Dialect().NamesVariables {
			named = append(named, v.name)
		} else if v.isEnv() {
			t.note("If %s does not pass %s on, add it to the entry's env.", t.to.Editor.Name, v.name)
		}
		return v.text
	})
	return named
}

func (t *translation) dropUnknownKeys(entry *Entry) {
	dialect, editor := t.to.Dialect(), t.to.Editor.Name
	if entry.Command == "" && len(entry.Env) > 0 {
		t.note("Not carried over: env, which a URL has no use for.")
		entry.Env = nil
	}
	if entry.Command != "" && len(entry.Headers) > 0 {
		t.note("Not carried over: headers, which a command has no use for.")
		entry.Headers = nil
	}
	if entry.Cwd != "" && (!dialect.Cwd || entry.Command == "") {
		t.note("Not carried over: cwd, as %s has no setting for the working folder.", editor)
		entry.Cwd = ""
	}
	if entry.EnvFile != "" && (!dialect.EnvFile || entry.Command == "") {
		t.note("Not carried over: envFile. Add the variables of %s to the entry.", entry.EnvFile)
		entry.EnvFile = ""
	}
	if entry.Disabled && dialect.NoOffSwitch {
		t.note("It was switched off, which %s keeps outside the file: switch it off there.", editor)
		entry.Disabled = false
	}
}

// keepKeysOut puts a variable in place of each literal key.
func (t *translation) keepKeysOut(entry *Entry) {
	const note = "A key is never written into a project's file: set %s to it where the editor is started."
	for _, name := range slices.Sorted(maps.Keys(entry.Env)) {
		if HoldsKey(name, entry.Env[name]) {
			t.note(note, name)
			if entry.Env[name] = "${" + name + "}"; t.to.Dialect().VariablesUnknown {
				delete(entry.Env, name)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(entry.Headers)) {
		if value := entry.Headers[name]; HoldsKey(name, value) {
			holder := variableName(entry.Name, strings.TrimPrefix(strings.Replace(strings.ToLower(name), "authorization", "token", 1), "x-"))
			t.note(note, holder)
			entry.Headers[name] = strings.TrimSuffix(value, withoutScheme(value)) + "${" + holder + "}"
		}
	}
}

// wholeVariable is the name of the environment variable that is all of text, or is empty.
func wholeVariable(text string) string {
	if text == "" || variablePattern.FindString(text) != text {
		return ""
	}
	if v := parseVariable(text); v.isEnv() && v.form != "$X" {
		return v.name
	}
	return ""
}

func mentionsEnv(text string) bool {
	return slices.ContainsFunc(variablePattern.FindAllString(text, -1), func(text string) bool {
		return parseVariable(text).isEnv() && parseVariable(text).form != "$X"
	})
}

func (n namedVariables) isEmpty() bool {
	return len(n.env) == 0 && n.bearer == "" && len(n.headers) == 0
}

// nameVariables is the reverse of withNamed, as far as Codex has keys for it.
func nameVariables(entry *Entry) {
	for _, name := range slices.Sorted(maps.Keys(entry.Env)) {
		if wholeVariable(entry.Env[name]) == name {
			entry.named.env = append(entry.named.env, name)
			delete(entry.Env, name)
		}
	}
	entry.named.headers = map[string]string{}
	for name, value := range entry.Headers {
		if token, isBearer := strings.CutPrefix(value, "Bearer "); isBearer && strings.EqualFold(name, "Authorization") && wholeVariable(token) != "" {
			entry.named.bearer = wholeVariable(token)
			delete(entry.Headers, name)
		} else if wholeVariable(value) != "" {
			entry.named.headers[name] = wholeVariable(value)
			delete(entry.Headers, name)
		}
	}
}

// withoutInput puts a variable in place of VS Code's question, which is defined outside the entry.
func (t *translation) withoutInput(v variable) string {
	if v.form != "${input:X}" {
		return v.text
	}
	t.note("%s asked for a value. It is now the variable %s: set that.", v.text, variableName(v.name))
	return "${env:" + variableName(v.name) + "}"
}

func (t *translation) spell(v variable) string {
	dialect, editor := t.to.Dialect(), t.to.Editor.Name
	switch folder := v.folder(t.Host, t.to.Project); {
	case fills(dialect, v.form):
		return v.text
	case v.isEnv() && spelt(dialect, envForms, v.name) != "":
		if v.fallback != "" {
			t.note("Not carried over: the default for %s.", v.name)
		}
		return spelt(dialect, envForms, v.name)
	case v.isFile() && spelt(dialect, fileForms, v.name) != "":
		return spelt(dialect, fileForms, v.name)
	case folder != "":
		t.note("%s does not fill in %s, so it is written out as %s.", editor, v.text, folder)
		return folder
	case v.fallback != "":
		t.note("%s does not fill in variables, so %s has its default.", editor, v.name)
		return v.fallback
	}
	t.note("%s does not fill in %s: put the value in its place.", editor, v)
	return v.text
}
