//go:build cgo

package ui

import (
	"context"
	"sync"

	"fyne.io/fyne/v2"
)

// worker is the one way to and from the UI thread.
type worker struct {
	ctx     context.Context //nolint:containedctx // ends all work when the app quits
	running sync.WaitGroup
}

// onUI is the only way from another goroutine to a widget.
func (w *worker) onUI(update func()) {
	if w.ctx.Err() == nil {
		fyne.Do(update)
	}
}

// background runs work off the UI thread, and then what it returns on it.
func (w *worker) background(work func() (then func())) {
	w.spawn(func() {
		if then := work(); then != nil {
			w.onUI(then)
		}
	})
}

// spawn runs work that has nothing to draw afterwards. The app waits for it before it exits.
func (w *worker) spawn(work func()) { w.running.Go(work) }

func (w *worker) wait() { w.running.Wait() }
