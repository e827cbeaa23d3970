//go:build cgo

package ui

import (
	"fyne.io/fyne/v2"

	"mcpdesk/app"
)

// shell is what every page needs from the window. It offers no service: each page is given its own.
// Like everything on screen it belongs to the UI thread, and work is the way to and from that.
type shell struct {
	work      *worker
	jobs      *jobRunner
	window    *mainWindow
	dialogs   *dialogs
	status    *statusLine
	clipboard clipboard
	sidebar   *sidebar

	// snapshot is the one last drawn.
	snapshot app.Snapshot
	// shortPath abbreviates the user's home folder wherever it appears in a text.
	shortPath func(text string) string
}

// clipboard is the desktop's clipboard.
type clipboard struct {
	system fyne.Clipboard
	status *statusLine
}

// copy tells the user what it has copied.
func (c clipboard) copy(content, what string) {
	c.copyQuietly(content)
	c.status.announce("Copied "+what+" to the clipboard.", true)
}

func (c clipboard) copyQuietly(content string) { c.system.SetContent(content) }

// choice is a dialog's Copy button.
func (c clipboard) choice(content, what string) choice {
	return choice{"Copy", func() { c.copy(content, what) }}
}
