package ideconfig

import (
	"fmt"
	"maps"
	"slices"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/jsonc"
)

// readCommand reads "command" in each of its three shapes.
func (e *Entry) readCommand(connection jsonc.Value) {
	e.Args = e.readWords(connection, "args")
	own := commandKey(e.File.Dialect())
	key := spellingIn(connection, own, commandKeys)
	command := connection.Get(key)
	switch {
	case command.Get("path").Exists():
		e.readCommandObject(command)
	case len(command.Items()) > 0:
		e.readCommandArray(connection, key)
	case command.Exists():
		e.readCommandString(connection, key)
	}
	if key != own {
		e.misspelt = fmt.Sprintf("its command is under %q, and this editor reads %q", key, own)
	}
}

// readCommandObject reads Zed's former shape, which Zed still migrates.
func (e *Entry) readCommandObject(command jsonc.Value) {
	e.read(command, "path", "a string", &e.Command)
	e.read(command, "args", "an array of strings", &e.Args)
	maps.Copy(e.Env, readStrings(command.Get("env")))
	if e.File.Dialect().ExtensionKey == "" {
		e.misspelt = `its "command" is an object, which only Zed reads`
	}
}

func (e *Entry) readCommandArray(connection jsonc.Value, key string) {
	words := e.readWords(connection, key)
	if !e.File.Dialect().CommandArray {
		e.misspelt = `its "command" is an array, and this editor needs a string and "args"`
	} else if len(e.Args) > 0 {
		e.ignored = append(e.ignored, "args")
	}
	e.Command = words[0]
	e.Args = slices.Concat(words[1:], e.Args)
}

func (e *Entry) readCommandString(connection jsonc.Value, key string) {
	e.read(connection, key, "a string", &e.Command)
	dialect := e.File.Dialect()
	if dialect.CommandArray {
		e.misspelt = `its "command" is a string, and this editor needs one array with the arguments`
	} else if dialect.NeedsArgs && !connection.Get("args").Exists() {
		e.misspelt = `it has no "args", which this editor needs even when empty`
	}
}

// readWords takes a number as its text, so that a repair can put it in quotes.
func (e *Entry) readWords(from jsonc.Value, key string) (words []string) {
	demanded := editors.Key{Name: key, Shape: editors.Scalars}
	if e.File.spec != nil && !slices.Contains(e.File.Dialect().Schema.Command, demanded) {
		demanded.Shape = editors.Strings
	}
	if from.Get(key).Text() != "null" {
		e.checkShape(from, demanded)
	}
	for _, item := range from.Get(key).Items() {
		words = append(words, textOf(item))
	}
	return words
}
