package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"mcpdesk/server/desk"
)

// Memory names a store that lives and dies with its process.
const Memory = "memory"

const (
	sqliteOptions = "?_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=synchronous(FULL)&_pragma=foreign_keys(1)"
	// applicationID marks a SQLite file as ours, so that another program's database is never migrated.
	applicationID = 0x4d435044 // "MCPD"
	openTimeout   = time.Minute
	lockSuffix    = ".lock"
)

var sqliteDialect = &dialect{
	name:       "sqlite3",
	version:    4,
	now:        "CAST(unixepoch('subsec') * 1000 AS INTEGER)",
	lastNumber: "SELECT seq FROM sqlite_sequence WHERE name = $1",
	// UPDATE would not do: sqlite_sequence has no row for a table that has always been empty.
	raiseNumber: "DELETE FROM sqlite_sequence WHERE name = $1; INSERT INTO sqlite_sequence VALUES ($1, $2)",
}

// openSQLite connects, and calls ready with the version of the schema while no other process is opening the file.
func (s *Store) openSQLite(ctx context.Context, location string, ready func(version int64) error) error {
	source := ":memory:"
	connections := 1 // a second connection to memory would be a second database
	if location != Memory {
		path, err := filepath.Abs(location)
		if err != nil {
			return err
		}
		if err := createPrivately(path); err != nil {
			return err
		}
		lock, err := lockForOpening(ctx, path)
		if err != nil {
			return err
		}
		defer lock.Close()
		source = "file:" + url.PathEscape(path)
		connections = 4
	}
	db, err := sql.Open("sqlite", source+sqliteOptions)
	if err != nil {
		return err
	}
	s.dialect = sqliteDialect
	s.pool = newPool(db, connections, 0)
	version, err := s.claimFile(ctx)
	if err != nil {
		return err
	}
	return ready(version)
}

// lockForOpening makes processes open a file one at a time. Editors start their servers together,
// and only one of them may set a new store up.
func lockForOpening(ctx context.Context, path string) (*flock.Flock, error) {
	ctx, cancel := context.WithTimeout(ctx, openTimeout)
	defer cancel()
	lock := flock.New(path + lockSuffix)
	if _, err := lock.TryLockContext(ctx, time.Millisecond); err != nil {
		return nil, fmt.Errorf("waiting for %s: %w", lock.Path(), err)
	}
	return lock, nil
}

// createPrivately makes the file for its owner alone. SQLite gives its side files the same mode.
func createPrivately(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

// claimFile marks an empty database as ours, and returns the version of its schema.
func (s *Store) claimFile(ctx context.Context) (int64, error) {
	var owner, objects, versioned int64
	err := s.pool.QueryRowContext(ctx, `SELECT
		(SELECT application_id FROM pragma_application_id),
		(SELECT count(*) FROM sqlite_schema),
		(SELECT count(*) FROM sqlite_schema WHERE name = '`+versionTable+`')`).Scan(&owner, &objects, &versioned)
	switch {
	case err != nil:
		return 0, err
	case owner != applicationID && (owner != 0 || objects > 0):
		return 0, desk.Refuse("Choose another file with --store.", "It is another program's database, and was left alone.")
	case versioned > 0:
		return schemaVersion(ctx, s.pool)
	}
	_, err = s.pool.ExecContext(ctx, fmt.Sprintf("PRAGMA journal_mode = WAL; PRAGMA application_id = %d", applicationID))
	return 0, err
}

func (s *Store) backUp(ctx context.Context, occasion string) (path string, _ error) {
	backup := fmt.Sprintf("%s.%s-%s.bak", s.name, occasion, time.Now().UTC().Format("20060102-150405.000"))
	if err := createPrivately(backup); err != nil {
		return "", err
	}
	if _, err := s.pool.ExecContext(ctx, "VACUUM INTO $1", backup); err != nil {
		return "", errors.Join(err, os.Remove(backup))
	}
	return backup, nil
}

var errDiskFull = desk.Refuse("Free some space and try again.", "The store's disk is full; nothing was changed.")

func explainSQLite(err error) error {
	fault, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	switch fault.Code() & 0xff {
	case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
		return desk.Refuse("Restore it from a backup, or move it aside to start with a new one.", "The store's file is damaged, and was left alone.")
	case codes.SQLITE_FULL:
		return errDiskFull
	case codes.SQLITE_READONLY, codes.SQLITE_CANTOPEN:
		return desk.Refuse("Check that it is a file, and that this user may write it and its folder.", "The store cannot be written.")
	case codes.SQLITE_BUSY:
		return desk.Refuse("Try again in a moment.", "Another program is holding the store; nothing was changed.")
	}
	return err
}

// HoldFile opens all of a SQLite store's connections at once. One that was opened later would go by the path,
// and so reach another database if the file had been replaced meanwhile.
func (s *Store) HoldFile(ctx context.Context) error {
	if s.dialect != sqliteDialect {
		return nil
	}
	for range s.pool.Stats().MaxOpenConnections {
		connection, err := s.pool.Conn(ctx)
		if err != nil {
			return err
		}
		defer connection.Close() // which keeps it in the pool
		// SQLite opens its side files at the first read.
		if _, err := connection.ExecContext(ctx, "PRAGMA schema_version"); err != nil {
			return err
		}
	}
	return nil
}
