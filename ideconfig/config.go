package ideconfig

import (
	"fmt"
	"slices"
	"strings"

	"mcpdesk/ideconfig/jsonc"
)

// Config is what one file holds.
type Config struct {
	File    File
	Exists  bool
	Entries []Entry
	// Misplaced are servers under another editor's root key, which this editor does not see.
	Misplaced []Entry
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
		shape := map[bool]string{false: "an object, in braces", true: "a table"}[file.Dialect().TOML]
		config.Err = fileError(file.Path, parsed.errorAt(fmt.Sprintf("%q must be %s", file.Root(), shape), file.rootPath()...))
		return config
	}
	if config.Entries = readEntries(file, root); found.exists {
		config.Rejected = parsed.rejection(file.Dialect())
	}
	taken := map[string]bool{}
	for _, entry := range config.Entries {
		taken[entry.Name] = true
	}
	rootPath := file.rootPath()
	for other := range parsed.Get(rootPath[:len(rootPath)-1]...).Members() {
		under := file
		if under.root = other; other == file.Root() || !isRoot(other) {
			continue
		}
		for _, entry := range readEntries(under, parsed.Get(under.rootPath()...)) {
			if (entry.Command != "" || entry.URL != "") && !taken[entry.Name] {
				config.Misplaced, taken[entry.Name] = append(config.Misplaced, entry), true
			}
		}
	}
	return config
}

func readEntries(file File, root jsonc.Value) (entries []Entry) {
	position := map[string]int{}
	for name, value := range root.Members() {
		entry := readEntry(file, name, value)
		if _, entry.Repeated = position[name]; !entry.Repeated {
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
