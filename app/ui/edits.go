//go:build cgo

package ui

import (
	"context"

	"mcpdesk/app/edits"
)

type planner func(context.Context) (*edits.Edit, error)

// applyEdit plans afresh, asks if another server would lose its entry, and shows what became of each file.
func (u *ui) applyEdit(doing, title string, plan planner, next ...choice) {
	u.edit(doing, title, func(ctx context.Context) (edits.Report, error) {
		edit, err := plan(ctx)
		if err == nil {
			err = edit.Prepare(ctx, u.progressOf(doing))
		}
		if err != nil {
			return edits.Report{}, err
		}
		question := edit.ConsentQuestion()
		return u.services.Edits.Apply(edit, question != "" && u.agrees(ctx, "Before it is written", question, "Yes"))
	}, next...)
}

// previewEdit shows the diffs, with a button that makes the edit.
func (u *ui) previewEdit(title, verb string, plan planner, next ...choice) {
	u.edit("Planning", title, func(ctx context.Context) (edits.Report, error) {
		edit, err := plan(ctx)
		if err != nil {
			return edits.Report{}, err
		}
		return edit.Preview(), nil
	}, choice{verb, func() { u.applyEdit("Registering", verb, plan, next...) }})
}

func (u *ui) undoLast() {
	u.edit("Undoing", "Undo", func(context.Context) (edits.Report, error) { return u.services.Edits.Undo() })
}

func (u *ui) edit(doing, title string, run func(context.Context) (edits.Report, error), next ...choice) {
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
