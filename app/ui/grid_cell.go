//go:build cgo

package ui

import (
	"image/color"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/servers/grid"
	"mcpdesk/diagnose"
)

// gridSpot is a place in the grid that can be clicked, or reached by the grid's cursor. It takes no focus of its own.
type gridSpot struct {
	widget.BaseWidget
	content fyne.CanvasObject
	// label is such as "notes in Cursor".
	label    string
	onTapped func()
	onHover  func(isOver bool) // may be nil

	hasCursor, isChosen, isHovered bool
}

func newGridSpot(content fyne.CanvasObject) *gridSpot {
	spot := &gridSpot{content: content}
	spot.ExtendBaseWidget(spot)
	return spot
}

func (s *gridSpot) Tapped(*fyne.PointEvent) { s.onTapped() }

func (*gridSpot) Cursor() desktop.Cursor { return desktop.PointerCursor }

func (s *gridSpot) MouseIn(*desktop.MouseEvent) { s.hover(true) }

func (*gridSpot) MouseMoved(*desktop.MouseEvent) {}

func (s *gridSpot) MouseOut() { s.hover(false) }

func (s *gridSpot) hover(isOver bool) {
	s.isHovered = isOver
	s.Refresh()
	if s.onHover != nil {
		s.onHover(isOver)
	}
}

func (s *gridSpot) CreateRenderer() fyne.WidgetRenderer {
	highlight := &canvas.Rectangle{CornerRadius: 6, StrokeWidth: 1.5}
	body := container.NewStack(highlight, container.New(centredLine{}, s.content))
	return newPainter(body, func() {
		highlight.FillColor = color.Transparent
		highlight.StrokeColor = color.Transparent
		if s.isHovered {
			highlight.FillColor = theme.Color(theme.ColorNameHover)
		}
		if s.isChosen {
			highlight.FillColor = theme.Color(theme.ColorNameSelection)
		}
		if s.hasCursor {
			highlight.StrokeColor = theme.Color(theme.ColorNamePrimary)
		}
	})
}

// centredLine gives its object the whole width, and centres it vertically even if it is taller than the line.
type centredLine struct{}

func (centredLine) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (centredLine) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	height := objects[0].MinSize().Height
	objects[0].Resize(fyne.NewSize(size.Width, height))
	objects[0].Move(fyne.NewPos(0, (size.Height-height)/2))
}

// cellFace draws an entry: its switch, its health, whether it is watched or differs, and when it was last checked.
type cellFace struct {
	widget.BaseWidget
	cell     grid.Cell
	hasEntry bool
	// isUnknown says that the editor's file cannot be read, so that it may well have the server.
	isUnknown bool
	showsTime bool
}

func newCellFace() *cellFace {
	face := &cellFace{}
	face.ExtendBaseWidget(face)
	return face
}

func (*cellFace) MinSize() fyne.Size { return fyne.NewSize(narrowestColumn, 16) }

func (f *cellFace) CreateRenderer() fyne.WidgetRenderer {
	parts := cellParts{
		toggle:  newSwitchFace(),
		watched: widget.NewIcon(theme.NewPrimaryThemedResource(theme.VisibilityIcon())),
		absent:  &widget.Icon{},
		health:  &widget.Icon{},
		differs: &canvas.Text{Text: differsMark, TextSize: 14, TextStyle: fyne.TextStyle{Bold: true}},
		time:    &canvas.Text{TextSize: 12},
	}
	place(parts.toggle, 0, 0, 35, 16)
	place(parts.absent, 13, 0, 16, 16)
	place(parts.health, 40, 0, 16, 16)
	place(parts.watched, 58, 1, 14, 14)
	body := container.NewWithoutLayout(parts.toggle, parts.absent, parts.health, parts.watched, parts.time, parts.differs)
	return newPainter(body, func() {
		parts.paintSwitch(f)
		parts.paintHealth(f)
	})
}

func place(object fyne.CanvasObject, x, y, width, height float32) {
	object.Move(fyne.NewPos(x, y))
	object.Resize(fyne.NewSize(width, height))
}

type cellParts struct {
	toggle                  *switchFace
	absent, health, watched *widget.Icon
	time, differs           *canvas.Text
}

func (p cellParts) paintSwitch(face *cellFace) {
	p.toggle.isOn = face.cell.Enabled
	reveal(p.toggle, face.hasEntry)
	reveal(p.absent, !face.hasEntry)
	p.absent.Resource = theme.NewDisabledResource(theme.ContentAddIcon())
	if face.isUnknown {
		p.absent.Resource = theme.NewDisabledResource(theme.QuestionIcon())
	}
}

func (p cellParts) paintHealth(face *cellFace) {
	health := face.cell.Health
	isKnown := face.cell.Enabled && health.Status != diagnose.Skip
	reveal(p.health, isKnown)
	p.health.Resource = statusIcon(health.Status)

	var x float32 = 59
	reveal(p.watched, face.cell.Watched)
	if face.cell.Watched {
		x += 15
	}

	p.time.Text = ""
	hasBothMarks := face.cell.Watched && face.cell.Differs // and so no room for the time
	if isKnown && face.showsTime && !hasBothMarks && !health.CheckedAt.IsZero() {
		p.time.Text = shortTime(health.CheckedAt)
	}
	p.time.Color = theme.Color(colorMuted)
	place(p.time, x, 0, 40, 16)

	reveal(p.differs, face.cell.Differs)
	p.differs.Color = theme.Color(theme.ColorNameWarning)
	place(p.differs, x+2+p.time.MinSize().Width, 0, 12, 16)
}

const differsMark = "≠"

// describeHealth is a cell's state in a sentence, with the time of its last real check.
func describeHealth(cell grid.Cell) string {
	switch {
	case !cell.Enabled:
		return "Switched off."
	case cell.Health.CheckedAt.IsZero():
		return sentence(cell.Health.Title)
	}
	return cell.Health.Title + ", as checked " + moment(cell.Health.CheckedAt) + "."
}

func describeWatch(cell grid.Cell) string {
	if !cell.Watched {
		return ""
	}
	return "It is watched."
}

func describeDifferences(cell grid.Cell) string {
	if len(cell.Differences) == 0 {
		return ""
	}
	return "It differs in " + strings.Join(cell.Differences, ", ") + "."
}
