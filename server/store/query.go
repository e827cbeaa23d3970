package store

import (
	"context"
	"database/sql"
	"strings"
	"sync"
	"time"
)

// querier runs a query, inside a transaction or outside one.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// pool is the connections to a database. It prepares each query once.
type pool struct {
	*sql.DB
	timeout  time.Duration // for one operation, if the database is across a network
	prepared sync.Map      // SQL text → *sql.Stmt
}

func newPool(db *sql.DB, connections int, timeout time.Duration) *pool {
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return &pool{DB: db, timeout: timeout}
}

// detach lets an operation finish even if its caller leaves, within the pool's timeout.
func (p *pool) detach(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx = context.WithoutCancel(ctx)
	if p.timeout == 0 {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, p.timeout)
}

func (p *pool) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	statement, known := p.prepared.Load(query)
	if !known {
		fresh, err := p.PrepareContext(ctx, query)
		if err != nil {
			return nil, err
		}
		statement, known = p.prepared.LoadOrStore(query, fresh)
		if known {
			_ = fresh.Close() // another call prepared it first
		}
	}
	return statement.(*sql.Stmt).QueryContext(ctx, args...)
}

// storable replaces what PostgreSQL refuses in a text: NUL, and bytes that are not UTF-8.
func storable(args []any) []any {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			if clean := strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD"); clean != text {
				args[i] = clean
			}
		}
	}
	return args
}

func exec(ctx context.Context, tx *sql.Tx, statement string, args ...any) error {
	_, err := tx.ExecContext(ctx, statement, storable(args)...)
	return explain(err)
}

// collect reads every row of a query. columns says where in a T each column goes.
func collect[T any](ctx context.Context, from querier, columns func(*T) []any, text string, args ...any) ([]T, error) {
	if p, isPool := from.(*pool); isPool { // a transaction has been detached already
		var done func()
		ctx, done = p.detach(ctx)
		defer done()
	}
	rows, err := from.QueryContext(ctx, text, storable(args)...)
	if err != nil {
		return nil, explain(err)
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var row T
		if err := rows.Scan(columns(&row)...); err != nil {
			return nil, explain(err)
		}
		all = append(all, row)
	}
	return all, explain(rows.Err())
}

// scalar reads the one value of a query, or the zero value if there is no row.
func scalar[T any](ctx context.Context, from querier, text string, args ...any) (value T, err error) {
	values, err := collect(ctx, from, func(v *T) []any { return []any{v} }, text, args...)
	if len(values) > 0 {
		value = values[0]
	}
	return value, err
}

// integerColumn converts an integer column as it is scanned. NULL leaves the target alone.
type integerColumn func(int64)

func (set integerColumn) Scan(value any) error {
	var number sql.NullInt64
	err := number.Scan(value)
	if number.Valid {
		set(number.Int64)
	}
	return err
}

func timeColumn(target *time.Time) integerColumn {
	return func(millis int64) { *target = time.UnixMilli(millis).UTC() }
}

func durationColumn(target *time.Duration) integerColumn {
	return func(millis int64) { *target = time.Duration(millis) * time.Millisecond }
}

func optionalTimeColumn(target **time.Time) integerColumn {
	return func(millis int64) { *target = new(time.UnixMilli(millis).UTC()) }
}

func optionalMillis(at *time.Time) *int64 {
	if at == nil {
		return nil
	}
	return new(at.UnixMilli())
}
