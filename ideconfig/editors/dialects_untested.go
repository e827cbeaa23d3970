package editors

import "time"

// kilo descends from opencode. What a fault costs there is not known.
var kilo = opencode.with(func(d *Dialect) {
	d.Container, d.Settings = "", nil
	d.Disabled = Unknown
	d.BadEntry, d.BadFile = ThatAlone, ThatAlone
})

var goose = Dialect{
	Format: YAML, Root: "extensions", BuiltInTypes: []string{"builtin", "platform", "frontend", "inline_python"},
	StdioType: "stdio", HTTPType: "streamable_http", URLKey: "uri", CommandKey: "cmd", EnvKey: "envs", NeedsArgs: true,
	NeedsName: true, Required: []Member{{"enabled", "true"}, {"description", `""`}},
	EnabledKey: "enabled", Disabled: No, AllowKey: "available_tools", EmptyAllowsAll: true,
	Timeouts:  []TimeoutKey{{Name: "timeout", Unit: time.Second, Call: true}},
	Variables: Variables{StoredKey: "env_keys", OwnInHeaders: true},
	Schema:    Schema{Command: []Key{{"envs", StringsByName}}, URL: textOnly.URL},
}

var continueYAML = Dialect{
	Format: YAMLList, Root: "mcpServers", Preamble: "name: Local servers\nversion: 1.0.0\nschema: v1\n", NeedsName: true,
	URLKey: "url", HTTPType: "streamable-http", SSEType: "sse", Untyped: TriesBoth,
	HeadersUnder: "requestOptions", FlatHeaders: No, Cwd: true, Disabled: No,
	Timeouts:  []TimeoutKey{{Name: "connectionTimeout", Unit: time.Millisecond, Start: true}},
	Variables: Variables{Forms: "${{secrets.X}} ${editor:X}"},
	Schema:    Schema{Command: textOnly.Command},
}

// continueJSON is another editor's file, copied into Continue's folder.
var continueJSON = Dialect{
	Root: "mcpServers", URLKey: "url", HTTPType: "http", SSEType: "sse", Untyped: TriesBoth,
	Variables: Variables{Forms: "${X}"},
}

var amp = Dialect{
	Root: "amp.mcpServers", URLKey: "url", TriesSSE: true, AllowKey: "includeTools",
	Variables: Variables{Forms: "${X}"},
}

var droid = Dialect{
	Root: "mcpServers", URLKey: "url", StdioType: "stdio", HTTPType: "http", Disabled: Yes,
	Variables: Variables{Undocumented: true},
}

var crush = Dialect{
	Root: "mcp", URLKey: "url", StdioType: "stdio", HTTPType: "http", SSEType: "sse",
	Disabled: Yes, DenyKey: "disabled_tools",
	Timeouts:  []TimeoutKey{{Name: "timeout", Unit: time.Second, Start: true}},
	Variables: Variables{Forms: shellVariables + " $X", DefaultIfEmpty: true, Shell: true},
	Schema:    textOnly,
}

var amazonQ = Dialect{
	Root: "mcpServers", URLKey: "url", HTTPType: "http", Disabled: Yes,
	Timeouts:  []TimeoutKey{{Name: "timeout", Unit: time.Millisecond, Call: true}},
	Variables: Variables{Forms: "${env:X}", OnlyInValues: true},
	Schema:    textOnly,
}
