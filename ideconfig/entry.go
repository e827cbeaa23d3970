package ideconfig

import (
	"errors"
	"fmt"
	"slices"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/jsonc"
)

// Entry is a server as one file has it. One that was typed or pasted has no File.
type Entry struct {
	Server
	Options
	Resolution
	// Wrapper is what the editor starts in the server's place, if anything. All other fields are of the server behind it.
	Wrapper Wrapper

	File     File
	Type     string
	Cwd      string
	EnvFile  string
	Disabled bool
	// Repeated says that the file has the name more than once. This is the last, which editors take.
	Repeated bool
	// FromExtension says that an extension of the editor holds the command, and the file only its settings.
	FromExtension bool
	// IgnoredList is the key that has variables or headers in a list, of which the editor makes nothing.
	IgnoredList string
	// Fault says what makes the entry invalid. The other fields may then be incomplete.
	Fault error

	urlKey    string
	misspelt  string   // says in what way it has another editor's shape, which this editor refuses
	ignored   []string // keys that we read, and its editor does not
	extras    []string // the keys that mean nothing to us
	named     namedVariables
	inherited []string // variables to leave out of the file, as the editor passes them on by itself
	dropsCwd  bool     // makes an update remove "cwd"
	text      jsonc.Verbatim
	// hasRequestOptions says that the object with its headers has other settings too, such as a proxy.
	hasRequestOptions bool
}

// namedVariables are those that an entry only names, and that its editor takes from the environment.
type namedVariables struct {
	env     []string
	bearer  string
	headers map[string]string
}

// Connection is all that an entry says of what is run or called. Its name, its file and its switch are no part of that.
type Connection struct {
	Command string
	Args    []string
	Env     map[string]string
	EnvFile string
	Cwd     string
	URL     string
	Headers map[string]string
	SSE     bool
}

// Connection has the variables that a Codex entry only names as ${NAME}.
func (e Entry) Connection() Connection {
	e = e.withNamedAsVariables()
	return Connection{
		Command: e.Command, Args: e.Args, Env: e.Env, EnvFile: e.EnvFile, Cwd: e.Cwd,
		URL: e.URL, Headers: e.Headers, SSE: e.SSE,
	}
}

// readEntry reads an entry in any editor's shape, and notes where that differs from the shape of the file's editor.
func readEntry(file File, name string, value jsonc.Value) Entry {
	e := Entry{Server: Server{Name: name}, File: file, text: value.Text()}
	connection := value.Get(connectionPath(value)...)
	if connection != value && file.Dialect().NestKey == "" {
		e.misspelt = `its connection is nested in "transport", which only Cline reads`
	}
	e.readConnection(connection, value)
	e.readSwitch(value)
	e.readNamedVariables(value)
	optionKeys := e.readOptions(value)
	for key, member := range value.Members() {
		isEmpty := slices.Contains([]jsonc.Verbatim{"[]", "{}", `""`, "null"}, member.Text())
		if !slices.Contains(knownKeys, key) && !slices.Contains(optionKeys, key) && !isEmpty {
			e.extras = append(e.extras, key)
		}
	}
	e.checkSchema(connection)
	if !e.HasTarget() && e.Fault == nil {
		e.explainMissingTarget(value)
	}
	return e.seenThrough()
}

func (e *Entry) explainMissingTarget(value jsonc.Value) {
	dialect := e.File.Dialect()
	e.FromExtension = dialect.ExtensionKey != "" && value.Get(dialect.ExtensionKey).Exists()
	// Some editors let a project switch off a server that it does not define.
	isSwitch := dialect.EnabledKey != "" && value.Get(dialect.EnabledKey).Text() == "false"
	allowsSwitch := dialect.BadEntry == editors.ThatAlone || dialect.Schema.SwitchAlone
	if e.FromExtension || (isSwitch && allowsSwitch) {
		return
	}
	e.Fault = errors.New("it has neither a command nor a URL")
	for key := range value.Members() {
		if odd := jsonc.OddCharacterIn(key); odd != "" {
			e.Fault = fmt.Errorf("its key %+q has %s", key, odd)
		}
	}
}

func (e *Entry) readConnection(connection, whole jsonc.Value) {
	dialect := e.File.Dialect()
	e.read(connection, "type", "a string", &e.Type)
	if key := e.spellingOf(connection, cwdKey(dialect), cwdKeys); !dialect.NoCwd || isString(connection.Get(key)) {
		e.read(connection, key, "a string", &e.Cwd)
	}
	e.read(connection, "envFile", "a string", &e.EnvFile)
	variablesKey := e.spellingOf(connection, envKey(dialect), envKeys)
	e.Env = e.readMap(connection.Get(variablesKey), variablesKey)
	e.readHeaders(connection)
	e.readCommand(connection)
	if key := spellingIn(connection, dialect.URLKey, urlKeys); connection.Get(key).Exists() {
		e.urlKey = key
		e.read(connection, key, "a string", &e.URL)
	}
	if e.Command != "" && e.URL != "" {
		e.chooseTransport()
	}
	e.SSE = e.Command == "" && e.isTakenForSSE(whole)
}

