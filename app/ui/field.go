//go:build cgo

package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// settingEntry hands its text over when the user presses Enter or leaves it, not at every key.
type settingEntry struct {
	textField
	saved string
}

func newSettingEntry(save func(string)) *settingEntry {
	entry := &settingEntry{}
	entry.ExtendBaseWidget(entry)
	entry.OnSubmitted = func(value string) {
		if value != entry.saved {
			save(value)
		}
	}
	return entry
}

func (e *settingEntry) FocusLost() {
	e.Entry.FocusLost()
	e.OnSubmitted(e.Text)
}

// showSaved leaves what is being typed alone, unless the setting itself has changed.
func (e *settingEntry) showSaved(value string) {
	if value != e.saved {
		e.saved = value
		e.SetText(value)
	}
}

// textArea is a field of several lines that Tab can leave.
type textArea struct{ textField }

func newTextArea() *textArea {
	area := &textArea{}
	area.MultiLine = true
	area.Wrapping = fyne.TextWrap(fyne.TextTruncateClip) // wrapping a pasted line of 20 KB would take Fyne ten seconds
	area.ExtendBaseWidget(area)
	return area
}

func (*textArea) AcceptsTab() bool { return false }

// textField is an Entry that lets the window's keys through. Fyne gives a shortcut only to what has the focus.
type textField struct {
	widget.Entry
	// isNewlyFocused holds until a key is pressed in it.
	isNewlyFocused bool
}

func newField() *textField {
	field := &textField{Entry: widget.Entry{Wrapping: fyne.TextWrap(fyne.TextTruncateClip)}}
	field.ExtendBaseWidget(field)
	return field
}

func newFilledField(value string) *textField {
	field := newField()
	field.SetText(value)
	return field
}

func newSecretField() *textField {
	field := newField()
	field.Password = true
	return field
}

func (f *textField) TypedShortcut(shortcut fyne.Shortcut) {
	f.Entry.TypedShortcut(shortcut)
	for _, window := range fyne.CurrentApp().Driver().AllWindows() {
		if canvas, listens := window.Canvas().(fyne.Shortcutable); listens {
			canvas.TypedShortcut(shortcut)
		}
	}
}

func (f *textField) FocusGained() {
	f.isNewlyFocused = true
	f.Entry.FocusGained()
}

func (f *textField) TypedKey(key *fyne.KeyEvent) {
	f.isNewlyFocused = false
	submitsDialog := isEnter(key) && !f.MultiLine && f.OnSubmitted == nil
	if key.Name == fyne.KeyEscape || submitsDialog {
		passToWindow(key)
		return
	}
	f.Entry.TypedKey(key)
}

// TypedRune drops the space that pressed the button which opened the field's dialog.
func (f *textField) TypedRune(typed rune) {
	if typed != ' ' || !f.isNewlyFocused {
		f.Entry.TypedRune(typed)
	}
}
