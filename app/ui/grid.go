//go:build cgo

package ui

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/servers/grid"
)

const gridLegend = "Click a switch to turn it, + to add the server there, or a name for its page. " + differsMark + " marks an entry that differs."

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
	hint           *widget.RichText
	pager          *fyne.Container
	previous, next *widget.Button
}

func newGridView(firstRowBar fyne.CanvasObject) *gridView {
	g := &gridView{cursor: gridPlace{column: nameColumn}, empty: container.NewStack(), hint: oneLine(caption(gridLegend))}
	g.titles = container.NewStack()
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

	top := rows([]fyne.CanvasObject{g.titles, tight(padded(gap/6, 0, g.firstRow), firstRowBar), tight()})
	bottom := tight(widget.NewSeparator(), withTrailing(g.hint, g.pager))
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
	g.cursor.column = min(g.cursor.column, len(editors)-1)
	show(g.empty, whenEmpty)
	reveal(g.empty, len(rows) == 1)
	g.redraw()
}

// keepCursorOn follows the cursor's server to its place among the new rows.
func (g *gridView) keepCursorOn(rows []grid.Row) {
	if g.cursor.row < len(g.rows) {
		name := g.rows[g.cursor.row].Name
		g.cursor.row = max(0, slices.IndexFunc(rows, func(row grid.Row) bool { return row.Name == name }))
	}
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
	g.list.Refresh()
	g.drawRestingHint()
}

func (g *gridView) drawTitles() {
	line := container.New(&g.columns, oneLine(caption("Server")))
	for _, editor := range g.editors[g.columns.first:][:g.columns.count] {
		line.Objects = append(line.Objects, columnTitle(editor, g.columns.width >= roomyColumn))
	}
	var height float32
	for _, title := range line.Objects {
		height = max(height, title.MinSize().Height)
	}
	show(g.titles, atLeast(fyne.NewSize(0, height), line))
}

func (g *gridView) fillRow(widgets *gridRow, row int) {
	if row >= len(g.rows) {
		return
	}
	server := g.rows[row]
	name, cells := widgets.spots(g.columns.count)
	setText(name.content.(*widget.RichText), strong(flat(server.Name)))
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

func (g *gridView) drawRestingHint() {
	if g.hasFocus {
		setText(g.hint, caption(g.describe(g.cursor)))
	} else {
		setText(g.hint, caption(gridLegend))
	}
}

func (g *gridView) has(at gridPlace) bool { return at.row < len(g.rows) && at.column < len(g.editors) }

// describe says in words what a place shows.
func (g *gridView) describe(at gridPlace) string {
	if !g.has(at) {
		return gridLegend
	}
	name := flat(g.rows[at.row].Name)
	if at.column == nameColumn {
		return "Open the page of " + name + "."
	}
	editor := g.editors[at.column]
	cell, hasEntry := g.rows[at.row].In(editor.ID)
	switch {
	case !hasEntry && editor.Problem != "":
		return editor.Name + "'s file cannot be read as it is."
	case !hasEntry:
		return "Add " + name + " to " + editor.Name + "."
	}
	where := name + " in " + editor.Name + ", " + strings.ToLower(levelTitle(cell.Level)) + ": "
	return where + describeHealth(cell) + " " + describeDifferences(cell)
}

func (g *gridView) activate(at gridPlace) {
	if !g.has(at) {
		return
	}
	g.cursor = at
	if at.column == nameColumn {
		g.onName(g.rows[at.row])
	} else {
		g.onCell(g.rows[at.row], g.editors[at.column])
	}
}

func (g *gridView) turnPage(direction int) {
	g.columns.first += direction * g.columns.count
	g.redraw()
}

func (g *gridView) setFocus(hasFocus bool) {
	g.hasFocus = hasFocus
	g.redraw()
}

func (g *gridView) typedKey(key *fyne.KeyEvent) {
	const rowsInPage = 10
	at := g.cursor
	switch key.Name {
	case fyne.KeySpace, fyne.KeyReturn, fyne.KeyEnter:
		g.activate(at)
		return
	case fyne.KeyUp:
		at.row--
	case fyne.KeyDown:
		at.row++
	case fyne.KeyLeft:
		at.column--
	case fyne.KeyRight:
		at.column++
	case fyne.KeyPageUp:
		at.row -= rowsInPage
	case fyne.KeyPageDown:
		at.row += rowsInPage
	case fyne.KeyHome:
		at.row = 0
	case fyne.KeyEnd:
		at.row = len(g.rows)
	}
	g.moveCursor(at)
}

func (g *gridView) moveCursor(to gridPlace) {
	g.cursor.row = max(0, min(to.row, len(g.rows)-1))
	g.cursor.column = max(nameColumn, min(to.column, len(g.editors)-1))
	if column := g.cursor.column; column != nameColumn {
		g.columns.first = max(column-g.columns.count+1, min(g.columns.first, column))
	}
	g.list.ScrollTo(max(0, g.cursor.row-1))
	g.redraw()
}
