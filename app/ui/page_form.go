//go:build cgo

package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/servers/grid"
	"mcpdesk/diagnose"
)

// pageForm is a form that fills a page. Its fields scroll, while its problem and its Preview button stay in sight.
type pageForm struct {
	*shell
	root    *fyne.Container
	problem *fyne.Container
	fields  *fyne.Container
	scroll  *container.Scroll
	// first has the focus when the form opens.
	first fyne.Focusable
}

func newPageForm(sh *shell, preview func()) *pageForm {
	f := &pageForm{shell: sh, problem: container.NewStack(), fields: container.NewVBox()}
	button := newDialogButton("Preview", preview)
	button.Importance = widget.HighImportance
	help := text(caption("You see the whole command before anything is written. Nothing is run."))
	footer := container.NewVBox(widget.NewSeparator(), withTrailing(help, middle(button)))
	const scrollBarRoom = gap / 2
	f.scroll = container.NewVScroll(padded(gap/3, scrollBarRoom, f.fields))
	f.root = container.NewBorder(f.problem, footer, nil, nil, f.scroll)
	return f
}

func (f *pageForm) open(problem string) {
	f.showProblem(problem)
	f.scroll.ScrollToTop()
	f.window.Canvas().Focus(f.first)
}

// scrollTo brings a part of the fields as near to the top as it can come.
func (f *pageForm) scrollTo(part fyne.CanvasObject) {
	positionOf := fyne.CurrentApp().Driver().AbsolutePositionForObject
	lowest := max(0, f.scroll.Content.MinSize().Height-f.scroll.Size().Height)
	f.scroll.ScrollToOffset(fyne.NewPos(0, min(positionOf(part).Y-positionOf(f.fields).Y, lowest)))
}

// showProblem takes the last problem away if this one is empty.
func (f *pageForm) showProblem(problem string) {
	f.problem.Objects = nil
	if problem != "" {
		f.problem.Add(finding(diagnose.Fail, text(plain(firstRunes(f.shortPath(problem), 500)))))
	}
	refreshWrapped(f.root)
}

// newScopeChoice scrolls to the editors when they are unfolded.
func (f *pageForm) newScopeChoice(shown grid.Grid) *scopeChoice {
	where := newScopeChoice("Editors", shown)
	where.onFolded = func() {
		refreshWrapped(f.root)
		f.scrollTo(where.content)
	}
	return where
}
