package doctor

import (
	"context"

	"mcpdesk/app/edits"
	"mcpdesk/diagnose/ticket"
	"mcpdesk/ideconfig"
)

// FollowMovedProgram points each entry whose MCP Desk is gone at this one, and changes nothing else in it.
// That is any entry that needs the program: the ticket server's, the bridge's, or one that goes through connect.
func (s Service) FollowMovedProgram(ctx context.Context) (edits.Report, error) {
	setup, err := s.Tickets.Setups.Read(ctx)
	if err != nil {
		return edits.Report{OK: true}, nil //nolint:nilerr // the snapshot reports the fault
	}
	edit := s.Edits.Begin("path repair")
	edit.NeedsProgram = true
	for _, config := range s.Files.All(setup.Settings.Project) {
		for _, entry := range config.Entries {
			if mayFollow(entry, setup.Registrations.Named(entry.Name)) {
				moved := ideconfig.Server{Name: entry.Name, Command: s.Program.Command().Command, Args: entry.Args}
				edit.Add(ideconfig.PlanPut(entry.File, moved))
			}
		}
	}
	return s.Edits.Apply(edit, false)
}

// mayFollow leaves another server's entry in a project for a repair that the user asks for: it may be a stranger's.
func mayFollow(entry ideconfig.Entry, ours ticket.Registration) bool {
	if ours.Owns(entry) && ours.HasLostProgram(entry) {
		return true
	}
	return entry.HasLostMCPDesk() && entry.Project() == ""
}
