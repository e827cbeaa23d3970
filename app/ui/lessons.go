//go:build cgo

package ui

import (
	"cmp"
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/lessons"
)

func (u *ui) lessonList() fyne.CanvasObject {
	items := []fyne.CanvasObject{text(strong("Five classic failures"), caption("Each is diagnosed live, on a throwaway entry. None of your files is touched."))}
	for _, lesson := range lessons.All {
		items = append(items, container.NewBorder(nil, nil, nil, middle(padded(0, gap/2, widget.NewButton("Show", func() { u.showLesson(lesson) }))), text(plain(lesson.Title), caption(lesson.Story))))
	}
	return container.NewVScroll(rows(items))
}

func (u *ui) showLesson(lesson lessons.Lesson) {
	u.job("Running the lesson", func(ctx context.Context) (func(), error) {
		shown, err := u.services.Lessons.Show(ctx, lesson.ID)
		if err != nil {
			return nil, err
		}
		return func() {
			items, causes := []fyne.CanvasObject{text(plain(shown.Story))}, ""
			for _, check := range shown.Findings {
				items, causes = append(items, u.diagnosis.checkRow(check)), causes+" "+check.Cause
			}
			u.say("The lesson's diagnosis found"+cmp.Or(causes, " nothing"), true)
			u.showReport(shown.Title, reportWidth, rows(append(items, text(caption("The throwaway entry"), code(shown.Entry)))))
		}, nil
	})
}
