package auth

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"mcpdesk/server/desk"
)

// RequestInfo is what a transport knows of a request: the credential that came with it, and where from.
type RequestInfo struct {
	Key                string
	Username, Password string
	Unreadable         bool   // something came that is neither a key nor a login
	SignIn             string // a browser's token, which counts only where nothing else came

	Transport string // stdio, http or sse
	Address   string
	Tenant    string

	// Owner is set if it comes straight from the system account that runs the server.
	Owner bool
	// Local is set if the owner is near enough that a published password may work.
	Local bool
	// NeedsCredential is set on a private server for all but its owner, whatever the auth mode.
	NeedsCredential bool
}

// Stdio is the Transport of an editor's child process.
const Stdio = "stdio"

func (info RequestInfo) hasLogin() bool { return info.Username != "" || info.Password != "" }

// Fingerprint is equal for two requests exactly when they bring the same credential.
func (info RequestInfo) Fingerprint() string {
	return Digest(fmt.Sprintf("%q %q %q%s", info.Key, UserName(info.Username), info.Password, info.SignIn))
}

// Caller is who a RequestInfo turned out to be.
type Caller struct {
	RequestInfo
	Principal string // for people to read
	ID        string // unique, which a key's label is not
	Scopes    []Scope
	Problem   *Denial // set if the credential is no good
	SignedIn  bool    // on this server's own pages

	hasProcessKey bool // the app's key or a variable's, and not one that the store issued
}

func (c Caller) asUser(user User) Caller {
	c.Principal, c.ID, c.Scopes = "user:"+user.Name, "user:"+user.Name, user.Scopes
	return c
}

func (c Caller) asKey(key Key) Caller {
	c.Principal, c.ID, c.Scopes = "key:"+key.Label, "key:"+key.ID, key.Scopes
	c.hasProcessKey = key.Source != Stored
	return c
}

// Authenticated reports whether the caller brought a good credential.
func (c Caller) Authenticated() bool { return len(c.Scopes) > 0 }

// actsForOwner also holds for the key that the owner gave a private server, which is all that a container knows them by.
func (c Caller) actsForOwner() bool { return c.Owner || c.NeedsCredential && c.hasProcessKey }

// Holds reports whether the caller has scope, or one that includes it.
func (c Caller) Holds(scope Scope) bool {
	return scope == Read && c.Authenticated() || slices.Contains(c.Scopes, scope) || slices.Contains(c.Scopes, Admin)
}

// MayActFor reports whether the caller may change what the caller with that id made.
// What an anonymous caller made is anyone's.
func (c Caller) MayActFor(id string) bool {
	return id == c.ID || c.Holds(Admin) || strings.HasPrefix(id, anonymousPrefix)
}

const anonymousPrefix = "address:"

// The statuses of a Denial, which are HTTP's.
const (
	Unauthorized = 401
	Forbidden    = 403
	TooMany      = 429
	SwitchedOff  = 503
)

// Denial is the gate's refusal.
type Denial struct {
	desk.Refusal
	Status     int
	Principal  string
	RetryAfter int // seconds, with TooMany
}

func (d *Denial) Unwrap() error { return &d.Refusal }

func (c Caller) deny(status int, next, format string, args ...any) *Denial {
	return &Denial{Refusal: desk.Refusal{Reason: fmt.Sprintf(format, args...), Next: next}, Status: status, Principal: c.Principal}
}

func (c Caller) denyFor(wait time.Duration, format string, args ...any) *Denial {
	seconds := max(1, int(math.Ceil(wait.Seconds())))
	denial := c.deny(TooMany, fmt.Sprintf("Wait %d s before calling again.", seconds), format, args...)
	denial.RetryAfter = seconds
	return denial
}

func (c Caller) howToSignIn() string {
	if c.Transport == Stdio {
		return "Do not retry as it is. Ask the user to set MCP_API_KEY, or MCP_USERNAME and MCP_PASSWORD, in this server's entry."
	}
	advice := "Do not retry as it is. Ask the user for a valid key or login, " +
		"sent as Authorization: Bearer KEY, x-api-key, or Authorization: Basic."
	if c.NeedsCredential {
		advice += " The server's owner has a key in `mcpdesk config api-key --show`, and makes others with `mcpdesk keys issue`."
	}
	return advice
}
