// Package store keeps the ticket server's data in SQL. Every local process opens the same file.
package store

import (
	"context"
	"database/sql"
	"sync"
	"time"

	"mcpdesk/server/desk"
	"mcpdesk/server/events"
)

// Store is an open database. Its operations are short, so once begun they finish even if the
// caller leaves: nobody is left guessing whether half a write happened.
type Store struct {
	db        *sql.DB
	id        string
	announces func(events.Kind) bool
	prepared  sync.Map   // SQL text → *sql.Stmt
	writing   sync.Mutex // queues this process's writers, which would otherwise sleep in SQLite's busy handler
}

// ID tells this store from every other. It is made once, with the store.
func (s *Store) ID() string { return s.id }

// Close releases the database.
func (s *Store) Close() error { return s.db.Close() }

// Ping reports whether the store can be read, and is still one that this version may write.
func (s *Store) Ping(ctx context.Context) error { return explain(checkNotNewer(ctx, s.query)) }

// queryFunc runs a query, inside a transaction or outside one.
type queryFunc func(ctx context.Context, query string, args ...any) (*sql.Rows, error)

func (s *Store) query(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	ctx = context.WithoutCancel(ctx)
	statement, known := s.prepared.Load(query)
	if !known {
		fresh, err := s.db.PrepareContext(ctx, query)
		if err != nil {
			return nil, err
		}
		if statement, known = s.prepared.LoadOrStore(query, fresh); known {
			_ = fresh.Close() // another call prepared it first
		}
	}
	return statement.(*sql.Stmt).QueryContext(ctx, args...)
}

// write runs change in one transaction, which is on disk when write returns.
func (s *Store) write(ctx context.Context, change func(context.Context, *sql.Tx) error) error {
	ctx = context.WithoutCancel(ctx)
	s.writing.Lock()
	defer s.writing.Unlock()
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return explain(err)
	}
	defer tx.Rollback()
	if err := checkNotNewer(ctx, tx.QueryContext); err != nil {
		return explain(err)
	}
	if err := change(ctx, tx); err != nil {
		return explain(err)
	}
	return explain(tx.Commit())
}

func exec(ctx context.Context, tx *sql.Tx, statement string, args ...any) error {
	_, err := tx.ExecContext(ctx, statement, args...)
	return err
}

func checkNotNewer(ctx context.Context, query queryFunc) error {
	version, err := schemaVersion(ctx, query)
	if err == nil && version > currentVersion {
		return desk.Refuse("Restart the editor, or the server, so that the newer version runs.",
			"A newer MCP Desk has upgraded the store, so this older process no longer writes to it.")
	}
	return err
}

// collect reads every row of a query. columns says where in a T each column goes.
func collect[T any](ctx context.Context, query queryFunc, columns func(*T) []any, text string, args ...any) ([]T, error) {
	rows, err := query(ctx, text, args...)
	if err != nil {
		return nil, explain(err)
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var row T
		if err := rows.Scan(columns(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, explain(rows.Err())
}

// scalar reads the one value of a query, or the zero value if there is no row.
func scalar[T any](ctx context.Context, query queryFunc, text string, args ...any) (value T, err error) {
	values, err := collect(ctx, query, func(v *T) []any { return []any{v} }, text, args...)
	if len(values) > 0 {
		value = values[0]
	}
	return value, err
}

// integerColumn converts an integer column as it is scanned. NULL leaves the target alone.
type integerColumn func(int64)

func (set integerColumn) Scan(value any) error {
	var number sql.NullInt64
	err := number.Scan(value)
	if number.Valid {
		set(number.Int64)
	}
	return err
}

func timeColumn(target *time.Time) integerColumn {
	return func(millis int64) { *target = time.UnixMilli(millis).UTC() }
}

func optionalTimeColumn(target **time.Time) integerColumn {
	return func(millis int64) { *target = new(time.UnixMilli(millis).UTC()) }
}

func optionalMillis(at *time.Time) *int64 {
	if at == nil {
		return nil
	}
	return new(at.UnixMilli())
}
