//go:build cgo

package ui

import (
	"maps"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/diagnose"
)

// statusBar shows the work under way, or else the last result.
type statusBar struct {
	ui      *ui
	content fyne.CanvasObject

	result, busy *fyne.Container
	icon         *widget.Icon
	outcome      *widget.RichText
	activity     *widget.Activity
	doing        *widget.RichText
}

func newStatusBar(u *ui) *statusBar {
	b := &statusBar{ui: u, icon: widget.NewIcon(nil), activity: widget.NewActivity(), doing: oneLine(plain(""))}
	b.outcome = oneLine(plain("Three steps to a proven connection: Start server, Register with all IDEs, Diagnose."))
	cancel := widget.NewButton("Cancel", func() {
		for _, job := range u.jobs {
			job.cancel()
		}
	})
	b.icon.SetResource(statusIcon(diagnose.Skip))
	b.result = container.NewBorder(nil, nil, b.icon, nil, b.outcome)
	b.busy = container.NewBorder(nil, nil, b.activity, cancel, b.doing)
	b.busy.Hide()
	b.content = padded(gap/4, gap*1.5, container.NewStack(b.result, b.busy))
	return b
}

func (b *statusBar) drawJobs() {
	var running []string
	for _, job := range slices.SortedFunc(maps.Values(b.ui.jobs), func(a, b *runningJob) int { return a.began.Compare(b.began) }) {
		running = append(running, job.step+"…")
	}
	reveal(b.busy, len(running) > 0)
	reveal(b.result, len(running) == 0)
	if len(running) == 0 {
		b.activity.Stop()
	} else {
		b.activity.Start()
		setText(b.doing, plain(strings.Join(running, " ")))
	}
	b.content.Refresh()
}

func (b *statusBar) drawResult(message string, ok bool) {
	status := diagnose.Pass
	if !ok {
		status = diagnose.Fail
	}
	b.icon.SetResource(statusIcon(status))
	setText(b.outcome, plain(message))
}
