package tickets

import (
	"context"
	"slices"

	"mcpdesk/app/edits"
	"mcpdesk/assets"
	"mcpdesk/diagnose/ticket"
	"mcpdesk/ideconfig"
)

// AutoConnect adds a missing stdio entry to the chosen project's files, if that setting is on. It only ever adds.
func (r Registrar) AutoConnect(ctx context.Context) (edits.Report, error) {
	setup, err := r.Setups.Read(ctx)
	if err != nil || !setup.Settings.AutoConnect || setup.Settings.Project == "" {
		return edits.Report{OK: true}, err
	}
	targets, err := edits.Scope{Project: setup.Settings.Project}.Targets(r.Setups.Home)
	if err != nil {
		return edits.Report{}, err
	}
	host, local := r.Setups.Home.Host, setup.Registrations.Local()
	files, doubles := host.Place(targets.Files, assets.ServerName, targets.Project)

	edit := r.Edits.Begin("auto-connect")
	edit.NeedsProgram = true
	for _, file := range files {
		needsRemoval := slices.ContainsFunc(doubles, func(double ideconfig.Double) bool { return double.Kept.Path == file.Path })
		if needsRemoval || r.Edits.Parking.Holds(file, assets.ServerName) || host.IsUserLevel(file) || overridesHTTPEntry(host, file, local) {
			continue
		}
		if change := ideconfig.PlanPut(file, local.Stdio); change.Previous == nil {
			edit.Add(change)
		}
	}
	return r.Edits.Apply(edit, false)
}

// overridesHTTPEntry reports whether a project's entry would hide an HTTP entry at user level, which is as good as replacing it.
func overridesHTTPEntry(host ideconfig.Host, projectFile ideconfig.File, local ticket.Registration) bool {
	return slices.ContainsFunc(host.UserFiles(projectFile.Editor), func(userFile ideconfig.File) bool {
		entry, _ := ideconfig.Read(userFile).Entry(assets.ServerName)
		return local.URLOf(entry) != ""
	})
}
