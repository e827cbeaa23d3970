//go:build cgo

package ui

import (
	"fyne.io/fyne/v2"

	"mcpdesk/app"
	"mcpdesk/diagnose"
)

// observer carries what the app notices over to the UI thread, and redraws what shows it.
type observer struct {
	*shell
	setTheme func(fyne.Theme)
	operator *operator
	warnings *warnings
	banner   *banner
	tray     *tray // nil where the desktop can have none
}

func (o *observer) Changed(snapshot app.Snapshot) {
	o.work.onUI(func() { o.draw(snapshot) })
}

func (o *observer) Acted(message string, ok bool) {
	o.work.onUI(func() { o.status.announce(message, ok) })
}

func (o *observer) Raise() { o.work.onUI(o.window.raise) }

func (o *observer) SplitStore(check *diagnose.Check) {
	o.work.onUI(func() {
		o.warnings.setSplitStore(check)
		o.drawOverallState()
	})
}

func (o *observer) draw(snapshot app.Snapshot) {
	before := o.snapshot
	if snapshot.Settings.Theme != before.Settings.Theme {
		o.setTheme(newTheme(snapshot.Settings.Theme))
	}
	o.snapshot = snapshot
	o.sidebar.drawPages(snapshot)
	o.operator.follow(snapshot)
	o.sidebar.draw(snapshot.Settings)
	o.drawOverallState()
	o.warnings.announceDrift(before.Drift, snapshot.Drift)
}

// drawOverallState redraws what is over every page, and the tray.
func (o *observer) drawOverallState() {
	o.banner.draw()
	if o.tray != nil {
		o.tray.draw()
	}
}
