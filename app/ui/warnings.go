//go:build cgo

package ui

import (
	"fmt"
	"path/filepath"
	"slices"

	"mcpdesk/app/state"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
)

const splitStoreWarning = "Chat reaches another store than this app"

// warnings are drift and a split store, with what the banner and the tray offer to do about each.
type warnings struct {
	*shell
	repairs  *repairRunner
	settings *settingSaver

	splitStore *diagnose.Check // nil unless chat reaches another store
	// announcedDrift is as the status bar showed it.
	announcedDrift string
}

func (w *warnings) setSplitStore(check *diagnose.Check) {
	w.splitStore = check
	switch {
	case check != nil:
		w.status.announce(splitStoreWarning+".", false)
	case w.status.last == splitStoreWarning+".":
		w.status.say("The warning about stores no longer applies.", true)
	}
}

func (w *warnings) splitStoreChoices() []choice {
	var choices []choice
	if repair := w.splitStore.Repair; repair != nil {
		choices = append(choices, choice{repair.Label, func() { w.repairs.fix(nil, *repair) }})
	}
	return append(choices, choice{"Don't ask again", func() { w.settings.save(state.WarnSplitStoreKey, "false") }})
}

// announceDrift tells of new drift, and takes that back once there is none.
func (w *warnings) announceDrift(before, now []diagnose.Check) {
	isOver := len(before) > 0 && len(now) == 0
	switch {
	case len(now) > len(before):
		w.status.announce(driftTitle(now), false)
		w.announcedDrift = w.status.last
	case isOver && w.status.last == w.announcedDrift:
		w.status.say("Every entry is up to date again.", true)
	}
}

// leadingDrift is the fault of a whole file if there is one, as that hides every entry in it.
func leadingDrift(drift []diagnose.Check) diagnose.Check {
	return drift[max(0, slices.IndexFunc(drift, func(check diagnose.Check) bool { return check.Server == "" }))]
}

func driftTitle(drift []diagnose.Check) string {
	leading := leadingDrift(drift)
	editor, _ := ideconfig.EditorByID(leading.Editor) // it is from the table
	switch {
	case leading.Server == "":
		return editor.Name + ": " + leading.Title
	case len(drift) > 1:
		return fmt.Sprintf("%d entries are out of date", len(drift))
	}
	return editor.Name + "'s entry is out of date"
}

func (w *warnings) driftChoices() []choice {
	var choices []choice
	if len(w.driftRepairs()) > 0 {
		// The repairs are read again at the click, as the tray's menu may outlast several snapshots.
		choices = append(choices, choice{"Repair", func() { w.repairs.fix(nil, w.driftRepairs()...) }})
	}
	for _, check := range w.snapshot.Drift {
		if !check.Fixable {
			return append(choices, choice{"Open " + filepath.Base(check.File), func() { openOutside(w.shell, check.File) }})
		}
	}
	return choices
}

func (w *warnings) driftRepairs() []diagnose.Repair {
	return diagnose.Report{Checks: w.snapshot.Drift}.Repairs()
}
