// Package cost estimates how much of a model's context the servers' tool definitions take, by tool, server and editor.
package cost

import (
	"context"
	"slices"

	"mcpdesk/app/doctor"
	"mcpdesk/app/edits"
	"mcpdesk/app/servers"
	"mcpdesk/app/state"
	"mcpdesk/app/toolbook"
	"mcpdesk/app/workbench"
	"mcpdesk/ideconfig"
)

// Service counts what is remembered, and launches what it is allowed to.
type Service struct {
	Home      state.Home
	Settings  state.Store
	Files     *edits.Files
	Toolbook  *toolbook.Book
	Doctor    doctor.Service
	Workbench workbench.Service
}

// Request is what to count. The zero value is every server that is on, in every editor and the chosen project.
type Request struct {
	edits.Scope
	// Names are launched for fresh figures, and are then the only servers in the report. Naming one is consent to launch it.
	Names []string
	// Consent and RemembersConsent are as in a doctor.Diagnosis. They are for the servers that are not remembered.
	Consent          func(question string) bool
	RemembersConsent bool
}

// item is one entry, and what is known of its tools.
type item struct {
	entry  ideconfig.Entry
	target workbench.Target
	tools  []toolbook.Tool
	// isKnown says that tools is the entry's list, and isFresh that it was listed just now. Otherwise reason may say why it is unknown.
	isKnown, isFresh bool
	reason           string
}

// Count has an error only for a fault in the request. A server that cannot be counted is in the report.
func (s Service) Count(ctx context.Context, request Request) (Report, error) {
	all, project, err := s.read(request.Scope, request.Names...)
	if err != nil {
		return Report{}, err
	}
	request.Names = servers.Spellings(all, request.Names...)
	items := s.itemsOf(ctx, all, project)
	s.launch(ctx, s.chooseLaunches(ctx, request, items, project))
	return reportOf(all, items, request.Names), ctx.Err()
}

// read gives the servers of the scope's editors, with the entries that those go by, also the ones that are off.
// It fails if one of the needed servers is not among them.
func (s Service) read(scope edits.Scope, needed ...string) (all []servers.Server, project string, _ error) {
	configs, project, err := s.Files.InScope(scope, s.Settings)
	if err != nil {
		return nil, "", err
	}
	all = servers.Gather(s.Files.WithParked(configs))
	for i := range all {
		all[i].Entries = slices.DeleteFunc(all[i].Entries, func(entry ideconfig.Entry) bool { return !entry.InForce() })
	}
	all = slices.DeleteFunc(all, func(server servers.Server) bool { return len(server.Entries) == 0 })
	for _, name := range needed {
		if _, err := servers.Named(all, name); err != nil {
			return nil, "", servers.BlameUnreadFile(err, configs, name)
		}
	}
	return all, project, nil
}

// itemsOf takes one entry of each server from each editor in which it is on, with the tools that are remembered of it.
func (s Service) itemsOf(ctx context.Context, all []servers.Server, project string) (items []*item) {
	host := s.Home.NewShell(ctx).Host
	for _, server := range all {
		for _, entries := range server.ByEditor() {
			at := slices.IndexFunc(entries, func(entry ideconfig.Entry) bool { return !entry.Disabled })
			if at >= 0 {
				items = append(items, s.itemOf(ctx, host, entries[at], project))
			}
		}
	}
	return items
}

func (s Service) itemOf(ctx context.Context, host ideconfig.Host, entry ideconfig.Entry, project string) *item {
	remembered := s.Toolbook.Recall(entry.Name)
	target, err := s.Workbench.TargetOf(ctx, host, entry, project)
	if err != nil {
		list, isKnown := remembered.ListOf(entry, nil) // a wrapper sees an entry that only its editor can fill in
		return &item{entry: entry, tools: list.Tools, isKnown: isKnown, reason: err.Error()}
	}
	list, isKnown := remembered.ListLike(target.Listing())
	return &item{entry: entry, target: target, tools: list.Tools, isKnown: isKnown}
}

func (s Service) chooseLaunches(ctx context.Context, request Request, items []*item, project string) (chosen []*item) {
	allows := s.Doctor.LaunchConsent(ctx, doctor.Diagnosis{Consent: request.Consent, RemembersConsent: request.RemembersConsent}, project)
	for _, each := range items {
		switch {
		case each.reason != "": // it cannot be launched
		case slices.Contains(request.Names, each.entry.Name):
			chosen = append(chosen, each)
		case len(request.Names) > 0 || each.isKnown:
		case allows(each.entry):
			chosen = append(chosen, each)
		default:
			each.reason = "It was not launched without your permission. If you trust it, give its name in the command, or add --yes."
		}
	}
	return chosen
}
