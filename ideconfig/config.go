package ideconfig

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/jsonc"
)

// Config is what one file holds.
type Config struct {
	File    File
	Exists  bool
	Entries []Entry
	// Misplaced are servers under a key that this editor does not read.
	Misplaced []Entry
	// Overwritten are servers in an earlier block under the same root key. Editors see only the last block.
	Overwritten []Entry
	// Err is a *FileError: why the file cannot be read at all.
	Err error
	// Rejected says why the editor will refuse the file although we can read it.
	Rejected error
}

// Read reads a file. It launches and calls nothing, so it is safe on anybody's file.
func Read(file File) Config {
	config := Config{File: file, Exists: exists(file.Path)}
	if err := config.read(); err != nil {
		config.Err = fileError(file.Path, err)
	}
	return config
}

func (c *Config) read() error {
	file, dialect := c.File, c.File.Dialect()
	found, err := readContent(file.Path)
	if err != nil {
		return err
	}
	parsed, err := parse(found.data, dialect.Format)
	if err != nil {
		return err
	}
	root := parsed.Get(file.rootPath()...)
	if root.Exists() && !root.IsObject() {
		return parsed.errorAt(fmt.Sprintf("%q must be %s", file.Root(), shapeOfRoot(dialect.Format)), file.rootPath()...)
	}
	if found.exists {
		c.Rejected = parsed.rejection(dialect)
	}
	c.readRoot(root)
	c.readOtherRoots(parsed.Get(file.sectionPath()...), root)
	return nil
}

func shapeOfRoot(format editors.Format) string {
	switch format {
	case editors.TOML:
		return "a table"
	case editors.YAML:
		return "a mapping, with each server under its name"
	case editors.YAMLList:
		return "a list, with a dash before each server"
	}
	return "an object, in braces"
}

// readOtherRoots finds the servers that the editor misses: in an earlier block of its root key, or under another editor's.
func (c *Config) readOtherRoots(section, root jsonc.Value) {
	for key, value := range section.Members() {
		isOwnKey := key == c.File.Root()
		switch {
		case isOwnKey && value != root:
			c.Overwritten = append(c.Overwritten, readEntries(c.File, value)...)
		case !isOwnKey && isRootKey(key) && key != c.File.Dialect().OtherRoot:
			under := c.File
			under.root = key
			c.addMisplaced(under, value)
		}
	}
}

// readRoot reads the servers under the root key. That may also hold settings, and containers of further servers.
func (c *Config) readRoot(root jsonc.Value) {
	dialect := c.File.Dialect()
	var containers []string
	values := maps.Collect(root.Members())
	for _, entry := range readEntries(c.File, root) {
		value := values[entry.Name]
		isSetting := slices.Contains(dialect.Settings, entry.Name) && !isEntry(value)
		switch {
		case isBuiltIn(value, dialect):
		case isContainer(entry.Name, value, dialect):
			containers = append(containers, entry.Name)
		case !isSetting:
			c.Entries = append(c.Entries, entry)
		}
	}
	for _, name := range containers {
		c.readContainer(name, root.Get(name))
	}
}

// readContainer adds the servers in a container. An entry of the same name outside it wins.
func (c *Config) readContainer(name string, container jsonc.Value) {
	inside := c.File
	inside.container = name
	if name != c.File.Dialect().Container {
		c.addMisplaced(inside, container)
		return
	}
	for _, entry := range readEntries(inside, container) {
		if !hasEntryNamed(c.Entries, entry.Name) {
			c.Entries = append(c.Entries, entry)
		}
	}
}

// errBuiltIn is for an edit that would overwrite a part of the editor.
var errBuiltIn = errors.New("the editor has a built-in extension of that name")

// isBuiltIn reports whether a member of the root is a part of the editor, and no server of the user's.
func isBuiltIn(value jsonc.Value, dialect editors.Dialect) bool {
	return slices.Contains(dialect.BuiltInTypes, textOf(value.Get("type")))
}

// isContainer reports whether a member of the root holds servers, and is not one itself.
func isContainer(name string, value jsonc.Value, dialect editors.Dialect) bool {
	if !value.IsObject() || isEntry(value) {
		return false
	}
	if name == dialect.Container && name != "" {
		return !isBoolean(value.Get(dialect.EnabledKey))
	}
	for key, member := range value.Members() {
		if isEntry(member) && !slices.Contains(knownKeys, key) && key != dialect.ExtensionKey {
			return true
		}
	}
	return false
}

func (c *Config) addMisplaced(under File, object jsonc.Value) {
	for _, entry := range readEntries(under, object) {
		value := object.Get(entry.Name)
		if under.container == "" && isContainer(entry.Name, value, editors.Dialect{}) {
			inside := under
			inside.container = entry.Name
			c.addMisplaced(inside, value)
			continue
		}
		if entry.HasTarget() && !hasEntryNamed(c.Entries, entry.Name) && !hasEntryNamed(c.Misplaced, entry.Name) {
			c.Misplaced = append(c.Misplaced, entry)
		}
	}
}

func hasEntryNamed(entries []Entry, name string) bool {
	return slices.ContainsFunc(entries, func(entry Entry) bool { return entry.Name == name })
}

// readEntries reads each member of root. A repeated name keeps its first position and its last value.
func readEntries(file File, root jsonc.Value) []Entry {
	var entries []Entry
	positions := map[string]int{}
	for name, value := range root.Members() {
		entry := readEntry(file, name, value)
		if position, isRepeated := positions[name]; isRepeated {
			entry.Repeated = true
			entries[position] = entry
			continue
		}
		positions[name] = len(entries)
		entries = append(entries, entry)
	}
	return entries
}

// Entry finds an entry by its name.
func (c Config) Entry(name string) (Entry, bool) {
	index := slices.IndexFunc(c.Entries, func(entry Entry) bool { return entry.Name == name })
	if index < 0 {
		return Entry{}, false
	}
	return c.Entries[index], true
}
