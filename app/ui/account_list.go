//go:build cgo

package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
)

var accountColumns = columns{0, 150, 190, 90}

// accountRow is a user's or a key's line. remove is nil for one that cannot be removed.
type accountRow struct {
	name, scopes, note string
	remove             func()
}

// accountList draws only the rows in view: a server may have a thousand.
type accountList struct {
	noun  string // in the plural
	rows  []accountRow
	list  *widget.List
	empty *fyne.Container
}

func newAccountList(noun, removeLabel string) *accountList {
	l := &accountList{noun: noun, empty: container.NewStack()}
	blankRow := func() fyne.CanvasObject {
		return accountColumns.row(blankCell(), blankCell(), blankCell(), widget.NewButton(removeLabel, nil))
	}
	l.list = widget.NewList(func() int { return len(l.rows) }, blankRow, l.drawRow)
	// Tab does not reach a button within a list, but Space selects its row.
	l.list.OnSelected = func(i widget.ListItemID) {
		l.list.UnselectAll()
		if remove := l.rows[i].remove; remove != nil {
			remove()
		}
	}
	return l
}

// under lays the list out beneath a form and the titles of its columns.
func (l *accountList) under(form fyne.CanvasObject, titles ...string) fyne.CanvasObject {
	top := container.NewVBox(padded(gap/3, gap/2, form), accountColumns.header(titles...))
	return withTop(top, container.NewStack(l.list, l.empty))
}

func (l *accountList) draw(rows []accountRow, err error) {
	l.rows = rows
	if err != nil {
		show(l.empty, emptyState("The "+l.noun+" cannot be read", sentence(err.Error())))
	} else {
		show(l.empty, emptyState("No "+l.noun+" yet", "Make one above."))
	}
	reveal(l.empty, len(rows) == 0)
	l.list.Refresh()
}

func (l *accountList) drawRow(i widget.ListItemID, object fyne.CanvasObject) {
	row := l.rows[i]
	setCells(object, strong(singleSpaced(row.name)), plain(row.scopes), muted(row.note))
	cells := object.(*fyne.Container).Objects
	button := cells[len(cells)-1].(*widget.Button)
	button.OnTapped = row.remove
	reveal(button, row.remove != nil)
}
