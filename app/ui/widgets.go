//go:build cgo

package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/diagnose"
)

// surface is a raised background that follows the theme.
type surface struct {
	widget.BaseWidget
	outlined bool
}

func (s *surface) CreateRenderer() fyne.WidgetRenderer {
	shape := &canvas.Rectangle{}
	if s.outlined {
		shape.CornerRadius = 8
		shape.StrokeWidth = 1
	}
	return newPainter(shape, func() {
		shape.FillColor = theme.Color(colorCard)
		shape.StrokeColor = theme.Color(theme.ColorNameSeparator)
	})
}

// painter is the renderer of a widget whose colours or parts follow its state and the theme.
type painter struct {
	fyne.WidgetRenderer
	paint func()
}

func newPainter(body fyne.CanvasObject, paint func()) fyne.WidgetRenderer {
	paint()
	return painter{widget.NewSimpleRenderer(body), paint}
}

func (p painter) Refresh() {
	p.paint()
	p.WidgetRenderer.Refresh()
}

func onSurface(outlined bool, content fyne.CanvasObject) *fyne.Container {
	background := &surface{outlined: outlined}
	background.ExtendBaseWidget(background)
	return container.NewStack(background, content)
}

func card(content fyne.CanvasObject) *fyne.Container {
	return onSurface(true, padded(gap/2, gap*2/3, content))
}

func emptyState(title, hint string) fyne.CanvasObject {
	lines := []*widget.TextSegment{strong(title), caption(hint)}
	for _, line := range lines {
		line.Style.Alignment = fyne.TextAlignCenter
	}
	return container.NewVBox(layout.NewSpacer(), text(lines...), layout.NewSpacer())
}

func statusIcon(status diagnose.Status) fyne.Resource {
	switch status {
	case diagnose.Pass:
		return theme.NewSuccessThemedResource(theme.ConfirmIcon())
	case diagnose.Warn:
		return theme.NewWarningThemedResource(theme.WarningIcon())
	case diagnose.Fail:
		return theme.NewErrorThemedResource(theme.ErrorIcon())
	default:
		return theme.NewDisabledResource(theme.ContentRemoveIcon())
	}
}

// finding is a row of a report: a status, its text, and perhaps something to do about it.
func finding(status diagnose.Status, body fyne.CanvasObject, actions ...fyne.CanvasObject) fyne.CanvasObject {
	return besideIcon(statusIcon(status), withTrailing(body, middle(actions...)))
}

func besideIcon(resource fyne.Resource, body fyne.CanvasObject) fyne.CanvasObject {
	icon := container.NewVBox(padded(gap/2, 0, widget.NewIcon(resource)))
	return container.NewBorder(nil, nil, icon, nil, body)
}

// fold is a button that shows or hides more beneath it, which is built only when it is shown. page is laid out again then.
func fold(title string, page fyne.CanvasObject, build func() fyne.CanvasObject) fyne.CanvasObject {
	button := quietButton(title, nil)
	button.Icon = foldIcon(false)
	button.Alignment = widget.ButtonAlignLeading
	box := tight(button)
	button.OnTapped = func() {
		if isOpen := len(box.Objects) > 1; isOpen {
			box.Objects = box.Objects[:1]
		} else {
			box.Objects = append(box.Objects, build())
		}
		button.Icon = foldIcon(len(box.Objects) > 1)
		refreshWrapped(page)
	}
	return box
}

func foldIcon(isOpen bool) fyne.Resource {
	if isOpen {
		return theme.MenuDropDownIcon()
	}
	return theme.MenuExpandIcon()
}

func primaryButton(label string, icon fyne.Resource, tapped func()) *widget.Button {
	button := widget.NewButtonWithIcon(label, icon, tapped)
	button.Importance = widget.HighImportance
	return button
}

// backButton leads from a page that is open in the grid's place to the grid.
func backButton(leave func()) *dialogButton {
	button := newDialogButton("All servers", leave)
	button.Icon = theme.NavigateBackIcon()
	return button
}

func quietButton(label string, tapped func()) *widget.Button {
	return &widget.Button{Text: label, Importance: widget.LowImportance, OnTapped: tapped}
}

// fieldLabel is the title to the left of a field.
func fieldLabel(title string) fyne.CanvasObject { return oneLine(plain(title)) }

// blankCell is a list's cell before it has been given a row.
func blankCell() fyne.CanvasObject { return oneLine(plain(" ")) }

// setCells fills the first cells of a list's row.
func setCells(row fyne.CanvasObject, lines ...*widget.TextSegment) {
	cells := row.(*fyne.Container).Objects
	for i, line := range lines {
		setText(cells[i].(*widget.RichText), line)
	}
}

func enable(control fyne.Disableable, enabled bool) {
	if enabled {
		control.Enable()
	} else {
		control.Disable()
	}
}

func reveal(object fyne.CanvasObject, visible bool) {
	if visible {
		object.Show()
	} else {
		object.Hide()
	}
}

// newOnOff is a tick box whose label says how it stands. show sets it, without calling changed.
func newOnOff(changed func(on bool)) (box *tickBox, show func(on bool)) {
	box = newTickBox("Off", false)
	show = func(on bool) {
		box.Checked = on
		box.Text = "Off"
		if on {
			box.Text = "On"
		}
		box.Refresh()
	}
	box.OnChanged = func(on bool) {
		show(on)
		changed(on)
	}
	return box, show
}
