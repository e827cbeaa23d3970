//go:build cgo

package ui

import (
	"context"
	"errors"
	"strings"

	"fyne.io/fyne/v2/container"

	"mcpdesk/app/edits"
)

var errHistoryChanged = errors.New("another edit was made meanwhile, so nothing was changed: see History")

// historyStep is undo or redo.
type historyStep struct {
	verb, doing string
	// candidates are the edits that it can act on, of which it takes the first.
	candidates func(edits.History) []edits.PastEdit
	take       func() (edits.Report, error)
	// opposite reverses it.
	opposite choice
}

func (r *editRunner) undo() {
	r.confirmAndTake(historyStep{
		verb:       "Undo",
		doing:      "Undoing",
		candidates: func(history edits.History) []edits.PastEdit { return history.Edits },
		take:       r.edits.Undo,
		opposite:   choice{"Redo…", r.redo},
	})
}

func (r *editRunner) redo() {
	r.confirmAndTake(historyStep{
		verb:       "Redo",
		doing:      "Redoing",
		candidates: func(history edits.History) []edits.PastEdit { return history.Undone },
		take:       r.edits.Redo,
		opposite:   choice{"Undo…", r.undo},
	})
}

// confirmAndTake names the edit first. It reads the history itself, as a terminal may have made an edit since the last snapshot.
func (r *editRunner) confirmAndTake(step historyStep) {
	r.runInTurn("Reading the history", func(context.Context) (func(), error) {
		candidates := step.candidates(r.edits.Recent(1))
		if len(candidates) == 0 {
			return func() { r.status.say("There is nothing to "+strings.ToLower(step.verb)+".", true) }, nil
		}
		edit := candidates[0]
		return func() {
			body := container.NewVBox(text(caption("That edit was made "+moment(edit.At)+":")), changesView(edit.Changes))
			r.dialogs.open(step.verb+" the "+shortTitle(edit.Name)+"?", questionWidth, body,
				choice{label: "Cancel"}, choice{step.verb, func() { r.take(step, edit) }})
		}, nil
	})
}

func (r *editRunner) take(step historyStep, named edits.PastEdit) {
	r.runInTurn(step.doing, func(context.Context) (func(), error) {
		candidates := step.candidates(r.edits.Recent(1))
		if len(candidates) == 0 || candidates[0].Name != named.Name || !candidates[0].At.Equal(named.At) {
			return nil, errHistoryChanged
		}
		report, err := step.take()
		if err != nil {
			return nil, err
		}
		return func() { r.tell(step.verb, report.Remark, report, step.opposite) }, nil
	})
}
