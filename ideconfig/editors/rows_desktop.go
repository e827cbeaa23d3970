package editors

// These editors have a window of their own.

var vscodeRow = &Editor{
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
		{Dialect: copilot, Beside: true, Borrowed: true, Paths: inCopilotFolder("mcp-config.json")},
		{Dialect: portable, Beside: true, Borrowed: true, Paths: []Path{".mcp.json"}},
		{Dialect: vscodeUser, Paths: []Path{"$HOME/.vscode-server/data/User/mcp.json"}},
	},
	Launcher: vscodeLauncher,
	Log:      vscodeLog,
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
}

var cursorRow = &Editor{
	ID: "cursor", Name: "Cursor",
	ClientNames:    []string{"cursor"},
	Folders:        []Path{"$CONFIG/Cursor/User"},
	Programs:       []string{"cursor"},
	UserFiles:      []File{{Dialect: cursorUser, Paths: []Path{"$HOME/.cursor/mcp.json"}}},
	ProjectFile:    &File{Dialect: cursor, Paths: []Path{".cursor/mcp.json"}},
	InEveryProject: true,
	Launcher:       cursorLauncher,
	Log:            cursorLog,
	Limits:         Limits{NameWithServer: 59},
	NextStep:       "In Cursor's MCP settings, switch the server on, or off and on again. Reload the window if it is not listed.",
	PromptLink:     &PromptLink{Prefix: "cursor://anysphere.cursor-deeplink/prompt?text=", MaxLength: 8000},
	ExtensionHosts: []ExtensionHost{
		{Name: "Cursor", Program: "cursor", MacApp: "Cursor", Folders: []Path{"$HOME/.cursor/extensions"}},
	},
}

var bobRow = &Editor{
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
}

var windsurfRow = &Editor{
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
}

var claudeDesktopRow = &Editor{
	ID: "claude-desktop", Name: "Claude Desktop",
	ClientNames: []string{"claude-ai"},
	UserFiles: []File{{Dialect: claudeDesktop, Paths: []Path{
		"$LOCALAPPDATA/Packages/Claude_*/LocalCache/Roaming/Claude/claude_desktop_config.json?",
		"$CONFIG/Claude/claude_desktop_config.json",
	}}},
	Launcher:   claudeDesktopLauncher,
	Log:        claudeDesktopLog,
	Limits:     Limits{NameLength: 64, PlainNames: true, NeedsNoTools: true},
	NextStep:   "Quit Claude Desktop fully, from its menu, and start it again.",
	PromptLink: &PromptLink{Prefix: "claude://claude.ai/new?q=", MaxLength: 14000},
}

var zedRow = &Editor{
	ID: "zed", Name: "Zed",
	ClientNames: []string{"zed"},
	Programs:    []string{"zeditor"}, // "zed" is also the ZFS event daemon
	UserFiles:   []File{{Dialect: zed, Paths: []Path{"$LINUXCONFIG/zed/settings.json", "$DOTCONFIG/zed/settings.json"}}},
	ProjectFile: &File{Dialect: zed, Paths: []Path{".zed/settings.json"}},
	Launcher:    zedLauncher,
	NextStep:    "Open the Agent Panel's settings, and see that the server's dot is green.",
}

var kiroRow = &Editor{
	ID: "kiro", Name: "Kiro",
	ClientNames: []string{"kiro"},
	Folders:     []Path{"$HOME/.kiro"},
	UserFiles:   []File{{Dialect: kiro, Paths: []Path{"$HOME/.kiro/settings/mcp.json"}}},
	ProjectFile: &File{Dialect: kiro, Paths: []Path{".kiro/settings/mcp.json"}},
	Launcher:    assumedLauncher,
	Log:         kiroLog,
	NextStep:    "Kiro picks the server up by itself. Approve its variables if it asks.",
	ExtensionHosts: []ExtensionHost{
		{Name: "Kiro", Program: "kiro", Folders: []Path{"$HOME/.kiro/extensions"}},
	},
}

var antigravityRow = &Editor{
	ID: "antigravity", Name: "Antigravity",
	ClientNames: []string{"antigravity"},
	Folders:     []Path{"$HOME/.gemini/antigravity-cli"},
	Programs:    []string{"antigravity", "agy"},
	UserFiles: []File{
		{Dialect: antigravity, Optional: true, Paths: []Path{"$HOME/.gemini/config/mcp_config.json"}},
		{Dialect: antigravity, Optional: true, Rare: true, Paths: []Path{"$HOME/.gemini/antigravity/mcp_config.json"}}, // version 1
	},
	ProjectFile: &File{Dialect: antigravity, Paths: []Path{".agents/mcp_config.json"}},
	Launcher:    assumedLauncher,
	NextStep:    "Press Refresh in Antigravity's list of MCP servers, or start agy again.",
}

var traeRow = &Editor{
	ID: "trae", Name: "Trae",
	ClientNames: []string{"trae"},
	UserFiles:   []File{{Dialect: undocumented, Paths: []Path{"$CONFIG/Trae/User/mcp.json"}}},
	ProjectFile: &File{Dialect: undocumented, Paths: []Path{".trae/mcp.json"}},
	Launcher:    assumedLauncher,
	NextStep:    "Open Trae's MCP settings, and see that the server is on. A project's servers must be allowed there first.",
}

var warpRow = &Editor{
	ID: "warp", Name: "Warp",
	ClientNames: []string{"warp"},
	Folders:     []Path{"$LINUXCONFIG/warp-terminal", "$WINLOCAL/warp/Warp"},
	Programs:    []string{"warp-terminal"},
	UserFiles:   []File{{Dialect: warp, Paths: []Path{"$HOME/.warp/.mcp.json"}}},
	ProjectFile: &File{Dialect: warp, Paths: []Path{".warp/.mcp.json"}},
	Launcher:    assumedLauncher,
	NextStep:    "Open Warp's MCP settings, and start the server. If Warp also runs Claude Code's or Codex's servers, it may be there twice.",
}

var lmStudioRow = &Editor{
	ID: "lm-studio", Name: "LM Studio",
	ClientNames: []string{"lm studio", "lm-studio", "lmstudio"},
	UserFiles: []File{
		{Dialect: undocumented, Optional: true, Paths: []Path{"$HOME/.lmstudio/mcp.json"}},
		{Dialect: undocumented, Optional: true, Rare: true, Paths: []Path{"$HOME/.cache/lm-studio/mcp.json"}}, // older installations
	},
	Launcher: assumedLauncher,
	NextStep: "Switch the server on among LM Studio's integrations, and use a model that can call tools.",
}

var visualStudioRow = &Editor{
	ID: "visual-studio", Name: "Visual Studio",
	ClientNames: []string{"microsoft visual studio", "visualstudio"},
	OnlyOn:      "windows",
	Folders:     []Path{"$WINLOCAL/Microsoft/VisualStudio"},
	Programs:    []string{"devenv"},
	UserFiles:   []File{{Dialect: visualStudio, IfInstalled: true, Paths: []Path{"$HOME/.mcp.json"}}},
	ProjectFile: &File{Dialect: visualStudio, IfInstalled: true, Paths: []Path{".mcp.json"}},
	Launcher:    assumedLauncher,
	NextStep:    "Choose Agent in Copilot Chat, and switch the server's tools on in its list of tools.",
}
