package app

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"mcpdesk/assets"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/redact"
)

// Diagnosis is what to diagnose. The zero value is the ticket server, in every editor and the chosen project.
type Diagnosis struct {
	Scope
	Names []string
	All   bool
	// Given, if it has a command or a URL, is diagnosed in place of any entry. Wait lets its URL start listening.
	Given   Typed
	Wait    time.Duration
	Timeout time.Duration
	// Consent is asked before an entry is launched that we did not write. nil refuses.
	Consent func(question string) bool
	OnCheck func(diagnose.Check)
	// OnWait hears that a sleeping host is being waited for.
	OnWait func(doing string)

	unattended bool
}

// mayInclude reports whether a server with one of these names may be diagnosed.
func (d Diagnosis) mayInclude(names []string) bool {
	isAmongThem := func(name string) bool { return slices.Contains(names, name) }
	return d.All || len(d.Names) == 0 || slices.ContainsFunc(d.Names, isAmongThem)
}

// Diagnose runs the checks. Its error is about the request; what it finds is in the report.
func (a *App) Diagnose(ctx context.Context, wanted Diagnosis) (diagnose.Report, error) {
	if !wanted.Given.IsZero() {
		return a.diagnoseGiven(ctx, wanted)
	}
	named, editorErr := editorsByID(wanted.Editors)
	project, projectErr := a.projectFolder(wanted.Project)
	s, container, setupErr := a.observeForDiagnosis(ctx, project, wanted.unattended)
	if err := cmp.Or(editorErr, projectErr); err != nil {
		return diagnose.Report{}, err
	}
	// A fault in the ticket server's set-up must not keep any other server from being diagnosed.
	if wanted.mayInclude(s.ourNames()) {
		_, installErr := a.installProgram()
		if err := cmp.Or(setupErr, installErr); err != nil {
			return diagnose.Report{}, err
		}
	}
	host, shellFault := a.launchHost(ctx)
	report := diagnose.Run(ctx, diagnose.Request{
		Host: host, ShellFault: shellFault, Editors: named, Project: s.settings.Project,
		Names: wanted.Names, All: wanted.All, Timeout: wanted.Timeout, Unattended: wanted.unattended,
		Ours: s.ours, Elsewhere: s.elsewhere, Probe: s.quiet, Probed: s.probed, BaseURL: s.probeURL, Native: s.server, Container: container,
		History: a.history, DefaultPassword: s.probed == diagnose.Local && s.settings.AdminPassword == defaultSettings.AdminPassword,
		Consent: func(entry ideconfig.Entry) bool {
			return wanted.Consent != nil && wanted.Consent(s.launchQuestion(entry))
		},
		OnCheck: wanted.OnCheck, OnWait: wanted.OnWait,
	})
	return report, ctx.Err()
}

func (a *App) diagnoseGiven(ctx context.Context, wanted Diagnosis) (diagnose.Report, error) {
	entry, err := wanted.Given.entry()
	if err != nil {
		return diagnose.Report{}, err
	}
	host, _ := a.launchHost(ctx) // no editor's shell is in question
	return diagnoseApart(ctx, diagnose.Request{Host: host, Given: &entry, Wait: wanted.Wait, Timeout: wanted.Timeout, OnCheck: wanted.OnCheck})
}

// diagnoseApart is for a server that has nothing to do with the app's own set-up.
func diagnoseApart(ctx context.Context, request diagnose.Request) (diagnose.Report, error) {
	request.Ours.Stdio.Name = assets.ServerName
	report := diagnose.Run(ctx, request)
	return report, ctx.Err()
}

// observeForDiagnosis asks an engine only if the container is running, probed or registered. Otherwise it returns no container.
func (a *App) observeForDiagnosis(ctx context.Context, project string, unattended bool) (setup, *diagnose.ContainerSetup, error) {
	s, err := a.observe(ctx)
	s.settings.Project = cmp.Or(project, s.settings.Project)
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

// launchQuestion is the same for the same server in several editors, so that one answer can serve for all.
func (s setup) launchQuestion(entry ideconfig.Entry) string {
	question := fmt.Sprintf("The server %q is:\n", entry.Name)
	if slices.Contains(s.ourNames(), entry.Name) {
		question = fmt.Sprintf("%s's entry in %s is not what MCP Desk writes:\n", entry.File.Editor.Name, entry.File.Path)
	} else if entry.Project() != "" {
		question = fmt.Sprintf("The server %q, which comes with the project, is:\n", entry.Name)
	}
	question += "  " + entry.Summary() + "\n"
	if len(entry.Env) > 0 {
		question += "  with the variables " + strings.Join(slices.Sorted(maps.Keys(entry.Env)), ", ") + "\n"
	}
	if len(entry.Headers) > 0 {
		question += "  with the headers " + strings.Join(slices.Sorted(maps.Keys(entry.Headers)), ", ") + "\n"
	}
	if entry.EnvFile != "" {
		question += "  with the variables in " + entry.EnvFile + "\n"
	}
	if entry.Command == "" {
		return question + "Call it?"
	}
	return question + "Launch it?"
}

// BugReport is a diagnosis as Markdown, without the name of the user's folder.
func (a *App) BugReport(report diagnose.Report) string {
	return redact.Text(a.ShortPath(report.Markdown()))
}

// LaunchQuestions lists what diagnosing all servers would ask, for one dialog to show together.
func (a *App) LaunchQuestions(ctx context.Context) (questions []string) {
	s, _ := a.observe(ctx) // the diagnosis reports it
	for _, config := range a.readConfigs(s.settings.Project) {
		for _, entry := range config.Entries {
			isOurs := slices.Contains(s.ourNames(), entry.Name)
			if isOurs || !entry.HasTarget() || !entry.InForce() || entry.Disabled {
				continue
			}
			if question := s.launchQuestion(entry); !slices.Contains(questions, question) {
				questions = append(questions, question)
			}
		}
	}
	return questions
}
