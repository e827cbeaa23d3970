package ideconfig

import (
	"maps"
	"slices"
	"strings"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/internal/tomledit"
	"mcpdesk/ideconfig/jsonc"
)

// Snippet is the whole of a new file that holds only the server's entry, for somebody to copy.
func Snippet(dialect editors.Dialect, server Server) string {
	entry := newEntry(Entry{Server: server}, dialect)
	if dialect.TOML {
		return strings.TrimSpace(tomledit.Table(entry, dialect.Root, server.Name))
	}
	return jsonc.Format(jsonc.Object{{Name: dialect.Root, Value: jsonc.Object{{Name: server.Name, Value: entry}}}})
}

func typeOf(server Server, dialect editors.Dialect) string {
	switch {
	case server.Command != "":
		return dialect.StdioType
	case server.IsWebSocket() && dialect.WebSocketType != "":
		return dialect.WebSocketType
	case server.SSE && dialect.SSEType != "":
		return dialect.SSEType
	}
	return dialect.HTTPType
}

// connectionMembers lists every key that says how to connect. Those that must be absent are nil.
func connectionMembers(server Server, dialect editors.Dialect) jsonc.Object {
	values := map[string]any{"command": server.Command, "args": append([]string{}, server.Args...)}
	if server.Command == "" {
		values = map[string]any{dialect.URLKey: server.URL}
	} else if dialect.CommandArray {
		values = map[string]any{"command": append([]string{server.Command}, server.Args...)}
	}
	if kind := typeOf(server, dialect); kind != "" {
		values["type"] = kind
	}
	var members jsonc.Object
	for _, key := range slices.Concat([]string{"type", "command", "args"}, urlKeys) {
		members = append(members, jsonc.Member{Name: key, Value: values[key]})
	}
	return members
}

// optionalMembers are the keys that an entry has only if it needs them, apart from its variables and headers.
func optionalMembers(entry Entry) (members jsonc.Object) {
	add := func(name string, value any, needed bool) {
		if needed {
			members = append(members, jsonc.Member{Name: name, Value: value})
		}
	}
	add("cwd", entry.Cwd, entry.Cwd != "")
	add("envFile", entry.EnvFile, entry.EnvFile != "")
	add(envVarsKey, entry.named.env, len(entry.named.env) > 0)
	add(bearerKey, entry.named.bearer, entry.named.bearer != "")
	add(envHeadersKey, sortedMembers(entry.named.headers), len(entry.named.headers) > 0)
	return append(members, entry.optionMembers()...)
}

func newEntry(entry Entry, dialect editors.Dialect) jsonc.Object {
	members := slices.DeleteFunc(connectionMembers(entry.Server, dialect), func(m jsonc.Member) bool { return m.Value == nil })
	if len(entry.Env) > 0 {
		members = append(members, jsonc.Member{Name: envKey(dialect), Value: sortedMembers(entry.Env)})
	}
	if headers := slices.DeleteFunc(sortedMembers(entry.Headers), func(m jsonc.Member) bool { return m.Value == "" }); len(headers) > 0 {
		members = append(members, jsonc.Member{Name: headersKey(dialect), Value: headers})
	}
	members = append(members, optionalMembers(entry)...)
	if dialect.ApproveKey != "" && len(entry.Approved) > 0 {
		members = append(members, jsonc.Member{Name: dialect.ApproveKey, Value: entry.Approved})
	}
	if entry.Disabled && dialect.EnabledKey != "" {
		members = append(members, jsonc.Member{Name: dialect.EnabledKey, Value: false})
	} else if entry.Disabled {
		members = append(members, jsonc.Member{Name: "disabled", Value: true})
	}
	return members
}

func sortedMembers(values map[string]string) jsonc.Object {
	var members jsonc.Object
	for _, name := range slices.Sorted(maps.Keys(values)) {
		members = append(members, jsonc.Member{Name: name, Value: values[name]})
	}
	return members
}

