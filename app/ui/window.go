//go:build cgo

package ui

import (
	"runtime/debug"
	"time"

	"fyne.io/fyne/v2"

	"mcpdesk/app/desktop"
)

var windowSize = fyne.NewSize(900, 600)

// mainWindow is the app's only window, which may be hidden in the tray.
type mainWindow struct {
	fyne.Window
	work     *worker
	instance *desktop.Instance
	hasTray  bool
}

func (w *mainWindow) inTray() bool { return w.instance.InTray() }

func (w *mainWindow) raise() {
	w.instance.SetInTray(false)
	w.Show()
	w.RequestFocus()
}

func (w *mainWindow) hideInTray() {
	w.instance.SetInTray(true)
	w.Hide()
	w.work.spawn(debug.FreeOSMemory)
}

// hideOrQuit hides the window if the tray can bring it back, and otherwise calls quit.
func (w *mainWindow) hideOrQuit(quit func()) {
	w.work.background(func() func() {
		if w.hasTray && trayIsShown() {
			return w.hideInTray
		}
		return quit
	})
}

// raiseUnlessTrayAppears gives the panel time to come up at login. If none does, only the window can reach the user.
func (w *mainWindow) raiseUnlessTrayAppears() {
	w.work.background(func() func() {
		for range 20 {
			if trayIsShown() {
				return nil
			}
			select {
			case <-w.work.ctx.Done():
				return nil
			case <-time.After(time.Second / 2):
			}
		}
		return w.raise
	})
}
