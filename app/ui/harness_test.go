//go:build cgo

package ui

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/internal/apptest"
)

// testWindow is the whole window, with no display, over the real services of a temporary home.
type testWindow struct {
	apptest.User
	ui      *ui
	t       *testing.T
	updates chan func()
}

// queuedApp makes the test's goroutine the UI thread. Fyne's own test driver would run each update on the goroutine that sent it.
type queuedApp struct {
	fyne.App
	driver queuedDriver
}

func (a queuedApp) Driver() fyne.Driver { return a.driver }

type queuedDriver struct {
	fyne.Driver
	updates chan func()
}

func (d queuedDriver) DoFromGoroutine(update func(), _ bool) { d.updates <- update }

func openWindow(t *testing.T, user apptest.User) *testWindow {
	t.Helper()
	w := &testWindow{User: user, t: t, updates: make(chan func(), 10_000)}
	inner := test.NewApp()
	toolkit := queuedApp{App: inner, driver: queuedDriver{inner.Driver(), w.updates}}
	fyne.SetCurrentApp(toolkit)

	ctx, cancel := context.WithCancel(t.Context())
	w.ui = newUI(ctx, user.Services, toolkit)
	w.ui.work.spawn(func() { user.Watcher.Watch(ctx, w.ui.observer) })
	t.Cleanup(func() {
		cancel()
		w.ui.work.wait()
	})
	w.await("the first snapshot", func() bool { return w.ui.snapshot.Probe != "" })
	return w
}

// await lets the window work until the condition holds.
func (w *testWindow) await(what string, holds func() bool) {
	w.t.Helper()
	giveUp := time.After(30 * time.Second)
	for !holds() {
		select {
		case update := <-w.updates:
			update()
		case <-time.After(20 * time.Millisecond):
		case <-giveUp:
			w.t.Fatalf("gave up waiting for %s, with this on screen:\n%s", what, w.text())
		}
	}
}

// inSight lists what the topmost dialog shows, or else the window.
func (w *testWindow) inSight() []fyne.CanvasObject {
	screen := w.ui.window.Canvas()
	if dialog := screen.Overlays().Top(); dialog != nil {
		return visibleIn(dialog)
	}
	return visibleIn(screen.Content())
}

func visibleIn(object fyne.CanvasObject) []fyne.CanvasObject {
	if !object.Visible() {
		return nil
	}
	var children []fyne.CanvasObject
	switch object := object.(type) {
	case *widget.RichText: // its lines are cut to fit, so text reads its segments
	case *fyne.Container:
		children = object.Objects
	case fyne.Widget:
		children = test.WidgetRenderer(object).Objects()
	}
	found := []fyne.CanvasObject{object}
	for _, child := range children {
		found = append(found, visibleIn(child)...)
	}
	return found
}

// text is all that is in sight, with a bar between each two pieces.
func (w *testWindow) text() string {
	var pieces []string
	for _, object := range w.inSight() {
		switch object := object.(type) {
		case *widget.RichText:
			pieces = append(pieces, object.String())
		case *canvas.Text:
			pieces = append(pieces, object.Text)
		}
	}
	pieces = slices.DeleteFunc(pieces, func(piece string) bool { return piece == "" })
	return strings.Join(pieces, "|")
}

func (w *testWindow) awaitText(wanted ...string) {
	w.t.Helper()
	for _, each := range wanted {
		w.await(each, func() bool { return strings.Contains(w.text(), each) })
	}
}

func (w *testWindow) awaitNoText(unwanted string) {
	w.t.Helper()
	w.await("the end of "+unwanted, func() bool { return !strings.Contains(w.text(), unwanted) })
}

func nameOf(control fyne.CanvasObject) string {
	switch control := control.(type) {
	case *widget.Button:
		return control.Text
	case *dialogButton:
		return control.Text
	case *tickBox:
		return control.Text
	case *gridSpot:
		return control.label
	}
	return ""
}

// click waits for the control. Of several with the name, it takes the last.
func (w *testWindow) click(name string) {
	w.t.Helper()
	var control fyne.CanvasObject
	w.await("the control "+name, func() bool {
		for _, object := range slices.Backward(w.inSight()) {
			if nameOf(object) == name {
				control = object
				return true
			}
		}
		return false
	})
	control.(fyne.Tappable).Tapped(&fyne.PointEvent{Position: fyne.NewPos(gap, control.Size().Height/2)})
}

// press sends keys to whatever has the focus.
func (w *testWindow) press(keys ...fyne.KeyName) {
	for _, key := range keys {
		w.ui.window.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: key})
	}
}

// fillIn replaces the text of the field that has the focus.
func (w *testWindow) fillIn(text string) { w.ui.window.Canvas().Focused().(*textField).SetText(text) }

func (w *testWindow) awaitInFile(name, wanted string) {
	w.t.Helper()
	w.await(wanted+" in "+name, func() bool { return strings.Contains(w.Read(name), wanted) })
}
