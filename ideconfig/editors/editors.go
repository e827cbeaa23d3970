// Package editors is the table of editors: where each keeps its MCP servers, and in which dialect.
package editors

// Editor is a row of the table.
type Editor struct {
	ID, Name string
	// Folders and Programs are signs of an install: any one is enough. So is the folder of a user file.
	Folders  []Path
	Programs []string
	// UserFiles hold the servers of every project.
	UserFiles []File
	// ProjectFile is relative to a project's folder. Without one, a project uses the user files.
	ProjectFile *File
	// ClientNames are parts, in lower case, of the names by which it introduces itself to a server.
	ClientNames []string
	// NextStep is what the person must do in the editor before a new entry works.
	NextStep string
	// PromptLink opens the editor's chat with a prompt typed in but not sent.
	PromptLink *PromptLink
}

// Path has forward slashes, and may start with a variable. $HOME is the user's folder, $CONFIG the
// system's folder for settings, and $DOTCONFIG is ~/.config except on Windows, where it is $CONFIG.
// Any other comes from the environment. A * stands for any folder that exists.
type Path string

// File is one config file of an editor.
type File struct {
	// Paths are alternatives. The first whose variable has a value is the file.
	Paths   []Path
	Dialect Dialect
	// Optional files serve only some versions of the editor, and are written where their folder exists.
	// If none does and the editor has no other file, all of them are.
	Optional bool
	// LockFolder says that writers take turns by making a folder named after the file, plus ".lock".
	LockFolder bool
}

// Dialect is how a file spells an entry.
type Dialect struct {
	Root                string // the key that holds the servers
	StdioType, HTTPType string // the value of "type"; empty leaves it out
	URLKey              string
	ApproveKey          string // lists the tools that may run without asking
	NestKey             string // an entry may keep its connection in an object of this name
	// Strict is set where the editor is known to reject comments, trailing commas and a BOM.
	Strict bool
}

// PromptLink is a URL that the encoded prompt is appended to.
type PromptLink struct {
	Prefix string
	// DecodedTwice is set where the editor decodes the query once before it parses it.
	DecodedTwice bool
	MaxLength    int // of the whole URL; 0 for no limit
}

var (
	vscode   = Dialect{Root: "servers", StdioType: "stdio", HTTPType: "http", URLKey: "url"}
	cursor   = Dialect{Root: "mcpServers", StdioType: "stdio", URLKey: "url"}
	bob      = Dialect{Root: "mcpServers", HTTPType: "streamable-http", URLKey: "url", ApproveKey: "alwaysAllow"}
	devin    = Dialect{Root: "mcpServers", URLKey: "url"}
	windsurf = Dialect{Root: "mcpServers", URLKey: "serverUrl"}
	// To Cline, no type means SSE, and another editor's type spoils the whole file.
	cline = Dialect{Root: "mcpServers", HTTPType: "streamableHttp", URLKey: "url", ApproveKey: "autoApprove", NestKey: "transport", Strict: true}
)

// All lists the editors in the order that they are shown.
var All = []*Editor{{
	ID: "vscode", Name: "VS Code", ClientNames: []string{"visual studio code", "visual-studio-code", "vscode", "vs code", "code - oss"},
	Programs: []string{"code"},
	UserFiles: []File{{Dialect: vscode, Paths: []Path{
		"$VSCODE_PORTABLE/user-data/User/mcp.json", "$VSCODE_APPDATA/Code/User/mcp.json", "$CONFIG/Code/User/mcp.json",
	}}},
	ProjectFile: &File{Dialect: vscode, Paths: []Path{".vscode/mcp.json"}},
	NextStep:    `Run "MCP: List Servers", start the server and trust it, then use chat in Agent mode.`,
	PromptLink:  &PromptLink{Prefix: "vscode://GitHub.Copilot-Chat/chat?mode=agent&prompt=", DecodedTwice: true},
}, {
	ID: "cursor", Name: "Cursor", ClientNames: []string{"cursor"},
	Folders: []Path{"$CONFIG/Cursor/User"}, Programs: []string{"cursor"},
	UserFiles:   []File{{Dialect: cursor, Paths: []Path{"$HOME/.cursor/mcp.json"}}},
	ProjectFile: &File{Dialect: cursor, Paths: []Path{".cursor/mcp.json"}},
	NextStep:    "Open Cursor's MCP settings and switch the server on. Reload the window if it is not listed.",
	PromptLink:  &PromptLink{Prefix: "cursor://anysphere.cursor-deeplink/prompt?text=", MaxLength: 8000},
}, {
	ID: "bob", Name: "Bob", ClientNames: []string{"bob"},
	Folders: []Path{"$HOME/.bob"}, Programs: []string{"bobide"}, // "bob" is also a Neovim version manager
	UserFiles:   []File{{Dialect: bob, Paths: []Path{"$HOME/.bob/settings/mcp.json"}}},
	ProjectFile: &File{Dialect: bob, Paths: []Path{".bob/mcp.json"}},
	NextStep:    "Restart Bob and trust the folder. A custom mode also needs the mcp group.",
}, {
	ID: "windsurf", Name: "Windsurf / Devin", ClientNames: []string{"windsurf", "devin", "codeium"},
	Programs: []string{"devin", "devin-desktop", "windsurf"},
	UserFiles: []File{
		{Dialect: devin, Optional: true, Paths: []Path{"$DOTCONFIG/devin/mcp_config.json"}},
		{Dialect: windsurf, Optional: true, Paths: []Path{"$HOME/.codeium/windsurf/mcp_config.json"}},
	},
	NextStep: "Press Refresh in the MCP panel, or restart the editor.",
}, {
	ID: "cline", Name: "Cline", ClientNames: []string{"cline"},
	Folders: []Path{"$HOME/.cline", "$CONFIG/*/User/globalStorage/saoudrizwan.claude-dev"}, Programs: []string{"cline"},
	// One Cline package holds two runtimes, each with its own file, and its version does not say which is live.
	UserFiles: []File{
		{Dialect: cline, LockFolder: true, Paths: []Path{
			"$CLINE_MCP_SETTINGS_PATH", "$CLINE_DATA_DIR/settings/cline_mcp_settings.json",
			"$CLINE_DIR/data/settings/cline_mcp_settings.json", "$HOME/.cline/data/settings/cline_mcp_settings.json",
		}},
		{Dialect: cline, LockFolder: true, Optional: true, Paths: []Path{
			"$CONFIG/*/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json",
		}},
	},
	NextStep: "Cline picks the server up by itself. To skip its prompts, switch on auto-approve for MCP.",
}}
