//go:build cgo

package ui

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/edits"
	"mcpdesk/diagnose"
)

const (
	questionWidth = 520
	reportWidth   = 720
)

// choice is a button of a dialog. Each closes it; act may be nil.
type choice struct {
	label string
	act   func()
}

// openDialog shows body, as tall as it needs or else scrolling. The last choice is the main one, and has the focus.
func (u *ui) openDialog(title string, width float32, body fyne.CanvasObject, choices ...choice) *dialog.CustomDialog {
	const frame = 170 // the dialog's title and buttons, and a margin around it
	room := u.window.Canvas().Size()
	width = min(width, room.Width-frame/2)
	body.Resize(fyne.NewSize(width, 0)) // wrapped text knows its height only once it has a width
	scroll := container.NewVScroll(body)
	scroll.SetMinSize(fyne.NewSize(width, min(body.MinSize().Height, room.Height-frame)))

	box := dialog.NewCustomWithoutButtons(title, scroll, u.window)
	var buttons []fyne.CanvasObject
	var main *widget.Button
	for _, c := range choices {
		main = widget.NewButton(c.label, func() {
			box.Hide()
			if c.act != nil {
				c.act()
			}
		})
		buttons = append(buttons, main)
	}
	main.Importance = widget.HighImportance
	box.SetButtons(buttons)
	u.showWindow()
	box.Show()
	u.window.Canvas().Focus(main)
	return box
}

func (u *ui) choose(title, message string, choices ...choice) *dialog.CustomDialog {
	u.closeReport()
	return u.openDialog(title, questionWidth, text(plain(u.services.Home.ShortPath(message))), choices...)
}

// agrees asks from a job's goroutine, and waits for the answer. No is the main choice.
func (u *ui) agrees(ctx context.Context, title, question, yes string) bool {
	answer := make(chan bool, 1)
	u.onUI(func() {
		box := u.choose(title, question, choice{yes, func() { answer <- true }}, choice{"No", func() { answer <- false }})
		context.AfterFunc(ctx, func() { u.onUI(box.Hide) })
	})
	select {
	case agreed := <-answer:
		return agreed
	case <-ctx.Done():
		return false
	}
}

// showReport opens a dialog that needs no answer, and so gives way to the next thing that the user does.
func (u *ui) showReport(title string, width float32, body fyne.CanvasObject, choices ...choice) {
	u.closeReport()
	box := u.openDialog(title, width, body, slices.Concat([]choice{{label: "Close"}}, choices)...)
	u.report = box
	box.SetOnClosed(func() { u.report = nil })
}

func (u *ui) showPicker(picker *dialog.FileDialog) {
	picker.Show()
	picker.Resize(u.window.Canvas().Size().SubtractWidthHeight(8*gap, 8*gap))
}

func (u *ui) closeReport() {
	if u.report != nil {
		u.report.Hide()
	}
}

func (u *ui) fail(title string, err error) {
	u.say(err.Error(), false)
	u.showReport(title, questionWidth, text(plain(u.lastResult)))
}

// showEdit tells what became, or would become, of each file, and what to do in each editor.
func (u *ui) showEdit(title string, report edits.Report, choices ...choice) {
	var items []fyne.CanvasObject
	if report.Remark != "" {
		items = append(items, text(plain(report.Remark)))
	}
	for _, file := range report.Files {
		status, lines := diagnose.Pass, []*widget.TextSegment{strong(file.EditorName + ": " + report.Outcome(file)), caption(u.services.Home.ShortPath(file.Path))}
		switch {
		case file.Error != "":
			status, lines[1] = diagnose.Fail, plain(u.services.Home.ShortPath(file.Error))
		case file.Warning != "":
			status, lines = diagnose.Warn, append(lines, plain(file.Warning))
		case !report.DryRun:
			lines = append(lines, plain(file.Next))
		}
		if file.Notes != "" {
			status, lines = diagnose.Warn, append(lines, plain(u.services.Home.ShortPath(file.Notes)))
		}
		if report.DryRun {
			lines = append(lines, code(file.Diff))
		}
		items = append(items, finding(status, text(lines...)))
	}
	if len(report.Files) == 0 {
		items = append(items, text(plain(report.Summary())))
	}
	u.showReport(title, reportWidth, rows(items), choices...)
}

func code(content string) *widget.TextSegment {
	line := plain(content) // any smaller, and the font's underscore falls outside its line
	line.Style.TextStyle.Monospace = true
	return line
}
