package editors

// Dialect is how a file spells an entry.
type Dialect struct {
	TOML bool
	Root string // the key that holds the servers

	StdioType, HTTPType, SSEType string // the value of "type"; empty leaves it out
	HTTPAlias                    string // another "type" that it takes for HTTPType
	Untyped                      Untyped
	// FallsBack is set where the editor tries the legacy SSE transport when Streamable HTTP fails.
	FallsBack bool
	StdioOnly bool

	URLKey, URLAlias   string
	EnvKey, HeadersKey string // empty for "env" and "headers"
	EnabledKey         string // false under this key switches an entry off; empty for "disabled": true
	ApproveKey         string // lists the tools that may run without asking
	NestKey            string // an entry may keep its connection in an object of this name
	ExtensionKey       string // marks an entry whose command comes from an extension of the editor
	// CommandArray has the arguments in one array with the command. NeedsArgs asks for "args" even if there are none.
	CommandArray, NeedsArgs bool
	// Cwd and EnvFile are set where those keys are known to work, and NoCwd where the first is known not to.
	Cwd, EnvFile, NoCwd bool
	// NoOffSwitch is set where the switch is kept outside the file.
	NoOffSwitch bool
	// Exclusive is set where a key of the other transport makes an entry invalid.
	Exclusive bool

	// Variables lists the forms that the editor fills in, with X for a name. VariablesUnknown says that nobody documents any.
	Variables        string
	VariablesUnknown bool
	// NamesVariables is Codex's way, which has keys that name a variable, and fills in none.
	NamesVariables bool

	// Strict is set where the editor is known to reject trailing commas and a BOM, and comments unless it TakesComments.
	Strict, TakesComments bool
	// RejectsEmpty is set where an empty file is an error, and AllOrNothing where one bad entry stops every server.
	RejectsEmpty, AllOrNothing bool
}

// Untyped is what an editor makes of a URL with no "type", in a dialect that has one.
type Untyped int

// The readings of a missing type.
const (
	IsError Untyped = iota
	IsSSE
	TriesBoth
)

const (
	pathVariables  = "${workspaceFolder} ${workspaceFolderBasename} ${userHome} ${pathSeparator} ${/}"
	shellVariables = "${X} ${X:-}"
)

var (
	vscode = Dialect{
		Root: "servers", StdioType: "stdio", HTTPType: "http", SSEType: "sse", Untyped: TriesBoth, FallsBack: true, URLKey: "url",
		Cwd: true, EnvFile: true, NoOffSwitch: true, Variables: "${env:X} ${input:X} ${editor:X} " + pathVariables,
	}
	// portable is the format that VS Code shares with Copilot's command line and with Claude Code.
	portable = Dialect{
		Root: "mcpServers", HTTPType: "http", SSEType: "sse", HTTPAlias: "streamable-http", Untyped: TriesBoth, FallsBack: true, URLKey: "url",
		NoCwd: true, NoOffSwitch: true, Variables: shellVariables, RejectsEmpty: true,
	}
	copilot = Dialect{
		Root: "mcpServers", HTTPType: "http", SSEType: "sse", Untyped: TriesBoth, FallsBack: true, URLKey: "url",
		Cwd: true, NoOffSwitch: true, Variables: shellVariables,
	}
	cursor = Dialect{
		Root: "mcpServers", StdioType: "stdio", FallsBack: true, URLKey: "url",
		EnvFile: true, NoOffSwitch: true, Variables: "${env:X} " + pathVariables,
	}
	bob = Dialect{
		Root: "mcpServers", HTTPType: "streamable-http", SSEType: "sse", URLKey: "url", ApproveKey: "alwaysAllow",
		Cwd: true, VariablesUnknown: true,
	}
	devin    = Dialect{Root: "mcpServers", FallsBack: true, URLKey: "url", Variables: "${env:X} ${file:X}"}
	windsurf = Dialect{Root: "mcpServers", FallsBack: true, URLKey: "serverUrl", URLAlias: "url", Variables: "${env:X} ${file:X}"}
	cline    = Dialect{
		Root: "mcpServers", HTTPType: "streamableHttp", SSEType: "sse", Untyped: IsSSE, URLKey: "url", ApproveKey: "autoApprove", NestKey: "transport",
		Cwd: true, Variables: "${env:X}", Strict: true, AllOrNothing: true,
	}
	// A "url" has made some versions of Claude Desktop rewrite the file without any servers.
	claudeDesktop = Dialect{Root: "mcpServers", StdioOnly: true, URLKey: "url", NoOffSwitch: true, Strict: true, AllOrNothing: true}
	claudeCode    = Dialect{
		Root: "mcpServers", HTTPType: "http", SSEType: "sse", HTTPAlias: "streamable-http", URLKey: "url",
		NoOffSwitch: true, Variables: shellVariables,
	}
	gemini = Dialect{
		Root: "mcpServers", HTTPType: "http", SSEType: "sse", Untyped: TriesBoth, URLKey: "url", URLAlias: "httpUrl",
		Cwd: true, NoOffSwitch: true, Variables: shellVariables + " $X", Strict: true, TakesComments: true, RejectsEmpty: true,
	}
	codex = Dialect{
		TOML: true, Root: "mcp_servers", URLKey: "url", HeadersKey: "http_headers", EnabledKey: "enabled",
		Cwd: true, Exclusive: true, NamesVariables: true, AllOrNothing: true,
	}
	zed = Dialect{
		Root: "context_servers", URLKey: "url", EnabledKey: "enabled", ExtensionKey: "settings",
		NeedsArgs: true, NoCwd: true, VariablesUnknown: true,
	}
	kiro = Dialect{Root: "mcpServers", FallsBack: true, URLKey: "url", Variables: "${X}"}
	roo  = Dialect{
		Root: "mcpServers", HTTPType: "streamable-http", SSEType: "sse", URLKey: "url",
		Cwd: true, Variables: "${env:X} ${workspaceFolder}", Strict: true,
	}
	opencode = Dialect{
		Root: "mcp", StdioType: "local", HTTPType: "remote", FallsBack: true, URLKey: "url", EnvKey: "environment", EnabledKey: "enabled",
		CommandArray: true, Cwd: true, Exclusive: true, Variables: "{env:X} {file:X}", AllOrNothing: true,
	}
)
