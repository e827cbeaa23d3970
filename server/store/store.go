// Package store keeps the ticket server's data in SQL: in a SQLite file that every local process
// opens, or in a PostgreSQL database that replicas share.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"mcpdesk/server/desk"
	"mcpdesk/server/events"
)

// Store is an open database. Its operations are short, so once begun they finish even if the
// caller leaves: nobody is left guessing whether half a write happened.
type Store struct {
	pool      *pool
	dialect   *dialect
	name      string // for people to read: it holds no password
	id        string
	announces func(events.Kind) bool
	writing   chan struct{} // queues this process's writers, which would otherwise wait in the database
	cluster   *Cluster
}

// dialect is the SQL in which the two databases differ.
type dialect struct {
	name string // of its folder of migrations, and as goose knows it
	// version is the number of the last file in that folder: the format that this program writes.
	version int64
	// lockWriters makes writers go one at a time, so that events are numbered in order and without gaps.
	lockWriters string
	now         string // Unix milliseconds by the database's clock, on which replicas agree
	// lastNumber reads, and raiseNumber moves to $2, the last number that the table $1 gave out.
	lastNumber, raiseNumber string
}

// Open opens Memory, a SQLite file or a postgres:// URL, which it sets up or upgrades as needed.
// A database that is damaged, foreign or from a newer version is left as it is.
func Open(ctx context.Context, location string) (*Store, error) {
	return open(ctx, location, func(ctx context.Context, s *Store, version int64) error {
		if err := s.upgrade(ctx, version); err != nil {
			return err
		}
		if s.id != "" {
			return nil
		}
		return s.write(ctx, s.seed)
	})
}

// setUp readies a database whose schema has the given version, while no other process opens it.
type setUp func(ctx context.Context, s *Store, version int64) error

func open(ctx context.Context, location string, ready setUp) (*Store, error) {
	s := &Store{name: location, writing: make(chan struct{}, 1)}
	connect := s.openSQLite
	if IsPostgres(location) {
		s.name = "in PostgreSQL" // until the URL is parsed, since it may hold a password
		connect = s.openPostgres
	}
	err := connect(ctx, location, func(version int64) error {
		if err := s.readIdentity(ctx, version); err != nil {
			return err
		}
		return ready(ctx, s, version)
	})
	if err == nil {
		return s, nil
	}
	if s.pool != nil {
		_ = s.Close() // the first fault is the one to report
	}
	return nil, fmt.Errorf("cannot open the store %s: %w", s.name, explainOpening(err))
}

// readIdentity refuses a format that is too new, and reads the store's id. A new database has none yet.
func (s *Store) readIdentity(ctx context.Context, version int64) (err error) {
	if version > s.dialect.version {
		return desk.Refuse("Upgrade MCP Desk to use it.",
			"A newer version wrote it (format %d; this one reads up to %d), and it was left alone.", version, s.dialect.version)
	}
	if version > 0 {
		s.id, err = scalar[string](ctx, s.pool, "SELECT value FROM meta WHERE name = 'store_id'")
	}
	return err
}

// IsPostgres reports whether a location is a PostgreSQL URL.
func IsPostgres(location string) bool {
	scheme, _, isURL := strings.Cut(strings.ToLower(location), "://")
	return isURL && (scheme == "postgres" || scheme == "postgresql")
}

// ID tells this store from every other. It is made once, with the store.
func (s *Store) ID() string { return s.id }

// Close releases the database.
func (s *Store) Close() error { return s.pool.Close() }

// Ping reports whether the store can be read, and is still one that this version may write.
func (s *Store) Ping(ctx context.Context) error { return s.checkNotNewer(ctx, s.pool) }

// write runs change in one transaction, which is on disk when write returns.
func (s *Store) write(ctx context.Context, change func(context.Context, *sql.Tx) error) error {
	ctx, done := s.pool.detach(ctx)
	defer done()
	return s.transact(ctx, change)
}

// transact is write, but ends with ctx instead of having a time limit of its own.
func (s *Store) transact(ctx context.Context, change func(context.Context, *sql.Tx) error) error {
	select {
	case s.writing <- struct{}{}:
		defer func() { <-s.writing }()
	case <-ctx.Done():
		return explain(ctx.Err())
	}
	tx, err := s.pool.BeginTx(ctx, nil)
	if err != nil {
		return explain(err)
	}
	defer tx.Rollback()
	if s.dialect.lockWriters != "" {
		if err := exec(ctx, tx, s.dialect.lockWriters); err != nil {
			return err
		}
	}
	if err := s.checkNotNewer(ctx, tx); err != nil {
		return err
	}
	if err := change(ctx, tx); err != nil {
		return explain(err)
	}
	err = explain(tx.Commit())
	if outage, ok := errors.AsType[*desk.Outage](err); ok {
		outage.Reason = "The database went away while it was saving this, so it may or may not be saved."
		outage.Next = "Wait a few seconds and look with run_query, before you try again."
	}
	return err
}

func (s *Store) checkNotNewer(ctx context.Context, from querier) error {
	version, err := schemaVersion(ctx, from)
	if err == nil && version > s.dialect.version {
		return desk.Refuse("Restart the editor, or the server, so that the newer version runs.",
			"A newer MCP Desk has upgraded the store, so this older process no longer writes to it.")
	}
	return err
}

// explain turns a database fault that a person can mend into a refusal that says how.
func explain(err error) error {
	if err == nil || errors.As(err, new(*desk.Refusal)) {
		return err
	}
	return explainPostgres(explainSQLite(err))
}
