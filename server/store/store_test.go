//go:build unix

package store

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"mcpdesk/server/auth"
	"mcpdesk/server/desk"
	"mcpdesk/server/events"
	"mcpdesk/server/internal/journal"
	"mcpdesk/server/internal/pgtest"
	"mcpdesk/server/internal/settings"
)

func must[T any](t *testing.T) func(T, error) T {
	return func(value T, err error) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), pgtest.Password) {
			t.Errorf("got %v, want %q and no password", err, part)
		}
	}
}

// tamper runs SQL as another program would.
func (s *Store) tamper(t *testing.T, statement string) {
	t.Helper()
	_, err := s.pool.Exec(statement)
	check(t, err)
}

func newFile(t *testing.T) string { return filepath.Join(t.TempDir(), "tickets.db") }

// suite is what every store must do. Each test gets a place that holds none yet.
var suite = map[string]func(t *testing.T, location string){
	"tickets": testTickets, "search": testSearch, "accounts": testAccounts, "settings": testSettings, "timers": testTimers,
	"lease": testLease, "journal": testJournal, "many writers": testManyWriters, "a newer version": testANewerVersion,
}

func TestSQLite(t *testing.T) {
	for name, test := range suite {
		t.Run(name, func(t *testing.T) { test(t, newFile(t)) })
	}
}

func TestPostgreSQL(t *testing.T) {
	t.Parallel()
	postgres := pgtest.Start(t)
	for name, test := range suite {
		// A language's order of letters, as hosted databases have.
		t.Run(name, func(t *testing.T) { test(t, postgres.NewDatabase("LOCALE_PROVIDER icu ICU_LOCALE 'en'")) })
	}
}

func testTickets(t *testing.T, location string) {
	s, ctx := openAt(t, location), t.Context()
	tickets := desk.New(s)
	made := must[desk.Ticket](t)(tickets.Create(ctx, "Größe 'x'; --", "línea\r\n😀", "Ada@example.com"))
	must[desk.Ticket](t)(tickets.Comment(ctx, made.ID, "first", "sam"))
	closed, _, err := tickets.Close(ctx, made.ID, "done", "")
	check(t, err)
	equal(t, "id, status and comments", fmt.Sprint(made.ID, closed.Status, len(closed.Comments)), fmt.Sprint("TCK-1004", desk.Solved, 2))

	_, err = s.ChangeTicket(ctx, 1004, func(ticket *desk.Ticket) error {
		ticket.Status = desk.Open
		return errors.New("no")
	})
	wantError(t, err, "no")
	equal(t, "as another process reads it", must[desk.Ticket](t)(openAt(t, location).Ticket(ctx, 1004)), closed)
	equal(t, "events", must[int64](t)(s.LastEventID(ctx)), int64(3))

	s.tamper(t, "DELETE FROM tickets WHERE number = 1004")
	_, err = s.Ticket(ctx, 1004)
	equal(t, "a deleted ticket", err, desk.ErrNoTicket)
	equal(t, "the next id", must[desk.Ticket](t)(tickets.Create(ctx, "s", "b", "")).ID, "TCK-1005")
}

