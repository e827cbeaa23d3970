//go:build cgo

package ui

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/diagnose"
)

// statusBar shows the work under way, or else the last result.
type statusBar struct {
	content fyne.CanvasObject

	result  *fyne.Container
	icon    *widget.Icon
	outcome *widget.RichText
	offers  *fyne.Container

	busy     *fyne.Container
	activity *widget.Activity
	doing    *widget.RichText
	cancel   *widget.Button
}

func newStatusBar() *statusBar {
	b := &statusBar{
		icon:     widget.NewIcon(statusIcon(diagnose.Skip)),
		outcome:  oneLine(muted("Each edit of an editor's file is listed in History, and can be undone.")),
		offers:   container.NewHBox(),
		activity: widget.NewActivity(),
		doing:    oneLine(plain("")),
		cancel:   widget.NewButton("Cancel", nil),
	}
	b.result = container.NewBorder(nil, nil, b.icon, b.offers, b.outcome)
	b.busy = container.NewBorder(nil, nil, b.activity, b.cancel, b.doing)
	b.busy.Hide()
	b.content = padded(gap/6, gap, atLeast(b.cancel.MinSize(), b.result, b.busy))
	return b
}

// drawSteps shows what each running job is doing.
func (b *statusBar) drawSteps(steps []string) {
	isBusy := len(steps) > 0
	reveal(b.busy, isBusy)
	reveal(b.result, !isBusy)
	if isBusy {
		b.activity.Start()
		setText(b.doing, plain(strings.Join(steps, " ")))
	} else {
		b.activity.Stop()
	}
	b.content.Refresh()
}

func (b *statusBar) drawResult(message string, ok bool) {
	b.icon.SetResource(statusIcon(passOrFail(ok)))
	setText(b.outcome, plain(message))
	b.drawOffers(nil)
}

func (b *statusBar) drawOffers(choices []choice) {
	b.offers.Objects = nil
	for _, c := range choices {
		b.offers.Objects = append(b.offers.Objects, widget.NewButton(c.label, c.act))
	}
	b.result.Refresh()
}
