package app

import (
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

func (a *App) raisePath() string { return filepath.Join(a.home, "run", "raise") }

// ClaimWindow makes this process the one with the window and tray, until release. If another has
// them already, release is nil, and that one is asked to raise its window, unless this one is InTray.
func (a *App) ClaimWindow() (release func(), err error) {
	folder := filepath.Dir(a.raisePath())
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(folder, "window.lock"))
	first, err := lock.TryLock()
	switch {
	case err != nil:
		return nil, err
	case first:
		return func() { _ = lock.Close() }, nil
	}
	if a.InTray() {
		return nil, nil
	}
	return nil, os.WriteFile(a.raisePath(), nil, 0o600)
}

// InTray reports whether the window is hidden, or is to start so.
func (a *App) InTray() bool { return a.inTray.Load() }

// SetInTray notes that the window is hidden, so that Watch may look less often, or that it shows again.
func (a *App) SetInTray(hidden bool) {
	if a.inTray.Swap(hidden) && !hidden {
		a.changed()
	}
}

func (a *App) takeRaiseRequest() bool { return os.Remove(a.raisePath()) == nil }
