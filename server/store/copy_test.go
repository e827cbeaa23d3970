//go:build unix

package store

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"mcpdesk/server/auth"
	"mcpdesk/server/desk"
	"mcpdesk/server/events"
	"mcpdesk/server/internal/pgtest"
)

// dump is every lasting row of a SQLite store, with the type of each value.
func dump(t *testing.T, s *Store) (all []string) {
	for _, table := range must[[]string](t)(collect(t.Context(), s.pool, func(name *string) []any { return []any{name} },
		"SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'ticket_trigrams%' AND name NOT IN ('lease', 'sign_ins', $1)", versionTable)) {
		width := must[int](t)(scalar[int](t.Context(), s.pool, "SELECT count(*) FROM pragma_table_info($1)", table))
		rows := must[[][]any](t)(collect(t.Context(), s.pool, func(row *[]any) (cells []any) {
			*row = make([]any, width)
			for i := range *row {
				cells = append(cells, &(*row)[i])
			}
			return cells
		}, "SELECT * FROM "+table))
		if len(rows) == 0 {
			t.Errorf("the table %s is empty", table)
		}
		for _, row := range rows {
			all = append(all, fmt.Sprintf("%s %#v", table, row))
		}
	}
	slices.Sort(all)
	return all
}

func TestACopyThroughPostgreSQLLosesNothing(t *testing.T) {
	t.Parallel()
	postgres, ctx := pgtest.Start(t), t.Context()
	route := []string{newFile(t), postgres.NewDatabase(), postgres.NewDatabase(), newFile(t), newFile(t)}
	first := openAt(t, route[0])
	for range 70 {
		must[desk.Ticket](t)(desk.New(first).Create(ctx, "Größe", "😀\r\n", ""))
	}
	first.tamper(t, "DELETE FROM tickets WHERE number = 1073")
	must[bool](t)(first.AddUser(ctx, auth.User{Name: "ada", Hash: "h", CreatedAt: new(desk.Now())}))
	check(t, first.AddKey(ctx, auth.Key{ID: "k", Hash: "h", CreatedAt: new(desk.Now())}))
	must[events.Timer](t)(first.AddTimer(ctx, must[events.Timer](t)(events.NewTimer("ada", "tea", nil))))
	setBroker(t, first)
	addToJournal(t, first, 3, nil)

	for i, to := range route[1:] {
		equal(t, "tickets copied", must[Copied](t)(Copy(ctx, route[i], to)).Rows["tickets"], int64(72))
	}
	equal(t, "files of a backup", must[[]string](t)(filepath.Glob(route[4]+"*")), route[4:])
	equal(t, "rows", dump(t, openAt(t, route[4])), dump(t, first))
	for _, location := range route {
		equal(t, "the next id", must[desk.Ticket](t)(desk.New(openAt(t, location)).Create(ctx, "s", "b", "")).ID, "TCK-1074")
		_, err := Copy(ctx, route[0], location)
		wantError(t, err, "already holds data")
	}
	_, err := Copy(ctx, postgres.NewDatabase(), newFile(t))
	wantError(t, err, "holds no store")
}

func TestAFailedCopyLeavesNothingBehind(t *testing.T) {
	broken, target := newFile(t), newFile(t)
	openAt(t, broken).tamper(t, "DROP TABLE clients")
	for from, want := range map[string]string{broken: "nothing was copied", broken + "x": "there is no store", "memory": "must each be", "mysql://a:hunter2@b": "must each be"} {
		_, err := Copy(t.Context(), from, target)
		wantError(t, err, want)
		if left, _ := os.ReadDir(filepath.Dir(target)); len(left) > 0 {
			t.Errorf("from %s, it left %v", from, left)
		}
	}
}
