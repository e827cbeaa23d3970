package store

import (
	"context"
	"database/sql"

	"mcpdesk/server/internal/journal"
)

const entryColumns = "id, at, tool, principal, transport, outcome, status, duration_ms, arguments, detail"

// AddToJournal saves a batch, and drops what is then past the limits.
func (s *Store) AddToJournal(ctx context.Context, batch journal.Batch) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		for book, entries := range batch.Entries {
			if err := addEntries(ctx, tx, book, entries); err != nil {
				return err
			}
		}
		if err := addCounters(ctx, tx, batch.Counters); err != nil {
			return err
		}
		return addClients(ctx, tx, batch.Clients)
	})
}

func addCounters(ctx context.Context, tx *sql.Tx, counters map[string]journal.Counter) error {
	const add = `INSERT INTO counters VALUES ($1, $2, $3, $4) ON CONFLICT (tool) DO UPDATE
		SET calls = counters.calls + $2, failed = counters.failed + $3, denied = counters.denied + $4`
	for _, c := range counters {
		if err := exec(ctx, tx, add, c.Tool, c.Calls, c.Failed, c.Denied); err != nil {
			return err
		}
	}
	return nil
}

func addClients(ctx context.Context, tx *sql.Tx, clients map[[2]string]journal.Client) error {
	if len(clients) == 0 {
		return nil
	}
	const add = `INSERT INTO clients VALUES ($1, $2, $3, $4, $5) ON CONFLICT (name, transport) DO UPDATE
		SET version = $3, last_seen = $4, last_call = coalesce($5, clients.last_call)`
	for _, c := range clients {
		if err := exec(ctx, tx, add, c.Name, c.Transport, c.Version, c.LastSeen.UnixMilli(), optionalMillis(c.LastCall)); err != nil {
			return err
		}
	}
	const keepLatest = `DELETE FROM clients WHERE (name, transport) NOT IN
		(SELECT name, transport FROM clients ORDER BY last_seen DESC LIMIT $1)`
	return exec(ctx, tx, keepLatest, journal.KeptClients)
}

func addEntries(ctx context.Context, tx *sql.Tx, book journal.Book, entries []journal.Entry) error {
	id, err := scalar[int64](ctx, tx, "SELECT coalesce(max(id), 0) FROM journal WHERE book = $1", book)
	if err != nil {
		return err
	}
	const statement = "INSERT INTO journal (book, " + entryColumns + ") VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)"
	insert, err := tx.PrepareContext(ctx, statement)
	if err != nil {
		return err
	}
	defer insert.Close()
	for _, e := range entries {
		id++
		row := []any{
			book, id, e.At.UnixMilli(), e.Tool, e.StoredPrincipal(), e.Transport,
			e.Outcome, e.Status, e.DurationMs, e.Arguments, e.Detail,
		}
		if _, err := insert.ExecContext(ctx, storable(row)...); err != nil {
			return err
		}
	}
	return exec(ctx, tx, "DELETE FROM journal WHERE book = $1 AND id <= $2", book, id-journal.KeptEntries)
}

// Entries returns the entries of a book that precede an id, newest first.
func (s *Store) Entries(ctx context.Context, book journal.Book, before int64, limit int) ([]journal.Entry, error) {
	entries, err := collect(ctx, s.pool, func(e *journal.Entry) []any {
		return []any{
			&e.ID, timeColumn(&e.At), &e.Tool, &e.Principal, &e.Transport,
			&e.Outcome, &e.Status, &e.DurationMs, &e.Arguments, &e.Detail,
		}
	}, "SELECT "+entryColumns+" FROM journal WHERE book = $1 AND id < $2 ORDER BY id DESC LIMIT $3", book, before, limit)
	for i := range entries {
		entries[i].FillIDs()
	}
	return entries, err
}

// Counters returns every counter, the busiest first.
func (s *Store) Counters(ctx context.Context) ([]journal.Counter, error) {
	return collect(ctx, s.pool, func(c *journal.Counter) []any { return []any{&c.Tool, &c.Calls, &c.Failed, &c.Denied} },
		"SELECT tool, calls, failed, denied FROM counters ORDER BY calls DESC, tool")
}

// Clients returns every client, the last seen first.
func (s *Store) Clients(ctx context.Context) ([]journal.Client, error) {
	return collect(ctx, s.pool, func(c *journal.Client) []any {
		return []any{&c.Name, &c.Version, &c.Transport, timeColumn(&c.LastSeen), optionalTimeColumn(&c.LastCall)}
	}, "SELECT name, version, transport, last_seen, last_call FROM clients ORDER BY last_seen DESC, name")
}
