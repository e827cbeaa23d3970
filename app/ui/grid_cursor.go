//go:build cgo

package ui

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"mcpdesk/app/cost"
	"mcpdesk/app/internal/plaintext"
	"mcpdesk/app/servers/grid"
)

// keepCursorOn follows the cursor's server to its place among the new rows.
func (g *gridView) keepCursorOn(rows []grid.Row) {
	if g.cursor.row < len(g.rows) {
		name := g.rows[g.cursor.row].Name
		g.cursor.row = max(0, slices.IndexFunc(rows, func(row grid.Row) bool { return row.Name == name }))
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

func (g *gridView) lastRow() int {
	if g.hasTotals() {
		return g.totalsRow()
	}
	return len(g.rows) - 1
}

// describe says in words what a place shows.
func (g *gridView) describe(at gridPlace) string {
	if at.row == g.totalsRow() && at.column < len(g.editors) {
		if at.column == nameColumn {
			return cost.Note
		}
		return describeTotal(g.editors[at.column])
	}
	if !g.has(at) {
		return gridLegend
	}
	name := flat(g.rows[at.row].Name)
	if at.column == nameColumn {
		return plaintext.Sentences("Open the page of "+name+".", describeCost(g.rows[at.row].Cost))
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
	return where + plaintext.Sentences(describeHealth(cell), describeWatch(cell), describeDifferences(cell), describeCost(cell.Cost))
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

func (g *gridView) setFocus(hasFocus bool) {
	g.hasFocus = hasFocus
	g.redraw()
}

func (g *gridView) typedKey(key *fyne.KeyEvent) {
	at := g.cursor
	switch key.Name {
	case fyne.KeySpace, fyne.KeyReturn, fyne.KeyEnter:
		g.activate(at)
		return
	case fyne.KeyLeft:
		at.column--
	case fyne.KeyRight:
		at.column++
	default:
		at.row += rowsMovedBy(key, len(g.rows))
	}
	g.moveCursor(at)
}

func (g *gridView) moveCursor(to gridPlace) {
	g.cursor.row = max(0, min(to.row, g.lastRow()))
	g.cursor.column = max(nameColumn, min(to.column, len(g.editors)-1))
	if column := g.cursor.column; column != nameColumn {
		g.columns.first = max(column-g.columns.count+1, min(g.columns.first, column))
	}
	g.list.ScrollTo(max(0, g.cursor.row-1))
	g.redraw()
}
