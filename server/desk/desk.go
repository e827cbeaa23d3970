// Package desk holds the help desk's rules: what a ticket is, who owns it, and how it changes.
package desk

import (
	"cmp"
	"context"
	"errors"
	"net/mail"
	"strings"
)

// Limits on what a caller may write. Texts are counted in characters.
const (
	maxSubject     = 1_000
	maxBody        = 100_000
	maxName        = 320
	maxComments    = 10_000
	maxThreadBytes = 8 << 20 // every reply carries the whole thread, twice
)

// ErrNoTicket is a Store's answer for a number that it does not hold.
var ErrNoTicket = errors.New("no such ticket")

// Store keeps the desk's data. Each method is one transaction.
type Store interface {
	InsertTicket(ctx context.Context, ticket Ticket) (Ticket, error)
	// ChangeTicket saves what change does to the ticket. Comments can only be added.
	ChangeTicket(ctx context.Context, number int64, change func(*Ticket) error) (Ticket, error)
	Ticket(ctx context.Context, number int64) (Ticket, error)
	Tickets(ctx context.Context, search Search) ([]Summary, error)
	Customers(ctx context.Context) ([]Customer, error)
	Assets(ctx context.Context) ([]Asset, error)
}

// Desk applies the rules to a Store.
type Desk struct{ store Store }

// New returns a Desk over store.
func New(store Store) *Desk { return &Desk{store: store} }

// Create opens a ticket. With no requester, it belongs to the service account.
func (d *Desk) Create(ctx context.Context, subject, body, requester string) (Ticket, error) {
	subject = strings.TrimSpace(subject)
	owner, err := ownerOf(requester)
	err = cmp.Or(RequiredText("subject", subject, maxSubject), RequiredText("body", body, maxBody), err)
	if err != nil {
		return Ticket{}, err
	}
	ticket, err := d.store.InsertTicket(ctx, Ticket{
		Summary:  Summary{Subject: subject, Status: Open, Requester: owner, Attribution: attributionOf(owner), CreatedAt: Now()},
		Body:     body,
		Comments: []Comment{},
	})
	if errors.Is(err, ErrNoTicket) {
		return Ticket{}, Refuse("Do not retry.", "An earlier try opened this ticket, and it has since been deleted.")
	}
	return ticket, err
}

func attributionOf(owner string) Attribution {
	if owner == ServiceAccount {
		return ByServiceAccount
	}
	return ByCustomer
}

func ownerOf(requester string) (string, error) {
	requester = strings.TrimSpace(requester)
	if requester == "" {
		return ServiceAccount, nil
	}
	address, err := mail.ParseAddress(requester)
	if err != nil {
		return "", Refuse("Call again with an address such as ada@example.com.",
			"requester_email %s is not an email address.", Quote(requester))
	}
	return normalEmail(address.Address), OptionalText("requester_email", address.Address, maxName)
}

// Comment adds to a ticket's thread, and leaves its status alone.
func (d *Desk) Comment(ctx context.Context, id, body, author string) (Ticket, error) {
	if err := cmp.Or(RequiredText("body", body, maxBody), OptionalText("author", author, maxName)); err != nil {
		return Ticket{}, err
	}
	return d.change(ctx, id, func(ticket *Ticket) error { return ticket.addComment(author, body) })
}

// Close solves a ticket. Closing it again changes nothing, so a caller may safely retry.
func (d *Desk) Close(ctx context.Context, id, resolution, closedBy string) (ticket Ticket, alreadyClosed bool, err error) {
	if err := cmp.Or(OptionalText("resolution", resolution, maxBody), OptionalText("closed_by", closedBy, maxName)); err != nil {
		return Ticket{}, false, err
	}
	ticket, err = d.change(ctx, id, func(ticket *Ticket) error {
		alreadyClosed = ticket.Status == Solved
		if alreadyClosed {
			return nil
		}
		ticket.Status, ticket.ResolvedAt = Solved, new(Now())
		if strings.TrimSpace(resolution) == "" {
			return nil
		}
		return ticket.addComment(closedBy, resolution)
	})
	return ticket, alreadyClosed, err
}

func (t *Ticket) addComment(author, body string) error {
	size := len(body)
	for _, comment := range t.Comments {
		size += len(comment.Body)
	}
	if len(t.Comments) >= maxComments || size > maxThreadBytes {
		return Refuse("Continue in a new ticket.",
			"The thread of %s is full: the limit is %d comments or %d MiB.", t.ID, maxComments, maxThreadBytes>>20)
	}
	t.Comments = append(t.Comments, Comment{Author: cmp.Or(strings.TrimSpace(author), ServiceAccount), Body: body, At: Now()})
	return nil
}

func (d *Desk) change(ctx context.Context, id string, change func(*Ticket) error) (Ticket, error) {
	if err := RequiredText("ticket_id", id, maxName); err != nil {
		return Ticket{}, err
	}
	number, _ := TicketNumber(id) // a malformed id gives a number that matches no ticket
	ticket, err := d.store.ChangeTicket(ctx, number, change)
	if errors.Is(err, ErrNoTicket) {
		return Ticket{}, Refuse("Do not retry with this id. Find the right one with run_query schema=tickets.",
			"There is no ticket %s.", Quote(id))
	}
	return ticket, err
}

// Ticket returns a ticket with its thread, or ErrNoTicket.
func (d *Desk) Ticket(ctx context.Context, id string) (Ticket, error) {
	number, _ := TicketNumber(id)
	return d.store.Ticket(ctx, number)
}

func normalEmail(email string) string {
	return strings.ToLower(strings.TrimSpace(email))
}
