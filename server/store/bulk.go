package store

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"slices"

	"mcpdesk/server/desk"
	"mcpdesk/server/events"
)

// InsertTickets saves new tickets a few hundred at a time, so that other writers get their turns.
func (s *Store) InsertTickets(ctx context.Context, tickets []desk.Ticket) (saved int, _ error) {
	for batch := range slices.Chunk(tickets, 200) {
		if ctx.Err() != nil {
			return saved, desk.Refuse("Ask again if more are wanted.", "Cancelled after %d tickets.", saved)
		}
		err := s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
			for i := range batch {
				if err := insertTicket(ctx, tx, &batch[i]); err != nil {
					return err
				}
			}
			message := fmt.Sprintf("%s to %s were created.", batch[0].ID, batch[len(batch)-1].ID)
			return s.addEvent(ctx, tx, new(events.OfManyTickets(message)))
		})
		if err != nil {
			return saved, err
		}
		saved += len(batch)
	}
	return saved, nil
}

// ResetTickets puts the seed's tickets in place of all others, whose numbers are not used again.
// A SQLite file is first backed up beside itself, under the name that is returned.
func (s *Store) ResetTickets(ctx context.Context) (backup string, err error) {
	if s.dialect == sqliteDialect && s.name != Memory {
		backup, err = s.backUp(ctx, "reset")
		if err != nil {
			return "", desk.Refuse("Free some space, and check that the store's folder can be written.",
				"The store could not be backed up, so nothing was reset.")
		}
		backup = filepath.Base(backup)
	}
	return backup, s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		for _, table := range []string{"comments", "tickets"} {
			if err := exec(ctx, tx, "DELETE FROM "+table); err != nil {
				return err
			}
		}
		if err := seedTickets(ctx, tx); err != nil {
			return err
		}
		return s.addEvent(ctx, tx, new(events.OfManyTickets("The tickets were reset.")))
	})
}
