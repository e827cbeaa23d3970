//go:build cgo

package ui

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/servers/grid"
)

const (
	titlesHeight    = 40
	gridRowHeight   = 22
	narrowestName   = 186
	narrowestColumn = 84
	widestColumn    = 128
	// roomyColumn has room for an editor's name on one line, and for the time of a check.
	roomyColumn = 116
)

// editorsInSight is the editors that are in sight. As a layout, it gives the name what they leave of a row.
type editorsInSight struct {
	first, count int
	width        float32
}

// fit shows as many of the editors as there is room for.
func (c *editorsInSight) fit(editors int, rowWidth float32) {
	room := rowWidth - narrowestName
	c.count = min(editors, max(1, int(room/narrowestColumn)))
	c.width = max(narrowestColumn, min(widestColumn, room/float32(max(1, c.count))))
	c.first = max(0, min(c.first, editors-c.count))
}

func (*editorsInSight) MinSize([]fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(narrowestName+narrowestColumn, gridRowHeight)
}

func (c *editorsInSight) Layout(cells []fyne.CanvasObject, size fyne.Size) {
	const widestName = 320
	nameWidth := min(widestName, size.Width-float32(c.count)*c.width)
	if len(cells) == 0 {
		return
	}
	place(cells[0], 0, 0, nameWidth, size.Height)
	for i, cell := range cells[1:] {
		place(cell, nameWidth+float32(i)*c.width, 0, c.width, size.Height)
	}
}

// gridRow is the widgets of one line. The list reuses it for whichever server scrolls into sight.
type gridRow struct {
	widget.BaseWidget
	line         *fyne.Container
	name, tokens *widget.RichText
}

func newGridRow(columns *editorsInSight) *gridRow {
	row := &gridRow{name: oneLine(), tokens: widget.NewRichText()}
	row.line = container.New(columns, newGridSpot(withTrailing(row.name, container.NewCenter(row.tokens))))
	row.ExtendBaseWidget(row)
	return row
}

func (r *gridRow) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(r.line) }

// drawName puts the server's tokens after its name, where they are known.
func (r *gridRow) drawName(server grid.Row) {
	setText(r.name, strong(flat(server.Name)))
	if server.Cost == nil {
		setText(r.tokens)
	} else {
		setText(r.tokens, caption(shortTokens(server.Cost.Tokens)))
	}
}

// spots gives the name's spot, and that many cells.
func (r *gridRow) spots(count int) (name *gridSpot, cells []*gridSpot) {
	for len(r.line.Objects) <= count {
		r.line.Objects = append(r.line.Objects, newGridSpot(newCellFace()))
	}
	r.line.Objects = r.line.Objects[:count+1]
	for _, object := range r.line.Objects[1:] {
		cells = append(cells, object.(*gridSpot))
	}
	return r.line.Objects[0].(*gridSpot), cells
}

// columnTitle is an editor's name. It is red if the editor's file cannot be read.
func columnTitle(editor grid.Column, isRoomy bool) fyne.CanvasObject {
	style := caption
	name := editor.Name
	if editor.Problem != "" {
		style = errorCaption
		name += " (!)"
	}
	lastSpace := strings.LastIndex(editor.Name, " ")
	if isRoomy || lastSpace < 0 || len(name) <= len("VS Code") {
		return oneLine(style(name))
	}
	return oneLine(style(name[:lastSpace]), style(name[lastSpace+1:]))
}

// gridList is a list whose keys and focus belong to its owner, which has a cursor of its own.
type gridList struct {
	widget.List
	onKey   func(*fyne.KeyEvent)
	onFocus func(hasFocus bool)
}

func (l *gridList) TypedKey(key *fyne.KeyEvent) { l.onKey(key) }

func (l *gridList) FocusGained() { l.onFocus(true) }

func (l *gridList) FocusLost() { l.onFocus(false) }
