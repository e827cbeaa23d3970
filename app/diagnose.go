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
}

// Diagnose runs the checks. Its error is about the request; what it finds is in the report.
func (a *App) Diagnose(ctx context.Context, wanted Diagnosis) (diagnose.Report, error) {
	s, setupErr := a.observe(ctx)
	named, editorErr := editorsByID(wanted.Editors)
	project, projectErr := a.projectFolder(wanted.Project)
	_, installErr := a.installProgram()
	if err := cmp.Or(editorErr, projectErr, setupErr, installErr); err != nil {
		return diagnose.Report{}, err
	}
	report := diagnose.Run(ctx, diagnose.Request{
		Host: a.host, Editors: named, Project: cmp.Or(project, s.settings.Project),
		Names: wanted.Names, Timeout: cmp.Or(wanted.Timeout, DefaultTimeout),
		Ours: s.ours, Probe: s.quiet, Native: s.server, BaseURL: s.baseURL,
		History: a.history, DefaultPassword: s.settings.AdminPassword == defaultSettings.AdminPassword,
		Consent: func(entry ideconfig.Entry) bool {
			return wanted.Consent != nil && wanted.Consent(launchQuestion(entry))
		},
		OnCheck: wanted.OnCheck,
	})
	return report, ctx.Err()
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
	var dropEnv []string
	restart := false
	for _, repair := range repairs {
		dropEnv, restart = append(dropEnv, repair.DropEnv...), restart || repair.Restart
	}
	if i := slices.IndexFunc(repairs, func(repair diagnose.Repair) bool { return repair.Key != "" }); i >= 0 {
		// A key made since the diagnosis is not replaced. The next one mends an entry that has the spare.
		if settings, err := a.Settings(); err != nil {
			return EditReport{}, err
		} else if _, err := a.Set(ctx, apiKeyKey, cmp.Or(settings.APIKey, repairs[i].Key)); err != nil {
			return EditReport{}, err
		}
	}
	for _, repair := range repairs {
		for _, entry := range repair.Entries {
			if !slices.ContainsFunc(edit.changes, func(c *ideconfig.Change) bool { return c.File == entry.File }) {
				edit.changes = append(edit.changes, ideconfig.PlanPut(entry.File, entry.Server, dropEnv...))
			}
		}
	}
	report, err := a.Apply(edit, false)
	if restart {
		status, restartErr := a.Restart(ctx, a.native.Status(ctx).Port) // on the port that entries were checked against
		if err = errors.Join(err, restartErr); restartErr == nil {
			report.Remark = "The server is running at " + status.URL + "."
		}
	}
	return report, err
}
