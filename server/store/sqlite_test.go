package store

import (
	"bytes"
	"database/sql"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openAt(t *testing.T, path string) *Store {
	t.Helper()
	s, err := Open(t.Context(), path)
	check(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func execute(t *testing.T, path, statement string) {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	check(t, err)
	defer db.Close()
	_, err = db.Exec(statement)
	check(t, err)
}

const becomeNewer = "INSERT INTO " + versionTable + " (version_id, is_applied) VALUES (999, true)"

func TestEachDialectsVersionIsTheLastMigration(t *testing.T) {
	for _, in := range []*dialect{sqliteDialect, postgresDialect} {
		files, err := fs.ReadDir(migrations, "migrations/"+in.name)
		check(t, err)
		if last := files[len(files)-1].Name(); !strings.HasPrefix(last, fmt.Sprintf("%03d_", in.version)) {
			t.Errorf("the version is %d, and the last migration of %s is %s", in.version, in.name, last)
		}
	}
}

func TestAStoreIsDurablePrivateAndKeepsItsID(t *testing.T) {
	path := filepath.Join(t.TempDir(), "odd ?#% é", "tickets.db")
	first, second := openAt(t, path), openAt(t, path)
	if first.ID() == "" || first.ID() != second.ID() || first.ID() == openAt(t, Memory).ID() {
		t.Errorf("the ids are %q and %q", first.ID(), second.ID())
	}
	for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": "2"} {
		if got, err := scalar[string](t.Context(), second.pool, "PRAGMA "+pragma); got != want {
			t.Errorf("%s is %q, want %q (%v)", pragma, got, want, err)
		}
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the file: %v, %v", info, err)
	}
}

func TestAFileThatIsNotOursToWriteIsLeftAlone(t *testing.T) {
	for want, prepare := range map[string]func(path string){
		"is damaged":        func(path string) { check(t, os.WriteFile(path, bytes.Repeat([]byte("junk"), 2000), 0o600)) },
		"another program's": func(path string) { execute(t, path, "CREATE TABLE recipes (name)") },
		"A newer version": func(path string) {
			check(t, openAt(t, path).Close())
			execute(t, path, becomeNewer)
		},
	} {
		path := filepath.Join(t.TempDir(), "tickets.db")
		prepare(path)
		before, err := os.ReadFile(path)
		check(t, err)
		if _, err := Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("got %v, want the path and %q", err, want)
		}
		if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
			t.Errorf("%s: the file changed", want)
		}
	}
}

func TestAHeldStoreStaysWholeWhenItsFileIsReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tickets.db")
	held := openAt(t, path)
	check(t, held.HoldFile(t.Context()))
	for _, suffix := range []string{"", "-wal", "-shm"} {
		check(t, os.Remove(path+suffix))
	}
	for range held.pool.Stats().MaxOpenConnections {
		connection := must[*sql.Conn](t)(held.pool.Conn(t.Context()))
		defer connection.Close()
		var count int
		check(t, connection.QueryRowContext(t.Context(), "SELECT count(*) FROM tickets").Scan(&count))
		equal(t, "the tickets", count, 3)
	}
}
