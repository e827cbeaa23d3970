package store

import (
	"context"
	"database/sql"
	"encoding/json"

	"mcpdesk/server/events"
	"mcpdesk/server/internal/settings"
)

// Revision rises whenever State would give another answer.
func (s *Store) Revision(ctx context.Context) (int64, error) {
	return scalar[int64](ctx, s.pool, "SELECT revision FROM settings")
}

func raiseRevision(ctx context.Context, tx *sql.Tx) error {
	return exec(ctx, tx, "UPDATE settings SET revision = revision + 1")
}

// State reads the settings and the accounts.
func (s *Store) State(ctx context.Context) (state settings.State, err error) {
	// The revision comes first: a change that falls between the reads is then read again.
	state.Revision, err = s.Revision(ctx)
	if err != nil {
		return state, err
	}
	state.Document, err = readSettings(ctx, s.pool)
	if err != nil {
		return state, err
	}
	state.Accounts, err = s.accounts(ctx)
	if err != nil {
		return state, err
	}
	state.HasTimers, err = scalar[bool](ctx, s.pool, "SELECT EXISTS (SELECT 1 FROM timers WHERE due_at IS NOT NULL)")
	return state, err
}

func readSettings(ctx context.Context, from querier) (settings.Document, error) {
	document := settings.Defaults()
	stored, err := scalar[[]byte](ctx, from, "SELECT document FROM settings")
	if err == nil {
		err = json.Unmarshal(stored, &document)
	}
	return document, err
}

// ChangeSettings lets change alter the settings, and saves them with the event that it returns.
func (s *Store) ChangeSettings(ctx context.Context, change func(*settings.Document) (events.Event, error)) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		document, err := readSettings(ctx, tx)
		if err != nil {
			return err
		}
		if document.MQTT.URL == "" { // a new broker is not sent the events from before it was set
			if err := exec(ctx, tx, "UPDATE settings SET published = ("+lastEventID+")"); err != nil {
				return err
			}
		}
		event, err := change(&document)
		if err != nil {
			return err
		}
		encoded, err := json.Marshal(document)
		if err != nil {
			return err
		}
		if err := exec(ctx, tx, "UPDATE settings SET document = $1, revision = revision + 1", string(encoded)); err != nil {
			return err
		}
		return s.addEvent(ctx, tx, &event)
	})
}
