package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"strings"

	"mcpdesk/server/desk"
)

func seedTickets(ctx context.Context, tx *sql.Tx) error {
	const insert = "INSERT INTO tickets (" + ticketColumns + ", number) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)"
	for _, ticket := range desk.NewSeed(desk.Now()).Tickets {
		if err := exec(ctx, tx, insert, append(ticketCells(&ticket), ticket.Number())...); err != nil {
			return err
		}
		if err := insertComments(ctx, tx, ticket.Number(), ticket.Comments, 0); err != nil {
			return err
		}
	}
	return nil
}

// seed fills a new store with the sample data, and gives it its id.
func (s *Store) seed(ctx context.Context, tx *sql.Tx) error {
	seed := desk.NewSeed(desk.Now())
	if err := seedTickets(ctx, tx); err != nil {
		return err
	}
	last := seed.Tickets[len(seed.Tickets)-1].Number()
	if err := exec(ctx, tx, s.dialect.raiseNumber, "tickets", last); err != nil {
		return err
	}
	for _, c := range seed.Customers {
		err := exec(ctx, tx, "INSERT INTO customers VALUES ($1, $2, $3, $4, $5)", c.Email, c.Name, c.Plan, c.Region, c.Phone)
		if err != nil {
			return err
		}
	}
	for _, a := range seed.Assets {
		if err := exec(ctx, tx, "INSERT INTO assets VALUES ($1, $2, $3, $4)", a.ID, a.Name, a.Site, a.Status); err != nil {
			return err
		}
	}
	s.id = strings.ToLower(rand.Text()[:12])
	return exec(ctx, tx, "INSERT INTO meta VALUES ('store_id', $1)", s.id)
}
