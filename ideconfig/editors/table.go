package editors

// All lists the editors in the order that they are shown.
var All = []*Editor{
	vscodeRow, cursorRow, bobRow, windsurfRow, clineRow, claudeDesktopRow,
	claudeCodeRow, geminiRow, codexRow, zedRow, kiroRow, rooRow,
	opencodeRow, copilotCLIRow, antigravityRow, copilotInJetBrainsRow, visualStudioRow, jetBrainsRow,
	junieRow, kiloRow, qwenRow, traeRow, gooseRow, continueRow,
	warpRow, lmStudioRow, ampRow, droidRow, crushRow, amazonQRow,
}

// The files that more than one column of the table names.
var (
	claudeCodeFile        = []Path{"$CLAUDE_CONFIG_DIR/.claude.json", "$HOME/.claude.json"}
	claudeCodeSettings    = []Path{"$CLAUDE_CONFIG_DIR/settings.json", "$HOME/.claude/settings.json"}
	codexFile             = []Path{"$CODEX_HOME/config.toml", "$HOME/.codex/config.toml"}
	geminiSettings        = inGeminiFolder("settings.json")
	geminiProjectSettings = []Path{".gemini/settings.json"}
	qwenProjectSettings   = []Path{".qwen/settings.json"}
	opencodeFile          = []Path{"$XDGCONFIG/opencode/opencode.jsonc?", "$XDGCONFIG/opencode/opencode.json"}
	opencodeProjectFile   = []Path{"opencode.jsonc?", "opencode.json"}
)

func inGeminiFolder(name Path) []Path {
	return []Path{"$GEMINI_CLI_HOME/.gemini/" + name, "$HOME/.gemini/" + name}
}

func opencodeLayer(layer int, path Path) File {
	return File{Dialect: opencode, Beside: true, Layer: layer, Paths: []Path{path}}
}

func inCopilotFolder(name Path) []Path {
	return []Path{"$COPILOT_HOME/" + name, "$HOME/.copilot/" + name}
}

func inQwenFolder(name Path) []Path {
	return []Path{"$QWEN_HOME/" + name, "$HOME/.qwen/" + name}
}
