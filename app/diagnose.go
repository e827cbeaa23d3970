package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
)

// Diagnosis is what to diagnose. The zero value is the ticket server, in every editor and the chosen project.
type Diagnosis struct {
	Scope
	Names   []string
	Timeout time.Duration
	// Consent is asked before an entry is launched that we did not write. nil refuses.
	Consent func(question string) bool
	OnCheck func(diagnose.Check)
	// OnWait hears that a sleeping host is being waited for.
	OnWait func(doing string)

	unattended bool
}

// Diagnose runs the checks. Its error is about the request; what it finds is in the report.
func (a *App) Diagnose(ctx context.Context, wanted Diagnosis) (diagnose.Report, error) {
	named, editorErr := editorsByID(wanted.Editors)
	project, projectErr := a.projectFolder(wanted.Project)
	s, container, setupErr := a.observeForDiagnosis(ctx, project, wanted.unattended)
	_, installErr := a.installProgram()
	if err := cmp.Or(editorErr, projectErr, setupErr, installErr); err != nil {
		return diagnose.Report{}, err
	}
	report := diagnose.Run(ctx, diagnose.Request{
		Host: a.host, Editors: named, Project: s.settings.Project,
		Names: wanted.Names, Timeout: cmp.Or(wanted.Timeout, DefaultTimeout), Unattended: wanted.unattended,
		Ours: s.ours, Elsewhere: s.elsewhere, Probe: s.quiet, Probed: s.probed, BaseURL: s.probeURL, Native: s.server, Container: container,
		History: a.history, DefaultPassword: s.probed == diagnose.Local && s.settings.AdminPassword == defaultSettings.AdminPassword,
		Consent: func(entry ideconfig.Entry) bool {
			return wanted.Consent != nil && wanted.Consent(launchQuestion(entry))
		},
		OnCheck: wanted.OnCheck, OnWait: wanted.OnWait,
	})
	return report, ctx.Err()
}

// observeForDiagnosis asks an engine only if the container is running, probed or registered. Otherwise it returns no container.
func (a *App) observeForDiagnosis(ctx context.Context, project string, unattended bool) (setup, *diagnose.ContainerSetup, error) {
	s, err := a.observe(ctx)
	s.settings.Project = cmp.Or(project, s.settings.Project)
	if s.probed.IsRemote() {
		err = cmp.Or(err, s.noProbe)
	}
	registered := !unattended && slices.ContainsFunc(a.ourEntries(s), func(entry ideconfig.Entry) bool { return s.at(diagnose.Container).Owns(entry) && !entry.Disabled })
	if err != nil || !registered && s.probed != diagnose.Container && !s.container.Alive() {
		return s, nil, err
	}
	if s.container.Name == "" {
		s.container = a.lookAtContainer(ctx, s)
		a.describeEntries(&s)
	}
	container := &diagnose.ContainerSetup{Container: a.container(s.settings), Now: s.container, Port: s.settings.containerPort()}
	if s.container.Alive() {
		container.Variables, _ = a.containerVariables(ctx, s) // with none, there is nothing to compare
	}
	return s, container, nil
}

func launchQuestion(entry ideconfig.Entry) string {
	question := fmt.Sprintf("%s's entry in %s is not what MCP Desk writes:\n  %s\n", entry.File.Editor.Name, entry.File.Path, entry.Summary())
	if len(entry.Env) > 0 {
		question += "  with the variables " + strings.Join(slices.Sorted(maps.Keys(entry.Env)), ", ") + "\n"
	}
	if entry.Command == "" {
		return question + "Call it?"
	}
	return question + "Launch it?"
}

// Fix carries repairs out. All that they write is one edit, which Undo takes back.
func (a *App) Fix(ctx context.Context, repairs []diagnose.Repair) (EditReport, error) {
	edit := &Edit{label: "repair", needsProgram: true}
	var all diagnose.Repair
	for _, repair := range repairs {
		all.DropEnv, all.Restart = append(all.DropEnv, repair.DropEnv...), all.Restart || repair.Restart
		all.Container, all.Image = all.Container || repair.Container, all.Image || repair.Image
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
	for _, repair := range repairs {
		for _, entry := range repair.Entries {
			if !slices.ContainsFunc(edit.changes, func(c *ideconfig.Change) bool { return c.File == entry.File && c.Name == entry.Server.Name }) {
				edit.changes = append(edit.changes, ideconfig.PlanPut(entry.File, entry.Server, all.DropEnv...))
			}
		}
	}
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
