package editors

import "time"

// Dialect is how a file spells an entry, and what its editor makes of one that is spelt otherwise.
type Dialect struct {
	Format Format
	Root   string // the key that holds the servers
	// OtherRoot is a key under which other editors keep their servers in the same file.
	OtherRoot string
	// Preamble is what a new file must start with.
	Preamble string
	// Container is a key under Root that may hold servers too. Settings are keys there that are no servers.
	Container string
	Settings  []string

	StdioType, HTTPType, SSEType string // the value of "type"; empty leaves it out
	StdioAlias, HTTPAlias        string // another "type" that it takes for StdioType, and one for HTTPType
	WebSocketType                string
	Untyped                      Untyped
	// IgnoresOtherTypes is set where a "type" that the editor does not know does no harm.
	IgnoresOtherTypes bool
	// GuessesType is set where the editor obeys only StdioType and HTTPType, and otherwise goes by the entry's keys.
	GuessesType bool
	// TriesSSE is set where the editor tries the legacy SSE transport when Streamable HTTP fails.
	// With neither this nor an SSEType, a server that speaks only SSE is reached through `connect`.
	TriesSSE  bool
	StdioOnly bool
	// PrefersURL is set where an entry with both a command and a URL is called, whatever its "type".
	PrefersURL bool

	// BuiltInTypes mark the members of Root that are parts of the editor, and no servers of the user's.
	BuiltInTypes []string

	URLKey, URLAlias   string
	SSEKey             string // holds the URL in place of URLKey where the server speaks the legacy transport
	CommandKey, CwdKey string // empty for "command" and "cwd"
	EnvKey, HeadersKey string // empty for "env" and "headers"
	// HeadersUnder names the object that holds the headers. FlatHeaders says whether they also work outside it.
	HeadersUnder string
	FlatHeaders  Support
	// NeedsName is set where an entry holds its own name, and Required lists the other keys that a new one must have.
	NeedsName bool
	Required  []Member

	ApproveKey   string // lists the tools that may run without asking
	NestKey      string // an entry may keep its connection in an object of this name
	ExtensionKey string // marks an entry whose command comes from an extension of the editor
	// CommandArray has the arguments in one array with the command. NeedsArgs asks for "args" even if there are none.
	CommandArray, NeedsArgs bool
	// Cwd and EnvFile are set where those keys are known to work, and NoCwd where the first is known not to.
	Cwd, EnvFile, NoCwd bool

	// EnabledKey switches an entry off where it is false. Disabled says whether "disabled": true does.
	EnabledKey string
	Disabled   Support
	// DisabledIsRecent is set where older versions ignore "disabled". We then read it, and switch off in another way.
	DisabledIsRecent bool
	// AllowKey lists the only tools to offer, and DenyKey those to leave out. SandboxKey confines the server.
	AllowKey, DenyKey, SandboxKey string
	// EmptyAllowsAll is set where an empty list under AllowKey offers every tool.
	EmptyAllowsAll bool
	Timeouts       []TimeoutKey

	Variables Variables
	Schema    Schema

	// Strict is set where the editor is known to reject trailing commas, and comments and a BOM unless it takes those.
	// Without it, the file is JSON with comments.
	Strict, TakesComments, TakesBOM bool
	RejectsEmpty                    bool
	// BadEntry is what an invalid entry costs, and BadFile what a file that does not parse does.
	BadEntry, BadFile Loss
}

// Format is the language that a file is written in. The history's records hold these values.
type Format string

// The formats.
const (
	JSON Format = ""
	TOML Format = "toml"
	YAML Format = "yaml"
	// YAMLList is YAML in which the servers are a list, and each has its name under the key "name".
	YAMLList Format = "yaml-list"
)

// IsYAML reports whether the format is one of the two kinds of YAML.
func (f Format) IsYAML() bool { return f == YAML || f == YAMLList }

// Member is a key of an entry, with its value as JSON.
type Member struct{ Name, Value string }

// Support says whether an editor does something. The zero value says that nobody has found out.
type Support int

// The answers.
const (
	Unknown Support = iota
	Yes
	No
)

// Untyped is what an editor makes of a URL with no "type", in a dialect that has one.
type Untyped int

// The readings of a missing type.
const (
	IsError Untyped = iota
	IsSSE
	TriesBoth
)

// Loss is how many servers an editor gives up for one fault.
type Loss int

// The losses, from the least.
const (
	ThatAlone Loss = iota
	WholeFile
	// EveryFile means that the editor does not start.
	EveryFile
)

// TimeoutKey is a key of an entry that limits how long the editor waits.
type TimeoutKey struct {
	Name string
	Unit time.Duration
	// Start and Call say what it limits: the handshake, a tool's call, or both.
	Start, Call bool
}

// Schema is the shapes that an editor demands of an entry's keys. The zero Schema means that they are not known.
type Schema struct {
	// Any holds for every entry, Command for one with a command, and URL for one with a URL.
	Any, Command, URL []Key
	// EachFile is set where scopes are merged, and yet each file's entry must be valid by itself.
	EachFile bool
	// SkipsInvalid passes over an invalid entry, and uses that of the same name in a file which it would override.
	SkipsInvalid bool
	// SwitchAlone is set where the editor keeps only the EnabledKey of an invalid entry, and does not refuse it.
	SwitchAlone bool
	// TakesLists starts a server whose variables or headers are in a list, and gives it none of them.
	TakesLists bool
}

// Key is one key of an entry, with the shape that its value must have.
type Key struct {
	Name  string
	Shape Shape
}

// Shape is a kind of value.
type Shape int

// The shapes. A scalar is a string, a number or a boolean, which the editor takes as text.
const (
	Absent Shape = iota
	Address
	Number
	Integer
	Strings
	Scalars
	StringsByName
	ScalarsByName
)
