package ideconfig

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/jsonc"
)

// Server is how to reach an MCP server, in no editor's dialect: a command, or else a URL.
type Server struct {
	Name    string
	Command string
	Args    []string
	Env     map[string]string
	URL     string
	Headers map[string]string // to be written, an empty one must be absent
	// Approved names the tools that may run without asking, in editors that have such a list.
	Approved []string
	SSE      bool // the URL speaks the legacy transport, not Streamable HTTP
}

// Transport is "stdio", "http" or "sse".
func (s Server) Transport() string {
	switch {
	case s.Command != "":
		return "stdio"
	case s.SSE:
		return "sse"
	}
	return "http"
}

// Entry is a server as one file has it. One that was typed or pasted has no File.
type Entry struct {
	Server
	File     File
	Type     string
	Cwd      string
	EnvFile  string
	Disabled bool
	// Repeated says that the file has the name more than once. This is the last, which editors take.
	Repeated bool
	// FromExtension says that an extension of the editor holds the command, and the file only its settings.
	FromExtension bool
	// Fault says what makes the entry unreadable. The other fields are then incomplete.
	Fault error

	urlKey   string
	misspelt string   // how it has another editor's shape
	extras   []string // the keys that mean nothing to us
	named    namedVariables
	text     jsonc.Verbatim
}

// namedVariables are those that a Codex entry takes from the environment.
type namedVariables struct {
	env     []string
	bearer  string
	headers map[string]string
}

// The keys under which some editor keeps a part of an entry.
var (
	urlKeys     = []string{"url", "serverUrl", "httpUrl", "httpURL"}
	envKeys     = []string{"env", "environment"}
	headersKeys = []string{"headers", "http_headers"}
	knownKeys   = slices.Concat(urlKeys, envKeys, headersKeys, []string{
		"type", "transport", "command", "args", "cwd", "envFile", "disabled", "enabled", "name", "source", envVarsKey, bearerKey, envHeadersKey,
	})
)

const (
	nestKey       = "transport"
	envVarsKey    = "env_vars"
	bearerKey     = "bearer_token_env_var"
	envHeadersKey = "env_http_headers"
)

func envKey(dialect editors.Dialect) string { return cmp.Or(dialect.EnvKey, envKeys[0]) }

func headersKey(dialect editors.Dialect) string { return cmp.Or(dialect.HeadersKey, headersKeys[0]) }

// connectionPath leads from an entry to the object that holds its command or URL.
func connectionPath(entry jsonc.Value) []string {
	if entry.Get(nestKey).IsObject() {
		return []string{nestKey}
	}
	return nil
}

// keyAmong is own, unless the object has only one of the others.
func keyAmong(object jsonc.Value, own string, others []string) string {
	if i := slices.IndexFunc(others, func(key string) bool { return object.Get(key).Exists() }); i >= 0 && !object.Get(own).Exists() {
		return others[i]
	}
	return own
}

// readEntry takes any editor's shape, and notes where that is not this one's.
func readEntry(file File, name string, value jsonc.Value) Entry {
	e, dialect := Entry{Server: Server{Name: name}, File: file, text: value.Text()}, file.Dialect()
	connection := value.Get(connectionPath(value)...)
	if connection != value && dialect.NestKey == "" {
		e.misspelt = `its connection is nested in "transport", which only Cline reads`
	}
	e.read(connection, "type", "a string", &e.Type)
	e.read(connection, "cwd", "a string", &e.Cwd)
	e.read(connection, "envFile", "a string", &e.EnvFile)
	e.Env, e.Headers = e.readMap(connection, envKey(dialect), envKeys), e.readMap(connection, headersKey(dialect), headersKeys)
	e.readCommand(connection)
	if key := keyAmong(connection, dialect.URLKey, urlKeys); connection.Get(key).Exists() {
		e.urlKey = key
		e.read(connection, key, "a string", &e.URL)
	}
	e.SSE = e.Command == "" && (e.Type == "sse" || value.Get(nestKey).Text() == `"sse"` || e.Type == "" && dialect.Untyped == editors.IsSSE)

	enabled := true
	if dialect.EnabledKey == "" {
		e.read(value, "disabled", "true or false", &e.Disabled)
	}
	if dialect.EnabledKey != "" || file.spec == nil {
		e.read(value, cmp.Or(dialect.EnabledKey, "enabled"), "true or false", &enabled)
	}
	e.Disabled = e.Disabled || !enabled
	if dialect.NamesVariables || file.spec == nil {
		_ = value.Get(envVarsKey).Decode(&e.named.env) // an item may also be a table, for a remote host's variable
		e.named.env = slices.DeleteFunc(e.named.env, func(name string) bool { return name == "" })
		e.read(value, bearerKey, "a string", &e.named.bearer)
		e.named.headers = readStrings(value.Get(envHeadersKey))
	}
	for key, member := range value.Members() {
		if !slices.Contains(knownKeys, key) && member.Text() != "[]" && member.Text() != "{}" {
			e.extras = append(e.extras, key)
		}
	}
	if e.Command == "" && e.URL == "" && e.Fault == nil {
		// A project may switch off a server that it does not define.
		if e.FromExtension = dialect.ExtensionKey != "" && value.Get(dialect.ExtensionKey).Exists(); !e.FromExtension && enabled {
			e.Fault = errors.New("it has neither a command nor a URL")
		}
	}
	return e
}

