//go:build cgo

package ui

import (
	"slices"

	"fyne.io/fyne/v2"
)

func (t *table[T]) indexOf(key string) int {
	return slices.IndexFunc(t.items, func(item T) bool { return item.key() == key })
}

func (t *table[T]) chosen() (item T, found bool) {
	index := t.indexOf(t.chosenKey)
	if index < 0 {
		return item, false
	}
	return t.items[index], true
}

func (t *table[T]) choose(item T) {
	t.chosenKey = item.key()
	if t.onChosen != nil {
		t.onChosen(item) // first, as it may make the list shorter
	}
	t.list.ScrollTo(t.indexOf(t.chosenKey))
}

func (t *table[T]) unchoose() {
	t.chosenKey = ""
	t.focus()
	t.list.Refresh()
}

func (t *table[T]) focus() {
	if screen := fyne.CurrentApp().Driver().CanvasForObject(t.list); screen != nil {
		screen.Focus(t.list)
	}
}

func (t *table[T]) click(item T, isPress bool) {
	t.focus()
	t.choose(item)
	if isPress {
		t.press(item)
	}
}

func (t *table[T]) press(item T) {
	if t.onPressed != nil {
		t.onPressed(item)
	}
}

func (t *table[T]) setFocus(hasFocus bool) {
	t.hasFocus = hasFocus
	t.list.Refresh()
}

func (t *table[T]) typedKey(key *fyne.KeyEvent) {
	if len(t.items) == 0 {
		return
	}
	at := t.indexOf(t.chosenKey)
	if key.Name == fyne.KeySpace || isEnter(key) {
		item := t.items[max(0, at)]
		t.choose(item)
		t.press(item)
	} else if moved := rowsMovedBy(key, len(t.items)); moved != 0 {
		t.choose(t.items[max(0, min(at+moved, len(t.items)-1))])
	}
}

// rowsMovedBy is how far a key moves down a list of so many rows. It is 0 for any other key.
func rowsMovedBy(key *fyne.KeyEvent, length int) int {
	const rowsInPage = 10
	switch key.Name {
	case fyne.KeyUp:
		return -1
	case fyne.KeyDown:
		return 1
	case fyne.KeyPageUp:
		return -rowsInPage
	case fyne.KeyPageDown:
		return rowsInPage
	case fyne.KeyHome:
		return -length
	case fyne.KeyEnd:
		return length
	}
	return 0
}
