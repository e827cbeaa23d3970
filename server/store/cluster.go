package store

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"mcpdesk/runtime/wait"
)

const (
	sweepEvery = time.Minute
	// keptSessions bounds the table. Past it the longest idle give way, and their clients initialize again.
	keptSessions = 20_000
)

// Cluster is the state that replicas on PostgreSQL share: rate counts, sessions and news of changes.
// Processes on a SQLite file each keep their own. None of it takes the writers' lock.
type Cluster struct {
	pool   *pool
	config *pgx.ConnConfig
	swept  atomic.Int64 // Unix milliseconds
}

// Cluster is nil unless the store is PostgreSQL.
func (s *Store) Cluster() *Cluster { return s.cluster }

// Add implements auth.Meter.
func (c *Cluster) Add(ctx context.Context, name string, n int, window time.Duration) (count int, left time.Duration, err error) {
	now := postgresDialect.now
	query := "SELECT count, ends_at - " + now + " FROM tallies WHERE name = $1 AND ends_at > " + now
	args := []any{name}
	if n > 0 {
		c.sweep(ctx)
		query = `INSERT INTO tallies AS old VALUES ($1, $2, ` + now + ` + $3) ON CONFLICT (name) DO UPDATE SET
			count = CASE WHEN old.ends_at > ` + now + ` THEN old.count + $2 ELSE $2 END,
			ends_at = CASE WHEN old.ends_at > ` + now + ` THEN old.ends_at ELSE excluded.ends_at END
			RETURNING count, ends_at - ` + now
		args = append(args, n, window.Milliseconds())
	}
	type tally struct {
		count int
		left  time.Duration
	}
	found, err := collect(ctx, c.pool, func(t *tally) []any { return []any{&t.count, durationColumn(&t.left)} }, query, args...)
	if len(found) == 0 {
		return 0, window, err
	}
	return found[0].count, found[0].left, err
}

// StartSession lets every replica know a session by its digest, until it has been idle for so long.
func (c *Cluster) StartSession(ctx context.Context, digest string, idle time.Duration) error {
	c.sweep(ctx)
	insert := "INSERT INTO sessions VALUES ($1, " + postgresDialect.now + " + $2) RETURNING TRUE"
	_, err := scalar[bool](ctx, c.pool, insert, digest, idle.Milliseconds())
	return err
}

// UseSession reports whether a session is open, and keeps it so.
func (c *Cluster) UseSession(ctx context.Context, digest string, idle time.Duration) (open bool, _ error) {
	now := postgresDialect.now
	// Only one use in many is a write: the first after a twentieth of the time has passed.
	return scalar[bool](ctx, c.pool, `WITH renewed AS (UPDATE sessions SET ends_at = `+now+` + $2
		WHERE digest = $1 AND ends_at - `+now+` BETWEEN 1 AND $2 - $2 / 20)
		SELECT TRUE FROM sessions WHERE digest = $1 AND ends_at > `+now, digest, idle.Milliseconds())
}

// EndSession ends a session on every replica.
func (c *Cluster) EndSession(ctx context.Context, digest string) error {
	_, err := scalar[bool](ctx, c.pool, "DELETE FROM sessions WHERE digest = $1 RETURNING TRUE", digest)
	return err
}

// sweep drops the counts and sessions that have expired, at most once in sweepEvery.
// It reports no error, since the caller's own statement would meet the same one.
func (c *Cluster) sweep(ctx context.Context) {
	now := time.Now().UnixMilli()
	last := c.swept.Load()
	if now-last < sweepEvery.Milliseconds() || !c.swept.CompareAndSwap(last, now) {
		return
	}
	_, _ = scalar[bool](ctx, c.pool, `WITH spent AS (DELETE FROM tallies WHERE ends_at < `+postgresDialect.now+`),
		ended AS (DELETE FROM sessions WHERE ends_at < greatest(`+postgresDialect.now+`,
			(SELECT ends_at FROM sessions ORDER BY ends_at DESC OFFSET $1 LIMIT 1)))
		SELECT TRUE`, keptSessions)
}

// Watch calls changed when any replica adds an event, and after each outage, until ctx ends.
// It also tells the log when the database goes, and when it is back.
func (c *Cluster) Watch(ctx context.Context, changed func(), log *slog.Logger) {
	away := false
	for {
		err := c.listen(ctx, func() {
			if away {
				log.InfoContext(ctx, "the database is back")
			}
			away = false
			changed()
		})
		if ctx.Err() != nil {
			return
		}
		if !away {
			log.ErrorContext(ctx, "the database is away, and calls fail until it is back", "error", explainOpening(err))
		}
		away = true
		wait.Sleep(ctx, retryAfter/4)
	}
}

func (c *Cluster) listen(ctx context.Context, changed func()) error {
	conn, err := pgx.ConnectConfig(ctx, c.config)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, "LISTEN mcpdesk"); err != nil {
		return err
	}
	for {
		changed() // the first time, for what happened while nobody was listening
		if _, err := conn.WaitForNotification(ctx); err != nil {
			return err
		}
	}
}
