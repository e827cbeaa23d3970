package ideconfig

import (
	"fmt"
	"slices"
	"strings"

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

// roots are the keys under which some editor keeps its servers.
var roots = []string{"mcpServers", "servers", "context_servers", "mcp_servers", "mcp"}

func isRoot(key string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return strings.EqualFold(root, strings.TrimSpace(key)) })
}

// Read reads a file. It launches and calls nothing, so it is safe on anybody's file.
func Read(file File) Config {
	config := Config{File: file, Exists: exists(file.Path)}
	found, err := readContent(file.Path)
	var parsed document
	if err == nil {
		parsed, err = parse(found.data, file.Dialect().TOML)
	}
	if err != nil {
		config.Err = fileError(file.Path, err)
		return config
	}
	root := parsed.Get(file.rootPath()...)
	if root.Exists() && !root.IsObject() {
		shape := "an object, in braces"
		if file.Dialect().TOML {
			shape = "a table"
		}
		config.Err = fileError(file.Path, parsed.errorAt(fmt.Sprintf("%q must be %s", file.Root(), shape), file.rootPath()...))
		return config
	}
	if found.exists {
		config.Rejected = parsed.rejection(file.Dialect())
	}
	config.readRoot(root)
	for key, value := range parsed.Get(file.sectionPath()...).Members() {
		under := file
		switch {
		case key == file.Root() && value != root:
			config.Overwritten = append(config.Overwritten, readEntries(file, value)...)
		case key != file.Root() && isRoot(key):
			under.root = key
			config.addMisplaced(under, value)
		}
	}
	return config
}

// readRoot tells the servers under the root from the settings, and from a container of further servers.
func (c *Config) readRoot(root jsonc.Value) {
	dialect := c.File.Dialect()
	var containers []string
	c.Entries = slices.DeleteFunc(readEntries(c.File, root), func(entry Entry) bool {
		value := root.Get(entry.Name)
		if isContainer(entry.Name, value, dialect) {
			containers = append(containers, entry.Name)
			return true
		}
		return slices.Contains(dialect.Settings, entry.Name) && !isEntry(value)
	})
	for _, name := range containers {
		inside := c.File
		inside.container = name
		if name != dialect.Container {
			c.addMisplaced(inside, root.Get(name))
			continue
		}
		for _, entry := range readEntries(inside, root.Get(name)) {
			if _, isOutside := c.Entry(entry.Name); !isOutside {
				c.Entries = append(c.Entries, entry)
			}
		}
	}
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
		isKnown := func(other Entry) bool { return other.Name == entry.Name }
		switch {
		case under.container == "" && isContainer(entry.Name, object.Get(entry.Name), editors.Dialect{}):
			inside := under
			inside.container = entry.Name
			c.addMisplaced(inside, object.Get(entry.Name))
		case entry.HasTarget() && !slices.ContainsFunc(c.Entries, isKnown) && !slices.ContainsFunc(c.Misplaced, isKnown):
			c.Misplaced = append(c.Misplaced, entry)
		}
	}
}

func readEntries(file File, root jsonc.Value) (entries []Entry) {
	position := map[string]int{}
	for name, value := range root.Members() {
		entry := readEntry(file, name, value)
		_, entry.Repeated = position[name]
		if !entry.Repeated {
			position[name], entries = len(entries), append(entries, Entry{})
		}
		entries[position[name]] = entry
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