// isTakenForSSE reports whether the editor would call the entry's URL over the legacy transport.
func (e *Entry) isTakenForSSE(whole jsonc.Value) bool {
	dialect := e.File.Dialect()
	if dialect.SSEKey != "" {
		return e.urlKey == dialect.SSEKey
	}
	if e.Type == "" && dialect.Untyped == editors.IsSSE {
		return true
	}
	saysSSE := e.Type == "sse" || whole.Get(nestKey).Text() == `"sse"`
	ignoresSSE := dialect.IgnoresOtherTypes && dialect.SSEType == ""
	return saysSSE && !ignoresSSE
}

// chooseTransport keeps the one of a command and a URL that the editor would use.
func (e *Entry) chooseTransport() {
	dialect := e.File.Dialect()
	typeIsForURL := !dialect.IgnoresOtherTypes && !slices.Contains([]string{"", "stdio", "local"}, e.Type)
	if dialect.GuessesType {
		typeIsForURL = e.Type == dialect.HTTPType
	}
	if dialect.PrefersURL || typeIsForURL {
		e.Command, e.Args = "", nil
	} else {
		e.URL = ""
	}
}

func (e *Entry) readSwitch(value jsonc.Value) {
	dialect := e.File.Dialect()
	saysDisabled := value.Get("disabled").Text() == "true"
	switch {
	case dialect.Disabled == editors.No && saysDisabled:
		e.ignored = append(e.ignored, "disabled")
	case dialect.Disabled == editors.Yes && dialect.EnabledKey == "":
		e.read(value, "disabled", "true or false", &e.Disabled)
	default:
		e.Disabled = saysDisabled
	}
	enabledKey := dialect.EnabledKey
	if e.File.spec == nil {
		enabledKey = "enabled"
	}
	if enabledKey != "" && value.Get(enabledKey).Exists() {
		enabled := true
		e.read(value, enabledKey, "true or false", &enabled)
		e.Disabled = !enabled
	}
}

func (e *Entry) readNamedVariables(value jsonc.Value) {
	for _, key := range storedKeys {
		if key == e.File.Dialect().Variables.StoredKey || e.File.spec == nil {
			e.named.env = append(e.named.env, namesIn(value.Get(key))...)
		}
	}
	if !e.File.Dialect().Variables.Named && e.File.spec != nil {
		return
	}
	_ = value.Get(envVarsKey).Decode(&e.named.env) // an item may also be a table, for a remote host's variable
	e.named.env = slices.DeleteFunc(e.named.env, func(name string) bool { return name == "" })
	e.read(value, bearerKey, "a string", &e.named.bearer)
	e.named.headers = readStrings(value.Get(envHeadersKey))
}

// read decodes one key into target. If its value is of another kind, the fault says that it must be shape.
func (e *Entry) read(from jsonc.Value, key, shape string, target any) {
	if from.Get(key).Decode(target) != nil {
		e.noteFault(fmt.Errorf("%q must be %s", key, shape))
	}
}

// noteFault keeps the first fault.
func (e *Entry) noteFault(fault error) {
	if e.Fault == nil {
		e.Fault = fault
	}
}

// spellingOf is spellingIn. It notes a spelling that is not the editor's own as ignored.
func (e *Entry) spellingOf(connection jsonc.Value, own string, others []string) string {
	key := spellingIn(connection, own, others)
	if key != own {
		e.ignored = append(e.ignored, key)
	}
	return key
}

func (e *Entry) readMap(object jsonc.Value, key string) map[string]string {
	switch {
	case e.File.Dialect().Schema.TakesLists && hasShape(object, editors.Strings):
		e.IgnoredList = key
	case object.Exists() && !object.IsObject() && object.Text() != "null":
		e.noteFault(fmt.Errorf("%q must be an object of names and values", key))
	}
	return readStrings(object)
}

func readStrings(object jsonc.Value) map[string]string {
	values := map[string]string{}
	for name, value := range object.Members() {
		values[name] = textOf(value)
	}
	return values
}

// textOf is a string's content, and any other value as the file spells it.
func textOf(value jsonc.Value) string {
	var text string
	if value.Decode(&text) != nil {
		return string(value.Text())
	}
	return text
}
