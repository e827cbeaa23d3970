package editors

// These editors live inside another one.

var clineRow = &Editor{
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
}

var rooRow = &Editor{
	ID: "roo", Name: "Roo Code",
	ClientNames: []string{"roo code", "roo-code"},
	UserFiles: []File{{Dialect: roo, Paths: []Path{
		"$CONFIG/*/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json",
		"$CONFIG/Code/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json",
	}}},
	ProjectFile: &File{Dialect: rooProject, Paths: []Path{".roo/mcp.json"}},
	Launcher:    extensionLauncher,
	NextStep:    "Roo Code picks the server up by itself.",
}

var copilotInJetBrainsRow = &Editor{
	ID: "copilot-jetbrains", Name: "Copilot in JetBrains",
	ClientNames: []string{"copilot-intellij"},
	UserFiles: []File{{Dialect: copilotInJetBrains, Paths: []Path{
		"$WINLOCAL/github-copilot/intellij/mcp.json", "$XDGCONFIG/github-copilot/intellij/mcp.json",
	}}},
	Launcher: assumedLauncher,
	NextStep: "Choose Agent in Copilot Chat, and look for the server in its list of tools.",
}

var jetBrainsRow = &Editor{
	ID: "jetbrains", Name: "JetBrains AI Assistant",
	ClientNames: []string{"jetbrains"},
	UserFiles:   []File{{Dialect: undocumented, Paths: []Path{"$HOME/.ai/mcp/mcp.json"}}},
	ProjectFile: &File{Dialect: undocumented, Paths: []Path{".ai/mcp/mcp.json"}},
	Launcher:    assumedLauncher,
	NextStep:    "Open Settings, Tools, AI Assistant, Model Context Protocol, and switch the server on.",
}

var junieRow = &Editor{
	ID: "junie", Name: "Junie",
	ClientNames: []string{"junie"},
	Folders:     []Path{"$HOME/.junie"},
	Programs:    []string{"junie"},
	UserFiles:   []File{{Dialect: undocumented, Paths: []Path{"$HOME/.junie/mcp/mcp.json"}}},
	ProjectFile: &File{Dialect: undocumented, Paths: []Path{".junie/mcp/mcp.json"}},
	Launcher:    assumedLauncher,
	NextStep:    "Start a new task in Junie. Its MCP settings show the server's state.",
}

var continueRow = &Editor{
	ID: "continue", Name: "Continue",
	ClientNames: []string{"continue"},
	UserFiles: []File{{Dialect: continueYAML, Supersedes: "config.json", Paths: []Path{
		"$CONTINUE_GLOBAL_DIR/config.yaml", "$HOME/.continue/config.yaml",
	}}},
	// Continue reads every file in this folder, so new entries get a file of their own.
	ProjectFile: &File{Dialect: continueYAML, Paths: []Path{".continue/mcpServers/mcpdesk.yaml"}},
	AlsoReads: []File{
		{Dialect: continueYAML, Beside: true, Paths: []Path{".continue/mcpServers/*.yaml"}},
		{Dialect: continueYAML, Beside: true, Paths: []Path{".continue/mcpServers/*.yml"}},
		{Dialect: continueJSON, Beside: true, Paths: []Path{".continue/mcpServers/*.json"}},
	},
	Launcher: continueLauncher,
	NextStep: "Reload Continue's configuration, and use Agent mode. It looks for secrets in ~/.continue/.env.",
}
