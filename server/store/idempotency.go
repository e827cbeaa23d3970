package store

import (
	"context"
	"database/sql"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Each key is a row of the table meta, written in the transaction of the change that it stands for. So it holds
// across restarts and replicas. The row's value is "EXPIRY TICKET": Unix milliseconds, and a ticket's number.
const (
	idempotencyPrefix = "idempotency:"
	idempotencyLife   = 24 * time.Hour
)

type idempotencyContextKey struct{}

// WithIdempotencyKey marks a write that its caller may send again. InsertTicket and ChangeTicket make it once,
// and answer a repeat with the ticket as it then stands.
func WithIdempotencyKey(ctx context.Context, key string) context.Context {
	return context.WithValue(ctx, idempotencyContextKey{}, idempotencyPrefix+key)
}

// alreadyWritten returns the number of the ticket that was written under the context's key, or 0.
func alreadyWritten(ctx context.Context, tx *sql.Tx) (int64, error) {
	key, hasKey := ctx.Value(idempotencyContextKey{}).(string)
	if !hasKey {
		return 0, nil
	}
	value, err := scalar[string](ctx, tx, "SELECT value FROM meta WHERE name = $1", key)
	if err != nil || value == "" {
		return 0, err
	}
	_, number, _ := strings.Cut(value, " ")
	return strconv.ParseInt(number, 10, 64)
}

// markWritten records the context's key, if it has one, and drops the keys that have expired.
func markWritten(ctx context.Context, tx *sql.Tx, ticketNumber int64) error {
	key, hasKey := ctx.Value(idempotencyContextKey{}).(string)
	if !hasKey {
		return nil
	}
	now := time.Now()
	// Every expiry has thirteen digits, so the values sort by time.
	const dropExpired = "DELETE FROM meta WHERE name LIKE $1 AND value < $2"
	if err := exec(ctx, tx, dropExpired, idempotencyPrefix+"%", fmt.Sprint(now.UnixMilli())); err != nil {
		return err
	}
	value := fmt.Sprintf("%d %d", now.Add(idempotencyLife).UnixMilli(), ticketNumber)
	return exec(ctx, tx, "INSERT INTO meta VALUES ($1, $2)", key, value)
}
