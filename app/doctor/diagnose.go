// Package doctor runs diagnoses with what the app knows, and carries their repairs out.
package doctor

import (
	"cmp"
	"context"
	"slices"
	"time"

	"mcpdesk/app/edits"
	"mcpdesk/app/review"
	"mcpdesk/app/servers"
	"mcpdesk/app/state"
	"mcpdesk/app/tickets"
	"mcpdesk/app/toolbook"
	"mcpdesk/app/traffic"
	"mcpdesk/diagnose"
	"mcpdesk/diagnose/ticket"
	"mcpdesk/runtime/client"
	"mcpdesk/runtime/redact"
)

// Service diagnoses and repairs any server.
type Service struct {
	Home     state.Home
	Program  state.Program
	Settings state.Store
	Files    *edits.Files
	Edits    edits.Service
	Tickets  tickets.Patient
	Toolbook *toolbook.Book
	Traffic  traffic.Service
}

// Diagnosis is what to diagnose. The zero value is the ticket server, in every editor and the chosen project.
type Diagnosis struct {
	edits.Scope
	Names []string
	All   bool
	// Given, if it has a command or a URL, is diagnosed in place of any entry. Wait lets its URL start listening.
	Given   servers.Spec
	Wait    time.Duration
	Timeout time.Duration
	// Reviews adds the author's report on the Given server's tools.
	Reviews bool
	// Consent is asked before an entry is launched that we did not write, and that is not yet agreed to. nil refuses.
	Consent func(question string) bool
	// RemembersConsent says that a person gives Consent's answers, so that a yes holds until the entry changes.
	RemembersConsent bool

	OnCheck func(diagnose.Check)
	// OnWait hears that a sleeping host is being waited for.
	OnWait func(doing string)
	// Unattended says that nobody asked for it. It keeps to the ticket server's local entries, and waits for no host.
	Unattended bool
}

func (d Diagnosis) includesTicketServer(registrations ticket.Registrations) bool {
	return d.All || len(d.Names) == 0 || slices.ContainsFunc(d.Names, registrations.HasName)
}

// Diagnose runs the checks. Its error is about the request; what it finds is in the report.
func (s Service) Diagnose(ctx context.Context, wanted Diagnosis) (diagnose.Report, error) {
	if !wanted.Given.IsZero() {
		return s.diagnoseGiven(ctx, wanted)
	}
	named, editorErr := wanted.NamedEditors()
	project, projectErr := s.Settings.ProjectOrChosen(wanted.Project)
	if err := cmp.Or(editorErr, projectErr); err != nil {
		return diagnose.Report{}, err
	}
	if len(wanted.Names) > 0 {
		wanted.Names = servers.Spellings(servers.Gather(s.Files.OfNamed(named, project)), wanted.Names...)
	}
	// A fault in the ticket server's set-up must not keep any other server from being diagnosed.
	setup, setupErr := s.Tickets.Describe(ctx, project, wanted.Unattended)
	if wanted.includesTicketServer(setup.Registrations) {
		_, installErr := s.Program.Install()
		if err := cmp.Or(setupErr, installErr); err != nil {
			return diagnose.Report{}, err
		}
	}
	shell := s.Home.NewShell(ctx)
	consent := s.newConsent(wanted, project, setup.Registrations)
	report := diagnose.Run(ctx, diagnose.Request{
		Host:       shell.Host,
		ShellFault: shell.Fault,
		Editors:    named,
		Project:    project,
		Names:      wanted.Names,
		All:        wanted.All,
		Timeout:    wanted.Timeout,
		Program:    s.Program.Command(),
		BuiltIn:    setup.BuiltIn(),
		OnCheck:    wanted.OnCheck,
		OnWait:     wanted.OnWait,
		Consent:    consent.allows,

		CompareTools: s.compareTools,
		Witness:      diagnose.Evidence{Host: s.Home.Host, Read: s.Files.Of, Recorded: s.lastRecordedLaunch}.Witness(),
	})
	// A launch that was cut short, or had only an unattended diagnosis's moment, says nothing about its server.
	if ctx.Err() == nil && !wanted.Unattended {
		_ = rememberOutcomes(s.Home, report.Outcomes) // the report stands without it
	}
	return report, ctx.Err()
}

func (s Service) diagnoseGiven(ctx context.Context, wanted Diagnosis) (diagnose.Report, error) {
	entry, err := wanted.Given.Entry()
	if err != nil {
		return diagnose.Report{}, err
	}
	request := diagnose.Request{
		Host:    s.Home.NewShell(ctx).Host,
		Given:   &entry,
		Wait:    wanted.Wait,
		Timeout: wanted.Timeout,
		OnCheck: wanted.OnCheck,
	}
	if wanted.Reviews {
		request.Review = func(ctx context.Context, session *client.Session, tools []client.Tool) []diagnose.Check {
			return review.Of(session.Name, tools, review.TryHarmlessTools(ctx, session, tools))
		}
	}
	report := diagnose.Run(ctx, request)
	return report, ctx.Err()
}

// BugReport is a diagnosis as Markdown, without the name of the user's folder.
func (s Service) BugReport(report diagnose.Report) string {
	return redact.Text(s.Home.ShortPath(report.Markdown()))
}