// update brings an existing entry in line, and leaves the rest of it alone.
func update(d document, path []string, entry Entry, dropEnv []string) (_ document, err error) {
	dialect := entry.File.Dialect()
	if d, err = reshape(d, path, dialect); err != nil {
		return nil, err
	}
	existing := d.Get(path...)
	connection := at(path, connectionPath(existing)...)
	if len(connection) > len(path) {
		dialect.StdioType = "stdio" // the nested shape always names its type
	}
	var fields []field
	for _, member := range slices.Concat(connectionMembers(entry.Server, dialect), optionalMembers(entry)) {
		// Where no type is needed, one of "stdio" may stay.
		if member.Name != "type" || member.Value != nil || entry.Command == "" || existing.Get("type").Text() != `"stdio"` {
			fields = append(fields, field{at(connection, member.Name), member.Value})
		}
	}
	if entry.dropsCwd {
		fields = append(fields, field{at(connection, "cwd"), nil})
	}
	if existing.Get(nestKey).Text() == `"sse"` && !entry.SSE {
		fields = append(fields, field{at(path, nestKey), nil})
	}
	for _, name := range slices.Concat(dropEnv, entry.named.env, entry.inherited) {
		fields = append(fields, field{at(connection, envKey(dialect), name), nil})
	}
	for _, member := range sortedMembers(entry.Env) {
		fields = append(fields, field{at(connection, envKey(dialect), member.Name), member.Value})
	}
	fields = append(fields, headerFields(d, at(connection, headersKey(dialect)), entry.Headers)...)
	for _, key := range keysOfOtherTransport(entry.Server, dialect) {
		fields = append(fields, field{at(path, key), nil})
	}
	// Once the list exists it is the user's: the editor's own switches write to it.
	if key := dialect.ApproveKey; key != "" && len(entry.Approved) > 0 && !existing.Get(key).Exists() {
		fields = append(fields, field{at(path, key), entry.Approved})
	}
	return patch(d, fields)
}

// keysOfOtherTransport are those that would make the entry invalid or, where scopes are merged, reach another scope's server.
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

// reshape moves what an entry keeps in another editor's place to where this one looks for it.
func reshape(d document, path []string, dialect editors.Dialect) (_ document, err error) {
	var fields []field
	if nested := d.Get(at(path, nestKey)...); nested.IsObject() && dialect.NestKey == "" {
		for name, value := range nested.Members() {
			fields = append(fields, field{at(path, name), value.Text()})
		}
		fields = append(fields, field{at(path, nestKey), nil})
	}
	if dialect.EnabledKey != "" && dialect.Disabled == editors.No && d.Get(at(path, "disabled")...).Text() == "true" {
		fields = append(fields, field{at(path, dialect.EnabledKey), false}, field{at(path, "disabled"), nil})
	}
	for name, value := range d.Get(at(path, "command", "env")...).Members() {
		fields = append(fields, field{at(path, envKey(dialect), name), value.Text()})
	}
	if d, err = patch(d, fields); err != nil {
		return nil, err
	}
	connection, fields := at(path, connectionPath(d.Get(path...))...), nil
	for _, keys := range [][]string{append([]string{envKey(dialect)}, envKeys...), append([]string{headersKey(dialect)}, headersKeys...)} {
		if key := keyAmong(d.Get(connection...), keys[0], keys); key != keys[0] {
			fields = append(fields, field{at(connection, keys[0]), d.Get(at(connection, key)...).Text()}, field{at(connection, key), nil})
		}
	}
	return patch(d, fields)
}

// headerFields sets and removes headers, in whatever letter case the file has them.
func headerFields(d document, path []string, wanted map[string]string) (fields []field) {
	present := readStrings(d.Get(path...))
	remaining := len(present)
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		spellings := slices.DeleteFunc(slices.Sorted(maps.Keys(present)), func(spelt string) bool { return !strings.EqualFold(spelt, name) })
		var value any
		if wanted[name] == "" {
			remaining -= len(spellings)
		} else if value = wanted[name]; len(spellings) == 0 {
			spellings, remaining = []string{name}, remaining+1
		}
		for _, spelt := range spellings {
			fields = append(fields, field{at(path, spelt), value})
		}
	}
	if remaining == 0 && len(present) > 0 {
		return []field{{path, nil}}
	}
	return fields
}
