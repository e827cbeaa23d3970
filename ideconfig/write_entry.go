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
	switch {
	case dialect.Format == editors.TOML:
		return strings.TrimSpace(tomledit.Table(entry, dialect.Root, server.Name))
	case dialect.Format.IsYAML():
		return strings.TrimSpace(dialect.Preamble + yamlOf(entry, dialect.Format, dialect.Root, server.Name))
	}
	servers := jsonc.Object{{Name: server.Name, Value: entry}}
	return jsonc.Format(jsonc.Object{{Name: dialect.Root, Value: servers}})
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
	values := map[string]any{}
	switch {
	case server.Command == "":
		values[urlKeyFor(server, dialect)] = server.URL
	case dialect.CommandArray:
		values[commandKey(dialect)] = append([]string{server.Command}, server.Args...)
	default:
		values[commandKey(dialect)] = server.Command
		values["args"] = append([]string{}, server.Args...)
	}
	if kind := typeOf(server, dialect); kind != "" {
		values["type"] = kind
	}
	var members jsonc.Object
	for _, key := range slices.Concat([]string{"type"}, commandKeys, []string{"args"}, urlKeys) {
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
	add(cwdKey(entry.File.Dialect()), entry.Cwd, entry.Cwd != "")
	add("envFile", entry.EnvFile, entry.EnvFile != "")
	add(envVarsKey, entry.named.env, len(entry.named.env) > 0)
	add(bearerKey, entry.named.bearer, entry.named.bearer != "")
	add(envHeadersKey, sortedMembers(entry.named.headers), len(entry.named.headers) > 0)
	return append(members, entry.optionMembers()...)
}

func newEntry(entry Entry, dialect editors.Dialect) jsonc.Object {
	members := slices.DeleteFunc(connectionMembers(entry.Server, dialect), func(m jsonc.Member) bool { return m.Value == nil })
	if dialect.NeedsName {
		members = slices.Insert(members, 0, jsonc.Member{Name: nameKey, Value: entry.Name})
	}
	if len(entry.Env) > 0 {
		members = append(members, jsonc.Member{Name: envKey(dialect), Value: sortedMembers(entry.Env)})
	}
	headers := slices.DeleteFunc(sortedMembers(entry.Headers), func(m jsonc.Member) bool { return m.Value == "" })
	if len(headers) > 0 {
		members = append(members, headersMember(headers, dialect))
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
	return withRequired(members, dialect)
}

// withRequired adds the keys that the editor needs in every entry, where they are missing.
func withRequired(members jsonc.Object, dialect editors.Dialect) jsonc.Object {
	for _, required := range dialect.Required {
		if !slices.ContainsFunc(members, func(m jsonc.Member) bool { return m.Name == required.Name }) {
			members = append(members, jsonc.Member{Name: required.Name, Value: jsonc.Verbatim(required.Value)})
		}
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
