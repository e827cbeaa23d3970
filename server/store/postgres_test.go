//go:build unix

package store

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"time"

	"mcpdesk/server/desk"
	"mcpdesk/server/events"
	"mcpdesk/server/internal/pgtest"
)

func TestADatabaseThatCannotBeUsedSaysWhy(t *testing.T) {
	t.Parallel()
	postgres := pgtest.Start(t)
	foreign, shared := postgres.NewDatabase(), postgres.NewDatabase()
	pgtest.Execute(t, foreign, "CREATE SCHEMA mcpdesk; CREATE TABLE mcpdesk.recipes ()")
	pgtest.Execute(t, shared, "CREATE TABLE tickets (theirs TEXT); CREATE USER guest PASSWORD 'hunter2'")
	asGuest := strings.Replace(shared, "desk:", "guest:", 1)
	for location, want := range map[string]string{
		foreign: "another program's tables",
		asGuest: "CREATE SCHEMA mcpdesk AUTHORIZATION",
		strings.Replace(shared, "hunter2", "hunter2x", 1):    "Check the user and the password",
		strings.Replace(shared, "hunter2", "hunter2%zz", 1):  "percent-encode",
		strings.Replace(shared, "hunter2", "a/b@hunter2", 1): "percent-encode",
		shared + "?sslmode=require":                          "sslmode",
		postgres.URL("absent"):                               "createdb",
		postgres.NewDatabase("ENCODING 'LATIN1'"):            "encoding is LATIN1",
	} {
		_, err := Open(t.Context(), location)
		wantError(t, err, want)
	}

	pgtest.Execute(t, shared, "CREATE SCHEMA mcpdesk AUTHORIZATION guest")
	must[desk.Ticket](t)(openAt(t, strings.Replace(asGuest, "postgres:", "PostgreSQL:", 1)).Ticket(t.Context(), 1001))
	postgres.Crash()
	_, err := Open(t.Context(), shared)
	wantError(t, err, "connection refused", "Check that PostgreSQL is running")
}

func TestReplicasAreNotifiedOfEventsEvenAfterAnOutage(t *testing.T) {
	t.Parallel()
	postgres := pgtest.Start(t)
	location := postgres.NewDatabase()
	watcher, writer := openAt(t, location), openAt(t, location)
	changes := make(chan struct{}, 10)
	go watcher.Cluster().Watch(t.Context(), func() { changes <- struct{}{} }, slog.New(slog.DiscardHandler))
	await := func(what string) {
		select {
		case <-changes:
		case <-time.After(30 * time.Second):
			t.Fatal("no word of " + what)
		}
	}
	for range 2 {
		await("the connection")
		for writer.Ping(t.Context()) != nil { // each connection from before the outage fails once
			time.Sleep(time.Second)
		}
		must[events.Event](t)(writer.AddEvent(t.Context(), events.Event{}))
		await("the event")
		postgres.Crash()
		postgres.Resume()
	}
}

func TestAStalledReplicaOrDatabaseHoldsNobodyUpForLong(t *testing.T) {
	t.Parallel()
	location := pgtest.Start(t).NewDatabase()
	stalled, other := openAt(t, location), openAt(t, location)
	turn, err := stalled.pool.BeginTx(context.Background(), nil)
	check(t, err)
	defer turn.Rollback()
	check(t, exec(t.Context(), turn, postgresDialect.lockWriters))
	must[events.Event](t)(other.AddEvent(t.Context(), events.Event{}))

	other.pool.timeout = 100 * time.Millisecond
	if _, err := scalar[string](t.Context(), other.pool, "SELECT pg_sleep(600)"); !errors.As(err, new(*desk.Outage)) {
		t.Errorf("got %v, want an outage", err)
	}
}

func TestTalliesAndSessionsRunOut(t *testing.T) {
	t.Parallel()
	s, ctx := openAt(t, pgtest.Start(t).NewDatabase()), t.Context()
	cluster := s.Cluster()
	add := func(n, want int) {
		t.Helper()
		if count, left, err := cluster.Add(ctx, "ada", n, time.Hour); count != want || left < 50*time.Minute || left > time.Hour {
			t.Errorf("after adding %d: %d, %v, %v; want %d", n, count, left, err, want)
		}
	}
	const anHourLater = "UPDATE tallies SET ends_at = ends_at - 3600000; UPDATE sessions SET ends_at = ends_at - 3600000"
	check(t, errors.Join(cluster.StartSession(ctx, "used", 90*time.Minute), cluster.StartSession(ctx, "idle", 90*time.Minute)))
	for range 2 {
		add(0, 0)
		add(2, 2)
		add(1, 3)
		add(0, 3)
		s.tamper(t, anHourLater)
		equal(t, "a session in use", must[bool](t)(cluster.UseSession(ctx, "used", 90*time.Minute)), true)
	}
	equal(t, "an idle session", must[bool](t)(cluster.UseSession(ctx, "idle", 90*time.Minute)), false)
	cluster.swept.Store(0)
	cluster.sweep(ctx)
	equal(t, "rows left", must[int](t)(scalar[int](ctx, s.pool, "SELECT (SELECT count(*) FROM tallies) + (SELECT count(*) FROM sessions)")), 1)
}
