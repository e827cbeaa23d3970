//go:build cgo

package ui

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// linesField is a field that grows with its lines. Enter goes to the window, and Shift+Enter makes a new line.
type linesField struct {
	textArea
	// onUsed, if it is not nil, follows its getting the focus, and each change of its height.
	onUsed func()
	// isOneLine makes Shift+Enter the same as Enter.
	isOneLine bool

	rows        int
	isShiftHeld bool
}

func newLinesField(fewestRows int) *linesField {
	const mostRows = 12
	field := &linesField{rows: fewestRows}
	field.MultiLine = true
	field.Wrapping = fyne.TextWrap(fyne.TextTruncateClip)
	field.ExtendBaseWidget(field)
	field.SetMinRowsVisible(fewestRows)
	field.OnChanged = func(typed string) {
		lines := strings.Count(typed, "\n") + 1
		if rows := max(fewestRows, min(lines, mostRows)); rows != field.rows {
			field.rows = rows
			field.SetMinRowsVisible(rows)
			field.noteUse()
		}
	}
	return field
}

func (f *linesField) noteUse() {
	if f.onUsed != nil {
		f.onUsed()
	}
}

func (f *linesField) FocusGained() {
	f.textArea.FocusGained()
	f.noteUse()
}

func isShift(key *fyne.KeyEvent) bool {
	return key.Name == desktop.KeyShiftLeft || key.Name == desktop.KeyShiftRight
}

func (f *linesField) KeyDown(key *fyne.KeyEvent) {
	if isShift(key) {
		f.isShiftHeld = true
	}
	f.textArea.KeyDown(key)
}

func (f *linesField) KeyUp(key *fyne.KeyEvent) {
	if isShift(key) {
		f.isShiftHeld = false
	}
	f.textArea.KeyUp(key)
}

// FocusLost forgets Shift, as after Shift+Tab its release goes to another control.
func (f *linesField) FocusLost() {
	f.isShiftHeld = false
	f.textArea.FocusLost()
}

func (f *linesField) TypedKey(key *fyne.KeyEvent) {
	if isEnter(key) && (f.isOneLine || !f.isShiftHeld) {
		passToWindow(key)
		return
	}
	f.textArea.TypedKey(key)
}
