//go:build cgo

package ui

import (
	"context"

	"mcpdesk/app"
)

type planner func(context.Context) (*app.Edit, error)

// applyEdit plans afresh, asks if another server would lose its entry, and shows what became of each file.
func (u *ui) applyEdit(doing, title string, plan planner, next ...choice) {
	u.edit(doing, title, func(ctx context.Context) (app.EditReport, error) {
		edit, err := plan(ctx)
		if err == nil {
			err = u.desk.Prepare(ctx, edit, u.progressOf(doing))
		}
		if err != nil {
			return app.EditReport{}, err
		}
		question := edit.ConsentQuestion()
		return u.desk.Apply(edit, question != "" && u.agrees(ctx, "Before it is written", question, "Yes"))
	}, next...)
}

// previewEdit shows the diffs, with a button that makes the edit.
func (u *ui) previewEdit(title, verb string, plan planner, next ...choice) {
	u.edit("Planning", title, func(ctx context.Context) (app.EditReport, error) {
		edit, err := plan(ctx)
		if err != nil {
			return app.EditReport{}, err
		}
		return edit.Preview(), nil
	}, choice{verb, func() { u.applyEdit("Registering", verb, plan, next...) }})
}

func (u *ui) undoLast() {
	u.edit("Undoing", "Undo", func(context.Context) (app.EditReport, error) { return u.desk.Undo() })
}

func (u *ui) edit(doing, title string, run func(context.Context) (app.EditReport, error), next ...choice) {
	u.job(doing, func(ctx context.Context) (func(), error) {
		report, err := run(ctx)
		if err != nil {
			return nil, err
		}
		return func() {
			u.say(report.Summary(), report.OK)
			u.showEdit(title, report, next...)
		}, nil
	})
}
