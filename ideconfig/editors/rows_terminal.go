package editors

import "slices"

// These editors run in a terminal, and the tests compare each with the real program.

var claudeCodeRow = &Editor{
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
	Log:         claudeCodeLog,
	Limits: Limits{
		NoAlternatives: true, AnyOutputSchema: true, NeedsNoTools: true,
		Revision2026: ByTransport{Stdio: Yes, HTTP: Yes},
	},
	NextStep:   "Start claude again, and approve the server if it asks. /mcp shows its state.",
	PromptLink: &PromptLink{Prefix: "claude-cli://open?q=", MaxLength: 5000},
}

var geminiRow = &Editor{
	ID: "gemini", Name: "Gemini CLI",
	ClientNames:      []string{"gemini"},
	Programs:         []string{"gemini"},
	SharesFolderWith: "antigravity",
	UserFiles:        []File{{Dialect: gemini, Paths: geminiSettings}},
	ProjectFile:      &File{Dialect: gemini, Paths: geminiProjectSettings},
	FormerFiles:      []File{{Dialect: gemini, Paths: inGeminiFolder("mcp.json")}, {Dialect: gemini, Paths: []Path{".gemini/mcp.json"}}},
	Switches:         geminiSwitches,
	Launcher:         geminiLauncher,
	Limits: Limits{
		Renames: true, NeedsNoTools: true,
		Revision2026: ByTransport{Stdio: No, HTTP: No},
	},
	NextStep: "Restart Gemini CLI. It runs servers only in folders that you have trusted.",
}

var codexRow = &Editor{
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
}

var opencodeRow = &Editor{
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
	Log:      opencodeLog,
	Limits: Limits{
		Renames: true, AnyOutputSchema: true,
		Revision2026: ByTransport{Stdio: No, HTTP: No},
	},
	NextStep: "Start opencode again. `opencode mcp list` shows the server's state.",
}

var copilotCLIRow = &Editor{
	ID: "copilot-cli", Name: "Copilot CLI",
	ClientNames: []string{"github-copilot-developer", "copilot-cli"},
	// Its program proves nothing: VS Code puts an installer called "copilot" on its terminal's PATH.
	Folders:          slices.Concat(inCopilotFolder("config.json"), inCopilotFolder("settings.json"), inCopilotFolder("pkg")),
	SharesFolderWith: "vscode",
	UserFiles:        []File{{Dialect: copilotCLI, IfInstalled: true, Paths: inCopilotFolder("mcp-config.json")}},
	// It reads the file in .github only where the project has no .mcp.json.
	ProjectFile: &File{Dialect: copilotCLIProject, IfInstalled: true, Borrowed: true, Paths: []Path{
		".mcp.json?", ".github/mcp.json?", ".mcp.json",
	}},
	Switches: copilotSwitches,
	Launcher: terminalLauncher,
	Limits:   Limits{Revision2026: ByTransport{Stdio: Yes, HTTP: Yes}},
	NextStep: "Start copilot again, and trust the folder. /mcp shows the server's state.",
}

var qwenRow = &Editor{
	ID: "qwen", Name: "Qwen Code",
	ClientNames: []string{"qwen"},
	Programs:    []string{"qwen"},
	UserFiles:   []File{{Dialect: qwenUser, Layer: 1, Paths: inQwenFolder("settings.json")}},
	ProjectFile: &File{Dialect: qwen, Layer: 3, Paths: qwenProjectSettings},
	AlsoReads:   []File{{Dialect: qwenPortable, IfInstalled: true, Borrowed: true, Layer: 2, Paths: []Path{".mcp.json"}}},
	Switches:    qwenSwitches,
	Launcher:    qwenLauncher,
	Limits:      Limits{Revision2026: ByTransport{Stdio: No, HTTP: No}},
	NextStep:    "Start qwen again. A project's server waits for `qwen mcp approve`.",
}
