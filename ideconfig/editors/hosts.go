package editors

// ExtensionHost is VS Code or one of its forks.
type ExtensionHost struct {
	Name string
	// Program installs an extension. It is on PATH, or else in MacApp.
	Program, MacApp string
	// Folders hold the installed extensions.
	Folders []Path
}

// ExtensionHosts lists them.
var ExtensionHosts = []ExtensionHost{
	{"VS Code", "code", "Visual Studio Code", []Path{"$VSCODE_EXTENSIONS", "$VSCODE_PORTABLE/extensions", "$HOME/.vscode/extensions", "$HOME/.vscode-server/extensions"}},
	{"VS Code Insiders", "code-insiders", "", []Path{"$HOME/.vscode-insiders/extensions"}},
	{"VSCodium", "codium", "VSCodium", []Path{"$HOME/.vscode-oss/extensions"}},
	{"code-server", "code-server", "", []Path{"$XDG_DATA_HOME/code-server/extensions", "$HOME/.local/share/code-server/extensions"}},
	{"Cursor", "cursor", "Cursor", []Path{"$HOME/.cursor/extensions"}},
	{"Windsurf", "windsurf", "Windsurf", []Path{"$HOME/.windsurf/extensions"}},
	{"Devin Desktop", "devin-desktop", "", []Path{"$HOME/.devin/extensions"}},
	{"Kiro", "kiro", "", []Path{"$HOME/.kiro/extensions"}},
	{"Bob", "bobide", "IBM Bob", []Path{"$HOME/.bobide/extensions"}},
}
