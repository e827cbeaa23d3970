package editors

// All lists the editors in the order that they are shown.
var All = []*Editor{{
	ID: "vscode", Name: "VS Code",
	ClientNames: []string{"visual studio code", "visual-studio-code", "vscode", "vs code", "code - oss"},
	Programs:    []string{"code"},
	UserFiles: []File{
		{Dialect: vscodeUser, Optional: true, Profiles: true, Paths: []Path{
			"$VSCODE_PORTABLE/user-data/User/mcp.json", "$VSCODE_APPDATA/Code/User/mcp.json", "$CONFIG/Code/User/mcp.json",
		}},
		{Dialect: vscodeUser, Optional: true, Rare: true, Profiles: true, Paths: []Path{
			"$VSCODE_APPDATA/Code - Insiders/User/mcp.json", "$CONFIG/Code - Insiders/User/mcp.json",
		}},
	},
	ProjectFile:    &File{Dialect: vscode, Paths: []Path{".vscode/mcp.json"}},
	InEveryProject: true,
	AlsoReads: []File{
		{Dialect: copilot, Beside: true, Paths: []Path{"$COPILOT_HOME/mcp-config.json", "$HOME/.copilot/mcp-config.json"}},
		{Dialect: portable, Beside: true, Paths: []Path{".mcp.json"}},
		{Dialect: vscodeUser, Paths: []Path{"$HOME/.vscode-server/data/User/mcp.json"}},
	},
	Launcher: vscodeLauncher,
	Limits: Limits{
		Tools: 128, GroupsTools: true, Renames: true, Draft07: true, AnyOutputSchema: true, NeedsNoTools: true,
		Revision2026: ByTransport{Stdio: No, HTTP: No},
	},
	NextStep:   `Run "MCP: List Servers", start the server and trust it, then use chat in Agent mode.`,
	PromptLink: &PromptLink{Prefix: "vscode://GitHub.Copilot-Chat/chat?mode=agent&prompt=", DecodedTwice: true},
	ExtensionHosts: []ExtensionHost{
		{Name: "VS Code", Program: "code", MacApp: "Visual Studio Code", Folders: []Path{
			"$VSCODE_EXTENSIONS", "$VSCODE_PORTABLE/extensions", "$HOME/.vscode/extensions", "$HOME/.vscode-server/extensions",
		}},
		{Name: "VS Code Insiders", Program: "code-insiders", Folders: []Path{"$HOME/.vscode-insiders/extensions"}},
		{Name: "VSCodium", Program: "codium", MacApp: "VSCodium", Folders: []Path{"$HOME/.vscode-oss/extensions"}},
		{Name: "code-server", Program: "code-server", Folders: []Path{
			"$XDG_DATA_HOME/code-server/extensions", "$HOME/.local/share/code-server/extensions",
		}},
	},
}, {
	ID: "cursor", Name: "Cursor",
	ClientNames:    []string{"cursor"},
	Folders:        []Path{"$CONFIG/Cursor/User"},
	Programs:       []string{"cursor"},
	UserFiles:      []File{{Dialect: cursorUser, Paths: []Path{"$HOME/.cursor/mcp.json"}}},
	ProjectFile:    &File{Dialect: cursor, Paths: []Path{".cursor/mcp.json"}},
	InEveryProject: true,
	Launcher:       cursorLauncher,
	Limits:         Limits{NameWithServer: 59},
	NextStep:       "Open Cursor's MCP settings and switch the server on. Reload the window if it is not listed.",
	PromptLink:     &PromptLink{Prefix: "cursor://anysphere.cursor-deeplink/prompt?text=", MaxLength: 8000},
	ExtensionHosts: []ExtensionHost{
		{Name: "Cursor", Program: "cursor", MacApp: "Cursor", Folders: []Path{"$HOME/.cursor/extensions"}},
	},
}, {
	ID: "bob", Name: "Bob",
	ClientNames:    []string{"bob"},
	Folders:        []Path{"$HOME/.bob"},
	Programs:       []string{"bobide"}, // "bob" is also a Neovim version manager
	UserFiles:      []File{{Dialect: bob, Paths: []Path{"$HOME/.bob/settings/mcp.json"}}},
	ProjectFile:    &File{Dialect: bob, Paths: []Path{".bob/mcp.json"}},
	InEveryProject: true,
	FormerFiles: []File{
		{Dialect: bob, Paths: []Path{"$HOME/.bob/settings/mcp_settings.json"}},
		{Dialect: bob, Paths: []Path{"$HOME/.bob/mcp_settings.json"}},
		{Dialect: bob, Paths: []Path{"$HOME/.bob/mcp.json"}},
	},
	Launcher: assumedLauncher,
	NextStep: "Restart Bob and trust the folder. A custom mode also needs the mcp group.",
	ExtensionHosts: []ExtensionHost{
		{Name: "Bob", Program: "bobide", MacApp: "IBM Bob", Folders: []Path{"$HOME/.bobide/extensions"}, ListedLast: true},
	},
}, {
	ID: "windsurf", Name: "Windsurf / Devin",
	ClientNames: []string{"windsurf", "devin", "codeium"},
	Programs:    []string{"devin", "devin-desktop", "windsurf"},
	UserFiles: []File{
		{Dialect: devin, Optional: true, Paths: []Path{"$DOTCONFIG/devin/mcp_config.json"}},
		{Dialect: windsurf, Optional: true, Paths: []Path{"$HOME/.codeium/windsurf/mcp_config.json"}},
	},
	AlsoReads: []File{
		{Dialect: devin, Paths: []Path{".devin/mcp_config.json"}},
		{Dialect: devin, Local: true, Paths: []Path{".devin/mcp_config.local.json"}},
	},
	Launcher: assumedLauncher,
	Limits:   Limits{Tools: 100},
	NextStep: "Press Refresh in the MCP panel, or restart the editor.",
	ExtensionHosts: []ExtensionHost{
		{Name: "Windsurf", Program: "windsurf", MacApp: "Windsurf", Folders: []Path{"$HOME/.windsurf/extensions"}},
		{Name: "Devin Desktop", Program: "devin-desktop", Folders: []Path{"$HOME/.devin/extensions"}},
	},
}, {
	ID: "cline", Name: "Cline",
	ClientNames: []string{"cline"},
	Folders:     []Path{"$HOME/.cline", "$CONFIG/*/User/globalStorage/saoudrizwan.claude-dev"},
	Programs:    []string{"cline"},
	// One Cline package holds two runtimes, each with its own file, and its version does not say which is live.
	UserFiles: []File{
		{Dialect: cline, LockFolder: true, Paths: []Path{
			"$CLINE_MCP_SETTINGS_PATH", "$CLINE_DATA_DIR/settings/cline_mcp_settings.json",
			"$CLINE_DIR/data/settings/cline_mcp_settings.json", "$HOME/.cline/data/settings/cline_mcp_settings.json",
		}},
		{Dialect: clineExtension, Launcher: &extensionLauncher, LockFolder: true, Optional: true, Paths: []Path{
			"$CONFIG/*/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json",
		}},
	},
	FormerFiles: []File{{Dialect: cline, Paths: []Path{"$HOME/.cline/mcp.json"}}, {Dialect: cline, Paths: []Path{".cline/mcp.json"}}},
	Launcher:    clineLauncher,
	Limits: Limits{
		Renames: true, UntypedInput: true, AnyOutputSchema: true,
		Revision2026: ByTransport{Stdio: No, HTTP: No},
	},
	NextStep: "Cline picks the server up by itself. To skip its prompts, switch on auto-approve for MCP.",
}, {
	ID: "claude-desktop", Name: "Claude Desktop",
	ClientNames: []string{"claude-ai"},
	UserFiles: []File{{Dialect: claudeDesktop, Paths: []Path{
		"$LOCALAPPDATA/Packages/Claude_*/LocalCache/Roaming/Claude/claude_desktop_config.json?",
		"$CONFIG/Claude/claude_desktop_config.json",
	}}},
	Launcher:   claudeDesktopLauncher,
	Limits:     Limits{NameLength: 64, PlainNames: true, NeedsNoTools: true},
	NextStep:   "Quit Claude Desktop fully, from its menu, and start it again.",
	PromptLink: &PromptLink{Prefix: "claude://claude.ai/new?q=", MaxLength: 14000},
}, {
	ID: "claude-code", Name: "Claude Code",
	ClientNames: []string{"claude-code"},
	Folders:     []Path{"$HOME/.claude"},
	Programs:    []string{"claude"},
	UserFiles:   []File{{Dialect: claudeCodeUser, LockFolder: true, Paths: claudeCodeFile}},
	ProjectFile: &File{Dialect: claudeCode, Paths: []Path{".mcp.json"}},
	AlsoReads:   []File{{Dialect: claudeCodeUser, LockFolder: true, Local: true, ByProject: true, Paths: claudeCodeFile}},
	FormerFiles: []File{
		{Dialect: claudeCode, Paths: claudeCodeSettings},
		{Dialect: claudeCode, Paths: []Path{"$HOME/.claude/mcp.json"}},
		{Dialect: claudeCode, Paths: []Path{"$HOME/.claude/.mcp.json"}},
		{Dialect: claudeCode, Paths: []Path{".claude/settings.json"}},
		{Dialect: claudeCode, Local: true, Paths: []Path{".claude/settings.local.json"}},
		{Dialect: claudeCode, Paths: []Path{".claude/mcp.json"}},
	},
	Switches:    claudeCodeSwitches(),
	ProjectsKey: "projects",
	Launcher:    claudeCodeLauncher,
	Limits: Limits{
		NoAlternatives: true, AnyOutputSchema: true, NeedsNoTools: true,
		Revision2026: ByTransport{Stdio: Yes, HTTP: Yes},
	},
	NextStep:   "Start claude again, and approve the server if it asks. /mcp shows its state.",
	PromptLink: &PromptLink{Prefix: "claude-cli://open?q=", MaxLength: 5000},
}, {
	ID: "gemini", Name: "Gemini CLI",
	ClientNames: []string{"gemini"},
	Programs:    []string{"gemini"},
	UserFiles:   []File{{Dialect: gemini, Paths: geminiSettings}},
	ProjectFile: &File{Dialect: gemini, Paths: geminiProjectSettings},
	FormerFiles: []File{{Dialect: gemini, Paths: inGeminiFolder("mcp.json")}, {Dialect: gemini, Paths: []Path{".gemini/mcp.json"}}},
	Switches:    geminiSwitches,
	Launcher:    geminiLauncher,
	Limits: Limits{
		Renames: true, NeedsNoTools: true,
		Revision2026: ByTransport{Stdio: No, HTTP: No},
	},
	NextStep: "Start gemini again in a trusted folder: in any other it switches every server off.",
}, {
	ID: "codex", Name: "Codex",
	ClientNames: []string{"codex"},
	Programs:    []string{"codex"},
	UserFiles:   []File{{Dialect: codex, Paths: codexFile}},
	ProjectFile: &File{Dialect: codex, Paths: []Path{".codex/config.toml"}},
	Merges:      true,
	Switches:    codexSwitches,
	ProjectsKey: "projects",
	Launcher:    codexLauncher,
	Limits: Limits{
		Renames: true, PlainServerNames: true, UntypedInput: true, AnyOutputSchema: true,
		Revision2026: ByTransport{Stdio: Yes, HTTP: No},
	},
	NextStep: "Start codex again. It reads a project's file only once you trust the project.",
}, {
	ID: "zed", Name: "Zed",
	ClientNames: []string{"zed"},
	Programs:    []string{"zeditor"}, // "zed" is also the ZFS event daemon
	UserFiles:   []File{{Dialect: zed, Paths: []Path{"$LINUXCONFIG/zed/settings.json", "$DOTCONFIG/zed/settings.json"}}},
	ProjectFile: &File{Dialect: zed, Paths: []Path{".zed/settings.json"}},
	Launcher:    zedLauncher,
	NextStep:    "Open the Agent Panel's settings, and see that the server's dot is green.",
}, {
	ID: "kiro", Name: "Kiro",
	ClientNames: []string{"kiro"},
	Folders:     []Path{"$HOME/.kiro"},
	UserFiles:   []File{{Dialect: kiro, Paths: []Path{"$HOME/.kiro/settings/mcp.json"}}},
	ProjectFile: &File{Dialect: kiro, Paths: []Path{".kiro/settings/mcp.json"}},
	Launcher:    assumedLauncher,
	NextStep:    "Kiro picks the server up by itself. Approve its variables if it asks.",
	ExtensionHosts: []ExtensionHost{
		{Name: "Kiro", Program: "kiro", Folders: []Path{"$HOME/.kiro/extensions"}},
	},
}, {
	ID: "roo", Name: "Roo Code",
	ClientNames: []string{"roo code", "roo-code"},
	UserFiles: []File{{Dialect: roo, Paths: []Path{
		"$CONFIG/*/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json",
		"$CONFIG/Code/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json",
	}}},
	ProjectFile: &File{Dialect: rooProject, Paths: []Path{".roo/mcp.json"}},
	Launcher:    extensionLauncher,
	NextStep:    "Roo Code picks the server up by itself.",
}, {
	ID: "opencode", Name: "opencode",
	ClientNames: []string{"opencode"},
	Programs:    []string{"opencode"},
	UserFiles:   []File{{Dialect: opencode, Layer: 3, Paths: opencodeFile}},
	ProjectFile: &File{Dialect: opencode, Layer: 6, Paths: opencodeProjectFile},
	AlsoReads: []File{
		opencodeLayer(1, "$XDGCONFIG/opencode/config.json"),
		opencodeLayer(2, "$XDGCONFIG/opencode/opencode.json"),
		opencodeLayer(4, "$OPENCODE_CONFIG"),
		opencodeLayer(5, "opencode.json"),
		opencodeLayer(7, ".opencode/opencode.json"),
		opencodeLayer(8, ".opencode/opencode.jsonc"),
		opencodeLayer(9, "$HOME/.opencode/opencode.json"),
		opencodeLayer(10, "$HOME/.opencode/opencode.jsonc"),
		opencodeLayer(11, "$OPENCODE_CONFIG_DIR/opencode.json"),
		opencodeLayer(12, "$OPENCODE_CONFIG_DIR/opencode.jsonc"),
	},
	Merges:   true,
	Switches: opencodeSwitches,
	Launcher: opencodeLauncher,
	Limits: Limits{
		Renames: true, AnyOutputSchema: true,
		Revision2026: ByTransport{Stdio: No, HTTP: No},
	},
	NextStep: "Start opencode again. `opencode mcp list` shows the server's state.",
}}

// The files that more than one column of the table names.
var (
	claudeCodeFile        = []Path{"$CLAUDE_CONFIG_DIR/.claude.json", "$HOME/.claude.json"}
	claudeCodeSettings    = []Path{"$CLAUDE_CONFIG_DIR/settings.json", "$HOME/.claude/settings.json"}
	codexFile             = []Path{"$CODEX_HOME/config.toml", "$HOME/.codex/config.toml"}
	geminiSettings        = inGeminiFolder("settings.json")
	geminiProjectSettings = []Path{".gemini/settings.json"}
	opencodeFile          = []Path{"$XDGCONFIG/opencode/opencode.jsonc?", "$XDGCONFIG/opencode/opencode.json"}
	opencodeProjectFile   = []Path{"opencode.jsonc?", "opencode.json"}
)

func inGeminiFolder(name Path) []Path {
	return []Path{"$GEMINI_CLI_HOME/.gemini/" + name, "$HOME/.gemini/" + name}
}

func opencodeLayer(layer int, path Path) File {
	return File{Dialect: opencode, Beside: true, Layer: layer, Paths: []Path{path}}
}
