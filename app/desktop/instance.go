package desktop

import (
	"os"
	"sync/atomic"

	"github.com/gofrs/flock"

	"mcpdesk/app/state"
)

// Instance is this process's claim to the one window and tray of a home folder.
type Instance struct {
	home   state.Home
	inTray atomic.Bool
}

// NewInstance claims nothing yet.
func NewInstance(home state.Home) *Instance { return &Instance{home: home} }

func (i *Instance) raisePath() string { return i.home.Path("run", "raise") }

// Claim makes this process the one with the window and tray, until release. If another has
// them already, release is nil, and that one is asked to raise its window, unless this one is InTray.
func (i *Instance) Claim() (release func(), err error) {
	if err := os.MkdirAll(i.home.Path("run"), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(i.home.Path("run", "window.lock"))
	isFirst, err := lock.TryLock()
	switch {
	case err != nil:
		return nil, err
	case isFirst:
		return func() { _ = lock.Close() }, nil
	case i.InTray():
		return nil, nil
	}
	return nil, os.WriteFile(i.raisePath(), nil, 0o600)
}

// InTray reports whether the window is hidden, or is to start so.
func (i *Instance) InTray() bool { return i.inTray.Load() }

// SetInTray notes that the window is hidden, so that the watch may look less often, or that it shows again.
func (i *Instance) SetInTray(hidden bool) {
	wasHidden := i.inTray.Swap(hidden)
	if wasHidden && !hidden {
		i.home.Changed.Send()
	}
}

// TakeRaiseRequest reports whether a second launch has asked for the window since the last call.
func (i *Instance) TakeRaiseRequest() bool { return os.Remove(i.raisePath()) == nil }
