//go:build cgo

package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/servers/grid"
)

const gridLegend = "Click a switch, a + or a server's name. " + differsMark + " marks an entry that differs, and an eye one that is watched."

// gridPlace is a row and a column, counted from 0. The names are in nameColumn.
type gridPlace struct{ row, column int }

const nameColumn = -1

// gridView has a row a server and a column an editor. It has widgets only for what is in sight.
// The first row stays in place, over a bar of its own.
type gridView struct {
	content fyne.CanvasObject
	onName  func(grid.Row)
	onCell  func(grid.Row, grid.Column)

	editors []grid.Column
	rows    []grid.Row
	columns editorsInSight
	width   float32

	cursor   gridPlace
	hasFocus bool

	titles         *fyne.Container
	firstRow       *gridRow
	list           *gridList
	empty          *fyne.Container
	totals         *fyne.Container
	totalsLine     *fyne.Container // holds totals, and is hidden while there are none
	hint           *widget.RichText
	pager          *fyne.Container
	previous, next *widget.Button
}

// newGridView puts corner over the names.
func newGridView(corner, firstRowBar fyne.CanvasObject) *gridView {
	g := &gridView{cursor: gridPlace{column: nameColumn}, empty: container.NewStack(), hint: oneLine(caption(gridLegend))}
	besideTitles := layout.NewCustomPaddedLayout(0, 0, 0, gap/2)
	g.titles = container.New(&g.columns, container.New(besideTitles, container.New(centredLine{}, corner)))
	g.firstRow = newGridRow(&g.columns)
	g.list = &gridList{onKey: g.typedKey, onFocus: g.setFocus}
	g.list.Length = func() int { return max(0, len(g.rows)-1) }
	g.list.CreateItem = func() fyne.CanvasObject { return newGridRow(&g.columns) }
	g.list.UpdateItem = func(item int, row fyne.CanvasObject) { g.fillRow(row.(*gridRow), item+1) }
	g.list.OnSelected = g.list.Unselect
	g.list.ExtendBaseWidget(g.list)

	g.previous = quietButton("", func() { g.turnPage(-1) })
	g.previous.Icon = theme.NavigateBackIcon()
	g.next = quietButton("More editors", func() { g.turnPage(1) })
	g.next.Icon = theme.NavigateNextIcon()
	g.next.IconPlacement = widget.ButtonIconTrailingText
	g.pager = container.NewHBox(g.previous, g.next)

	top := rows([]fyne.CanvasObject{atLeast(fyne.NewSize(0, titlesHeight), g.titles), tight(padded(gap/6, 0, g.firstRow), firstRowBar), tight()})
	g.totals = container.New(&g.columns)
	g.totalsLine = tight(widget.NewSeparator(), padded(gap/6, 0, g.totals))
	g.totalsLine.Hide()
	bottom := tight(g.totalsLine, widget.NewSeparator(), padded(-gap/4, 0, withTrailing(g.hint, g.pager)))
	body := container.NewStack(g.list, g.empty)
	frame := container.New(layout.NewBorderLayout(top, bottom, nil, nil), top, body, bottom)
	g.content = onSurface(true, padded(0, gap*2/3, container.New(widthWatcher(g.setWidth), frame)))
	return g
}

// show takes at least the first row. whenEmpty stands in for the others if there are none.
func (g *gridView) show(editors []grid.Column, rows []grid.Row, whenEmpty fyne.CanvasObject) {
	g.keepCursorOn(rows)
	g.editors = editors
	g.rows = rows
	g.cursor.row = min(g.cursor.row, g.lastRow())
	g.cursor.column = min(g.cursor.column, len(editors)-1)
	show(g.empty, whenEmpty)
	reveal(g.empty, len(rows) == 1)
	g.redraw()
	g.content.Refresh() // the line of totals may have come or gone
}

func (g *gridView) setWidth(width float32) {
	if width != g.width {
		g.width = width
		g.redraw()
	}
}

func (g *gridView) redraw() {
	if len(g.rows) == 0 {
		return
	}
	g.columns.fit(len(g.editors), g.width)
	reveal(g.pager, g.columns.count < len(g.editors))
	enable(g.previous, g.columns.first > 0)
	enable(g.next, g.columns.first+g.columns.count < len(g.editors))
	g.drawTitles()
	g.fillRow(g.firstRow, 0)
	g.drawTotals()
	g.list.Refresh()
	g.drawRestingHint()
}

func (g *gridView) drawTitles() {
	g.titles.Objects = g.titles.Objects[:1]
	for _, editor := range g.editors[g.columns.first:][:g.columns.count] {
		title := columnTitle(editor, g.columns.width >= roomyColumn)
		g.titles.Objects = append(g.titles.Objects, container.New(centredLine{}, title))
	}
	g.titles.Refresh()
}

func (g *gridView) fillRow(widgets *gridRow, row int) {
	if row >= len(g.rows) {
		return
	}
	server := g.rows[row]
	name, cells := widgets.spots(g.columns.count)
	widgets.drawName(server)
	g.bind(name, server.Name, gridPlace{row, nameColumn})
	for i, spot := range cells {
		column := g.columns.first + i
		editor := g.editors[column]
		face := spot.content.(*cellFace)
		face.cell, face.hasEntry = server.In(editor.ID)
		face.isUnknown = editor.Problem != ""
		face.showsTime = g.columns.width >= roomyColumn
		g.bind(spot, server.Name+" in "+editor.Name, gridPlace{row, column})
	}
	widgets.Refresh()
}

func (g *gridView) bind(spot *gridSpot, label string, at gridPlace) {
	spot.label = label
	spot.hasCursor = g.hasFocus && at == g.cursor
	spot.onTapped = func() { g.activate(at) }
	spot.onHover = func(isOver bool) {
		if isOver {
			setText(g.hint, caption(g.describe(at)))
		} else {
			g.drawRestingHint()
		}
	}
}

func (g *gridView) turnPage(direction int) {
	g.columns.first += direction * g.columns.count
	g.redraw()
}
