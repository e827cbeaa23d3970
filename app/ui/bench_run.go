//go:build cgo

package ui

import (
	"cmp"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/workbench"
)

// runPanel shows one run: how it ended, its result, and what the server said meanwhile.
type runPanel struct {
	content *fyne.Container

	body, empty         fyne.CanvasObject
	top                 *fyne.Container
	title, detail       *widget.RichText
	cancel, again, save *widget.Button
	tabs                *tabStrip
	streams             *streamTabs
	result              *resultView

	runs []workbench.Run
	// itemKey is that of the item whose newest run is shown, unless pinned is the number of another.
	itemKey string
	pinned  int
	shown   workbench.Run
}

func newRunPanel(sh *shell, run func(workbench.Request), saveAsTest func(workbench.Run)) *runPanel {
	p := &runPanel{title: widget.NewRichText(), detail: oneLine(), tabs: newTabStrip()}
	p.cancel = widget.NewButton("Cancel", func() { p.shown.Cancel() })
	p.again = quietButton("Run again", func() { run(p.shown.Request) })
	p.save = quietButton("Save as test", func() { saveAsTest(p.shown) })
	p.top = withTrailing(titleWith(p.title, p.detail), container.NewHBox(p.cancel, p.again, p.save))

	p.result = newResultView(sh, func(uri string) { run(readingOf(uri)) })
	p.tabs.add("Result", p.result.content)
	p.tabs.add("JSON", p.result.raw.content)
	p.streams = newStreamTabs(sh, p.tabs)
	p.tabs.onOpen = p.redraw

	p.body = listCard(withTopFirst(p.top, p.tabs.contentWith(copyButton(p.copy))))
	p.empty = card(emptyState("Its result appears here", "Enter runs it, and Shift+Enter makes a new line.\n"+
		`An empty field is left out. For an empty text, type "".`))
	p.content = container.NewStack(p.empty)
	return p
}

// follow shows the item's newest run, now and from now on.
func (p *runPanel) follow(item workbench.Item) {
	p.itemKey, p.pinned = keyOf(item), 0
	p.redraw()
}

// pin shows one run until another item is chosen or run.
func (p *runPanel) pin(run workbench.Run) {
	p.itemKey, p.pinned = keyOf(run.Item), run.Number
	p.redraw()
}

func (p *runPanel) draw(view workbench.View) {
	p.runs = view.Runs
	p.redraw()
}

func (p *runPanel) wanted() (_ workbench.Run, found bool) {
	place := slices.IndexFunc(p.runs, func(run workbench.Run) bool { return run.Number == p.pinned })
	if place < 0 {
		place = slices.IndexFunc(p.runs, func(run workbench.Run) bool { return keyOf(run.Item) == p.itemKey })
	}
	if place < 0 {
		return workbench.Run{}, false
	}
	return p.runs[place], true
}

func (p *runPanel) redraw() {
	run, found := p.wanted()
	isOther := run.Number != p.shown.Number || run.IsDone != p.shown.IsDone
	p.shown = run
	if !found {
		showIfOther(p.content, p.empty)
		return
	}
	showIfOther(p.content, p.body)
	if isOther {
		p.drawTop(run)
	}
	p.result.draw(run)
	p.streams.draw(run.Output)
}

func (p *runPanel) drawTop(run workbench.Run) {
	verdict := tinted(theme.ColorNamePrimary, strong("Running…"))
	if run.IsDone {
		took := cmp.Or(latency(float64(run.Took)/float64(time.Millisecond)), "0 ms")
		verdict = tinted(theme.ColorNameError, strong(capitalised(outcomeOf(run))+" in "+took))
	}
	if run.OK() {
		verdict = tinted(theme.ColorNameSuccess, verdict)
	}
	setText(p.title, verdict)
	setText(p.detail, caption(clockTime(run.At).Text+"  "+flat(run.Name)))
	reveal(p.cancel, !run.IsDone)
	reveal(p.again, run.IsDone)
	reveal(p.save, run.IsDone && run.Problem == "")
	p.top.Refresh()
}

func outcomeOf(run workbench.Run) string {
	switch {
	case !run.IsDone:
		return "is running"
	case run.OK():
		return "succeeded"
	}
	return "failed"
}

func (p *runPanel) copy() {
	switch {
	case p.streams.openStream() != nil:
		p.streams.copyOpenStream()
	case p.tabs.isOpen(p.result.content):
		p.result.copy()
	default:
		p.result.copyJSON()
	}
}
