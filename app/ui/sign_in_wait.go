//go:build cgo

package ui

import (
	"strings"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/runtime/oauth"
)

// signInWait is the dialog that is open while the user signs in in a browser.
type signInWait struct {
	*shell
	// pasted gets each address that the user pastes.
	pasted chan string

	box  dialog.Dialog // nil until it is opened
	hint *widget.RichText
}

// open shows the address at which to sign in. browserErr, if it is not nil, says why no browser was opened.
func (w *signInWait) open(server, address string, browserErr error, choices ...choice) {
	lead := "Sign in in your browser, and then come back here. If no tab has opened, copy this address into one."
	if browserErr != nil {
		lead = "No browser was opened: " + browserErr.Error() + ". Copy this address into any browser, and sign in."
	}
	copyAddress := newDialogButton("Copy", func() { w.clipboard.copy(address, "the address") })

	field := newField()
	field.PlaceHolder = "The address that the browser ends at"
	field.OnSubmitted = w.send
	finish := newDialogButton("Finish", func() { w.send(field.Text) })
	hint := "A browser on another machine ends at a page that does not load. Paste that page's address here."
	if !oauth.ComesBack(address) {
		hint = "The browser then goes to your redirect, which is not on this machine. Paste that page's address here."
	}
	w.hint = text(caption(hint))

	body := container.NewVBox(
		text(plain(lead)),
		withTrailing(oneLine(code(flat(address))), copyAddress),
		widget.NewSeparator(),
		w.hint,
		withTrailing(field, finish))
	w.box = w.dialogs.open("Signing in to "+shortTitle(server), reportWidth, body, choices...)
	w.window.Canvas().Focus(field)
}

func (w *signInWait) send(address string) {
	if strings.TrimSpace(address) == "" {
		return
	}
	select {
	case w.pasted <- address:
	default: // the last one has not been read yet
	}
}

func (w *signInWait) refusePasted() {
	setText(w.hint, errorCaption("That is not the address of this sign-in. Paste the whole of the one that your browser ends at."))
}

func (w *signInWait) close() {
	if w.box != nil {
		w.box.Hide()
	}
}
