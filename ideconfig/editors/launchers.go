package editors

import (
	"regexp"
	"slices"
	"time"
)

// Launcher is how an editor starts a command.
type Launcher struct {
	Source Source
	// VariableFiles add to the editor's own environment.
	VariableFiles []VariableFile
	// Passes names the only variables that a server inherits. Where it is nil, a server gets all but the Withheld.
	Passes   []string
	Withheld *Filter
	// Forbids names the variables that an entry cannot set.
	Forbids []string
	// AppendsPath puts an entry's PATH after the editor's, and not in its place.
	AppendsPath bool
	// ExpandsHome takes a ~ at the start of a command, an argument or a working folder for the user's folder.
	ExpandsHome bool
	// UserFolder is where a user-level server starts. A project's starts in the project.
	UserFolder Folder
	// StartLimit is how long the editor waits for a handshake, unless StartLimitVariable has another
	// number of milliseconds. Zero is not known.
	StartLimit         time.Duration
	StartLimitVariable string
	// SkipsNoise says whether it reads on past a line of stdout that is not JSON-RPC.
	SkipsNoise Support
}

// Source is where an editor's own environment comes from.
type Source int

// The sources.
const (
	// Desktop is for an editor that is not known to have more than the desktop gives it.
	// That is modelled as the terminal's variables, with the desktop's short PATH.
	Desktop Source = iota
	// LoginShell is for a desktop editor that asks the user's shell at its start.
	LoginShell
	Terminal
)

// Folder is a server's working folder.
type Folder int

// The folders. Without an open project, ProjectFolder is the user's home.
const (
	ProjectFolder Folder = iota
	HomeFolder
	// AnyFolder means that the editor promises none. We then launch from the root folder, which exposes relative paths.
	AnyFolder
)

// VariableFile is a file of variables that an editor reads at its start.
type VariableFile struct {
	// Paths are alternatives, of which the first that exists is read. With SearchesUp, those of a
	// project are also looked for in the folders above it.
	Paths      []Path
	SearchesUp bool
	// Key leads to the variables in a JSON file. Without it, the file has lines of NAME=VALUE.
	Key string
	// Overrides lets the file replace a variable that is already set.
	Overrides bool
}

// Filter picks variables by their name or their value, whatever the letter case.
type Filter struct {
	Names, Values *regexp.Regexp
	// Except are names that are never picked.
	Except *regexp.Regexp
}

var (
	windowsVariables = []string{
		"APPDATA", "COMSPEC", "HOMEDRIVE", "HOMEPATH", "LOCALAPPDATA", "PATHEXT", "PROCESSOR_ARCHITECTURE",
		"PROGRAMFILES", "SYSTEMDRIVE", "SYSTEMROOT", "TEMP", "USERNAME", "USERPROFILE",
	}
	// sdkVariables are what the TypeScript SDK passes on. An editor whose own list is not known is taken to use it.
	sdkVariables = slices.Concat(windowsVariables, []string{"HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER"})
)

var (
	// assumedLauncher is for a desktop editor of which nothing is known: it is taken to behave as the TypeScript SDK does.
	assumedLauncher   = Launcher{Source: Desktop, Passes: sdkVariables}
	cursorLauncher    = Launcher{Source: Desktop, Passes: sdkVariables, UserFolder: HomeFolder}
	vscodeLauncher    = Launcher{Source: LoginShell, UserFolder: HomeFolder, AppendsPath: true, ExpandsHome: true, SkipsNoise: Yes}
	zedLauncher       = Launcher{Source: LoginShell}
	extensionLauncher = Launcher{Source: LoginShell, Passes: sdkVariables, SkipsNoise: Yes}
	clineLauncher     = Launcher{Source: Terminal, StartLimit: 10 * time.Second, SkipsNoise: No}
	opencodeLauncher  = Launcher{Source: Terminal, StartLimit: 30 * time.Second, SkipsNoise: Yes}

	// terminalLauncher is for an editor in a terminal that is not known to keep any variable from a server.
	terminalLauncher = Launcher{Source: Terminal}

	claudeDesktopLauncher = Launcher{Source: Desktop, Passes: sdkVariables, UserFolder: AnyFolder}
)

var claudeCodeLauncher = Launcher{
	Source: Terminal, StartLimit: 30 * time.Second, StartLimitVariable: "MCP_TIMEOUT", SkipsNoise: Yes,
	VariableFiles: []VariableFile{
		{Paths: claudeCodeSettings, Key: "env", Overrides: true},
		{Paths: []Path{".claude/settings.json"}, Key: "env", Overrides: true},
		{Paths: []Path{".claude/settings.local.json"}, Key: "env", Overrides: true},
	},
}

