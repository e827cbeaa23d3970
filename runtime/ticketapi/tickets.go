package ticketapi

import (
	"context"
	"time"
)

// Ticket is a ticket as the server sends it. A list leaves the last three fields out.
type Ticket struct {
	ID          string    `json:"id"`
	Subject     string    `json:"subject"`
	Status      string    `json:"status"`
	Requester   string    `json:"requester_email"`
	Attribution string    `json:"attribution"`
	CreatedAt   time.Time `json:"created_at"`

	Body       string     `json:"body,omitempty"`
	Comments   []Comment  `json:"comments,omitempty"`
	ResolvedAt *time.Time `json:"resolved_at,omitempty"`
}

// Comment is one message in a ticket's thread.
type Comment struct {
	Author string    `json:"author"`
	Body   string    `json:"body"`
	At     time.Time `json:"at"`
}

// Thread is the ticket's body, as a message from its owner, and then its comments.
func (t Ticket) Thread() []Comment {
	return append([]Comment{{Author: t.Requester, Body: t.Body, At: t.CreatedAt}}, t.Comments...)
}

// TicketFilter narrows a list of tickets. Empty parts match everything.
type TicketFilter struct {
	ID     string `json:"id,omitempty"`
	Status string `json:"status,omitempty"`
	Query  string `json:"query,omitempty"`
}

// PageSize is the most tickets that a server sends at once.
const PageSize = 50

// TicketPage is up to PageSize tickets, newest first.
type TicketPage struct {
	Tickets    []Ticket `json:"tickets"`
	NextCursor string   `json:"next_cursor,omitempty"`
}

// Tickets reads one page of tickets. cursor is empty, or the NextCursor of the page before.
func (s Session) Tickets(ctx context.Context, filter TicketFilter, cursor string) (TicketPage, error) {
	var found page[Ticket]
	err := s.Call(ctx, "run_query", query{Schema: "tickets", Filter: filter, Limit: PageSize, Cursor: cursor}, &found)
	return TicketPage{Tickets: found.Rows, NextCursor: found.NextCursor}, err
}

// Identity is what a ticket server says of itself, and of its caller.
type Identity struct {
	ToolCount     int    `json:"tool_count"`
	StoreID       string `json:"store_id"`
	AuthMode      string `json:"mode"`
	Principal     string `json:"principal"`
	Authenticated bool   `json:"authenticated"`
	Problem       string `json:"problem"` // with the caller's credential
	// NotOwner says that the server is private, and does not take the caller for its owner.
	NotOwner bool `json:"needs_credential"`
}

// NeedsCredential reports whether auth is on, or the server asks this caller for a credential anyway.
func (i Identity) NeedsCredential() bool {
	return i.NotOwner || i.AuthMode != "" && i.AuthMode != "off"
}

// Describe asks a ticket server who it is.
func (s Session) Describe(ctx context.Context) (identity Identity, _ error) {
	parts := struct{ Server, You, Auth *Identity }{&identity, &identity, &identity}
	err := s.Call(ctx, "describe_server", struct{}{}, &parts)
	return identity, err
}

// Client is an MCP client that a ticket server has heard from.
type Client struct {
	Name     string    `json:"name"`
	LastSeen time.Time `json:"last_seen"`
	LastCall time.Time `json:"last_call"`
}

// Clients lists those that were heard from last. It takes an admin.
func (s Session) Clients(ctx context.Context) ([]Client, error) {
	return Rows[Client](ctx, s, "clients", nil, PageSize)
}

// EndedKeys lists the ids of the keys that are revoked or have expired. It takes an admin.
func (s Session) EndedKeys(ctx context.Context) (ids []string, _ error) {
	const mostKeys = 100_000
	keys, err := Rows[struct{ ID, State string }](ctx, s, "api_keys", nil, mostKeys)
	for _, key := range keys {
		if key.State != "active" {
			ids = append(ids, key.ID)
		}
	}
	return ids, err
}
