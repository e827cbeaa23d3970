//go:build cgo

package ui

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"

	"mcpdesk/app/workbench"
)

func (w *testWindow) bench() *benchServer { return w.ui.pages.workbench.server }

// pick takes the first item of the open menu that has the words in its label.
func (w *testWindow) pick(words string) {
	w.t.Helper()
	hasWords := func(object fyne.CanvasObject) bool {
		label, isText := object.(*canvas.Text)
		return isText && strings.Contains(label.Text, words)
	}
	var item fyne.Tappable
	w.await("the menu's item "+words, func() bool {
		if w.ui.window.Canvas().Overlays().Top() == nil {
			return false
		}
		for _, object := range w.inSight() {
			if tappable, isTappable := object.(fyne.Tappable); isTappable {
				item = tappable
			} else if hasWords(object) {
				return true
			}
		}
		return false
	})
	item.Tapped(&fyne.PointEvent{})
}

// connectTo types a command into the Workbench.
func (w *testWindow) connectTo(command string) {
	w.t.Helper()
	w.click("Workbench")
	w.click("Connect")
	w.pick("A command or a URL…")
	w.fillIn(command)
	w.press(fyne.KeyReturn)
}

// typeArgument leaves the focus in the field.
func (w *testWindow) typeArgument(name, value string) {
	w.t.Helper()
	controls := w.bench().browser.form.fields.controls
	place := slices.IndexFunc(controls, func(control *formControl) bool { return control.name == name })
	if place < 0 {
		w.t.Fatalf("there is no field %s in:\n%s", name, w.text())
	}
	w.ui.window.Canvas().Focus(controls[place].widget.(fyne.Focusable))
	controls[place].set(value)
}

func (w *testWindow) pressRestartInField() {
	shortcut := &desktop.CustomShortcut{KeyName: fyne.KeyR, Modifier: fyne.KeyModifierShortcutDefault}
	w.ui.window.Canvas().Focused().(fyne.Shortcutable).TypedShortcut(shortcut)
}

// awaitRun returns the run that start leads to, once the page shows how it ended.
func (w *testWindow) awaitRun(start func()) workbench.Run {
	w.t.Helper()
	newest := 0
	if runs := w.bench().connection.View().Runs; len(runs) > 0 {
		newest = runs[0].Number
	}
	start()
	panel := w.bench().runs
	w.await("the end of the run", func() bool { return panel.shown.Number > newest && panel.shown.IsDone })
	return panel.shown
}
