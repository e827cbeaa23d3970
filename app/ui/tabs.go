//go:build cgo

package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
)

// tabStrip shows one of several parts. Unlike Fyne's own tabs, its buttons can be reached by keyboard.
type tabStrip struct {
	content    fyne.CanvasObject
	bar, stage *fyne.Container
	// onOpen, if it is not nil, follows each change of the part in front.
	onOpen func()
}

func newTabStrip() *tabStrip {
	t := &tabStrip{bar: container.NewHBox(), stage: container.NewStack()}
	top := container.NewVBox(t.bar, widget.NewSeparator())
	t.content = withTopFirst(top, t.stage)
	return t
}

// add returns what brings the part to the front. The first part starts there.
func (t *tabStrip) add(title string, part fyne.CanvasObject) (open func()) {
	button := newDialogButton(title, nil)
	button.Importance = widget.LowImportance
	button.OnTapped = func() {
		for _, other := range t.bar.Objects {
			other.(*dialogButton).Importance = widget.LowImportance
		}
		button.Importance = widget.MediumImportance
		t.bar.Refresh()
		show(t.stage, part)
		if t.onOpen != nil {
			t.onOpen()
		}
	}
	t.bar.Add(button)
	if len(t.bar.Objects) == 1 {
		button.OnTapped()
	}
	return button.OnTapped
}

func (t *tabStrip) isOpen(part fyne.CanvasObject) bool { return t.stage.Objects[0] == part }

// retitle changes the button of the part that was added at that place.
func (t *tabStrip) retitle(place int, title string) {
	if button := t.bar.Objects[place].(*dialogButton); button.Text != title {
		button.SetText(title)
		t.bar.Refresh()
	}
}

// contentWith is content, with controls at the end of the line of tabs.
func (t *tabStrip) contentWith(controls ...fyne.CanvasObject) fyne.CanvasObject {
	line := withTrailing(t.bar, container.NewHBox(controls...))
	return withTopFirst(container.NewVBox(line, widget.NewSeparator()), t.stage)
}
