// Package assets holds what ships inside the executable: its names, icons and canned prompts.
package assets

import (
	"crypto/rand"
	"strings"
)

// The names by which people and editors know the app and its server.
const (
	AppName    = "MCP Desk"
	AppID      = "app.mcpdesk"
	ServerName = "mcp-ticket-demo"
)

// What the app tells its server about its own calls, so that they are not taken for a user's.
const (
	ProbeName  = "mcpdesk"            // its name as an MCP client
	PollingKey = "mcpdesk/background" // true in the _meta of a read that should leave no record
)

// DefaultAdmin is both the name and the password of the admin, until the user chooses others.
const DefaultAdmin = "demo"

// ShowcaseName is the name of the second server, which shows the protocol's features.
const ShowcaseName = "mcpdesk-showcase"

// KeyPrefix starts every API key, so that one can be spotted and masked.
const KeyPrefix = "mcpk_"

// NewKey makes an API key, for the app or for the server's store.
func NewKey() string { return KeyPrefix + strings.ToLower(rand.Text()) }

// Version is the release of both the app and its server. A build may set it with -ldflags -X.
var Version = "0.3.0"

// ReleaseFeed is the address that names the latest release. It is empty unless a build sets it with -ldflags -X.
var ReleaseFeed string

// DeskTools names the everyday tools, the only ones that an editor may run without asking.
func DeskTools() []string {
	return []string{"describe_server", "create_ticket", "add_comment", "close_ticket", "get_schema", "run_query"}
}
