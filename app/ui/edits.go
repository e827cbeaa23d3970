//go:build cgo

package ui

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/edits"
	"mcpdesk/diagnose"
)

// planner reads the editors' files, and says how they would change.
type planner func(context.Context) (*edits.Edit, error)

// editRunner previews, applies and undoes edits of the editors' files. next are the buttons under an edit's report.
type editRunner struct {
	*shell
	edits edits.Service
}

// apply plans afresh, asks if another server would lose its entry, and shows what became of each file.
func (r *editRunner) apply(doing, title string, plan planner, next ...choice) {
	r.run(doing, title, next, func(ctx context.Context) (edits.Report, error) {
		edit, err := plan(ctx)
		if err != nil {
			return edits.Report{}, err
		}
		if err := edit.Prepare(ctx, r.jobs.progressOf(doing)); err != nil {
			return edits.Report{}, err
		}
		question := edit.ConsentQuestion()
		agreed := question != "" && r.dialogs.confirm(ctx, "Before it is written", question, "Yes")
		return r.edits.Apply(edit, agreed)
	})
}

// preview shows the diffs, with a button named verb that makes the edit.
func (r *editRunner) preview(title, verb string, plan planner, next ...choice) {
	apply := choice{verb, func() { r.apply("Registering", verb, plan, next...) }}
	r.run("Planning", title, []choice{apply}, func(ctx context.Context) (edits.Report, error) {
		edit, err := plan(ctx)
		if err != nil {
			return edits.Report{}, err
		}
		return edit.Preview(), nil
	})
}

func (r *editRunner) undo() {
	r.run("Undoing", "Undo", nil, func(context.Context) (edits.Report, error) { return r.edits.Undo() })
}

func (r *editRunner) run(doing, title string, next []choice, work func(context.Context) (edits.Report, error)) {
	r.jobs.run(doing, func(ctx context.Context) (func(), error) {
		report, err := work(ctx)
		if err != nil {
			return nil, err
		}
		return func() {
			r.status.say(report.Summary(), report.OK)
			r.dialogs.showReport(title, reportWidth, editReportView(report, r.shortPath), next...)
		}, nil
	})
}

// editReportView tells what became, or would become, of each file, and what to do in each editor.
func editReportView(report edits.Report, shortPath func(string) string) fyne.CanvasObject {
	var items []fyne.CanvasObject
	if report.Remark != "" {
		items = append(items, text(plain(report.Remark)))
	}
	for _, file := range report.Files {
		items = append(items, editedFileRow(report, file, shortPath))
	}
	if len(report.Files) == 0 {
		items = append(items, text(plain(report.Summary())))
	}
	return rows(items)
}

func editedFileRow(report edits.Report, file edits.FileResult, shortPath func(string) string) fyne.CanvasObject {
	status := diagnose.Pass
	lines := []*widget.TextSegment{strong(file.EditorName + ": " + report.Outcome(file))}
	path := caption(shortPath(file.Path))
	switch {
	case file.Error != "":
		status = diagnose.Fail
		lines = append(lines, plain(shortPath(file.Error)))
	case file.Warning != "":
		status = diagnose.Warn
		lines = append(lines, path, plain(file.Warning))
	case report.DryRun:
		lines = append(lines, path)
	default:
		lines = append(lines, path, plain(file.Next))
	}
	if file.Notes != "" {
		status = diagnose.Warn
		lines = append(lines, plain(shortPath(file.Notes)))
	}
	if report.DryRun {
		lines = append(lines, code(file.Diff))
	}
	return finding(status, text(lines...))
}
