//go:build cgo

package ui

import (
	"fmt"
	"reflect"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/app/edits"
)

// historyPage lists the recent edits, with what each changed.
type historyPage struct {
	*shell
	root       fyne.CanvasObject
	stage      *fyne.Container
	undo, redo *widget.Button
	drawn      *edits.History // nil until it has first been drawn
}

func newHistoryPage(sh *shell, runner *editRunner) *historyPage {
	p := &historyPage{
		shell: sh,
		stage: container.NewStack(),
		undo:  primaryButton("Undo the last edit", theme.ContentUndoIcon(), runner.undo),
		redo:  widget.NewButtonWithIcon("Redo", theme.ContentRedoIcon(), runner.redo),
	}
	p.root = pageFrame("History", "Each edit is one step, however many files it touched.", card(p.stage), p.redo, p.undo)
	return p
}

func (p *historyPage) content() fyne.CanvasObject { return p.root }

func (p *historyPage) draw(snapshot app.Snapshot) {
	history := snapshot.History
	if !p.sidebar.isOpen(p) || reflect.DeepEqual(p.drawn, &history) {
		return
	}
	p.drawn = &history
	enable(p.undo, len(history.Edits) > 0)
	enable(p.redo, len(history.Undone) > 0)

	var items []fyne.CanvasObject
	for _, edit := range slices.Backward(history.Undone) {
		items = append(items, p.editRow(edit, muted(capitalised(edit.Name)+" (undone)")))
	}
	for _, edit := range history.Edits {
		items = append(items, p.editRow(edit, strong(capitalised(edit.Name))))
	}
	if len(items) == 0 {
		show(p.stage, emptyState("No file has been edited yet", "What you change here, or with a command, is listed with Undo and Redo."))
		return
	}
	showWrapped(p.stage, container.NewVScroll(rows(items)))
}

func (p *historyPage) editRow(edit edits.PastEdit, title *widget.TextSegment) fyne.CanvasObject {
	const mostChanges = 4
	lines := []*widget.TextSegment{title}
	for _, change := range edit.Changes[:min(len(edit.Changes), mostChanges)] {
		lines = append(lines, caption(flat(change.String())))
	}
	if more := len(edit.Changes) - mostChanges; more > 0 {
		lines = append(lines, caption(fmt.Sprintf("and %d more", more)))
	}
	showDiffs := widget.NewButton("Diffs", func() {
		p.dialogs.showReport(capitalised(shortTitle(edit.Name)), reportWidth, diffsView(edit.Files, p.shortPath))
	})
	when := widget.NewRichText(caption(shortTime(edit.At)))
	return withTrailing(text(lines...), middle(when, padded(0, gap/2, showDiffs)))
}
