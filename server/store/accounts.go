package store

import (
	"context"
	"database/sql"
	"strings"

	"mcpdesk/server/auth"
	"mcpdesk/server/desk"
	"mcpdesk/server/events"
)

func (s *Store) accounts(ctx context.Context) (all auth.Accounts, err error) {
	all.Users, err = collect(ctx, s.pool, func(u *auth.User) []any {
		u.Source = auth.Stored
		return []any{&u.Name, &u.Hash, (*scopeList)(&u.Scopes), optionalTimeColumn(&u.CreatedAt)}
	}, "SELECT name, hash, scopes, created_at FROM users ORDER BY name")
	if err != nil {
		return all, err
	}
	all.Keys, err = collect(ctx, s.pool, func(k *auth.Key) []any {
		k.Source = auth.Stored
		return []any{
			&k.ID, &k.Hash, &k.Label, (*scopeList)(&k.Scopes),
			optionalTimeColumn(&k.CreatedAt), optionalTimeColumn(&k.ExpiresAt), optionalTimeColumn(&k.RevokedAt),
		}
	}, "SELECT id, hash, label, scopes, created_at, expires_at, revoked_at FROM api_keys ORDER BY created_at DESC, id")
	return all, err
}

// accountsChange changes users or keys, and reports whether there was anything to change.
type accountsChange func(context.Context, *sql.Tx) (changed bool, _ error)

// changeAccounts runs change, and adds an event if it changed anything. Every reader may see the event, so it names nobody.
func (s *Store) changeAccounts(ctx context.Context, topic, message string, change accountsChange) (changed bool, err error) {
	err = s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		changed, err = change(ctx, tx)
		if err != nil || !changed {
			return err
		}
		if err := raiseRevision(ctx, tx); err != nil {
			return err
		}
		return s.addEvent(ctx, tx, new(events.New(events.Settings, events.Notice, topic, message, nil)))
	})
	return changed, err
}

// AddUser saves a user, unless the name is taken.
func (s *Store) AddUser(ctx context.Context, user auth.User) (added bool, _ error) {
	return s.changeAccounts(ctx, "users", "A user was created.", func(ctx context.Context, tx *sql.Tx) (bool, error) {
		count, err := scalar[int](ctx, tx, "SELECT count(*) FROM users")
		if err != nil {
			return false, err
		}
		if count >= auth.MaxUsers {
			return false, desk.Refuse("Delete one first.", "The limit of %d users is reached.", auth.MaxUsers)
		}
		return scalar[bool](ctx, tx, "INSERT INTO users VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING RETURNING TRUE",
			user.Name, user.Hash, scopeList(user.Scopes).String(), optionalMillis(user.CreatedAt))
	})
}

// DeleteUser removes a user, if there is one of that name.
func (s *Store) DeleteUser(ctx context.Context, name string) (deleted bool, _ error) {
	return s.changeAccounts(ctx, "users", "A user was deleted.", func(ctx context.Context, tx *sql.Tx) (bool, error) {
		return scalar[bool](ctx, tx, "DELETE FROM users WHERE name = $1 RETURNING TRUE", name)
	})
}

// AddKey saves a key. At the limit, the oldest key that no longer works makes room.
func (s *Store) AddKey(ctx context.Context, key auth.Key) error {
	_, err := s.changeAccounts(ctx, "api_keys", "An API key was issued.", func(ctx context.Context, tx *sql.Tx) (bool, error) {
		if err := makeRoomForKey(ctx, tx); err != nil {
			return false, err
		}
		return true, exec(ctx, tx, "INSERT INTO api_keys VALUES ($1, $2, $3, $4, $5, $6, NULL)",
			key.ID, key.Hash, key.Label, scopeList(key.Scopes).String(), optionalMillis(key.CreatedAt), optionalMillis(key.ExpiresAt))
	})
	return err
}

func makeRoomForKey(ctx context.Context, tx *sql.Tx) error {
	count, err := scalar[int](ctx, tx, "SELECT count(*) FROM api_keys")
	if err != nil || count < auth.MaxKeys {
		return err
	}
	const deleteOldestEnded = `DELETE FROM api_keys WHERE id =
		(SELECT id FROM api_keys WHERE revoked_at IS NOT NULL OR expires_at <= $1 ORDER BY created_at LIMIT 1)
		RETURNING TRUE`
	deleted, err := scalar[bool](ctx, tx, deleteOldestEnded, desk.Now().UnixMilli())
	if err != nil || deleted {
		return err
	}
	return desk.Refuse("Revoke one first.", "The limit of %d active keys is reached.", auth.MaxKeys)
}

// RevokeKey ends a key, if there is one of that id that has not been revoked.
func (s *Store) RevokeKey(ctx context.Context, id string) (revoked bool, _ error) {
	return s.changeAccounts(ctx, "api_keys", "An API key was revoked.", func(ctx context.Context, tx *sql.Tx) (bool, error) {
		const revoke = "UPDATE api_keys SET revoked_at = $1 WHERE id = $2 AND revoked_at IS NULL RETURNING TRUE"
		return scalar[bool](ctx, tx, revoke, desk.Now().UnixMilli(), id)
	})
}

// scopeList is a column of scopes.
type scopeList []auth.Scope

func (l scopeList) String() string {
	names := make([]string, len(l))
	for i, scope := range l {
		names[i] = string(scope)
	}
	return strings.Join(names, ",")
}

func (l *scopeList) Scan(value any) error {
	var text sql.NullString
	err := text.Scan(value)
	for name := range strings.SplitSeq(text.String, ",") {
		*l = append(*l, auth.Scope(name))
	}
	return err
}
