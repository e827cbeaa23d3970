package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"mcpdesk/server/desk"
)

// copiedTables is every table that holds lasting data, each after those that it refers to.
var copiedTables = []string{
	"meta", "tickets", "comments", "customers", "assets", "settings",
	"users", "api_keys", "events", "timers", "journal", "counters", "clients",
}

// numberedTables is the tables whose numbers must never come back, even those of deleted rows.
var numberedTables = []string{"tickets", "timers"}

// Copied tells what Copy did. Its names hold no password.
type Copied struct {
	From    string           `json:"from"`
	To      string           `json:"to"`
	StoreID string           `json:"store_id"`
	Rows    map[string]int64 `json:"rows"`
}

// Copy copies a store, as it is at one moment, to a place that holds none. It copies all or nothing.
func Copy(ctx context.Context, from, to string) (Copied, error) {
	if !isFileOrPostgres(from) || !isFileOrPostgres(to) {
		return Copied{}, errors.New("FROM and TO must each be a SQLite file or a postgres:// URL")
	}
	source, err := openSource(ctx, from)
	if err != nil {
		return Copied{}, err
	}
	defer source.Close()
	return source.copyTo(ctx, to)
}

func isFileOrPostgres(location string) bool {
	isFile := location != "" && !strings.EqualFold(location, Memory) && !strings.Contains(location, "://")
	return isFile || IsPostgres(location)
}

// openSource is Open for a store that must exist already.
func openSource(ctx context.Context, location string) (*Store, error) {
	if isAbsent(location) {
		return nil, fmt.Errorf("there is no store at %s: check the path", location)
	}
	return open(ctx, location, func(ctx context.Context, s *Store, version int64) error {
		if s.id == "" {
			return desk.Refuse("Check that FROM comes before TO.", "It holds no store to copy.")
		}
		return s.upgrade(ctx, version)
	})
}

func (s *Store) copyTo(ctx context.Context, location string) (Copied, error) {
	done := Copied{From: s.name, StoreID: s.id, Rows: map[string]int64{}}
	isNewFile := isAbsent(location)
	var copyErr error
	// It copies while the target is being opened, so a server that starts on it meanwhile waits, and seeds nothing.
	target, err := open(ctx, location, func(ctx context.Context, target *Store, version int64) error {
		if target.id != "" {
			isNewFile = false // another process got there first
			return desk.Refuse("Choose a new file or an empty database.", "It already holds data, and was left alone.")
		}
		if err := target.upgrade(ctx, version); err != nil {
			return err
		}
		copyErr = target.transact(ctx, func(ctx context.Context, tx *sql.Tx) error {
			return s.copyInto(ctx, tx, target.dialect, done.Rows)
		})
		return nil
	})
	if err == nil {
		done.To = target.name
		err = target.Close()
	}
	if copyErr != nil {
		err = fmt.Errorf("nothing was copied: %w", explainOpening(copyErr))
	}
	if isNewFile {
		_ = os.Remove(location + lockSuffix) // a backup is one file
		if err != nil {
			_ = os.Remove(location) // it may not have been made
		}
	}
	return done, err
}

func isAbsent(location string) bool {
	_, err := os.Stat(location)
	return !IsPostgres(location) && errors.Is(err, fs.ErrNotExist)
}

func (s *Store) copyInto(ctx context.Context, target *sql.Tx, targetDialect *dialect, counts map[string]int64) error {
	snapshot, err := s.pool.BeginTx(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead})
	if err != nil {
		return err
	}
	defer snapshot.Rollback()
	// Each side is idle while the other works.
	if err := allowIdling(ctx, snapshot, s.dialect); err != nil {
		return err
	}
	if err := allowIdling(ctx, target, targetDialect); err != nil {
		return err
	}
	for _, table := range copiedTables {
		counts[table], err = copyTable(ctx, snapshot, target, table)
		if err != nil {
			return err
		}
	}
	for _, table := range numberedTables {
		last, err := scalar[int64](ctx, snapshot, s.dialect.lastNumber, table)
		if err == nil && last > 0 {
			err = exec(ctx, target, targetDialect.raiseNumber, table, last)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// allowIdling lifts, for one transaction, the limit that sessionOptions sets.
func allowIdling(ctx context.Context, tx *sql.Tx, in *dialect) error {
	if in != postgresDialect {
		return nil
	}
	return exec(ctx, tx, "SET LOCAL idle_in_transaction_session_timeout = 0")
}

// copyTable inserts many rows at a time, as each statement may cross a network.
func copyTable(ctx context.Context, from, to *sql.Tx, table string) (count int64, _ error) {
	const batchRows = 32
	if err := exec(ctx, to, "DELETE FROM "+table); err != nil { // a migration may have put a row in it
		return 0, err
	}
	rows, err := from.QueryContext(ctx, "SELECT * FROM "+table)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	if err != nil {
		return 0, err
	}
	var batch []any
	for rows.Next() {
		cells, err := scanCells(rows, columns)
		if err != nil {
			return 0, err
		}
		batch = append(batch, cells...)
		count++
		if count%batchRows == 0 {
			if err := insertRows(ctx, to, table, columns, batch); err != nil {
				return 0, err
			}
			batch = nil
		}
	}
	if err := rows.Err(); err != nil || len(batch) == 0 {
		return count, err
	}
	return count, insertRows(ctx, to, table, columns, batch)
}

// scanCells reads the current row as values that either database accepts.
func scanCells(rows *sql.Rows, columns []*sql.ColumnType) ([]any, error) {
	cells := make([]any, len(columns))
	targets := make([]any, len(columns))
	for i, column := range columns {
		targets[i] = &cells[i]
		// SQLite keeps a boolean as a number, which PostgreSQL would refuse.
		if column.DatabaseTypeName() == "BOOLEAN" {
			flag := new(bool)
			cells[i] = flag
			targets[i] = flag
		}
	}
	return cells, rows.Scan(targets...)
}

// insertRows inserts the rows whose cells follow each other in one list.
func insertRows(ctx context.Context, tx *sql.Tx, table string, columns []*sql.ColumnType, cells []any) error {
	var names, placeholders, rows []string
	for _, column := range columns {
		names = append(names, column.Name())
	}
	for i := range cells {
		placeholders = append(placeholders, "$"+strconv.Itoa(i+1))
	}
	for row := range slices.Chunk(placeholders, len(columns)) {
		rows = append(rows, "("+strings.Join(row, ", ")+")")
	}
	return exec(ctx, tx, "INSERT INTO "+table+" ("+strings.Join(names, ", ")+") VALUES "+strings.Join(rows, ", "), cells...)
}
