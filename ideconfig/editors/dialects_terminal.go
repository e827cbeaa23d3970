package editors

import "time"

var claudeCode = Dialect{
	Root: "mcpServers", URLKey: "url",
	HTTPType: "http", SSEType: "sse", HTTPAlias: "streamable-http", WebSocketType: "ws",
	NoCwd: true, Disabled: No,
	Timeouts:  []TimeoutKey{{Name: "timeout", Unit: time.Millisecond, Call: true}},
	Variables: Variables{Forms: shellVariables, Unset: UnsetStaysText},
	Schema:    Schema{Any: []Key{{"timeout", Number}}, Command: textOnly.Command, URL: textOnly.URL, SkipsInvalid: true},
	Strict:    true, TakesBOM: true,
}

var claudeCodeUser = claudeCode.with(func(d *Dialect) {
	d.BadFile = EveryFile
	d.RejectsEmpty = true
})

var gemini = Dialect{
	Root: "mcpServers", URLKey: "url", URLAlias: "httpUrl", PrefersURL: true,
	HTTPType: "http", SSEType: "sse", Untyped: TriesBoth, IgnoresOtherTypes: true,
	Cwd: true, Disabled: No, AllowKey: "includeTools", DenyKey: "excludeTools",
	Timeouts:  []TimeoutKey{{Name: "timeout", Unit: time.Millisecond, Start: true, Call: true}},
	Variables: Variables{Forms: shellVariables + " $X", Unset: UnsetStaysText, DefaultIfEmpty: true, SecondPass: true},
	Schema:    Schema{Command: []Key{{"args", Scalars}, {"env", StringsByName}}, URL: textOnly.URL, TakesLists: true},
	Strict:    true, TakesComments: true, RejectsEmpty: true, BadFile: EveryFile,
}

var codex = Dialect{
	Format: TOML, Root: "mcp_servers", URLKey: "url", HeadersKey: "http_headers", IgnoresOtherTypes: true,
	Cwd: true, EnabledKey: "enabled", Disabled: No, AllowKey: "enabled_tools", DenyKey: "disabled_tools",
	Timeouts: []TimeoutKey{
		{Name: "startup_timeout_sec", Unit: time.Second, Start: true},
		{Name: "startup_timeout_ms", Unit: time.Millisecond, Start: true},
		{Name: "tool_timeout_sec", Unit: time.Second, Call: true},
	},
	Variables: Variables{Named: true},
	Schema: Schema{
		Any: []Key{
			{"startup_timeout_sec", Number},
			{"startup_timeout_ms", Integer},
			{"tool_timeout_sec", Number},
			{"enabled_tools", Strings},
			{"disabled_tools", Strings},
			{"bearer_token", Absent},
		},
		Command: []Key{
			{"env", StringsByName},
			{"url", Absent},
			{"http_headers", Absent},
			{"env_http_headers", Absent},
			{"bearer_token_env_var", Absent},
			{"oauth_resource", Absent},
		},
		URL: []Key{
			{"http_headers", StringsByName},
			{"env_http_headers", StringsByName},
			{"args", Absent},
			{"env", Absent},
			{"env_vars", Absent},
			{"cwd", Absent},
		},
	},
	BadEntry: EveryFile, BadFile: EveryFile,
}

var opencode = Dialect{
	Root: "mcp", Container: "servers", Settings: []string{"timeout"},
	URLKey: "url", EnvKey: "environment", CommandArray: true, StdioType: "local", HTTPType: "remote", TriesSSE: true,
	Cwd: true, EnabledKey: "enabled", Disabled: Yes,
	Timeouts:  []TimeoutKey{{Name: "timeout", Unit: time.Millisecond, Start: true, Call: true}},
	Variables: Variables{Forms: "{env:X} {file:X}", Unset: UnsetIsEmpty, NeedsFiles: true},
	Schema: Schema{
		Any: []Key{{"timeout", Integer}}, Command: []Key{{"environment", StringsByName}}, URL: textOnly.URL,
		EachFile: true, SwitchAlone: true,
	},
	BadEntry: EveryFile, BadFile: EveryFile,
}

var copilotCLI = Dialect{
	Root: "mcpServers", URLKey: "url",
	StdioAlias: "local", HTTPType: "http", SSEType: "sse", HTTPAlias: "streamable-http", Untyped: TriesBoth,
	Cwd: true, Disabled: Yes, DisabledIsRecent: true, AllowKey: "tools",
	Timeouts:     []TimeoutKey{{Name: "timeout", Unit: time.Millisecond, Call: true}},
	Variables:    Variables{Forms: shellVariables + " $X", Unset: UnsetStaysText, OwnInArgs: true},
	Schema:       Schema{Command: textOnly.Command, URL: textOnly.URL, SkipsInvalid: true},
	RejectsEmpty: true,
}

// copilotCLIProject writes no "cwd", because the other editors that read .mcp.json ignore it.
var copilotCLIProject = copilotCLI.with(func(d *Dialect) {
	d.Cwd = false
	d.Strict = true
})

var qwen = Dialect{
	Root: "mcpServers", URLKey: "httpUrl", SSEKey: "url", PrefersURL: true, IgnoresOtherTypes: true,
	Cwd: true, Disabled: No, AllowKey: "includeTools", DenyKey: "excludeTools",
	Timeouts:  []TimeoutKey{{Name: "timeout", Unit: time.Millisecond, Start: true, Call: true}},
	Variables: Variables{Forms: "${X} $X", Unset: UnsetStaysText},
	Schema:    Schema{Command: []Key{{"args", Scalars}, {"env", ScalarsByName}}, TakesLists: true},
	Strict:    true, TakesComments: true, TakesBOM: true, RejectsEmpty: true,
}

var qwenUser = qwen.with(func(d *Dialect) { d.BadFile = EveryFile })

// qwenPortable is what Qwen Code makes of Claude Code's project file. It fills in no variable there.
var qwenPortable = qwen.with(func(d *Dialect) {
	d.URLKey, d.URLAlias, d.SSEKey = "url", "httpUrl", ""
	d.HTTPType, d.SSEType, d.Untyped = "http", "sse", IsSSE
	d.Cwd, d.AllowKey, d.DenyKey = false, "", ""
	d.Variables = Variables{}
	d.TakesBOM = false
})
