//go:build cgo

package ui

import (
	"slices"

	"fyne.io/fyne/v2"
)

func (f *itemForm) hasFocus() bool {
	focused, isObject := f.window.Canvas().Focused().(fyne.CanvasObject)
	isFocused := func(control *formControl) bool { return control.widget == focused }
	return isObject && (focused == f.json || slices.ContainsFunc(f.fields.controls, isFocused))
}

func (f *itemForm) focus() {
	switch screen := f.window.Canvas(); {
	case f.asJSON.Checked:
		screen.Focus(f.json)
	case len(f.fields.controls) > 0:
		f.fields.focus(screen)
	default:
		screen.Focus(f.runButton)
	}
}

// followFocus keeps the field that is in use in sight. Fyne does not scroll to what Tab has reached.
func (f *itemForm) followFocus() {
	for i, control := range f.fields.controls {
		row := f.fields.content.Objects[i]
		switch field := control.widget.(type) {
		case *linesField:
			field.onUsed = func() { f.scrollTo(row) }
		case *choiceList:
			field.onFocus = func() { f.scrollTo(row) }
		}
	}
}

func (f *itemForm) scrollTo(row fyne.CanvasObject) {
	f.content.Refresh() // the row may have grown
	f.onResized()
	top := f.fields.content.Position().Y + row.Position().Y
	bottomInSight := top + row.Size().Height - f.scroll.Size().Height
	f.scroll.ScrollToOffset(fyne.NewPos(0, min(top, max(f.scroll.Offset.Y, bottomInSight))))
}
