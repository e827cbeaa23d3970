package app

import (
	"context"
	"errors"
	"slices"

	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
)

// Fix carries repairs out. All that they write is one edit, which Undo takes back.
func (a *App) Fix(ctx context.Context, repairs []diagnose.Repair) (EditReport, error) {
	return a.FixAfter(ctx, nil, repairs)
}

// FixAfter is Fix for the faults that earlier repairs have uncovered. One Undo takes them all back.
func (a *App) FixAfter(ctx context.Context, earlier []EditReport, repairs []diagnose.Repair) (EditReport, error) {
	continues := slices.ContainsFunc(earlier, func(report EditReport) bool { return slices.ContainsFunc(report.Files, FileResult.Changed) })
	var all diagnose.Repair
	for _, repair := range repairs {
		all.Restart, all.Container, all.Image = all.Restart || repair.Restart, all.Container || repair.Container, all.Image || repair.Image
	}
	if i := slices.IndexFunc(repairs, func(repair diagnose.Repair) bool { return repair.Key != "" }); i >= 0 {
		// A key made since the diagnosis is not replaced. The next one mends an entry that has the spare.
		if settings, err := a.Settings(); err != nil {
			return EditReport{}, err
		} else if settings.APIKey == "" || settings.APIKey == repairs[i].RefusedKey {
			if _, err := a.Set(ctx, apiKeyKey, repairs[i].Key); err != nil {
				return EditReport{}, err
			}
		}
	}

	s, _ := a.observe(ctx) // only this program's path is needed of it
	edit := a.newEdit("repair")
	edit.needsProgram, edit.continues, edit.changes = true, continues, planRepairs(repairs, s.ours.Program())
	report, err := a.Apply(edit, false)
	switch {
	case all.Container:
		status, startErr := a.StartContainer(ctx, ContainerStart{Restart: true})
		if err = errors.Join(err, startErr); startErr == nil {
			report.Remark = "The container is running at " + status.URL + "."
		}
	case all.Image:
		buildErr := a.buildImage(ctx, nil)
		if err = errors.Join(err, buildErr); buildErr == nil {
			report.Remark = "The image is built."
		}
	}
	if all.Restart && !all.Container { // they may want one port; the next diagnosis tells whether both are needed
		status, restartErr := a.Restart(ctx, a.native.Status(ctx).Port) // on the port that entries were checked against
		if err = errors.Join(err, restartErr); restartErr == nil {
			report.Remark = "The server is running at " + status.URL + "."
		}
	}
	return report, err
}

var textRepairs = map[diagnose.TextRepair]func(ideconfig.File) *ideconfig.Change{
	diagnose.RemoveBOM:    ideconfig.PlanRemoveBOM,
	diagnose.UsePlainText: ideconfig.PlanPlainText,
	diagnose.JoinRoots:    ideconfig.PlanJoinRoots,
}

// planRepairs writes an entry once: as the first repair of it says, and without the variables that any of them drops.
func planRepairs(repairs []diagnose.Repair, program ideconfig.Server) (changes []*ideconfig.Change) {
	type slot struct {
		file ideconfig.File
		name string
	}
	dropped, planned := map[slot][]string{}, map[slot]bool{}
	for _, repair := range repairs {
		for _, entry := range repair.Entries {
			at := slot{entry.File, entry.Server.Name}
			dropped[at] = append(dropped[at], repair.DropEnv...)
		}
	}
	for _, repair := range repairs {
		if plan, isOne := textRepairs[repair.MendText]; isOne {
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
			if at := (slot{entry.File, entry.Name}); !planned[at] {
				changes = append(changes, ideconfig.PlanEntry(entry, dropped[at]...))
				planned[at] = true
			}
		}
	}
	return changes
}
