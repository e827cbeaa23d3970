package doctor

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"mcpdesk/app/edits"
	"mcpdesk/diagnose"
	"mcpdesk/diagnose/ticket"
	"mcpdesk/ideconfig"
)

// Fix carries repairs out. All that they write is one edit, which Undo takes back.
// earlier has the reports of the repairs that uncovered these faults, if any. The same Undo takes those back too.
func (s Service) Fix(ctx context.Context, repairs []diagnose.Repair, earlier ...edits.Report) (edits.Report, error) {
	action := ticket.ActionOf(repairs)
	if err := s.Tickets.BeforeEdit(ctx, action); err != nil {
		return edits.Report{}, err
	}

	edit := s.Edits.Begin("repair")
	edit.NeedsProgram = true
	edit.Continues = slices.ContainsFunc(earlier, func(report edits.Report) bool {
		return slices.ContainsFunc(report.Files, edits.FileResult.Changed)
	})
	edit.Add(planRepairs(repairs, s.Program.Command())...)
	report, editErr := s.Edits.Apply(edit, false)

	remark, actionErr := s.Tickets.AfterEdit(ctx, action)
	report.Remark = cmp.Or(remark, report.Remark)
	return report, errors.Join(editErr, actionErr)
}

var textRepairs = map[diagnose.TextRepair]func(ideconfig.File) *ideconfig.Change{
	diagnose.RemoveBOM:    ideconfig.PlanRemoveBOM,
	diagnose.UsePlainText: ideconfig.PlanPlainText,
	diagnose.JoinRoots:    ideconfig.PlanJoinRoots,
}

// entryID tells one entry from all others.
type entryID struct {
	file ideconfig.File
	name string
}

// planRepairs writes an entry once: as the first repair of it says, and without the variables that any of them drops.
func planRepairs(repairs []diagnose.Repair, program ideconfig.Server) (changes []*ideconfig.Change) {
	dropped := droppedVariables(repairs)
	planned := map[entryID]bool{}
	for _, repair := range repairs {
		if plan, mendsText := textRepairs[repair.MendText]; mendsText {
			changes = append(changes, plan(repair.Home))
		}
		if len(repair.Stray) > 0 {
			changes = append(changes, ideconfig.PlanMove(repair.Stray, repair.Home, program)...)
		}
		entries := slices.Clone(repair.Patches)
		for _, entry := range repair.Entries {
			entries = append(entries, ideconfig.Entry{Server: entry.Server, File: entry.File})
		}
		for _, entry := range entries {
			if id := (entryID{entry.File, entry.Name}); !planned[id] {
				changes = append(changes, ideconfig.PlanEntry(entry, dropped[id]...))
				planned[id] = true
			}
		}
	}
	return changes
}

func droppedVariables(repairs []diagnose.Repair) map[entryID][]string {
	dropped := map[entryID][]string{}
	for _, repair := range repairs {
		for _, entry := range repair.Entries {
			id := entryID{entry.File, entry.Server.Name}
			dropped[id] = append(dropped[id], repair.DropEnv...)
		}
	}
	return dropped
}
