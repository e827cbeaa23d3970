package ideconfig

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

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
}

// Transport is "stdio" or "http".
func (s Server) Transport() string {
	if s.Command == "" {
		return "http"
	}
	return "stdio"
}

// Entry is a server as one file has it.
type Entry struct {
	Server
	File     File
	Type     string
	Cwd      string
	EnvFile  string
	Disabled bool
	// Fault says what makes the entry unreadable. The other fields are then incomplete.
	Fault error

	urlKey string
}

// Config is what one file holds.
type Config struct {
	File    File
	Exists  bool
	Entries []Entry
	// Err is a *FileError: why the file cannot be read at all.
	Err error
	// Rejected says why the editor will refuse the file although we can read it.
	Rejected error
}

// ErrBOM is a Config's Rejected when a byte order mark is the only trouble.
var ErrBOM = errors.New("a byte order mark at the start")

// Read reads a file. It launches and calls nothing, so it is safe on anybody's file.
func Read(file File) Config {
	config := Config{File: file, Exists: exists(file.Path)}
	document, err := ReadDocument(file.Path)
	if err != nil {
		config.Err = err
		return config
	}
	root := document.Get(file.Dialect().Root)
	if root.Exists() && !root.IsObject() {
		config.Err = fileError(file.Path, root.ErrorAt(fmt.Sprintf("%q must be an object, in braces", file.Dialect().Root)))
		return config
	}
	config.Rejected = rejection(document, file.Dialect())
	position := map[string]int{}
	for name, value := range root.Members() {
		if _, repeated := position[name]; !repeated {
			position[name] = len(config.Entries)
			config.Entries = append(config.Entries, Entry{})
		}
		config.Entries[position[name]] = readEntry(file, name, value)
	}
	return config
}

// Entry finds an entry by its name.
func (c Config) Entry(name string) (Entry, bool) {
	index := slices.IndexFunc(c.Entries, func(entry Entry) bool { return entry.Name == name })
	if index < 0 {
		return Entry{}, false
	}
	return c.Entries[index], true
}

func rejection(document *jsonc.Document, dialect editors.Dialect) error {
	if !dialect.Strict {
		return nil
	}
	if err := document.StrictError(); err != nil {
		return err
	}
	if document.HasBOM() {
		return ErrBOM
	}
	return nil
}

// urlKeys are the names under which some editor keeps an entry's URL.
var urlKeys = []string{"url", "serverUrl", "httpUrl", "httpURL"}

// connectionPath leads from an entry to the object that holds its command or URL.
func connectionPath(entry jsonc.Value, dialect editors.Dialect) []string {
	if dialect.NestKey != "" && entry.Get(dialect.NestKey).IsObject() {
		return []string{dialect.NestKey}
	}
	return nil
}

func readEntry(file File, name string, value jsonc.Value) Entry {
	entry := Entry{Server: Server{Name: name}, File: file}
	read := func(from jsonc.Value, key, shape string, target any) {
		if from.Get(key).Decode(target) != nil {
			entry.Fault = cmp.Or(entry.Fault, fmt.Errorf("%q must be %s", key, shape))
		}
	}
	connection := value.Get(connectionPath(value, file.Dialect())...)
	read(connection, "type", "a string", &entry.Type)
	read(connection, "command", "a string", &entry.Command)
	read(connection, "args", "an array of strings", &entry.Args)
	read(connection, "cwd", "a string", &entry.Cwd)
	read(connection, "envFile", "a string", &entry.EnvFile)
	read(value, "disabled", "true or false", &entry.Disabled)
	entry.Env, entry.Headers = readStrings(connection.Get("env")), readStrings(connection.Get("headers"))
	for _, key := range slices.Concat([]string{file.Dialect().URLKey}, urlKeys) {
		if entry.URL == "" && connection.Get(key).Exists() {
			entry.urlKey = key
			read(connection, key, "a string", &entry.URL)
		}
	}
	if entry.Command == "" && entry.URL == "" {
		entry.Fault = cmp.Or(entry.Fault, errors.New("it has neither a command nor a URL"))
	}
	return entry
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
	if e.Transport() == "stdio" {
		if e.Type != "" && e.Type != "stdio" {
			return fmt.Sprintf(`it has a command, but its "type" is %q`, e.Type)
		}
		return ""
	}
	if e.urlKey != dialect.URLKey && e.urlKey != "url" {
		return fmt.Sprintf("its URL is under %q, and this editor reads %q", e.urlKey, dialect.URLKey)
	}
	// VS Code infers a missing type; the editors with a type of their own spelling do not.
	if dialect.HTTPType != "" && e.Type != dialect.HTTPType && e.Type != "sse" && (e.Type != "" || dialect.HTTPType != "http") {
		return fmt.Sprintf(`its "type" is %q, and this editor needs %q for Streamable HTTP`, e.Type, dialect.HTTPType)
	}
	return ""
}
