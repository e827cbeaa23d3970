//go:build cgo

package ui

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/desktop"
	"mcpdesk/app/state"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
)

const splitStoreWarning = "Chat reaches another store than this app"

// drawBanner shows, over every page, the faults that spoil whatever the user does next.
func (u *ui) drawBanner() {
	u.banner.Objects = nil
	add := func(status diagnose.Status, title, detail string, actions ...fyne.CanvasObject) {
		u.banner.Objects = append(u.banner.Objects, padded(gap/3, gap, card(finding(status, text(strong(title), caption(u.services.Home.ShortPath(detail))), actions...))))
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
	if drift := u.snapshot.Drift; len(drift) > 0 {
		var actions []fyne.CanvasObject
		for _, c := range u.driftChoices() {
			actions = append(actions, widget.NewButton(c.label, c.act))
		}
		add(diagnose.Warn, driftTitle(drift), drift[0].Detail, actions...)
	}
	u.window.Content().Refresh()
	if len(u.banner.Objects) > 0 {
		u.window.Content().Refresh() // wrapped text knows its height only once it has a width
	}
}

func driftTitle(drift []diagnose.Check) string {
	if len(drift) > 1 {
		return fmt.Sprintf("%d entries are out of date", len(drift))
	}
	editor, _ := ideconfig.EditorByID(drift[0].Editor) // it is from the table
	return editor.Name + "'s entry is out of date"
}

// driftChoices read the snapshot when they are chosen, as the tray's menu may outlast several.
func (u *ui) driftChoices() (choices []choice) {
	repairs := func() []diagnose.Repair { return diagnose.Report{Checks: u.snapshot.Drift}.Repairs() }
	if len(repairs()) > 0 {
		choices = append(choices, choice{"Repair", func() { u.fix(nil, repairs()...) }})
	}
	if i := slices.IndexFunc(u.snapshot.Drift, func(check diagnose.Check) bool { return !check.Fixable }); i >= 0 {
		path := u.snapshot.Drift[i].File
		choices = append(choices, choice{"Open " + filepath.Base(path), func() { u.openOutside(path) }})
	}
	return choices
}

func (u *ui) openOutside(target string) {
	u.job("Opening", func(context.Context) (func(), error) {
		if err := desktop.Open(target); err != nil {
			return nil, err
		}
		return func() { u.say("Opened "+target, true) }, nil
	})
}

func (u *ui) splitStoreChoices() (choices []choice) {
	if repair := u.splitStore.Repair; repair != nil {
		choices = append(choices, choice{repair.Label, func() { u.fix(nil, *repair) }})
	}
	return append(choices, choice{"Don't ask again", func() { u.set(state.WarnSplitStoreKey, "false") }})
}

// fix carries repairs out, and then calls then, if it is not nil.
func (u *ui) fix(then func(), repairs ...diagnose.Repair) {
	u.job("Repairing", func(ctx context.Context) (func(), error) {
		report, err := u.services.Doctor.Fix(ctx, repairs)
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
