//go:build cgo

package ui

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/internal/plaintext"
	"mcpdesk/app/servers/grid"
	"mcpdesk/app/toolbook"
	"mcpdesk/diagnose"
)

// shortTokens is such as "~840", "~1.2k" or "~17k".
func shortTokens(tokens int) string {
	switch {
	case tokens < 1000:
		return fmt.Sprintf("~%d", tokens)
	case tokens < 10_000:
		return fmt.Sprintf("~%.1fk", float64(tokens)/1000)
	}
	return fmt.Sprintf("~%.0fk", float64(tokens)/1000)
}

// describeCost is empty for tools that are not known.
func describeCost(cost *toolbook.Total) string {
	if cost == nil {
		return ""
	}
	return fmt.Sprintf("It has %s, estimated at %s tokens.", diagnose.Counted(cost.Tools, "tool"), withCommas(cost.Tokens))
}

func describeTotal(editor grid.Column) string {
	total := fmt.Sprintf("%s gets %s, estimated at %s tokens.",
		editor.Name, diagnose.Counted(editor.Cost.Tools, "tool"), withCommas(editor.Cost.Tokens))
	if editor.TooManyTools != "" {
		return plaintext.Sentences(total, "That is more tools than it takes.")
	}
	if editor.Uncounted > 0 {
		return plaintext.Sentences(total, "That leaves out "+diagnose.Counted(editor.Uncounted, "server")+" whose tools are not known.")
	}
	return total
}

// hasTotals is false until the tools of some server are known.
func (g *gridView) hasTotals() bool {
	hasCost := func(editor grid.Column) bool { return editor.Cost.Tools > 0 }
	return slices.ContainsFunc(g.editors, hasCost)
}

// totalsRow is the number by which the cursor knows the line of totals, under the last server.
func (g *gridView) totalsRow() int { return len(g.rows) }

func (g *gridView) drawTotals() {
	g.totals.Objects = []fyne.CanvasObject{g.totalSpot("Tokens", nameColumn, caption("Tokens, estimated"))}
	for column := g.columns.first; column < g.columns.first+g.columns.count; column++ {
		editor := g.editors[column]
		g.totals.Objects = append(g.totals.Objects, g.totalSpot("Tokens in "+editor.Name, column, totalOf(editor)))
	}
	g.totals.Refresh()
	reveal(g.totalsLine, g.hasTotals())
}

func (g *gridView) totalSpot(label string, column int, total *widget.TextSegment) fyne.CanvasObject {
	spot := newGridSpot(oneLine(total))
	g.bind(spot, label, gridPlace{g.totalsRow(), column})
	return spot
}

func totalOf(editor grid.Column) *widget.TextSegment {
	tokens := shortTokens(editor.Cost.Tokens)
	switch {
	case editor.TooManyTools != "":
		return warningCaption(tokens + " (!)")
	case editor.Uncounted > 0 && editor.Cost.Tools == 0:
		return caption("?")
	case editor.Uncounted > 0:
		return caption(tokens + " + ?")
	case editor.Cost.Tools == 0:
		return caption("0")
	}
	return caption(tokens)
}
