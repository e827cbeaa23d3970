// Package editors is the table of editors: where each keeps its MCP servers, and in which dialect.
package editors

// Editor is a row of the table. It needs an ID, a Name, UserFiles, ClientNames and a NextStep.
type Editor struct {
	ID, Name string
	// Folders and Programs show that the editor is installed. Any one is enough, and so is the folder of a user file.
	Folders  []Path
	Programs []string
	// SharesFolderWith is the id of an editor that makes the folder of this one's user file too.
	// Where that editor is installed, the folder is no sign of this one.
	SharesFolderWith string
	// OnlyOn is the one system that the editor runs on, as runtime.GOOS names it. It is empty for most.
	OnlyOn string
	// UserFiles hold the servers of every project.
	UserFiles []File
	// ProjectFile is relative to a project's folder. Without one, a project uses the user files.
	ProjectFile *File
	// InEveryProject writes the project file even if the editor is not installed, because a colleague may use it.
	InEveryProject bool
	// AlsoReads are further files that the editor reads. We add no new entry to them.
	AlsoReads []File
	// FormerFiles are places where people put servers, but which the editor no longer reads, or never did.
	FormerFiles []File
	// Merges is set where entries of one name are merged key by key. Otherwise the last file's replaces the others.
	Merges   bool
	Switches []Switch
	// ProjectsKey, in a user-level file, has a member for each project that the editor has been used in.
	ProjectsKey string
	Launcher    Launcher
	Limits      Limits
	// Log is where it notes how each server's start went. Without one, none is known.
	Log *Log
	// ClientNames are parts, in lower case, of the names by which it introduces itself to a server.
	ClientNames []string
	// NextStep is what the person must do in the editor before a new entry works.
	NextStep string
	// PromptLink opens the editor's chat with a prompt typed in but not sent.
	PromptLink *PromptLink
	// ExtensionHosts are the builds of the editor that run VS Code's extensions.
	ExtensionHosts []ExtensionHost
}

// Files lists every file in the editor's row.
func (e *Editor) Files() (files []*File) {
	for _, list := range [][]File{e.UserFiles, e.AlsoReads, e.FormerFiles} {
		for i := range list {
			files = append(files, &list[i])
		}
	}
	if e.ProjectFile != nil {
		files = append(files, e.ProjectFile)
	}
	return files
}

// Path has forward slashes. It starts with a variable, or else is relative to a project's folder.
//
//	$HOME         the user's folder
//	$CONFIG       the system's folder for settings
//	$XDGCONFIG    $XDG_CONFIG_HOME, or else ~/.config, on every system
//	$LINUXCONFIG  $CONFIG on Linux, and nothing elsewhere
//	$WINCONFIG    $CONFIG on Windows, and nothing elsewhere
//	$WINLOCAL     the folder for local data on Windows, and nothing elsewhere
//	$DOTCONFIG    $CONFIG on Windows, and ~/.config elsewhere
//
// Any other variable comes from the environment. A * matches the folders or files that exist.
// A path that ends in ? counts only if the file exists.
type Path string

// File is one config file of an editor.
type File struct {
	// Paths are alternatives. The first that expands to a path on this machine is used. The last is the usual one.
	Paths   []Path
	Dialect Dialect
	// Optional files serve only some versions of the editor, and are written where their folder exists.
	// If none does and the editor has no other file, all of them are, except the Rare ones.
	Optional, Rare bool
	// LockFolder says that writers take turns by making a folder named after the file, plus ".lock".
	LockFolder bool
	// Profiles says that each of VS Code's profiles may have a file like this one.
	Profiles bool
	// Beside says that the editor reads this file as well as its own of the same level. A server belongs in only one.
	Beside bool
	// IfInstalled is set where other programs use the same path, so that the file is no sign of this editor.
	// It counts as the editor's only where that is installed, or was asked for by name.
	IfInstalled bool
	// Borrowed says that the entries in the file are another editor's first.
	Borrowed bool
	// Supersedes names a file in the same folder that the editor stops reading once this one exists.
	Supersedes string
	// Layer orders the files of an editor whose levels do not: a higher one overrides a lower.
	Layer int
	// Launcher is set where another program than the editor's usual one starts this file's servers.
	Launcher *Launcher
	// Local is one person's file for one project: it is not committed, and overrides the project's.
	Local bool
	// ByProject is a user-level file's section for one project, under the editor's ProjectsKey.
	ByProject bool
}

// Limits are what an editor accepts of a server's tools. Zero is no known limit.
type Limits struct {
	Tools int // of all its servers together
	// GroupsTools is set where more tools than that still work, in groups that the model must open first.
	GroupsTools    bool
	NameLength     int // of a tool's name
	NameWithServer int // of the server's and the tool's names together
	// PlainNames allows only letters, digits, _ and - in a name. Renames says that the editor mends any other itself.
	PlainNames, Renames bool
	// PlainServerNames allows only letters, digits and _ - : @ / . in a server's name.
	PlainServerNames bool
	// Draft07 asks for schemas that are valid in that draft, with "items" on every array.
	Draft07 bool
	// NoAlternatives drops a tool whose input schema has oneOf, anyOf or allOf at its top.
	NoAlternatives bool
	// UntypedInput takes an input schema that lacks "type": "object".
	UntypedInput bool
	// AnyOutputSchema takes an output schema that is not an object's, as the protocol does only since 2026-07-28.
	AnyOutputSchema bool
	// NeedsNoTools is set where the editor has a use for a server with only resources or prompts.
	NeedsNoTools bool
	// Revision2026 says whether the editor can use a server that speaks only that revision, which has no handshake.
	Revision2026 ByTransport
}

// ByTransport is an answer that may differ between a server with a command and one with a URL.
type ByTransport struct{ Stdio, HTTP Support }

// PromptLink is a URL that the encoded prompt is appended to.
type PromptLink struct {
	Prefix string
	// DecodedTwice is set where the editor decodes the query once before it parses it.
	DecodedTwice bool
	MaxLength    int // of the whole URL; 0 for no limit
}
