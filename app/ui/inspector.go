//go:build cgo

package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// pane is one text of an inspector.
type pane struct {
	// title is such as "Request". note stands beside it, or in place of a text that is empty.
	title, note string
	text        string
	isDiff      bool
}

// inspector shows one or two texts under a table, each with Copy. It takes no room until it has some.
type inspector struct {
	content *container.Split
	box     *fyne.Container
	stage   *fyne.Container
	action  *widget.Button
	panes   [2]*paneView
	corner  fyne.CanvasObject // holds the action and Close
	shown   int
}

// newInspector leaves what is above it that share of the height.
func newInspector(above fyne.CanvasObject, share float64, board clipboard, onClose func()) *inspector {
	in := &inspector{stage: container.NewStack(), action: widget.NewButton("", nil)}
	in.panes = [2]*paneView{newPaneView(board), newPaneView(board)}
	closeButton := quietButton("", func() {
		in.close()
		onClose()
	})
	closeButton.Icon = theme.CancelIcon()
	in.corner = container.NewHBox(in.action, closeButton)
	in.box = listCard(in.stage)
	in.box.Hide()
	in.content = container.NewVSplit(above, in.box)
	in.content.Offset = share
	return in
}

// listCard is a card with little room above and below its content.
func listCard(content fyne.CanvasObject) *fyne.Container {
	return onSurface(true, padded(gap/4, gap/2, content))
}

// show offers the action beside the texts, unless it is the zero choice.
func (in *inspector) show(action choice, panes ...pane) {
	in.action.OnTapped = action.act
	in.action.SetText(action.label)
	reveal(in.action, action.act != nil)
	for i, shown := range panes {
		in.panes[i].show(shown)
	}
	if len(panes) != in.shown {
		in.shown = len(panes)
		in.arrange()
	}
	in.box.Show()
	in.content.Refresh()
}

func (in *inspector) arrange() {
	first, second := in.panes[0], in.panes[1]
	if in.shown == 1 {
		show(in.stage, first.frame(in.corner))
		return
	}
	show(in.stage, container.NewGridWithColumns(2, first.frame(tight()), second.frame(in.corner)))
}

func (in *inspector) close() {
	in.box.Hide()
	in.content.Refresh()
}

type paneView struct {
	title *widget.RichText
	copy  *widget.Button
	code  *codeView
	shown pane
}

func newPaneView(board clipboard) *paneView {
	v := &paneView{title: oneLine(), code: newCodeView()}
	v.copy = quietButton("Copy", func() { board.copy(v.shown.text, "the text") })
	v.copy.Icon = theme.ContentCopyIcon()
	return v
}

func (v *paneView) frame(corner fyne.CanvasObject) fyne.CanvasObject {
	top := tight(withTrailing(v.title, container.NewHBox(v.copy, corner)), widget.NewSeparator())
	return container.New(layout.NewBorderLayout(top, nil, nil, nil), top, v.code.content)
}

// show leaves a text that has not changed where it is scrolled to.
func (v *paneView) show(wanted pane) {
	if wanted == v.shown {
		return
	}
	v.shown = wanted
	enable(v.copy, wanted.text != "")
	if wanted.text == "" {
		setText(v.title, strong(wanted.title))
		v.code.show(wanted.note, muted)
		return
	}
	title := strong(wanted.title)
	title.Style.Inline = true
	setText(v.title, title, caption("  "+wanted.note))
	if wanted.isDiff {
		v.code.show(wanted.text, diffLine)
	} else {
		v.code.show(wanted.text, code)
	}
}
