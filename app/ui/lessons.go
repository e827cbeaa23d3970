//go:build cgo

package ui

import (
	"cmp"
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/lessons"
	"mcpdesk/diagnose"
)

// lessonsView lists the classic failures, and diagnoses one on request.
type lessonsView struct {
	*shell
	lessons lessons.Service
	// checkRow draws a check as the Diagnose page does.
	checkRow func(diagnose.Check) fyne.CanvasObject
}

func (v *lessonsView) list() fyne.CanvasObject {
	introduction := text(
		strong("Five classic failures"),
		caption("Each is diagnosed live, on a throwaway entry. None of your files is touched."))
	items := []fyne.CanvasObject{introduction}
	for _, lesson := range lessons.All {
		about := text(plain(lesson.Title), caption(lesson.Story))
		button := widget.NewButton("Show", func() { v.run(lesson) })
		items = append(items, withTrailing(about, middle(padded(0, gap/2, button))))
	}
	return container.NewVScroll(rows(items))
}

func (v *lessonsView) run(lesson lessons.Lesson) {
	v.jobs.run("Running the lesson", func(ctx context.Context) (func(), error) {
		shown, err := v.lessons.Show(ctx, lesson.ID)
		if err != nil {
			return nil, err
		}
		return func() { v.showFindings(shown) }, nil
	})
}

func (v *lessonsView) showFindings(shown lessons.Shown) {
	items := []fyne.CanvasObject{text(plain(shown.Story))}
	causes := ""
	for _, check := range shown.Findings {
		items = append(items, v.checkRow(check))
		causes += " " + check.Cause
	}
	items = append(items, text(caption("The throwaway entry"), code(shown.Entry)))
	v.status.say("The lesson's diagnosis found"+cmp.Or(causes, " nothing"), true)
	v.dialogs.showReport(shown.Title, reportWidth, rows(items))
}
