//go:build cgo

package ui

import (
	"mcpdesk/app"
	"mcpdesk/diagnose"
)

// observer carries what the app notices over to the UI thread.
type observer struct{ *ui }

func (o observer) Changed(snapshot app.Snapshot) { o.onUI(func() { o.draw(snapshot) }) }

func (o observer) Acted(message string, ok bool) { o.onUI(func() { o.announce(message, ok) }) }

func (o observer) Raise() { o.onUI(o.showWindow) }

func (o observer) SplitStore(finding *diagnose.Check) {
	o.onUI(func() {
		if o.splitStore = finding; finding != nil {
			o.announce(splitStoreWarning+".", false)
		} else if o.lastResult == splitStoreWarning+"." {
			o.say("The warning about stores no longer applies.", true)
		}
		o.drawState()
	})
}
