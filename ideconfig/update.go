package ideconfig

import (
	"maps"
	"slices"
	"strings"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/jsonc"
)

// update brings the existing entry at path in line with entry, and leaves the rest of it alone.
func update(d document, path []string, entry Entry, dropEnv []string) (document, error) {
	dialect := entry.File.Dialect()
	d, err := reshape(d, path, dialect)
	if err != nil {
		return nil, err
	}
	existing := d.Get(path...)
	connection := subPath(path, connectionPath(existing)...)

	fields := connectionFields(connection, existing, entry)
	if existing.Get(nestKey).Text() == `"sse"` && !entry.SSE {
		fields = append(fields, field{subPath(path, nestKey), nil})
	}
	fields = append(fields, envFields(subPath(connection, envKey(dialect)), entry, dropEnv)...)
	fields = append(fields, ownHeaderFields(d, connection, dialect, entry.Headers)...)
	for _, key := range keysOfOtherTransport(entry.Server, dialect) {
		fields = append(fields, field{subPath(path, key), nil})
	}
	// Once the list of approved tools exists it is the user's: the editor's own switches write to it.
	if key := dialect.ApproveKey; key != "" && len(entry.Approved) > 0 && !existing.Get(key).Exists() {
		fields = append(fields, field{subPath(path, key), entry.Approved})
	}
	for _, required := range withRequired(nil, dialect) {
		if !existing.Get(required.Name).Exists() {
			fields = append(fields, field{subPath(path, required.Name), required.Value})
		}
	}
	return setFields(d, fields)
}

// connectionFields sets the type, the command or URL, and the optional keys in the object at path.
func connectionFields(path []string, existing jsonc.Value, entry Entry) (fields []field) {
	dialect := entry.File.Dialect()
	if existing.Get(nestKey).IsObject() {
		dialect.StdioType = "stdio" // the nested shape always names its type
	}
	// Where the editor needs no type for a command, an existing "stdio" may stay.
	mayKeepType := entry.Command != "" && existing.Get("type").Text() == `"stdio"`
	for _, member := range slices.Concat(connectionMembers(entry.Server, dialect), optionalMembers(entry)) {
		if member.Name == "type" && member.Value == nil && mayKeepType {
			continue
		}
		fields = append(fields, field{subPath(path, member.Name), member.Value})
	}
	if entry.dropsCwd {
		fields = append(fields, field{subPath(path, cwdKey(dialect)), nil})
	}
	return fields
}

// envFields sets the entry's variables in the object at path. It removes dropEnv, and those that the editor passes on.
func envFields(path []string, entry Entry, dropEnv []string) (fields []field) {
	for _, name := range slices.Concat(dropEnv, entry.named.env, entry.inherited) {
		fields = append(fields, field{subPath(path, name), nil})
	}
	for _, member := range sortedMembers(entry.Env) {
		fields = append(fields, field{subPath(path, member.Name), member.Value})
	}
	return fields
}

// ownHeaderFields is headerFields for the connection at path. It leaves no empty object around the headers.
func ownHeaderFields(d document, path []string, dialect editors.Dialect, wanted map[string]string) []field {
	connection := d.Get(path...)
	own := ownHeadersPath(connection, dialect)
	fields := headerFields(d, subPath(path, own...), wanted)
	if removesAll := len(fields) == 1 && len(fields[0].path) == len(path)+len(own); removesAll {
		return []field{{subPath(path, pathToRemove(connection, own)...), nil}}
	}
	return fields
}

// headerFields sets and removes headers, in whatever letter case the file has them.
// If none is left, it removes the object at path too.
func headerFields(d document, path []string, wanted map[string]string) (fields []field) {
	present := slices.Sorted(maps.Keys(readStrings(d.Get(path...))))
	remaining := len(present)
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		names := slices.DeleteFunc(slices.Clone(present), func(other string) bool { return !strings.EqualFold(other, name) })
		var value any = wanted[name]
		switch {
		case wanted[name] == "":
			value = nil
			remaining -= len(names)
		case len(names) == 0:
			names = []string{name}
			remaining++
		}
		for _, nameInFile := range names {
			fields = append(fields, field{subPath(path, nameInFile), value})
		}
	}
	if remaining == 0 && len(present) > 0 {
		return []field{{path, nil}}
	}
	return fields
}

// keysOfOtherTransport lists the keys to remove because they belong to a URL and the server has a command, or the reverse.
// They would make the entry invalid or, where files are merged, reach another file's server.
func keysOfOtherTransport(server Server, dialect editors.Dialect) (keys []string) {
	own, other := dialect.Schema.Command, dialect.Schema.URL
	if server.Command == "" {
		own, other = other, own
	}
	for _, key := range own {
		if key.Shape == editors.Absent {
			keys = append(keys, key.Name)
		}
	}
	if dialect.Schema.EachFile {
		for _, key := range other {
			keys = append(keys, key.Name)
		}
	}
	return keys
}

// reshape moves what an entry keeps in another editor's place to where this editor looks for it.
func reshape(d document, path []string, dialect editors.Dialect) (document, error) {
	d, err := setFields(d, foreignShapeFields(d.Get(path...), path, dialect))
	if err != nil {
		return nil, err
	}
	path = subPath(path, connectionPath(d.Get(path...))...)
	connection := d.Get(path...)
	return setFields(d, slices.Concat(
		renameFields(connection, path, envKey(dialect), envKeys),
		renameFields(connection, path, cwdKey(dialect), cwdKeys),
		movedHeadersFields(connection, path, dialect),
	))
}

// foreignShapeFields lifts a nested connection and the variables in a command object to the top of the entry at path.
// It also turns a "disabled" that the editor ignores into the editor's own switch.
func foreignShapeFields(entry jsonc.Value, path []string, dialect editors.Dialect) (fields []field) {
	if nested := entry.Get(nestKey); nested.IsObject() && dialect.NestKey == "" {
		for name, value := range nested.Members() {
			fields = append(fields, field{subPath(path, name), value.Text()})
		}
		fields = append(fields, field{subPath(path, nestKey), nil})
	}
	if dialect.EnabledKey != "" && dialect.Disabled == editors.No && entry.Get("disabled").Text() == "true" {
		fields = append(fields, field{subPath(path, dialect.EnabledKey), false})
		fields = append(fields, field{subPath(path, "disabled"), nil})
	}
	for name, value := range entry.Get("command", "env").Members() {
		fields = append(fields, field{subPath(path, envKey(dialect), name), value.Text()})
	}
	return fields
}

// renameFields gives a key of the object at path the editor's own spelling, if it has one of the others.
func renameFields(object jsonc.Value, path []string, own string, others []string) []field {
	key := spellingIn(object, own, others)
	if key == own {
		return nil
	}
	return []field{
		{subPath(path, own), object.Get(key).Text()},
		{subPath(path, key), nil},
	}
}
