package app

import (
	"context"
	"os"
	"strings"
	"time"

	"mcpdesk/diagnose"
	"mcpdesk/diagnose/probe"
)

// served is what only the server knows of the set-up.
type served struct {
	authMode  string
	clients   []probe.Client
	endedKeys string // the ids of those that are revoked or have expired
}

// askServer asks the background server, or else a stdio child. Before there is a store it asks nobody, so as to make none.
func (a *App) askServer(ctx context.Context, s setup) (known served, err error) {
	if _, err := os.Stat(a.StorePath()); os.IsNotExist(err) {
		return served{authMode: authOff}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	err = talkTo(ctx, s.admin, func(ctx context.Context, session *probe.Session) error {
		identity, err := session.Describe(ctx)
		if known.authMode = identity.AuthMode; err == nil {
			known.clients, _ = session.Clients(ctx) // an admin may have switched run_query off
			ended, _ := session.EndedKeys(ctx)
			known.endedKeys = strings.Join(ended, " ")
		}
		return err
	})
	return known, err
}

func (k served) addTo(snapshot *Snapshot) {
	snapshot.Settings.AuthMode, snapshot.AuthMode = k.authMode, k.authMode
	for i := range snapshot.Editors {
		editor := &snapshot.Editors[i]
		editor.LastSeen, editor.LastCall = diagnose.LastHeardOf(editor.ID, k.clients)
	}
}

// Status is a Snapshot with what only the server knows: the auth mode, and when each editor last called.
func (a *App) Status(ctx context.Context) Snapshot {
	snapshot, s := a.look(ctx, a.lookAtContainer)
	known, _ := a.askServer(ctx, s) // Diagnose says why a server does not answer
	known.addTo(&snapshot)
	snapshot.Drift = a.drift(ctx, snapshot, s, known)
	return snapshot
}

// AuthMode asks the server for the stored mode.
func (a *App) AuthMode(ctx context.Context) (string, error) {
	s, err := a.observe(ctx)
	if err != nil {
		return "", err
	}
	known, err := a.askServer(ctx, s)
	return known.authMode, err
}

// setAuthMode changes the stored mode. It first makes a key if there is none, so that stdio entries keep working.
func (a *App) setAuthMode(ctx context.Context, mode string) (madeKey bool, err error) {
	s, err := a.observe(ctx)
	if madeKey = mode != authOff && s.settings.APIKey == ""; err == nil && madeKey {
		_, err = a.Set(ctx, apiKeyKey, Generate)
	}
	if err != nil {
		return false, err
	}
	return madeKey, talkTo(ctx, s.admin, func(ctx context.Context, session *probe.Session) error {
		return session.Call(ctx, "update_settings", struct {
			AuthMode string `json:"authMode"`
		}{mode}, &struct{}{})
	})
}
