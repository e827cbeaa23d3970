//go:build cgo

package ui

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/diagnose"
)

const splitStoreWarning = "Chat reaches another store than this app"

// drawBanner shows, over every page, the faults that spoil whatever the user does next.
func (u *ui) drawBanner() {
	u.banner.Objects = nil
	add := func(status diagnose.Status, title, detail string, actions ...fyne.CanvasObject) {
		u.banner.Objects = append(u.banner.Objects, padded(gap/3, gap, card(finding(status, text(strong(title), caption(u.desk.ShortPath(detail))), actions...))))
	}
	if problem := u.snapshot.Problem; problem != "" {
		add(diagnose.Fail, "One of this app's files cannot be read, and was left alone", problem)
	}
	if split := u.splitStore; split != nil {
		var actions []fyne.CanvasObject
		for _, c := range u.splitStoreChoices() {
			actions = append(actions, widget.NewButton(c.label, c.act))
		}
		add(diagnose.Warn, splitStoreWarning, split.Detail, actions...)
	}
	u.window.Content().Refresh()
}

func (u *ui) splitStoreChoices() (choices []choice) {
	if repair := u.splitStore.Repair; repair != nil {
		choices = append(choices, choice{repair.Label, func() { u.fix(*repair, nil) }})
	}
	return append(choices, choice{"Don't ask again", func() { u.set(app.WarnSplitStoreKey, "false") }})
}

// fix carries a repair out, and then calls then, if it is not nil.
func (u *ui) fix(repair diagnose.Repair, then func()) {
	u.job("Repairing", func(ctx context.Context) (func(), error) {
		report, err := u.desk.Fix(ctx, []diagnose.Repair{repair})
		return func() {
			if err != nil {
				return
			}
			if !report.OK {
				u.showEdit("The repair is incomplete", report)
			}
			if len(report.Files) > 0 {
				report.Remark = report.Summary() + " Undo, in Setup, takes it back."
			}
			u.announce(report.Remark, report.OK)
			if then != nil && report.OK {
				then()
			}
		}, err
	})
}
