package ideconfig

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/runtime/redact"
)

// usualStartLimit is what most editors give a server to start.
const usualStartLimit = 30 * time.Second

// Translation is an entry as another file must spell it.
type Translation struct {
	Entry
	// Notes say what has changed on the way, and what the user must do.
	Notes []string
	// Loosened lists the ways in which it allows more than the original did. It is then written only with consent.
	Loosened []string
}

// serverName is what the strictest editor takes as a server's name.
var serverName = regexp.MustCompile(`^[\w:@/.-]+$`)

// RefusesName reports whether the editor will not start a server of that name.
func RefusesName(editor *editors.Editor, name string) bool {
	return editor != nil && editor.Limits.PlainServerNames && !serverName.MatchString(name)
}

// Translate spells an entry for another file, so that it works there as it does where it is. If it cannot, the error
// is a *FileError. connect is this program, for an editor that cannot call the URL itself.
func (h Host) Translate(entry Entry, to File, connect Server) (Translation, error) {
	return h.translator(entry, to).translate(entry, connect)
}

// TranslateThroughConnect is Translate for a server with a URL, where the file must have a command.
func (h Host) TranslateThroughConnect(entry Entry, to File, connect Server) (Translation, error) {
	t := h.translator(entry, to)
	t.needsCommand = true
	return t.translate(entry, connect)
}

func (h Host) translator(entry Entry, to File) *translator {
	return &translator{Host: h, from: entry.File, to: to, dialect: to.Dialect(), editor: to.Editor.Name}
}

func (t *translator) translate(entry Entry, connect Server) (Translation, error) {
	t.checkFromShell(entry.Server)
	entry = t.inCommonForm(entry)
	t.checkTarget(entry)
	t.dropUnusedKeys(&entry)
	t.checkRestrictions(&entry)
	t.carryTimeouts(&entry)
	if t.to.Level() == ProjectLevel {
		t.keepKeysOut(&entry)
	}
	folder := t.placeFolder(&entry)
	t.spellVariables(&entry, connect)
	t.startIn(&entry, folder)
	entry.File = t.to
	entry = entry.mapVariables(t.escapeDollar)
	t.checkToShell(entry.Server)
	if t.refusal != nil {
		return Translation{Entry: Entry{File: t.to}}, t.refusal
	}
	return Translation{Entry: entry, Notes: t.notes, Loosened: t.loosened}, nil
}

// translator carries one entry from one file to another. On the way it collects notes, and the first refusal.
type translator struct {
	Host
	from, to     File
	dialect      editors.Dialect // of to
	editor       string          // its name
	needsCommand bool

	notes, loosened []string
	refusal         *FileError
}

// leavesProject reports whether the entry comes from a project, and goes to a file outside that project.
func (t *translator) leavesProject() bool {
	return t.from.Project != "" && t.to.Project != t.from.Project
}

func (t *translator) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(t.notes, note) {
		t.notes = append(t.notes, note)
	}
}

// refuse keeps the first reason for which the entry cannot be written.
func (t *translator) refuse(reason, next string) {
	if t.refusal == nil {
		t.refusal = &FileError{Path: t.to.Path, Err: errors.New(reason), Next: next}
	}
}

// inCommonForm is the entry without a file, with its variables in a syntax that needs no dialect to be read.
func (t *translator) inCommonForm(entry Entry) Entry {
	if upstream, isConnect := entry.Upstream(); isConnect && entry.File.spec != nil && !entry.File.Takes(upstream) {
		entry.Server = upstream
	}
	entry = t.withBracedVariables(entry).withNamedAsVariables()
	if entry.File.Launcher().ExpandsHome && !t.to.Launcher().ExpandsHome {
		entry = entry.WithHome("${userHome}")
	}
	if !entry.SSE && entry.looksLikeSSE() {
		t.note("Its URL ends in /sse and it names no transport, so it is taken for the legacy SSE one.")
		entry.SSE = true
	}
	if len(entry.extras) > 0 {
		t.note("Not carried over: %s.", strings.Join(entry.extras, ", "))
	}
	if entry.LimitedBy != "" {
		t.loosened = append(t.loosened, "it would have the tools that are denied by "+entry.LimitedBy)
	}
	return Entry{Server: entry.Server, Options: entry.Options, Cwd: entry.Cwd, EnvFile: entry.EnvFile, Disabled: entry.Disabled}
}

// looksLikeSSE reports whether only the URL's path tells that the server speaks the legacy transport.
func (e Entry) looksLikeSSE() bool {
	address, _, _ := strings.Cut(e.URL, "?")
	mayBeSSE := e.File.spec == nil || e.TriesSSE()
	return mayBeSSE && e.Type == "" && strings.HasSuffix(address, "/sse")
}