var codexLauncher = Launcher{
	Source: Terminal, StartLimit: 30 * time.Second, SkipsNoise: Yes,
	VariableFiles: []VariableFile{{Paths: []Path{"$CODEX_HOME/.env", "$HOME/.codex/.env"}, Overrides: true}},
	Passes: slices.Concat(sdkVariables, []string{
		"LANG", "LC_ALL", "TMPDIR", "TZ", "__CF_USER_TEXT_ENCODING",
		"CURL_CA_BUNDLE", "GIT_SSL_CAINFO", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "SSL_CERT_FILE",
	}),
}

var geminiLauncher = Launcher{
	Source: Terminal, StartLimit: 10 * time.Minute, SkipsNoise: Yes,
	VariableFiles: []VariableFile{{SearchesUp: true, Paths: []Path{
		".gemini/.env", ".env", "$GEMINI_CLI_HOME/.gemini/.env", "$HOME/.gemini/.env", "$HOME/.env",
	}}},
	Withheld: &Filter{
		Names: regexp.MustCompile(`(?i)TOKEN|SECRET|PASSW(?:OR)?D|KEY|AUTH|CREDENTIAL|CREDS|PRIVATE|CERT|^(?:` +
			`CLIENT_ID|DB_URI|CONNECTION_STRING|DATABASE_URL|AWS_DEFAULT_REGION|AZURE_(?:CLIENT|TENANT)_ID|` +
			`SLACK_WEBHOOK_URL|TWILIO_ACCOUNT_SID|GOOGLE_CLOUD_(?:PROJECT|ACCOUNT)|FIREBASE_PROJECT_ID)$`),
		Values: regexp.MustCompile(`(?i)-----BEGIN (?:\w+ PRIVATE KEY|CERTIFICATE)|(?:https?|ftp|smtp)://[^:\s]+:[^@\s]+@|` +
			`(?:gh[opsur]|github_pat)_\w{36}|AIzaSy[\w-]{33}|AKIA[A-Z0-9]{16}|eyJ[\w-]*\.[\w-]*\.|[sr]k_(?:live|test)_[a-z0-9]{24}|` +
			`xox[abpr]-[a-z0-9-]`),
		Except: regexp.MustCompile(`(?i)^(?:GEMINI_CLI|GIT_CONFIG)_`),
	},
	Forbids: []string{
		"BASH_ENV", "CLASSPATH", "CORECLR_ENABLE_PROFILING", "CORECLR_PROFILER_PATH", "DOTNET_STARTUP_HOOKS",
		"DYLD_FALLBACK_FRAMEWORK_PATH", "DYLD_FALLBACK_LIBRARY_PATH", "DYLD_FORCE_FLAT_NAMESPACE", "DYLD_FRAMEWORK_PATH",
		"DYLD_INSERT_LIBRARIES", "DYLD_LIBRARY_PATH", "ELECTRON_RUN_AS_NODE", "ENV", "JAVA_TOOL_OPTIONS",
		"LD_AUDIT", "LD_DEBUG", "LD_LIBRARY_PATH", "LD_PRELOAD", "LD_PROFILE", "NODE_CLI_FLAGS", "NODE_OPTIONS", "NODE_PATH",
		"PERL5DB", "PERL5LIB", "PERL5OPT", "PYTHONPATH", "PYTHONSTARTUP", "RUBYLIB", "RUBYOPT", "_FORCE_NODE_OPTIONS", "_JAVA_OPTIONS",
	},
}

var qwenLauncher = Launcher{
	Source: Terminal, StartLimit: 10 * time.Minute, SkipsNoise: Yes,
	VariableFiles: []VariableFile{{SearchesUp: true, Paths: slices.Concat(
		[]Path{".qwen/.env", ".env"}, inQwenFolder(".env"), []Path{"$HOME/.env"},
	)}},
}

var continueLauncher = Launcher{
	Source: LoginShell, Passes: sdkVariables,
	VariableFiles: []VariableFile{
		{Paths: []Path{".env"}},
		{Paths: []Path{".continue/.env"}},
		{Paths: []Path{"$CONTINUE_GLOBAL_DIR/.env", "$HOME/.continue/.env"}},
	},
}

var gooseLauncher = Launcher{
	Source: Terminal,
	Forbids: []string{
		"APPINIT_DLLS", "CLASSPATH", "COMSPEC", "DYLD_FRAMEWORK_PATH", "DYLD_INSERT_LIBRARIES", "DYLD_LIBRARY_PATH",
		"GEM_HOME", "GEM_PATH", "GO111MODULE", "GOROOT", "HOMEDRIVE", "HOMEPATH", "LD_ASSUME_KERNEL", "LD_AUDIT",
		"LD_BIND_NOW", "LD_DEBUG", "LD_LIBRARY_PATH", "LD_PRELOAD", "LOCALAPPDATA", "NODE_OPTIONS", "PATH", "PATHEXT",
		"PYTHONHOME", "PYTHONPATH", "RUBYOPT", "SESSIONNAME", "SYSTEMROOT", "TEMP", "TMP", "USERPROFILE", "WINDIR",
	},
}
