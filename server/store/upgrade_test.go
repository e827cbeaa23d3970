//go:build unix

package store

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"mcpdesk/server/auth"
	"mcpdesk/server/desk"
	"mcpdesk/server/events"
	"mcpdesk/server/internal/pgtest"
)

// makeOldStore leaves a seeded store of an earlier format, with one more ticket. It returns that ticket and the store's id.
// extraSQL is what the release ran beside its migrations.
func makeOldStore(t *testing.T, location string, format int64, extraSQL string) (desk.Ticket, string) {
	t.Helper()
	old, err := open(t.Context(), location, func(ctx context.Context, s *Store, _ int64) error {
		return s.migrateTo(ctx, format)
	})
	check(t, err)
	if extraSQL != "" {
		old.tamper(t, extraSQL)
	}
	ticket := desk.Ticket{
		Summary:  desk.Summary{Subject: "Café", Status: desk.Open, Requester: "ada@example.com", CreatedAt: desk.Now()},
		Body:     "body",
		Comments: []desk.Comment{{Author: "ada", Body: "a comment", At: desk.Now()}},
	}
	check(t, old.write(t.Context(), old.seed))
	check(t, old.write(t.Context(), func(ctx context.Context, tx *sql.Tx) error { return insertTicket(ctx, tx, &ticket) }))
	if format >= 2 { // format 1 has only the desk's own tables
		must[bool](t)(old.AddUser(t.Context(), auth.User{Name: "ada", Hash: "h", CreatedAt: new(desk.Now())}))
		must[events.Timer](t)(old.AddTimer(t.Context(), must[events.Timer](t)(events.NewTimer("ada", "tea", nil))))
		setBroker(t, old)
	}
	check(t, old.Close())
	return ticket, old.ID()
}

// wantWhole checks what makeOldStore wrote, and that a search follows later changes.
func wantWhole(t *testing.T, s *Store, format int64, ticket desk.Ticket, id string) {
	t.Helper()
	ctx := t.Context()
	count := func(text string) int {
		return len(must[[]desk.Summary](t)(s.Tickets(ctx, desk.Search{Text: text, Limit: 10})))
	}
	equal(t, "the format", must[int64](t)(schemaVersion(ctx, s.pool)), s.dialect.version)
	equal(t, "the id", s.ID(), id)
	equal(t, "the ticket", must[desk.Ticket](t)(s.Ticket(ctx, ticket.Number())), ticket)
	equal(t, "all tickets", count(""), 4)
	equal(t, "matches of the old text", count("café"), 1)

	state, err := s.State(ctx)
	check(t, err)
	if format >= 2 {
		equal(t, "the users", len(state.Accounts.Users), 1)
		equal(t, "the timers", len(must[[]events.Timer](t)(s.Timers(ctx))), 1)
		equal(t, "the broker is set", state.MQTT.URL != "", true)
	} else {
		equal(t, "the auth mode", state.AuthMode, auth.ModeOff)
	}

	must[desk.Ticket](t)(desk.New(s).Edit(ctx, ticket.ID, desk.Edit{Fields: desk.Fields{Subject: new("Teapot")}}))
	added := must[desk.Ticket](t)(desk.New(s).Create(ctx, "Another teapot", "body", ""))
	equal(t, "the next number", added.Number(), ticket.Number()+1)
	equal(t, "matches of the replaced text", count("café"), 0)
	equal(t, "matches of the new text", count("teapot"), 2)
	check(t, s.DeleteTicket(ctx, added.Number()))

	check(t, s.SignIns().StartSession(ctx, "digest", time.Hour))
	equal(t, "the sign-in is open", must[bool](t)(s.SignIns().UseSession(ctx, "digest", time.Hour)), true)
}

func TestEachReleasedSQLiteFormatOpensWhole(t *testing.T) {
	// A server of format 2 built the search index when it opened a store. Its `store copy` built none.
	index := string(must[[]byte](t)(os.ReadFile("testdata/format2_search_index.sql")))
	for _, release := range []struct {
		name     string
		format   int64
		extraSQL string
	}{
		{"format 1", 1, ""},
		{"format 2 without the index", 2, ""},
		{"format 2 with the index", 2, index},
		{"format 3", 3, ""},
	} {
		t.Run(release.name, func(t *testing.T) {
			path := newFile(t)
			ticket, id := makeOldStore(t, path, release.format, release.extraSQL)

			upgraded := openAt(t, path)
			wantWhole(t, upgraded, release.format, ticket, id)
			upgraded.tamper(t, "INSERT INTO ticket_trigrams (ticket_trigrams, rank) VALUES ('integrity-check', 1)")

			openAt(t, path) // a store of the current format is not backed up again
			equal(t, "all backups", len(must[[]string](t)(filepath.Glob(path+".*.bak"))), 1)
			backups := must[[]string](t)(filepath.Glob(fmt.Sprintf("%s.v%d-*.bak", path, release.format)))
			equal(t, "backups of the old format", len(backups), 1)
		})
	}
}

func TestTheReleasedPostgreSQLFormatOpensWhole(t *testing.T) {
	t.Parallel()
	location := pgtest.Start(t).NewDatabase()
	ticket, id := makeOldStore(t, location, 2, "")
	wantWhole(t, openAt(t, location), 2, ticket, id)
}
