package store

import (
	"context"
	"database/sql"

	"mcpdesk/server/desk"
	"mcpdesk/server/events"
)

const summaryColumns = "number, subject, status, requester, attribution, created_at"

func scanSummary(t *desk.Summary) []any {
	id := integerColumn(func(number int64) { t.ID = desk.TicketID(number) })
	return []any{id, &t.Subject, &t.Status, &t.Requester, &t.Attribution, timeColumn(&t.CreatedAt)}
}

// InsertTicket saves a new ticket and returns it with its id.
func (s *Store) InsertTicket(ctx context.Context, ticket desk.Ticket) (desk.Ticket, error) {
	err := s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		number, err := alreadyWritten(ctx, tx)
		if err != nil {
			return err
		}
		if number != 0 {
			ticket, err = readTicket(ctx, tx, number)
			return err
		}
		if err := insertTicket(ctx, tx, &ticket); err != nil {
			return err
		}
		if err := markWritten(ctx, tx, ticket.Number()); err != nil {
			return err
		}
		return s.addEvent(ctx, tx, new(events.OfTicket("created", ticket.Summary)))
	})
	return ticket, err
}

const ticketColumns = "subject, status, requester, attribution, created_at, resolved_at, body, folded"

// ticketCells gives the values of ticketColumns.
func ticketCells(t *desk.Ticket) []any {
	folded := desk.Fold(t.Subject + "\n" + t.Body)
	return []any{t.Subject, t.Status, t.Requester, t.Attribution, t.CreatedAt.UnixMilli(), optionalMillis(t.ResolvedAt), t.Body, folded}
}

// insertTicket gives the ticket the next id.
func insertTicket(ctx context.Context, tx *sql.Tx, t *desk.Ticket) error {
	const insert = "INSERT INTO tickets (" + ticketColumns + ") VALUES ($1, $2, $3, $4, $5, $6, $7, $8) RETURNING number"
	number, err := scalar[int64](ctx, tx, insert, ticketCells(t)...)
	if err != nil {
		return err
	}
	t.ID = desk.TicketID(number)
	return insertComments(ctx, tx, number, t.Comments, 0)
}

func insertComments(ctx context.Context, tx *sql.Tx, number int64, thread []desk.Comment, from int) error {
	for position := from; position < len(thread); position++ {
		c := thread[position]
		err := exec(ctx, tx, "INSERT INTO comments VALUES ($1, $2, $3, $4, $5)", number, position, c.At.UnixMilli(), c.Author, c.Body)
		if err != nil {
			return err
		}
	}
	return nil
}

// ChangeTicket reads a ticket, lets change alter it, and saves it with its new comments.
func (s *Store) ChangeTicket(ctx context.Context, number int64, change func(*desk.Ticket) error) (ticket desk.Ticket, err error) {
	err = s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		ticket, err = readTicket(ctx, tx, number)
		if err != nil {
			return err
		}
		if written, err := alreadyWritten(ctx, tx); err != nil || written != 0 {
			return err
		}
		before := ticket
		if err := change(&ticket); err != nil {
			return err
		}
		if err := markWritten(ctx, tx, number); err != nil {
			return err
		}
		return s.saveTicketChange(ctx, tx, before, ticket)
	})
	return ticket, err
}

// saveTicketChange writes what differs between two states of a ticket, with an event that says what was done.
func (s *Store) saveTicketChange(ctx context.Context, tx *sql.Tx, before, after desk.Ticket) error {
	edited := after.Summary != before.Summary || after.Body != before.Body
	var action string
	switch {
	case after.Status != before.Status:
		action = string(after.Status)
	case edited:
		action = "edited"
	case len(after.Comments) != len(before.Comments):
		action = "commented"
	default:
		return nil
	}
	if edited {
		const update = "UPDATE tickets SET (" + ticketColumns + ") = ($1, $2, $3, $4, $5, $6, $7, $8) WHERE number = $9"
		if err := exec(ctx, tx, update, append(ticketCells(&after), before.Number())...); err != nil {
			return err
		}
	}
	if err := insertComments(ctx, tx, before.Number(), after.Comments, len(before.Comments)); err != nil {
		return err
	}
	return s.addEvent(ctx, tx, new(events.OfTicket(action, after.Summary)))
}

// DeleteTicket removes a ticket with its thread, or returns desk.ErrNoTicket.
func (s *Store) DeleteTicket(ctx context.Context, number int64) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		deleted, err := collect(ctx, tx, scanSummary, "DELETE FROM tickets WHERE number = $1 RETURNING "+summaryColumns, number)
		if err != nil {
			return err
		}
		if len(deleted) == 0 {
			return desk.ErrNoTicket
		}
		return s.addEvent(ctx, tx, new(events.OfTicket("deleted", deleted[0])))
	})
}

// Ticket returns one ticket with its thread.
func (s *Store) Ticket(ctx context.Context, number int64) (desk.Ticket, error) {
	return readTicket(ctx, s.pool, number)
}

func readTicket(ctx context.Context, from querier, number int64) (desk.Ticket, error) {
	found, err := collect(ctx, from, func(t *desk.Ticket) []any {
		return append(scanSummary(&t.Summary), &t.Body, optionalTimeColumn(&t.ResolvedAt))
	}, "SELECT "+summaryColumns+", body, resolved_at FROM tickets WHERE number = $1", number)
	if err != nil {
		return desk.Ticket{}, err
	}
	if len(found) == 0 {
		return desk.Ticket{}, desk.ErrNoTicket
	}
	ticket := found[0]
	ticket.Comments, err = collect(ctx, from, func(c *desk.Comment) []any {
		return []any{&c.Author, &c.Body, timeColumn(&c.At)}
	}, "SELECT author, body, at FROM comments WHERE ticket = $1 ORDER BY position", number)
	return ticket, err
}
