//go:build cgo

package ui

import (
	"context"

	"mcpdesk/app/doctor"
	"mcpdesk/app/edits"
	"mcpdesk/diagnose"
)

// repairRunner carries out the repairs that a diagnosis or a warning offers.
type repairRunner struct {
	*shell
	doctor doctor.Service
	edits  *editRunner
}

// fix calls onSuccess, if it is not nil, once every repair has worked.
func (r *repairRunner) fix(onSuccess func(), repairs ...diagnose.Repair) {
	r.edits.runInTurn("Repairing", func(ctx context.Context) (func(), error) {
		report, err := r.doctor.Fix(ctx, repairs)
		if err != nil {
			return nil, err
		}
		return func() {
			r.showOutcome(report)
			if report.OK && onSuccess != nil {
				onSuccess()
			}
		}, nil
	})
}

func (r *repairRunner) showOutcome(report edits.Report) {
	if !report.OK {
		r.dialogs.showReport("The repair is incomplete", reportWidth, editReportView(report, r.shortPath))
	}
	message := report.Remark
	if len(report.Files) > 0 {
		message = report.Summary()
	}
	r.status.announce(message, report.OK)
	if report.Changed() {
		r.status.offer(choice{"Undo…", r.edits.undo})
	}
}
