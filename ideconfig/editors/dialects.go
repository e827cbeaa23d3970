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

// undocumented is for an editor of which only the commonest keys are known.
var undocumented = Dialect{Root: "mcpServers", URLKey: "url", Variables: Variables{Undocumented: true}}

var antigravity = undocumented.with(func(d *Dialect) {
	d.URLKey = "serverUrl"
	d.URLAlias = "url"
})

var warp = Dialect{
	Root: "mcpServers", URLKey: "url", TriesSSE: true, NeedsArgs: true, Cwd: true, CwdKey: "working_directory",
	Variables: Variables{Forms: "${X}"},
}

var visualStudio = Dialect{
	Root: "servers", OtherRoot: "mcpServers", URLKey: "url",
	StdioType: "stdio", HTTPType: "http", SSEType: "sse", Untyped: TriesBoth,
	Variables: Variables{Forms: "${input:X}", Undocumented: true},
}

var copilotInJetBrains = Dialect{Root: "servers", URLKey: "url", HeadersUnder: "requestInit", Variables: Variables{Undocumented: true}}

func (d Dialect) with(change func(*Dialect)) Dialect {
	change(&d)
	return d
}
