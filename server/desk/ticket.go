package desk

import (
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Status is how far a ticket has come.
type Status string

// The statuses of a ticket.
const (
	Open    Status = "open"
	Pending Status = "pending"
	Solved  Status = "solved"
)

// Statuses lists every Status.
var Statuses = []Status{Open, Pending, Solved}

// Attribution says whether a ticket belongs to a person or to the server's own account.
type Attribution string

// The attributions of a ticket.
const (
	ByCustomer       Attribution = "customer"
	ByServiceAccount Attribution = "service_account"
)

// Attributions lists every Attribution.
var Attributions = []Attribution{ByCustomer, ByServiceAccount}

// ServiceAccount owns whatever is written without a name.
const ServiceAccount = "mcp-bot@service.local"

// Summary is a ticket as a list shows it.
type Summary struct {
	ID          string      `json:"id" jsonschema:"such as TCK-1001"`
	Subject     string      `json:"subject"`
	Status      Status      `json:"status"`
	Requester   string      `json:"requester_email" jsonschema:"the owner, who receives the replies"`
	Attribution Attribution `json:"attribution" jsonschema:"service_account means that no customer hears of replies"`
	CreatedAt   time.Time   `json:"created_at"`
}

// Number is the ticket's place in the order of creation.
func (s Summary) Number() int64 {
	number, _ := TicketNumber(s.ID) // the store made the id
	return number
}

// Ticket is a ticket with its whole thread.
type Ticket struct {
	Summary
	Body       string     `json:"body"`
	Comments   []Comment  `json:"comments" jsonschema:"oldest first"`
	ResolvedAt *time.Time `json:"resolved_at" jsonschema:"null until the ticket is solved"`
}

// Comment is one message in a ticket's thread.
type Comment struct {
	Author string    `json:"author"`
	Body   string    `json:"body"`
	At     time.Time `json:"at"`
}

const idPrefix = "TCK-"

// TicketID is the id that callers see for a ticket's number.
func TicketID(number int64) string { return idPrefix + strconv.FormatInt(number, 10) }

// TicketNumber reads an id, whatever its case or surrounding spaces.
func TicketNumber(id string) (int64, bool) {
	digits := strings.TrimPrefix(strings.ToUpper(strings.TrimSpace(id)), idPrefix)
	number, err := strconv.ParseUint(digits, 10, 63)
	return int64(number), err == nil && number > 0
}

// Fold gives texts that differ only in case, or in how their accents are encoded, the same form.
func Fold(text string) string { return norm.NFC.String(cases.Fold().String(text)) }

// Now is the time at the precision that a store keeps.
func Now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }
