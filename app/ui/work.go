//go:build cgo

package ui

import (
	"context"
	"errors"
	"time"

	"fyne.io/fyne/v2"

	"mcpdesk/app/usage"
)

// onUI is the only way from another goroutine to a widget.
func (u *ui) onUI(update func()) {
	if u.ctx.Err() == nil {
		fyne.Do(update)
	}
}

// background runs work off the UI thread, and then what it returns on it.
func (u *ui) background(work func() (then func())) {
	u.working.Go(func() {
		if then := work(); then != nil {
			u.onUI(then)
		}
	})
}

type runningJob struct {
	cancel context.CancelFunc
	step   string
	began  time.Time
}

// job is background for what the user asked for: the status bar shows it, with Cancel, and its error
// is put in front of them. Asking again while it runs changes nothing.
func (u *ui) job(doing string, work func(context.Context) (then func(), err error)) {
	if u.jobs[doing] != nil {
		return
	}
	ctx, cancel := context.WithCancel(u.ctx)
	u.jobs[doing] = &runningJob{cancel: cancel, step: doing, began: time.Now()}
	u.statusBar.drawJobs()
	u.background(func() func() {
		defer cancel()
		then, err := work(ctx)
		cancelled := err != nil && ctx.Err() != nil || errors.Is(err, usage.ErrDeclined)
		return func() {
			delete(u.jobs, doing)
			u.statusBar.drawJobs()
			switch {
			case cancelled:
				u.say("Cancelled.", true)
			case err != nil:
				u.fail(doing+" failed", err)
			}
			if then != nil {
				then()
			}
		}
	})
}

// progressOf returns what a job calls, from its goroutine, to say how far it has come.
func (u *ui) progressOf(doing string) func(string) {
	return func(step string) {
		u.onUI(func() {
			if job := u.jobs[doing]; job != nil {
				job.step = step
				u.statusBar.drawJobs()
			}
		})
	}
}

// say shows how something ended, in the status bar and in the tray's menu.
func (u *ui) say(message string, ok bool) {
	u.lastResult = sentence(u.services.Home.ShortPath(message))
	u.statusBar.drawResult(u.lastResult, ok)
	if u.tray != nil {
		u.tray.draw()
	}
}

// announce is say for somebody who may not be looking at the window.
func (u *ui) announce(message string, ok bool) {
	u.say(message, ok)
	message = u.lastResult
	u.background(func() func() {
		if notify(message) {
			return nil
		}
		return func() {
			if u.services.Instance.InTray() {
				u.showWindow()
			}
		}
	})
}
