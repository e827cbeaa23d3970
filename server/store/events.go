package store

import (
	"context"
	"database/sql"
	"time"

	"mcpdesk/server/events"
)

const (
	lastEventID  = "SELECT coalesce(max(id), 0) FROM events"
	selectEvents = "SELECT id, at, announced, kind, level, topic, message, data FROM events "
)

func scanEvent(e *events.Event) []any {
	return []any{&e.ID, timeColumn(&e.At), &e.Announced, &e.Kind, &e.Level, &e.Topic, &e.Message, (*[]byte)(&e.Data)}
}

// Announce sets which kinds of event this process marks as announced when it writes them. Call it before any write.
func (s *Store) Announce(isOn func(events.Kind) bool) { s.announces = isOn }

// addEvent writes an event in the transaction of the change that it reports.
func (s *Store) addEvent(ctx context.Context, tx *sql.Tx, e *events.Event) (err error) {
	if s.announces != nil && s.announces(e.Kind) {
		e.Announced = true
	}
	e.ID, err = scalar[int64](ctx, tx, "INSERT INTO events VALUES (("+lastEventID+") + 1, $1, $2, $3, $4, $5, $6, $7) RETURNING id",
		e.At.UnixMilli(), e.Announced, e.Kind, e.Level, e.Topic, e.Message, string(e.Data))
	if err != nil || e.ID <= events.Kept {
		return err
	}
	return exec(ctx, tx, "DELETE FROM events WHERE id <= $1", e.ID-events.Kept)
}

// AddEvent saves an event that reports no other change.
func (s *Store) AddEvent(ctx context.Context, event events.Event) (events.Event, error) {
	err := s.write(ctx, func(ctx context.Context, tx *sql.Tx) error { return s.addEvent(ctx, tx, &event) })
	return event, err
}

// LastEventID is the id of the newest event, or 0.
func (s *Store) LastEventID(ctx context.Context) (int64, error) {
	return scalar[int64](ctx, s.pool, lastEventID)
}

// EventsAfter returns the events that follow an id, oldest first.
func (s *Store) EventsAfter(ctx context.Context, id int64, limit int) ([]events.Event, error) {
	return collect(ctx, s.pool, scanEvent, selectEvents+"WHERE id > $1 ORDER BY id LIMIT $2", id, limit)
}

// EventsBefore returns the events that precede an id, newest first.
func (s *Store) EventsBefore(ctx context.Context, id int64, limit int) ([]events.Event, error) {
	return collect(ctx, s.pool, scanEvent, selectEvents+"WHERE id < $1 ORDER BY id DESC LIMIT $2", id, limit)
}

// Published is the id of the last event that the MQTT broker has.
func (s *Store) Published(ctx context.Context) (int64, error) {
	return scalar[int64](ctx, s.pool, "SELECT published FROM settings")
}

// MarkPublished moves Published forward.
func (s *Store) MarkPublished(ctx context.Context, id int64) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		return exec(ctx, tx, "UPDATE settings SET published = $1 WHERE published < $1", id)
	})
}

// HoldLease takes or renews the lease, unless another holder's is still running. A length of 0 gives it up.
func (s *Store) HoldLease(ctx context.Context, holder string, length time.Duration) (held bool, _ error) {
	isAvailable := "(holder = $1 OR ends_at <= " + s.dialect.now + ")"
	// It reads first, so that the processes which are waiting for the lease take no write lock.
	available, err := scalar[bool](ctx, s.pool, "SELECT "+isAvailable+" FROM lease", holder)
	if err != nil || !available {
		return false, err
	}
	take := "UPDATE lease SET holder = $1, ends_at = " + s.dialect.now + " + $2 WHERE " + isAvailable + " RETURNING TRUE"
	err = s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		held, err = scalar[bool](ctx, tx, take, holder, length.Milliseconds())
		return err
	})
	return held && err == nil, err
}