func testSearch(t *testing.T, location string) {
	tickets := desk.New(openAt(t, location))
	must[desk.Ticket](t)(tickets.Create(t.Context(), "ÉCRAN at 100%", "ПРИВЕТ", "zoe@example.com"))
	for filter, want := range map[desk.TicketFilter]string{
		{}: "4321", {Query: "écran"}: "4", {Query: "привет"}: "4", {Query: "%"}: "4", {Query: "1_0"}: "", {Query: `\`}: "", {Query: `100\%`}: "", {Status: "open"}: "41", {ID: "tck-1002"}: "2",
		{Requester: "ADA@example.com"}: "1", {Requester: "a\x00\xff"}: "", {Attribution: "service_account"}: "2", {ID: "TCK-99999999999"}: "",
	} {
		var got strings.Builder
		for _, found := range must[[]desk.Summary](t)(tickets.Find(t.Context(), filter, 0, 10)) {
			got.WriteString(strings.TrimPrefix(found.ID, "TCK-100"))
		}
		equal(t, fmt.Sprintf("%+v", filter), got.String(), want)
	}
	equal(t, "a page", must[[]desk.Summary](t)(tickets.Find(t.Context(), desk.TicketFilter{}, 1003, 1))[0].ID, "TCK-1002")
	equal(t, "completion", must[[]string](t)(tickets.CompleteID(t.Context(), "tck-100", 2)), []string{"TCK-1004", "TCK-1003"})
}

func testAccounts(t *testing.T, location string) {
	s, ctx, now := openAt(t, location), t.Context(), new(desk.Now())
	var users []auth.User
	for _, name := range []string{"a-z", "ab", "z", "é"} {
		users = append(users, auth.User{Name: name, Hash: "h", Scopes: []auth.Scope{auth.Read, auth.PII}, Source: auth.Stored, CreatedAt: now})
		equal(t, "added, and again", []bool{must[bool](t)(s.AddUser(ctx, users[len(users)-1])), must[bool](t)(s.AddUser(ctx, users[0]))}, []bool{true, false})
	}
	equal(t, "deleted, and again", []bool{must[bool](t)(s.DeleteUser(ctx, "ab")), must[bool](t)(s.DeleteUser(ctx, "ab"))}, []bool{true, false})
	check(t, s.AddKey(ctx, auth.Key{ID: "k", Hash: "h", Label: "l", Scopes: []auth.Scope{auth.Write}, CreatedAt: now}))
	equal(t, "revoked, and again", []bool{must[bool](t)(s.RevokeKey(ctx, "k")), must[bool](t)(s.RevokeKey(ctx, "k"))}, []bool{true, false})

	state := must[settings.State](t)(s.State(ctx))
	equal(t, "users", state.Accounts.Users, slices.Delete(users, 1, 2))
	equal(t, "the key", state.Accounts.Keys[0].State(*now), "revoked")
	equal(t, "one revision for each change", state.Revision, int64(8))
}

func setBroker(t *testing.T, s *Store) {
	check(t, s.ChangeSettings(t.Context(), func(document *settings.Document) (events.Event, error) {
		document.AuthMode, document.MQTT.URL = auth.ModeAll, "mqtt://127.0.0.1"
		return events.Event{Announced: true, Message: "changed", Data: []byte(`{"a":"\u0000"}`)}, nil
	}))
}

func testSettings(t *testing.T, location string) {
	s, ctx := openAt(t, location), t.Context()
	must[events.Event](t)(s.AddEvent(ctx, events.Event{Message: "before the broker"}))
	setBroker(t, s)
	equal(t, "the mode", must[settings.State](t)(s.State(ctx)).AuthMode, auth.ModeAll)
	owed := must[[]events.Event](t)(s.EventsAfter(ctx, must[int64](t)(s.Published(ctx)), 10))
	equal(t, "owed to the broker", fmt.Sprintln(len(owed), owed[0].Announced, string(owed[0].Data)), `1 true {"a":"\u0000"}`+"\n")
	check(t, errors.Join(s.MarkPublished(ctx, 2), s.MarkPublished(ctx, 1)))
	equal(t, "published", must[int64](t)(s.Published(ctx)), int64(2))
	equal(t, "the oldest event", must[[]events.Event](t)(s.EventsBefore(ctx, math.MaxInt64, 10))[1].Message, "before the broker")
}

func testTimers(t *testing.T, location string) {
	s, ctx := openAt(t, location), t.Context()
	timer := must[events.Timer](t)(s.AddTimer(ctx, must[events.Timer](t)(events.NewTimer("ada", "tea", nil))))
	equal(t, "ticked with nothing due", must[bool](t)(s.TickTimers(ctx, nil)), false)
	must[events.Timer](t)(s.ChangeTimer(ctx, "TMR-1", func(timer *events.Timer) ([]events.Event, error) { return nil, timer.Push(3600, desk.Now()) }))
	equal(t, "has timers", must[settings.State](t)(s.State(ctx)).HasTimers, true)
	equal(t, "ticked, and again", []bool{must[bool](t)(s.TickTimers(ctx, nil)), must[bool](t)(s.TickTimers(ctx, nil))}, []bool{true, false})
	timer.Every, timer.DueAt = time.Hour, new(timer.StartedAt.Add(time.Hour))
	equal(t, "timers", must[[]events.Timer](t)(s.Timers(ctx)), []events.Timer{timer})
}

func testLease(t *testing.T, location string) {
	s := openAt(t, location)
	for i, step := range []struct {
		holder string
		length time.Duration
		held   bool
	}{{"a", time.Hour, true}, {"b", time.Hour, false}, {"a", time.Hour, true}, {"a", 0, true}, {"b", time.Hour, true}, {"a", time.Hour, false}} {
		equal(t, fmt.Sprint("step ", i), must[bool](t)(s.HoldLease(t.Context(), step.holder, step.length)), step.held)
	}
}

func addToJournal(t *testing.T, s *Store, entries int, lastCall *time.Time) {
	check(t, s.AddToJournal(t.Context(), journal.Batch{
		Entries:  map[journal.Book][]journal.Entry{journal.Trace: slices.Repeat([]journal.Entry{{Tool: "t", DurationMs: 0.1, Detail: "a\x00b"}}, entries)},
		Counters: map[string]journal.Counter{"t": {Tool: "t", Calls: 3, Failed: 2, Denied: 1}},
		Clients:  map[[2]string]journal.Client{{}: {Name: "odd\x00", LastSeen: desk.Now(), LastCall: lastCall}},
	}))
}

func testJournal(t *testing.T, location string) {
	s, ctx, called := openAt(t, location), t.Context(), new(desk.Now())
	addToJournal(t, s, journal.KeptEntries, called)
	addToJournal(t, s, 5, nil)
	kept := must[[]journal.Entry](t)(s.Entries(ctx, journal.Trace, math.MaxInt64, 9_999))
	equal(t, "entries", fmt.Sprintln(len(kept), kept[0].ID, kept[0].DurationMs, kept[0].Detail), "2000 2005 0.1 a\uFFFDb\n")
	equal(t, "counters", must[[]journal.Counter](t)(s.Counters(ctx)), []journal.Counter{{Tool: "t", Calls: 6, Failed: 4, Denied: 2}})
	equal(t, "the last call", must[[]journal.Client](t)(s.Clients(ctx))[0].LastCall, called)
}

// Six processes start on a new store at the same moment, and write to one ticket.
func testManyWriters(t *testing.T, location string) {
	const processes, writes = 6, 10
	ids := make([]string, processes)
	var all sync.WaitGroup
	for i := range processes {
		all.Go(func() {
			s, err := Open(context.Background(), location)
			for n := 0; n < writes && err == nil; n++ {
				_, err = desk.New(s).Comment(t.Context(), "TCK-1001", "more", "")
			}
			if err != nil {
				t.Error(err)
				return
			}
			ids[i] = s.ID()
			s.Close()
		})
	}
	all.Wait()
	s := openAt(t, location)
	equal(t, "store ids", slices.Compact(ids), []string{s.ID()})
	equal(t, "tickets", len(must[[]desk.Summary](t)(s.Tickets(t.Context(), desk.Search{Limit: 50}))), 3)
	equal(t, "comments", len(must[desk.Ticket](t)(s.Ticket(t.Context(), 1001)).Comments), len(desk.NewSeed(desk.Now()).Tickets[0].Comments)+processes*writes)
	equal(t, "the last event", must[int64](t)(s.LastEventID(t.Context())), int64(processes*writes))
}

func testANewerVersion(t *testing.T, location string) {
	s := openAt(t, location)
	s.tamper(t, becomeNewer)
	_, err := desk.New(s).Create(t.Context(), "subject", "body", "")
	wantError(t, err, "Restart the editor")
	_, err = Open(t.Context(), location)
	wantError(t, err, "A newer version")
}
