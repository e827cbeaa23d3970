//go:build cgo

package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// Fyne gives a key only to what has the focus. The controls here pass Escape and Enter on to the window, for its dialogs.

func isEnter(key *fyne.KeyEvent) bool { return key.Name == fyne.KeyReturn || key.Name == fyne.KeyEnter }

// passToWindow hands over a key as if nothing had the focus.
func passToWindow(key *fyne.KeyEvent) {
	for _, window := range fyne.CurrentApp().Driver().AllWindows() {
		if handle := window.Canvas().OnTypedKey(); handle != nil {
			handle(key)
		}
	}
}

// addShortcut calls act for the key with Ctrl, or with Command on macOS.
func addShortcut(screen fyne.Canvas, key fyne.KeyName, act func()) {
	shortcut := &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault}
	screen.AddShortcut(shortcut, func(fyne.Shortcut) { act() })
}

// addShiftedShortcut is addShortcut with Shift held too.
func addShiftedShortcut(screen fyne.Canvas, key fyne.KeyName, act func()) {
	shortcut := &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault | fyne.KeyModifierShift}
	screen.AddShortcut(shortcut, func(fyne.Shortcut) { act() })
}

// dialogButton acts when Space is released. Any sooner, and the space would be typed into whatever has the focus next.
type dialogButton struct {
	widget.Button
	isHeld bool
}

func newDialogButton(label string, tapped func()) *dialogButton {
	button := &dialogButton{Button: widget.Button{Text: label, OnTapped: tapped}}
	button.ExtendBaseWidget(button)
	return button
}

func (b *dialogButton) KeyDown(key *fyne.KeyEvent) { b.isHeld = key.Name == fyne.KeySpace }

func (b *dialogButton) KeyUp(key *fyne.KeyEvent) {
	if b.isHeld && key.Name == fyne.KeySpace {
		b.isHeld = false
		b.Tapped(nil)
	}
}

func (b *dialogButton) TypedKey(key *fyne.KeyEvent) {
	if isEnter(key) {
		b.Tapped(nil)
		return
	}
	passToWindow(key)
}

// tickBox is a Check that may stand in a dialog.
type tickBox struct{ widget.Check }

func newTickBox(label string, isTicked bool) *tickBox {
	box := &tickBox{widget.Check{Text: label, Checked: isTicked}}
	box.ExtendBaseWidget(box)
	return box
}

func (*tickBox) TypedKey(key *fyne.KeyEvent) { passToWindow(key) }

// dropDown is a Select that may stand in a dialog.
type dropDown struct{ widget.Select }

func newDropDown(options []string) *dropDown {
	list := &dropDown{widget.Select{Options: options}}
	list.ExtendBaseWidget(list)
	return list
}

func (d *dropDown) TypedKey(key *fyne.KeyEvent) {
	d.Select.TypedKey(key)
	passToWindow(key)
}
