package diagnose

import (
	"cmp"

	"mcpdesk/runtime/oauth"
	"mcpdesk/runtime/wire"
)

// TitleOf says in a few words what is wrong, where a check's own title says only what was looked at.
func TitleOf(cause string) string { return cmp.Or(titles[cause], "Something is wrong") }

var titles = map[string]string{
	// Files
	causeProjectMissing: "The project's folder is missing",
	causeSyntax:         "The config file cannot be read",
	causeBOM:            "The config file starts with a byte order mark",
	causeUnreadable:     "The config file cannot be opened",
	causeRootTwice:      "The config file has two blocks of servers",
	causeWrongRoot:      "Servers are under a key that the editor does not read",
	causeStranded:       "Servers are in a file that the editor does not read",

	// Entries
	NotRegistered:        "No editor has the server",
	NotConnected:         "The editor has not connected yet",
	causeMalformed:       "The entry is malformed",
	causeBadServerName:   "The editor refuses the server's name",
	causeDisabled:        "The server is switched off",
	causeKeyIgnored:      "The editor ignores a part of the entry",
	causeDuplicate:       "Two entries have the same name",
	causeHeadersLeak:     "Headers go to another server's URL",
	causeWrongType:       "The entry is spelt for another editor",
	causeArgsInCommand:   "The command has its arguments in it",
	causeBadEscape:       "A Windows path has lost a backslash",
	causeVariableUnset:   "A variable is not filled in",
	causePlaceholder:     "A value is still a placeholder",
	causeOddCharacter:    "A value has a look-alike character",
	causeSecretInProject: "A key is in the project's file",
	causeKeysWithheld:    "MCP Desk does not hand over the keys",
	causeStalePath:       "The entry runs an MCP Desk that is gone",

	// Signing in
	oauth.SignInNeeded:       "The server asks you to sign in",
	oauth.SignInExpired:      "Your sign-in has ended",
	oauth.ScopeNeeded:        "The server wants a sign-in that allows more",
	oauth.MetadataMissing:    "The sign-in's metadata is missing",
	oauth.MetadataWrong:      "The sign-in's metadata is wrong",
	oauth.ResourceMismatch:   "The sign-in's metadata is for another server",
	oauth.IssuerMismatch:     "The authorization server is not the one that is named",
	oauth.NoPKCE:             "The authorization server has no PKCE",
	oauth.NoRegistration:     "A client must be registered by hand",
	oauth.ScopeRefused:       "A scope is refused",
	oauth.UnsafeAddress:      "The sign-in leads to an unsafe address",
	oauth.ServiceUnreachable: "The sign-in service cannot be reached",
	oauth.Refused:            "The sign-in is refused",

	// Launching
	wire.CommandNotFound:      "The command is not found",
	wire.CommandNotExecutable: "The command cannot be run",
	wire.CwdMissing:           "The working folder is missing",
	wire.ExitedEarly:          "The server exits at its start",
	wire.StdoutNoise:          "The server prints stray text on stdout",
	wire.NoAnswer:             "The server does not answer",
	causeFailedInEditor:       "The server failed when the editor started it",
	causeNotOnGUIPath:         "The editor may not find the command",
	causeOtherProgram:         "The editor runs another program than your terminal",
	causeVariableNotPassed:    "The server lacks a variable of your terminal's",
	causeShellFailed:          "Your login shell fails",
	causeCwdIgnored:           "The editor ignores the working folder",
	causeRelativePath:         "A relative path starts from the wrong folder",
	causeTilde:                "The editor does not expand the home folder in a path",
	causeWrongSide:            "A path is for another system",
	causeNoStdin:              "The container gets no input",
	causeContainerTTY:         "The container asks for a terminal",
	causeContainerVariable:    "A variable does not reach the container",
	causeHostPath:             "The container cannot see a path",

	// Calling
	wire.PortClosed:      "Nothing is listening at the address",
	wire.DNSFailed:       "The host's name is not found",
	wire.TLSFailed:       "The secure connection fails",
	wire.ConnectionBroke: "The server drops the connection",
	wire.NotMCP:          "What answers is not an MCP server",
	wire.Unauthorized:    "The server wants a valid key",
	wire.Forbidden:       "The server refuses access",
	wire.RateLimited:     "The server has had too many requests",
	wire.ServerError:     "The server reports an error",
	causeProtocolTooNew:  "The server speaks only the newest protocol",
	causeAddressMismatch: "The server is on the other of IPv4 and IPv6",
	causeWrongPath:       "The URL has the wrong path",
	causeWrongTransport:  "The entry has the wrong transport",

	// Tools
	causeZeroTools:     "The server has no tools",
	causeBadSchema:     "A tool's schema is not valid",
	causeBadToolName:   "A tool's name does not suit the editor",
	causeTooManyTools:  "There are too many tools",
	NoDescription:      "A description is missing",
	NoAnnotations:      "A tool does not say what it changes",
	BreaksOutputSchema: "A result breaks its tool's outputSchema",
	ToolsChanged:       "The server's tools have changed",

	// A built-in server's own causes. Their constants are in a package that imports this one.
	"split-store":          "Chat and the app use different stores",
	"stale-server":         "The server is out of date",
	"wrong-result":         "The server gives a wrong answer",
	"default-password":     "The admin password is still the default",
	"key-in-clear":         "The key is sent unencrypted",
	"no-url":               "The remote host has no URL",
	"image-missing":        "The container's image is not built",
	"container-name-taken": "Another container has the name",
	"engine-not-installed": "Neither Docker nor Podman is installed",
	"engine-not-running":   "The container engine is not running",
	"engine-no-permission": "You may not use the container engine",
	"engine-unusable":      "The container engine does not work",
}
