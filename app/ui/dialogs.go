//go:build cgo

package ui

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/widget"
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

// dialogs opens questions, forms and reports over the window.
type dialogs struct {
	work      *worker
	window    *mainWindow
	status    *statusLine
	shortPath func(string) string

	report dialog.Dialog // open, and needing no answer
	shown  []*dialogKeys // of those that are open, the topmost last
}

// dialogKeys is what Enter and Escape do in one dialog. Either may be nil.
type dialogKeys struct{ enter, escape func() }

// waysOut are the labels of the choices that change nothing, which is what Escape takes.
var waysOut = []string{"Cancel", "Close", "No", "Keep it", "Back"}

// typedKey gives Enter and Escape to the topmost dialog.
func (d *dialogs) typedKey(key *fyne.KeyEvent) {
	if len(d.shown) == 0 {
		return
	}
	top := d.shown[len(d.shown)-1]
	if key.Name == fyne.KeyEscape && top.escape != nil {
		top.escape()
	} else if isEnter(key) && top.enter != nil {
		top.enter()
	}
}

func (d *dialogs) show(box dialog.Dialog, keys *dialogKeys) {
	d.shown = append(d.shown, keys)
	box.SetOnClosed(func() {
		d.shown = slices.DeleteFunc(d.shown, func(other *dialogKeys) bool { return other == keys })
		if d.report == box {
			d.report = nil
		}
	})
	d.window.raise()
	box.Show()
}

// open shows body in place of any report. The last choice is the main one: it has the focus, and Enter takes it.
func (d *dialogs) open(title string, width float32, body fyne.CanvasObject, choices ...choice) dialog.Dialog {
	d.closeReport()
	box := dialog.NewCustomWithoutButtons(title, d.fitted(body, width), d.window.Window)
	var buttons []fyne.CanvasObject
	var main *dialogButton
	keys := &dialogKeys{}
	for _, c := range choices {
		main = newDialogButton(c.label, func() {
			box.Hide()
			if c.act != nil {
				c.act()
			}
		})
		buttons = append(buttons, main)
		if keys.escape == nil && slices.Contains(waysOut, c.label) {
			keys.escape = main.OnTapped
		}
	}
	keys.enter = main.OnTapped
	main.Importance = widget.HighImportance
	box.SetButtons(buttons)
	d.show(box, keys)
	d.window.Canvas().Focus(main)
	return box
}

// fitted is body as tall as it needs, or else scrolling.
func (d *dialogs) fitted(body fyne.CanvasObject, width float32) fyne.CanvasObject {
	const frame = 170 // the dialog's title and buttons, and a margin around it
	room := d.window.Canvas().Size()
	width = min(width, room.Width-frame/2)
	body.Resize(fyne.NewSize(width, 0)) // wrapped text knows its height only once it has a width
	body.Resize(fyne.NewSize(width, body.MinSize().Height))
	return container.New(growing{body: body, largest: fyne.NewSize(width, room.Height-frame)}, container.NewVScroll(body))
}

func (d *dialogs) ask(title, question string, choices ...choice) dialog.Dialog {
	return d.open(title, questionWidth, text(plain(d.shortPath(question))), choices...)
}

// confirm asks from a job's goroutine, and waits for the answer. No is the main choice.
func (d *dialogs) confirm(ctx context.Context, title, question, yesLabel string) bool {
	return d.awaitAnswer(ctx, func(agree, decline func()) dialog.Dialog {
		return d.ask(title, question, choice{yesLabel, agree}, choice{"No", decline})
	})
}

// awaitAnswer has open show a dialog, and blocks a job's goroutine until the user answers. The job's end declines.
func (d *dialogs) awaitAnswer(ctx context.Context, open func(agree, decline func()) dialog.Dialog) bool {
	answer := make(chan bool, 1)
	d.work.onUI(func() {
		d.closeWhenDone(ctx, open(func() { answer <- true }, func() { answer <- false }))
	})
	select {
	case agreed := <-answer:
		return agreed
	case <-ctx.Done():
		return false
	}
}

// consent is confirm for a service, which brings its own question.
func (d *dialogs) consent(ctx context.Context, title, yesLabel string) func(question string) bool {
	return func(question string) bool { return d.confirm(ctx, title, question, yesLabel) }
}

func (d *dialogs) closeWhenDone(ctx context.Context, box dialog.Dialog) {
	context.AfterFunc(ctx, func() { d.work.onUI(box.Hide) })
}

// showReport opens a dialog that needs no answer, and so gives way to the next thing that the user does.
func (d *dialogs) showReport(title string, width float32, body fyne.CanvasObject, choices ...choice) {
	choices = slices.Concat([]choice{{label: "Close"}}, choices)
	d.report = d.open(title, width, body, choices...)
}

func (d *dialogs) closeReport() {
	if d.report != nil {
		d.report.Hide()
	}
}

func (d *dialogs) fail(title string, err error) {
	d.status.say(err.Error(), false)
	d.showReport(title, questionWidth, text(plain(d.status.last)))
}

func (d *dialogs) pickFolder(picked func(path string)) {
	d.showPicker(dialog.NewFolderOpen(func(folder fyne.ListableURI, err error) {
		if err != nil {
			d.fail("Choosing a folder failed", err)
		} else if folder != nil {
			picked(folder.Path())
		}
	}, d.window.Window))
}

func (d *dialogs) pickFile(picked func(path string)) {
	d.showPicker(dialog.NewFileOpen(func(file fyne.URIReadCloser, err error) {
		if err != nil {
			d.fail("Choosing a file failed", err)
		} else if file != nil {
			defer file.Close()
			picked(file.URI().Path())
		}
	}, d.window.Window))
}

// pickNewFile asks where to save. Fyne makes the file, empty.
func (d *dialogs) pickNewFile(name string, picked func(path string)) {
	picker := dialog.NewFileSave(func(file fyne.URIWriteCloser, err error) {
		if err != nil {
			d.fail("Choosing a file failed", err)
		} else if file != nil {
			file.Close()
			picked(file.URI().Path())
		}
	}, d.window.Window)
	picker.SetFileName(name)
	d.showPicker(picker)
}

func (d *dialogs) showPicker(picker *dialog.FileDialog) {
	d.show(picker, &dialogKeys{escape: picker.Hide})
	picker.Resize(d.window.Canvas().Size().SubtractWidthHeight(8*gap, 8*gap))
}
