package store

import (
	"context"
	"database/sql"

	"mcpdesk/server/desk"
	"mcpdesk/server/events"
)

const timerColumns = "owner, label, sort, started_at, ends_at, stopped_at, every_ms, due_at"

func readTimers(ctx context.Context, from querier, rest string, args ...any) ([]events.Timer, error) {
	return collect(ctx, from, func(t *events.Timer) []any {
		return []any{
			&t.Number, &t.Owner, &t.Label, &t.Kind, timeColumn(&t.StartedAt), timeColumn(&t.EndsAt),
			optionalTimeColumn(&t.StoppedAt), durationColumn(&t.Every), optionalTimeColumn(&t.DueAt),
		}
	}, "SELECT number, "+timerColumns+" FROM timers "+rest, args...)
}

// Timers returns every timer, newest first.
func (s *Store) Timers(ctx context.Context) ([]events.Timer, error) {
	return readTimers(ctx, s.pool, "ORDER BY number DESC")
}

// AddTimer saves a new timer, within the limits, and forgets old ones.
func (s *Store) AddTimer(ctx context.Context, t events.Timer) (events.Timer, error) {
	err := s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		now := t.StartedAt.UnixMilli()
		running, err := readTimers(ctx, tx, "WHERE stopped_at IS NULL AND ends_at > $1", now)
		if err != nil {
			return err
		}
		if err := t.CheckLimits(running); err != nil {
			return err
		}
		const insert = "INSERT INTO timers (" + timerColumns + ") VALUES ($1, $2, $3, $4, $5, NULL, $6, $7) RETURNING number"
		t.Number, err = scalar[int64](ctx, tx, insert,
			t.Owner, t.Label, t.Kind, now, t.EndsAt.UnixMilli(), t.Every.Milliseconds(), optionalMillis(t.DueAt))
		if err != nil {
			return err
		}
		// An ended timer is forgotten after TimerLife, or once MaxTimers newer ones have been started.
		const forget = `DELETE FROM timers
			WHERE coalesce(stopped_at, ends_at) < $1 OR (coalesce(stopped_at, ends_at) < $2 AND number < $3)`
		err = exec(ctx, tx, forget, now-events.TimerLife.Milliseconds(), now, t.Number-events.MaxTimers)
		if err != nil {
			return err
		}
		return s.saveTimer(ctx, tx, t, true, t.Report(t.StartedAt))
	})
	return t, err
}

// TimerChange alters a timer, and returns the events that report it.
type TimerChange func(*events.Timer) ([]events.Event, error)

// ChangeTimer lets change alter a timer, and saves it with the events that change returns.
func (s *Store) ChangeTimer(ctx context.Context, id string, change TimerChange) (timer events.Timer, err error) {
	err = s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		found, err := readTimers(ctx, tx, "WHERE number = $1", events.TimerNumber(id))
		if err != nil {
			return err
		}
		if len(found) == 0 {
			return desk.Refuse("Do not retry with this id. Find the right one with run_query schema=timers.", "There is no timer %s.", desk.Quote(id))
		}
		timer = found[0]
		reports, err := change(&timer)
		if err != nil {
			return err
		}
		return s.saveTimer(ctx, tx, timer, true, reports...)
	})
	return timer, err
}

// TickTimers lets each timer that is due announce itself, and reports whether any was.
func (s *Store) TickTimers(ctx context.Context, machine func() events.Load) (ticked bool, _ error) {
	const due = "WHERE due_at <= $1"
	anyDue, err := scalar[bool](ctx, s.pool, "SELECT EXISTS (SELECT 1 FROM timers "+due+")", desk.Now().UnixMilli())
	if err != nil || !anyDue {
		return false, err
	}
	return true, s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		now := desk.Now()
		timers, err := readTimers(ctx, tx, due+" ORDER BY due_at, number", now.UnixMilli())
		if err != nil {
			return err
		}
		for _, timer := range timers {
			event := timer.Tick(now, machine)
			if err := s.saveTimer(ctx, tx, timer, timer.DueAt == nil, event); err != nil {
				return err
			}
		}
		return nil
	})
}

// saveTimer writes a timer and its events. rescheduled says that the timer may have begun or ceased to have
// something due, which every process must learn through the revision.
func (s *Store) saveTimer(ctx context.Context, tx *sql.Tx, t events.Timer, rescheduled bool, reports ...events.Event) error {
	err := exec(ctx, tx, "UPDATE timers SET stopped_at = $1, every_ms = $2, due_at = $3 WHERE number = $4",
		optionalMillis(t.StoppedAt), t.Every.Milliseconds(), optionalMillis(t.DueAt), t.Number)
	if err != nil {
		return err
	}
	for _, event := range reports {
		if err := s.addEvent(ctx, tx, &event); err != nil {
			return err
		}
	}
	if !rescheduled {
		return nil
	}
	return raiseRevision(ctx, tx)
}
