package editors

import "time"

const (
	projectVariables = "${workspaceFolder} ${workspaceFolderBasename}"
	pathVariables    = "${userHome} ${pathSeparator} ${/}"
	vscodeVariables  = "${env:X} ${input:X} ${editor:X} " + pathVariables
	shellVariables   = "${X} ${X:-}"
)

// textOnly is the schema of an editor that wants a string for each variable and header.
var textOnly = Schema{Command: []Key{{"env", StringsByName}}, URL: []Key{{"headers", StringsByName}}}

var vscode = Dialect{
	Root: "servers", URLKey: "url",
	StdioType: "stdio", HTTPType: "http", SSEType: "sse", Untyped: TriesBoth, GuessesType: true, TriesSSE: true,
	Cwd: true, EnvFile: true, Disabled: No, SandboxKey: "sandboxEnabled",
	Variables: Variables{Forms: vscodeVariables + " " + projectVariables, Unset: UnsetIsEmpty},
	Schema:    Schema{Command: []Key{{"env", ScalarsByName}}, TakesLists: true},
}

var vscodeUser = vscode.with(func(d *Dialect) {
	d.Variables.Forms = vscodeVariables
	d.Variables.Fatal = projectVariables
})

// portable is the format that VS Code shares with Copilot's command line and with Claude Code.
var portable = Dialect{
	Root: "mcpServers", URLKey: "url",
	HTTPType: "http", SSEType: "sse", HTTPAlias: "streamable-http", Untyped: TriesBoth, TriesSSE: true,
	NoCwd: true, Disabled: No, RejectsEmpty: true,
	Variables: Variables{Forms: shellVariables},
}

var copilot = Dialect{
	Root: "mcpServers", URLKey: "url",
	HTTPType: "http", SSEType: "sse", Untyped: TriesBoth, TriesSSE: true,
	Cwd: true, Disabled: No, AllowKey: "tools",
	Variables: Variables{Forms: shellVariables},
}

var cursor = Dialect{
	Root: "mcpServers", URLKey: "url", StdioType: "stdio", TriesSSE: true, EnvFile: true,
	Variables: Variables{Forms: "${env:X} " + pathVariables + " " + projectVariables},
}

var cursorUser = cursor.with(func(d *Dialect) { d.NoCwd = true })

var bob = Dialect{
	Root: "mcpServers", URLKey: "url", HTTPType: "streamable-http", SSEType: "sse",
	ApproveKey: "alwaysAllow", Cwd: true, Disabled: Yes,
	Variables: Variables{Undocumented: true},
}

var devin = Dialect{
	Root: "mcpServers", URLKey: "url", TriesSSE: true, Disabled: Yes,
	Variables: Variables{Forms: "${env:X} ${file:X}"},
}

var windsurf = devin.with(func(d *Dialect) {
	d.URLKey = "serverUrl"
	d.URLAlias = "url"
})

// cline is the file that the command line shares with the extension. The command line fills in no variable.
var cline = Dialect{
	Root: "mcpServers", URLKey: "url", NestKey: "transport",
	HTTPType: "streamableHttp", SSEType: "sse", Untyped: IsSSE,
	ApproveKey: "autoApprove", Cwd: true, Disabled: Yes,
	Timeouts: []TimeoutKey{{Name: "timeout", Unit: time.Second, Start: true, Call: true}},
	Schema:   Schema{Command: textOnly.Command, URL: []Key{{"url", Address}, {"headers", StringsByName}}},
	Strict:   true, BadEntry: WholeFile,
}

var clineExtension = cline.with(func(d *Dialect) {
	d.Variables = Variables{Forms: "${env:X}", Unset: UnsetStaysText}
	d.Schema = textOnly
	d.Timeouts = []TimeoutKey{{Name: "timeout", Unit: time.Second, Call: true}}
})

// A "url" has made some versions of Claude Desktop rewrite the file without any servers.
var claudeDesktop = Dialect{Root: "mcpServers", URLKey: "url", StdioOnly: true, NoCwd: true, Strict: true, BadEntry: WholeFile}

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
	TOML: true, Root: "mcp_servers", URLKey: "url", HeadersKey: "http_headers", IgnoresOtherTypes: true,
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

var zed = Dialect{
	Root: "context_servers", URLKey: "url", ExtensionKey: "settings",
	NeedsArgs: true, NoCwd: true, EnabledKey: "enabled", Disabled: No,
	Timeouts:  []TimeoutKey{{Name: "timeout", Unit: time.Second, Call: true}},
	Variables: Variables{Undocumented: true},
}

var kiro = Dialect{
	Root: "mcpServers", URLKey: "url", TriesSSE: true, Disabled: Yes, DenyKey: "disabledTools",
	Variables: Variables{Forms: "${X}"},
}

var roo = Dialect{
	Root: "mcpServers", URLKey: "url", HTTPType: "streamable-http", SSEType: "sse",
	Cwd: true, Disabled: Yes, DenyKey: "disabledTools",
	Timeouts:  []TimeoutKey{{Name: "timeout", Unit: time.Second, Call: true}},
	Variables: Variables{Forms: "${env:X} ${workspaceFolder}", Unset: UnsetStaysText},
	Schema:    textOnly, Strict: true,
}

var rooProject = roo.with(func(d *Dialect) { d.BadEntry = WholeFile })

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

func (d Dialect) with(change func(*Dialect)) Dialect {
	change(&d)
	return d
}
