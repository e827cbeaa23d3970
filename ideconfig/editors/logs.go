package editors

// Log is where an editor notes how a server's start went, and how to read that.
type Log struct {
	// Paths start with a variable, as a Path does. A * matches any part of one file's or folder's name.
	// {name} is the server's name, and {project} the name of its project's folder.
	Paths []Path
	// ProjectPaths are for a project's entries. Without any, their launches cannot be told from another project's.
	ProjectPaths []Path
	// Copies are those that the editor makes of its user-level file as it starts. They are needed where it
	// rewrites that file all the time, so that the file's age says nothing of an entry's.
	Copies []Path
	// NameDrops is a regular expression for the characters of a name that are not in a path. NamePuts takes the place of each.
	NameDrops, NamePuts string

	// The rest are regular expressions for one line, in which {name} is the server's name.

	// Started begins a launch. The line has a time. A group, if there is one, is the folder that the editor was in.
	Started string
	// Worked says that the server has answered. It outweighs any line that looks like a failure.
	Worked string
	// Failed says that the editor gave up. Its group is the reason.
	Failed string
	// Stderr, if it is set, has what the server printed as its group.
	Stderr string
	// Escaped is set where the groups are the insides of JSON strings.
	Escaped bool
}

// jsonText matches the inside of a JSON string.
const jsonText = `(?:[^"\\]|\\.)*`

var vscodeLog = &Log{
	Paths: []Path{
		"$CONFIG/Code/logs/*/window*/mcpServer.mcp.config.usrlocal.{name}.log",
		"$CONFIG/Code - Insiders/logs/*/window*/mcpServer.mcp.config.usrlocal.{name}.log",
	},
	NameDrops: `[\\/:*?"<>|]`,
	Started:   `\[info\] Starting server {name}$`,
	Worked:    `\[info\] Discovered \d+ tools`,
	Failed:    `\[info\] Connection state: Error (.*)`,
	Stderr:    `\[warning\] \[server stderr\] (.*)`,
}

var cursorLog = &Log{
	Paths: []Path{
		"$CONFIG/Cursor/logs/*/window*/exthost/anysphere.cursor-mcp/MCP user-{name}.log",
		"$CONFIG/Cursor/logs/*/window*/exthost/anysphere.cursor-mcp/MCP user-{name}.workspaceId-*.log",
	},
	ProjectPaths: []Path{"$CONFIG/Cursor/logs/*/window*/exthost/anysphere.cursor-mcp/MCP project-0-{project}-{name}.log"},
	Started:      `\[info\] .*Starting new stdio process`,
	Worked:       `\[info\] .*(?:Successfully connected to|Connected to \w+ server|Found \d+ tools)`,
	Failed:       `\[(?:error|info)\] .*(Client error for command .*ENOENT.*|Client closed for command|Failed to reload client.*)`,
}

var claudeDesktopLog = &Log{
	Paths: []Path{
		"$HOME/Library/Logs/Claude/mcp-server-{name}.log",
		"$CONFIG/Claude/logs/mcp-server-{name}.log",
		"$LOCALAPPDATA/Packages/Claude_*/LocalCache/Roaming/Claude/logs/mcp-server-{name}.log",
	},
	Started: `\[info\] Initializing server`,
	Worked:  `\[info\] Message from server`,
	Failed:  `\[error\] (Server disconnected|spawn .*ENOENT)`,
	Stderr:  `^([^\s\d}].*)`, // its own lines start with a time, and go on indented
}

var claudeCodeLogs = []Path{
	"$XDG_CACHE_HOME/claude-cli-nodejs/*/mcp-logs-{name}/*.jsonl",
	"$HOME/.cache/claude-cli-nodejs/*/mcp-logs-{name}/*.jsonl",
	"$HOME/Library/Caches/claude-cli-nodejs/*/mcp-logs-{name}/*.jsonl",
	"$LOCALAPPDATA/claude-cli-nodejs/Cache/*/mcp-logs-{name}/*.jsonl",
}

var claudeCodeLog = &Log{
	Paths: claudeCodeLogs, ProjectPaths: claudeCodeLogs,
	Copies:    []Path{"$CLAUDE_CONFIG_DIR/backups/.claude.json.backup.*", "$HOME/.claude/backups/.claude.json.backup.*"},
	NameDrops: `[^A-Za-z0-9]`, NamePuts: "-",
	Started: `^\{"debug":"Starting connection .*"cwd":"(` + jsonText + `)"`,
	Worked:  `^\{"debug":"Successfully connected`,
	Failed:  `^\{"error":"(Connection failed` + jsonText + `)"`,
	Stderr:  `^\{"error":"Server stderr: (` + jsonText + `)"`,
	Escaped: true,
}

// kiroLog is one file for all servers.
var kiroLog = &Log{
	Paths:   []Path{"$CONFIG/Kiro/logs/*/window*/exthost/kiro.kiroAgent/Kiro - MCP Logs.log"},
	Started: `\[info\] \[{name}\] Registering MCP server`,
	Worked:  `\[info\] \[{name}\] Successfully connected`,
	Failed:  `\[error\] \[{name}\] (Error connecting to MCP server.*)`,
}

var opencodeLogs = []Path{"$XDG_DATA_HOME/opencode/log/opencode.log", "$HOME/.local/share/opencode/log/opencode.log"}

// opencodeLog is the editor's general log, which names only the servers that fail.
var opencodeLog = &Log{
	Paths: opencodeLogs, ProjectPaths: opencodeLogs,
	Started: `message="creating instance" directory="?(` + jsonText + `)`,
	Failed:  `message="(server unavailable)" key="?{name}"? type=\w+ status=failed`,
	Escaped: true,
}
