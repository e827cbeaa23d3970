//go:build cgo

package ui

import (
	"fyne.io/fyne/v2"
)

// trafficTab is one kind of rows, over the details of the chosen one.
type trafficTab struct {
	kind      trafficKind
	content   fyne.CanvasObject
	table     *table[trafficRow]
	inspector *inspector
	runAgain  func(call string)
	// fault says why the record could not be read the last time.
	fault error
}

func newTrafficTab(sh *shell, kind trafficKind, runAgain func(call string), showCalls func(server, tool string)) *trafficTab {
	t := &trafficTab{kind: kind, runAgain: runAgain, table: newTable[trafficRow](kind.widths, kind.columns, nil)}
	t.inspector = newInspector(listCard(t.table.content), 0.43, sh.clipboard, t.table.unchoose)
	t.content = t.inspector.content
	if kind.isOfTools {
		t.table.onPressed = func(row trafficRow) { showCalls(row.server, row.tool) }
	} else {
		t.table.onChosen = t.inspect
	}
	return t
}

func (t *trafficTab) reset() {
	t.table.reset()
	t.inspector.close()
}

// show brings the chosen row's details up to date, as when its answer has come. Those of a row that has left the list stay.
func (t *trafficTab) show(rows []trafficRow, whenEmpty fyne.CanvasObject) {
	t.table.show(rows, whenEmpty)
	if row, found := t.table.chosen(); found && !t.kind.isOfTools {
		t.inspect(row)
	}
}

func (t *trafficTab) drawEmpty(whenEmpty fyne.CanvasObject) { showWrapped(t.table.empty, whenEmpty) }

func (t *trafficTab) inspect(row trafficRow) {
	var action choice
	if row.repeatableCall != "" {
		action = choice{"Run again", func() { t.runAgain(row.repeatableCall) }}
	}
	t.inspector.show(action, row.panes()...)
}