func (e *Entry) read(from jsonc.Value, key, shape string, target any) {
	if from.Get(key).Decode(target) != nil {
		e.Fault = cmp.Or(e.Fault, fmt.Errorf("%q must be %s", key, shape))
	}
}

func (e *Entry) readMap(connection jsonc.Value, own string, spellings []string) map[string]string {
	key := keyAmong(connection, own, spellings)
	if key != own {
		e.misspelt = fmt.Sprintf("it has %q, and this editor reads %q", key, own)
	}
	if object := connection.Get(key); object.Exists() && !object.IsObject() && object.Text() != "null" {
		e.Fault = cmp.Or(e.Fault, fmt.Errorf("%q must be an object of names and values", key))
	}
	return readStrings(connection.Get(key))
}

func (e *Entry) readCommand(connection jsonc.Value) {
	command, dialect := connection.Get("command"), e.File.Dialect()
	e.read(connection, "args", "an array of strings", &e.Args)
	var words []string
	switch {
	case !command.Exists():
	case command.Get("path").Exists(): // as Zed had it, and still migrates
		e.read(command, "path", "a string", &e.Command)
		e.read(command, "args", "an array of strings", &e.Args)
		maps.Copy(e.Env, readStrings(command.Get("env")))
		if dialect.ExtensionKey == "" {
			e.misspelt = `its "command" is an object, which only Zed reads`
		}
	case command.Decode(&words) == nil && len(words) > 0:
		if !dialect.CommandArray {
			e.misspelt = `its "command" is an array, and this editor needs a string and "args"`
		} else if len(e.Args) > 0 {
			e.misspelt = `it has "args", and this editor needs them in "command"`
		}
		e.Command, e.Args = words[0], slices.Concat(words[1:], e.Args)
	default:
		e.read(connection, "command", "a string", &e.Command)
		if dialect.CommandArray {
			e.misspelt = `its "command" is a string, and this editor needs one array with the arguments`
		} else if dialect.NeedsArgs && !connection.Get("args").Exists() {
			e.misspelt = `it has no "args", which this editor needs even when empty`
		}
	}
}

// readStrings takes a number as its text, as editors do with a variable's value.
func readStrings(object jsonc.Value) map[string]string {
	values := map[string]string{}
	for name, value := range object.Members() {
		var text string
		if value.Decode(&text) != nil {
			text = string(value.Text())
		}
		values[name] = text
	}
	return values
}

// WrongDialect says how the entry is spelt for another editor, or is empty if this editor will understand it.
func (e Entry) WrongDialect() string {
	dialect := e.File.Dialect()
	switch stdioType := cmp.Or(dialect.StdioType, "stdio"); {
	case e.File.spec == nil || e.Command == "" && e.URL == "":
		return ""
	case e.misspelt != "":
		return e.misspelt
	case e.Command != "" && e.Type != stdioType && (e.Type != "" || stdioType != "stdio"):
		return fmt.Sprintf(`it has a command, but its "type" is %q and not %q`, e.Type, stdioType)
	case e.Command != "":
		return ""
	case dialect.StdioOnly:
		return "it has a URL, and this editor's file takes only commands"
	case e.urlKey != dialect.URLKey && e.urlKey != dialect.URLAlias:
		return fmt.Sprintf("its URL is under %q, and this editor reads %q", e.urlKey, dialect.URLKey)
	case dialect.HTTPType == "" && (e.Type == "stdio" || e.Type == "local"):
		return fmt.Sprintf(`it has a URL, but its "type" is %q`, e.Type)
	case e.SSE && !takesSSE(dialect):
		return "it is for the legacy SSE transport, which this editor does not speak"
	case dialect.HTTPType == "", e.Type == "" && dialect.Untyped != editors.IsError:
		return ""
	case e.Type == "" || !slices.Contains([]string{dialect.HTTPType, dialect.HTTPAlias, dialect.SSEType}, e.Type):
		return fmt.Sprintf(`its "type" is %q, and this editor needs %q`, e.Type, typeOf(e.Server, dialect))
	}
	return ""
}

func takesSSE(dialect editors.Dialect) bool { return dialect.SSEType != "" || dialect.FallsBack }

// Takes reports whether the file's editor can call the server's URL by itself.
func (f File) Takes(server Server) bool {
	return server.Command != "" || !f.Dialect().StdioOnly && (!server.SSE || takesSSE(f.Dialect()))
}

// TriesSSE reports whether the editor turns to the legacy transport where Streamable HTTP fails.
func (e Entry) TriesSSE() bool {
	dialect := e.File.Dialect()
	return dialect.FallsBack || e.Type == "" && dialect.Untyped == editors.TriesBoth && e.urlKey == dialect.URLKey
}

// SameServer reports whether two entries run the same command or call the same URL.
func (s Server) SameServer(other Server) bool {
	return s.Command == other.Command && slices.Equal(s.Args, other.Args) && s.URL == other.URL
}

// ProgramName is a command's file name in lower case, without .exe, on any system.
func ProgramName(command string) string {
	return strings.TrimSuffix(strings.ToLower(command[strings.LastIndexAny(command, `/\`)+1:]), ".exe")
}
