package journal

import (
	"regexp"
	"strings"
	"sync"
	"time"

	"mcpdesk/server/desk"
)

// The outcomes of a call.
const (
	OK     = "ok"
	Failed = "failed"
	Denied = "denied"
)

// Outcomes lists every outcome.
var Outcomes = []string{OK, Failed, Denied}

// Entry is one call, without its free text, and with its secrets and phone numbers masked.
type Entry struct {
	ID         int64     `json:"id"`
	At         time.Time `json:"at"`
	Tool       string    `json:"tool" jsonschema:"a tool, or a protocol method such as resources/read"`
	Principal  string    `json:"principal"`
	KeyID      string    `json:"key_id,omitempty" jsonschema:"the issued key that the caller came with, even if it has ended"`
	Transport  string    `json:"transport"`
	Outcome    string    `json:"outcome" jsonschema:"ok, failed or denied"`
	Status     int       `json:"status" jsonschema:"as HTTP would put it"`
	DurationMs float64   `json:"duration_ms"`
	TicketID   string    `json:"ticket_id,omitempty" jsonschema:"the ticket that the call made or named"`
	Arguments  string    `json:"arguments" jsonschema:"JSON, masked and cut short; of free text, only the length"`
	Detail     string    `json:"detail" jsonschema:"the error, or what the caller was told to do next"`
}

// Repeats reports whether two entries differ only in their place and time.
func (e Entry) Repeats(other Entry) bool {
	e.ID, e.At, e.DurationMs = other.ID, other.At, other.DurationMs
	return e == other
}

// A store has no column for KeyID or TicketID. It keeps the first within the principal, and the second
// is already in the arguments or the detail.
var (
	principalWithKey = lazyRegexp(`(?s)^(key:.*) \((key_\w+)\)$`)
	ticketInArgument = lazyRegexp(`(?i)(?:"(?:ticket_)?id":"|^"ticket://)\s*((?:TCK-)?\d+)\s*"`)
	ticketInDetail   = lazyRegexp(`TCK-\d+`)
)

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// StoredPrincipal is the principal as a store keeps it, such as "key:CI (key_abc)".
func (e Entry) StoredPrincipal() string {
	if e.KeyID == "" {
		return e.Principal
	}
	return e.Principal + " (" + e.KeyID + ")"
}

// FillIDs sets KeyID and TicketID in an entry that was read from a store.
func (e *Entry) FillIDs() {
	if parts := principalWithKey().FindStringSubmatch(e.Principal); parts != nil {
		e.Principal, e.KeyID = parts[1], parts[2]
	}
	if e.Tool == "create_ticket" && e.Outcome == OK {
		e.TicketID = ticketInDetail().FindString(e.Detail)
	} else if parts := ticketInArgument().FindStringSubmatch(e.Arguments); parts != nil {
		e.TicketID = normalTicketID(parts[1])
	}
}

// normalTicketID spells an id as the desk does, and leaves any other text as it is.
func normalTicketID(typed string) string {
	if number, isID := desk.TicketNumber(typed); isID {
		return desk.TicketID(number)
	}
	return typed
}

// Filter is what a reader may ask of a book. Blank parts match everything.
type Filter struct {
	Tool      string `json:"tool,omitempty"`
	Principal string `json:"principal,omitempty" jsonschema:"such as user:ann; or only the name, a key's label, or a key's id"`
	Outcome   string `json:"outcome,omitempty" jsonschema:"ok, failed or denied"`
	TicketID  string `json:"ticket_id,omitempty"`
}

// Passes reports whether an entry matches every part of the filter.
func (f Filter) Passes(e Entry) bool {
	_, name, _ := strings.Cut(e.Principal, ":")
	isCaller := desk.Matches(f.Principal, e.Principal) || desk.Matches(f.Principal, name) || desk.Matches(f.Principal, e.KeyID)
	return isCaller &&
		desk.Matches(f.Tool, e.Tool) &&
		desk.Matches(f.Outcome, e.Outcome) &&
		desk.Matches(normalTicketID(f.TicketID), e.TicketID)
}
