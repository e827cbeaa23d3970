package editors

// Switch is a setting outside a server's entry that switches the server off, or keeps some of its tools from use.
type Switch struct {
	// Paths are alternatives, as for a File.
	Paths  []Path
	Format Format
	// Key leads to the setting. ThisProject in it stands for the open project's folder.
	Key  []string
	Rule Rule
	// Field is the key under which an object holds the server's name or, for OffByName, its switch.
	// For OffByValue it is the value that switches servers off.
	Field string
	// ToolPrefix starts the name of each of a server's tools, with %s for the server's name.
	ToolPrefix string
	// ProjectEntries limits the switch to a project's own entries. The user's entry of that name then applies.
	ProjectEntries bool
	IgnoresCase    bool
	// Globs is set where a listed name may have * for any text, and ? for any one character.
	Globs bool
	// Writable marks a switch that MCP Desk sets to turn a server off. Of several, the first that fits the scope is taken.
	Writable bool
}

// ThisProject stands for the project's folder in a Switch's Key.
const ThisProject = "$PROJECT"

// Rule is how a Switch's setting is read.
type Rule int

// The rules.
const (
	// OffIfListed is a list of the servers that are off, and OffUnlessListed one of those that may be on.
	OffIfListed Rule = iota
	OffUnlessListed
	// OffByName is an object with a member for each server, which is off where its Field is false.
	OffByName
	OffByValue
	// DeniesTools is a list of tools' names, or an object that has false under them.
	DeniesTools
)

var geminiSwitches = []Switch{
	{Paths: geminiSettings, Key: []string{"mcp", "excluded"}, Rule: OffIfListed, IgnoresCase: true},
	{Paths: geminiSettings, Key: []string{"mcp", "allowed"}, Rule: OffUnlessListed, IgnoresCase: true},
	{Paths: geminiProjectSettings, Key: []string{"mcp", "allowed"}, Rule: OffUnlessListed, IgnoresCase: true},
	{Paths: inGeminiFolder("mcp-server-enablement.json"), Rule: OffByName, Field: "enabled", IgnoresCase: true, Writable: true},
	{Paths: geminiProjectSettings, Key: []string{"mcp", "excluded"}, Rule: OffIfListed, IgnoresCase: true, Writable: true},
	{Paths: inGeminiFolder("trustedFolders.json"), Key: []string{ThisProject}, Rule: OffByValue, Field: "DO_NOT_TRUST"},
}

var qwenSwitches = []Switch{
	{Paths: inQwenFolder("settings.json"), Key: []string{"mcp", "excluded"}, Rule: OffIfListed, Globs: true, Writable: true},
	{Paths: qwenProjectSettings, Key: []string{"mcp", "excluded"}, Rule: OffIfListed, Globs: true, Writable: true},
	{Paths: inQwenFolder("settings.json"), Key: []string{"mcp", "allowed"}, Rule: OffUnlessListed, Globs: true},
	{Paths: qwenProjectSettings, Key: []string{"mcp", "allowed"}, Rule: OffUnlessListed, Globs: true},
}

var copilotSwitches = []Switch{
	{Paths: inCopilotFolder("settings.json"), Key: []string{"disabledMcpServers"}, Rule: OffIfListed, Writable: true},
}

var codexSwitches = []Switch{
	{
		Paths: codexFile, Format: TOML, Key: []string{"projects", ThisProject, "trust_level"},
		Rule: OffByValue, Field: "untrusted", ProjectEntries: true,
	},
}

var opencodeSwitches = []Switch{
	{Paths: opencodeFile, Key: []string{"tools"}, Rule: DeniesTools, ToolPrefix: "%s_"},
	{Paths: opencodeProjectFile, Key: []string{"tools"}, Rule: DeniesTools, ToolPrefix: "%s_"},
}

func claudeCodeSwitches() []Switch {
	switches := []Switch{
		{Paths: claudeCodeFile, Key: []string{"projects", ThisProject, "disabledMcpServers"}, Rule: OffIfListed, Writable: true},
		{Paths: claudeCodeFile, Key: []string{"projects", ThisProject, "disabledMcpjsonServers"}, Rule: OffIfListed, ProjectEntries: true},
	}
	for _, settings := range [][]Path{claudeCodeSettings, {".claude/settings.json"}, {".claude/settings.local.json"}} {
		switches = append(switches,
			Switch{Paths: settings, Key: []string{"disabledMcpjsonServers"}, Rule: OffIfListed, ProjectEntries: true},
			Switch{Paths: settings, Key: []string{"deniedMcpServers"}, Rule: OffIfListed, Field: "serverName"},
			Switch{Paths: settings, Key: []string{"permissions", "deny"}, Rule: DeniesTools, ToolPrefix: "mcp__%s__"},
		)
	}
	return switches
}
