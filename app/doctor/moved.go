package doctor

import (
	"context"

	"mcpdesk/app/edits"
	"mcpdesk/ideconfig"
)

// FollowMovedProgram points each entry whose MCP Desk is gone at this one, and changes nothing else in it.
// That is any entry that needs the program: the ticket server's, the bridge's, or one that goes through connect or wrap.
func (s Service) FollowMovedProgram(ctx context.Context) (edits.Report, error) {
	setup, err := s.Tickets.Setups.Read(ctx)
	if err != nil {
		return edits.Report{OK: true}, nil //nolint:nilerr // the snapshot reports the fault
	}
	edit := s.Edits.Begin("path repair")
	edit.NeedsProgram = true
	for _, config := range s.Files.All(setup.Settings.Project) {
		for _, entry := range config.Entries {
			ours := setup.Registrations.Named(entry.Name)
			moved := entry.FollowingMCPDesk(s.Program.Command())
			if ours.Owns(entry) && ours.HasLostProgram(entry) {
				moved.Command = s.Program.Command().Command
			} else if !mayFollow(entry) {
				continue
			}
			edit.Add(ideconfig.PlanEntry(moved))
		}
	}
	return s.Edits.Apply(edit, false)
}

// mayFollow leaves another server's entry in a project for a repair that the user asks for: it may be a stranger's.
func mayFollow(entry ideconfig.Entry) bool {
	return (entry.HasLostMCPDesk() || entry.Wrapper.IsLost()) && entry.Project() == ""
}