// checkTarget refuses what the other editor cannot take at all, and notes a blank that is still to fill in.
func (t *translator) checkTarget(entry Entry) {
	if RefusesName(t.to.Editor, entry.Name) {
		t.refuse(t.editor+" does not start a server whose name has a space or another special character",
			"Give it a name of letters, digits, _ and -.")
	}
	if entry.IsWebSocket() && t.dialect.WebSocketType == "" {
		t.refuse(t.editor+" cannot reach a server over WebSocket", "Use the server's HTTP address, if it has one.")
	}
	for _, name := range slices.Sorted(maps.Keys(entry.Env)) {
		if entry.Command != "" && slices.Contains(t.to.Launcher().Forbids, strings.ToUpper(name)) && t.from.Editor != t.to.Editor {
			t.refuse(t.editor+" lets no entry set "+name, "Start the server through a script that sets it.")
		}
	}
	if where := entry.Placeholder(); where != "" {
		t.note("It seems to have a blank to fill in, in %s: put your own value there.", where)
	}
}

func (t *translator) dropUnusedKeys(entry *Entry) {
	if entry.Command == "" && len(entry.Env) > 0 {
		t.note("Not carried over: env, which a URL has no use for.")
	}
	if entry.Command != "" && len(entry.Headers) > 0 {
		t.note("Not carried over: headers, which a command has no use for.")
		entry.Headers = nil
	}
	if entry.Command == "" {
		entry.Env, entry.Cwd, entry.EnvFile = nil, "", ""
	}
	if entry.EnvFile != "" && !t.dialect.EnvFile {
		t.refuse(t.editor+" cannot read variables from "+entry.EnvFile,
			"Register the server there with --env NAME=VALUE for each of them.")
	}
}

// checkRestrictions notes each restriction on the original for which the other editor has no key.
func (t *translator) checkRestrictions(entry *Entry) {
	wouldAllowAll := t.dialect.AllowKey == "" || len(entry.OnlyTools) == 0 && t.dialect.EmptyAllowsAll
	losesAllowList := entry.OnlyTools != nil && wouldAllowAll
	losesDenyList := len(entry.HiddenTools) > 0 && t.dialect.DenyKey == ""
	if losesAllowList || losesDenyList {
		t.loosened = append(t.loosened, "it would have the tools that the original leaves out")
	}
	if entry.Sandboxed && t.dialect.SandboxKey == "" {
		t.loosened = append(t.loosened, "it would run without the original's sandbox")
	}
	if entry.Disabled && !hasFlag(t.dialect) {
		t.loosened = append(t.loosened, "it would be on, and the original is switched off")
		entry.Disabled = false
	}
}

func (t *translator) carryTimeouts(entry *Entry) {
	var hasStartKey, hasCallKey bool
	for _, key := range t.dialect.Timeouts {
		hasStartKey = hasStartKey || key.Start
		hasCallKey = hasCallKey || key.Call
		if key.Start && key.Call && entry.CallLimit > 0 && entry.StartLimit == 0 {
			// One key limits both, and a short limit for calls must not cut the start short.
			entry.StartLimit = min(t.to.Launcher().StartLimit, usualStartLimit)
		}
	}
	if !hasStartKey && entry.StartLimit != 0 {
		t.dropStartLimit(entry.Options)
	}
	if !hasCallKey && entry.CallLimit > 0 {
		t.note("Not carried over: the time limit for its calls, which %s has no key for.", t.editor)
	}
}

// dropStartLimit refuses a server that needs longer to start than the editor waits. For any other, a note is enough.
func (t *translator) dropStartLimit(options Options) {
	editorWaits := t.to.Launcher().StartLimit
	// A limit that is the same for calls was most likely set for those.
	isMeantForStart := options.StartLimit != options.CallLimit
	if isMeantForStart && editorWaits > 0 && options.StartLimit > editorWaits {
		reason := fmt.Sprintf("the server may take %s to start, and %s waits %s, which no entry can change",
			options.StartLimit, t.editor, editorWaits)
		t.refuse(reason, "If it starts sooner than that, register it there by its command or URL.")
		return
	}
	t.note("Not carried over: the time limit for its start, which %s has no key for.", t.editor)
}

// keepKeysOut puts a variable in place of each literal key.
func (t *translator) keepKeysOut(entry *Entry) {
	const note = "A key is never written into a project's file, so set %s to the key where the editor is started."
	entry.Server = entry.replaceStandIns(func(key string) string {
		t.note(note, key)
		return "${" + key + "}"
	})
	if entry.HasKeyInline() {
		t.refuse("the command line or URL holds what may be a key, and a project's file gets committed",
			"Put a variable in its place, as in ${API_KEY}, or add it to your own files, without --project.")
	}
	for _, name := range slices.Sorted(maps.Keys(entry.Env)) {
		if redact.HoldsKey(name, entry.Env[name]) {
			t.note(note, name)
			entry.Env[name] = "${" + name + "}"
		}
	}
	for _, name := range slices.Sorted(maps.Keys(entry.Headers)) {
		if value := entry.Headers[name]; redact.HoldsKey(name, value) {
			holder := variableForHeader(entry.Name, name)
			t.note(note, holder)
			scheme := strings.TrimSuffix(value, redact.WithoutScheme(value)) // such as "Bearer "
			entry.Headers[name] = scheme + "${" + holder + "}"
		}
	}
}

// variableForHeader names the variable for a header's key: NOTES_TOKEN for Authorization, NOTES_API_KEY for X-API-Key.
func variableForHeader(server, header string) string {
	word := strings.Replace(strings.ToLower(header), "authorization", "token", 1)
	return variableName(server, strings.TrimPrefix(word, "x-"))
}
