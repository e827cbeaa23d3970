package store

import (
	"context"
	"database/sql"
	"time"

	"mcpdesk/server/auth"
)

// keptSignIns bounds the table in SQLite. Past it the oldest give way.
const keptSignIns = 2_000

// SignIns is where this store keeps the browsers that are signed in.
func (s *Store) SignIns() auth.SignIns {
	if s.cluster != nil {
		return s.cluster
	}
	return sqliteSignIns{store: s}
}

type sqliteSignIns struct{ store *Store }

func (s sqliteSignIns) StartSession(ctx context.Context, digest string, life time.Duration) error {
	now := time.Now()
	return s.store.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		const makeRoom = `DELETE FROM sign_ins WHERE ends_at <= $1
			OR digest NOT IN (SELECT digest FROM sign_ins ORDER BY ends_at DESC LIMIT $2)`
		if err := exec(ctx, tx, makeRoom, now.UnixMilli(), keptSignIns-1); err != nil {
			return err
		}
		return exec(ctx, tx, "INSERT INTO sign_ins VALUES ($1, $2)", digest, now.Add(life).UnixMilli())
	})
}

func (s sqliteSignIns) UseSession(ctx context.Context, digest string, _ time.Duration) (open bool, _ error) {
	return scalar[bool](ctx, s.store.pool, "SELECT TRUE FROM sign_ins WHERE digest = $1 AND ends_at > $2", digest, time.Now().UnixMilli())
}

func (s sqliteSignIns) EndSession(ctx context.Context, digest string) error {
	return s.store.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		return exec(ctx, tx, "DELETE FROM sign_ins WHERE digest = $1", digest)
	})
}
