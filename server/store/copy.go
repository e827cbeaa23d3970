package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"mcpdesk/server/desk"
)

// copied is every table that holds lasting data, each after those that it refers to.
var copied = []string{"meta", "tickets", "comments", "customers", "assets", "settings", "users", "api_keys", "events", "timers", "journal", "counters", "clients"}

// numbered is the tables whose numbers must never come back, even those of deleted rows.
var numbered = []string{"tickets", "timers"}

// Copied tells what Copy did. Its names hold no password.
type Copied struct {
	From    string           `json:"from"`
	To      string           `json:"to"`
	StoreID string           `json:"store_id"`
	Rows    map[string]int64 `json:"rows"`
}

// Copy copies a store, as it is at one moment, to a place that holds none. It copies all or nothing.
func Copy(ctx context.Context, from, to string) (_ Copied, err error) {
	for _, location := range []string{from, to} {
		if !IsPostgres(location) && (location == "" || strings.EqualFold(location, Memory) || strings.Contains(location, "://")) {
			return Copied{}, errors.New("FROM and TO must each be a SQLite file or a postgres:// URL")
		}
	}
	if isAbsent(from) {
		return Copied{}, fmt.Errorf("there is no store at %s: check the path", from)
	}
	source, err := open(ctx, from, func(ctx context.Context, s *Store, version int64) error {
		if s.id == "" {
			return desk.Refuse("Check that FROM comes before TO.", "It holds no store to copy.")
		}
		return s.upgrade(ctx, version)
	})
	if err != nil {
		return Copied{}, err
	}
	defer source.Close()

	made := isAbsent(to)
	done := Copied{From: source.name, StoreID: source.id, Rows: map[string]int64{}}
	var copying error
	// All of it happens in the target's turn, so a server that starts on it meanwhile waits, and seeds nothing.
	target, err := open(ctx, to, func(ctx context.Context, s *Store, version int64) error {
		if s.id != "" {
			made = false
			return desk.Refuse("Choose a new file or an empty database.", "It already holds data, and was left alone.")
		}
		if err := s.upgrade(ctx, version); err != nil {
			return err
		}
		copying = s.transact(ctx, func(ctx context.Context, tx *sql.Tx) error { return source.copyInto(ctx, tx, s.dialect, done.Rows) })
		return nil
	})
	if err == nil {
		done.To = target.name
		if err = target.Close(); copying != nil {
			err = fmt.Errorf("nothing was copied: %w", explainOpening(copying))
		}
	}
	if made {
		_ = os.Remove(to + lockSuffix) // a backup is one file
		if err != nil {
			_ = os.Remove(to) // it may not have been made
		}
	}
	return done, err
}

func isAbsent(location string) bool {
	_, err := os.Stat(location)
	return !IsPostgres(location) && errors.Is(err, fs.ErrNotExist)
}

func (s *Store) copyInto(ctx context.Context, target *sql.Tx, as *dialect, counts map[string]int64) error {
	snapshot, err := s.pool.BeginTx(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead})
	if err != nil {
		return err
	}
	defer snapshot.Rollback()
	for tx, in := range map[*sql.Tx]*dialect{snapshot: s.dialect, target: as} {
		if in == postgresDialect { // each side is idle while the other works
			if err := exec(ctx, tx, "SET LOCAL idle_in_transaction_session_timeout = 0"); err != nil {
				return err
			}
		}
	}
	for _, table := range copied {
		if counts[table], err = copyTable(ctx, snapshot, target, table); err != nil {
			return err
		}
	}
	for _, table := range numbered {
		last, err := scalar[int64](ctx, snapshot, s.dialect.lastNumber, table)
		if err == nil && last > 0 {
			err = exec(ctx, target, as.raiseNumber, table, last)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// copyTable inserts many rows at a time, as each statement may cross a network.
func copyTable(ctx context.Context, from, to *sql.Tx, table string) (count int64, _ error) {
	const batchRows = 32
	if err := exec(ctx, to, "DELETE FROM "+table); err != nil { // the row that a migration made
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
		row := make([]any, len(columns))
		for i, column := range columns {
			if row[i] = new(any); column.DatabaseTypeName() == "BOOLEAN" { // which SQLite keeps as a number
				row[i] = new(bool)
			}
		}
		if err := rows.Scan(row...); err != nil {
			return 0, err
		}
		for _, cell := range row {
			if value, ok := cell.(*any); ok {
				cell = *value
			}
			batch = append(batch, cell)
		}
		if count++; count%batchRows == 0 {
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

func insertRows(ctx context.Context, tx *sql.Tx, table string, columns []*sql.ColumnType, cells []any) error {
	names, marks := make([]string, len(columns)), make([]string, len(columns))
	var rows []string
	for first := 1; first <= len(cells); first += len(columns) {
		for i, column := range columns {
			names[i], marks[i] = column.Name(), "$"+strconv.Itoa(first+i)
		}
		rows = append(rows, "("+strings.Join(marks, ", ")+")")
	}
	return exec(ctx, tx, "INSERT INTO "+table+" ("+strings.Join(names, ", ")+") VALUES "+strings.Join(rows, ", "), cells...)
}
