// Package withdraw takes MCP Desk's own entries out of editors' files.
package withdraw

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"mcpdesk/app/bridge"
	"mcpdesk/app/edits"
	"mcpdesk/app/internal/plaintext"
	"mcpdesk/app/servers"
	"mcpdesk/app/tickets"
	"mcpdesk/assets"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
)

// Service plans the removals. Damaged settings never stop it: they must not keep anybody from leaving.
type Service struct {
	Setups    tickets.SetupReader
	Edits     edits.Service
	Servers   servers.Service
	Companion bridge.Companion
}

// PlanOurs plans to remove the ticket server's entries and the bridge's from each file of the scope.
func (s Service) PlanOurs(ctx context.Context, scope edits.Scope) (*edits.Edit, error) {
	setup, _ := s.Setups.Read(ctx)
	ours := ourNames(setup)
	files, err := scope.Holders(s.Setups.Home, ours...)
	if err != nil {
		return nil, err
	}
	edit := s.Edits.Begin("unregister")
	for _, file := range files {
		names := newestFirst(file, func(entry ideconfig.Entry) bool { return slices.Contains(ours, entry.Name) })
		if names == nil {
			names = []string{assets.ServerName} // so that the report says what became of the file
		}
		for _, name := range names {
			edit.Remove(file, name, isAnothers(setup))
		}
	}
	isEverywhere := len(scope.Editors) == 0 && strings.TrimSpace(scope.Project) == ""
	if isEverywhere && removesMore(s.planAll(setup), edit) {
		edit.Remark = "Other entries still need MCP Desk. `mcpdesk unregister --all --dry-run` shows them."
	}
	return edit, nil
}

// removesMore reports whether one edit removes an entry that another leaves.
func removesMore(one, other *edits.Edit) bool {
	return slices.ContainsFunc(one.Changes(), func(removal *ideconfig.Change) bool {
		isSame := func(change *ideconfig.Change) bool {
			return change.File.Path == removal.File.Path && change.Name == removal.Name
		}
		return removal.Previous != nil && !slices.ContainsFunc(other.Changes(), isSame)
	})
}

// PlanAll plans to leave no entry that needs this program, in each editor and each project that it has written to.
// A server that it only stands in front of stays, and gets its keys back.
func (s Service) PlanAll(ctx context.Context) *edits.Edit {
	setup, _ := s.Setups.Read(ctx)
	edit := s.planAll(setup)
	edit.Remark = plaintext.Sentences(edit.Remark, s.remindOfParked(edit))
	if holders := s.Companion.InstalledIn(); len(holders) > 0 {
		reminder := "The companion extension is still in " + strings.Join(holders, ", ") + ": run `mcpdesk bridge uninstall`."
		edit.Remark = plaintext.Sentences(edit.Remark, reminder)
	}
	return edit
}

// remindOfParked names the servers that would be lost with our home folder.
func (s Service) remindOfParked(edit *edits.Edit) string {
	isRemoved := func(name string) bool {
		return slices.ContainsFunc(edit.Changes(), func(change *ideconfig.Change) bool {
			return change.Name == name && change.Action() == "remove"
		})
	}
	names := slices.DeleteFunc(s.Edits.Parking.Names(), isRemoved)
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf("MCP Desk still keeps entries that are switched off, in %s: %s. Run `mcpdesk enable NAME` before you delete that folder.",
		s.Edits.Parking.Dir, strings.Join(names, ", "))
}

func (s Service) planAll(setup tickets.Setup) *edits.Edit {
	edit := s.Edits.Begin("unregister")
	history := s.Edits.History
	files, gone := history.EveryFile(s.Setups.Home.Host, setup.Settings.Project, ourNames(setup)...)
	if len(gone) > 0 {
		edit.Remark = "Projects that had our entries are gone: " + strings.Join(gone, ", ") +
			". For one that has moved, run `mcpdesk unregister --project DIR`."
	}
	isOurs := func(entry ideconfig.Entry) bool {
		isTicketServer := setup.Registrations.HasName(entry.Name) && !setup.IsAnothers(&entry)
		return isTicketServer || bridge.Owns(&entry)
	}
	needsMCPDesk := func(entry ideconfig.Entry) bool { return isOurs(entry) || entry.RunsMCPDesk() }
	for _, file := range files {
		names := slices.Concat(newestFirst(file, needsMCPDesk), newestFirst(s.Edits.Parking.FileFor(file), isOurs))
		if ideconfig.Read(file).Err != nil && !history.LastWritten(file, assets.ServerName).IsZero() {
			names = []string{assets.ServerName} // so that the report says why it stays
		}
		for _, name := range names {
			edit.Remove(file, name, isAnothers(setup))
		}
		parked := ideconfig.Read(s.Edits.Parking.FileFor(file))
		for _, entry := range slices.Concat(ideconfig.Read(file).Entries, parked.Entries) {
			if entry.Wrapper.IsPresent() && !slices.Contains(names, entry.Name) {
				s.Servers.AddLeaving(edit, entry)
			}
		}
	}
	return edit
}

func ourNames(setup tickets.Setup) []string {
	return append(setup.Names(), assets.BridgeName)
}

func isAnothers(setup tickets.Setup) edits.IsAnother {
	return func(entry *ideconfig.Entry) bool { return setup.IsAnothers(entry) && !bridge.Owns(entry) }
}

// newestFirst names the wanted entries in the order in which each removal can restore the bytes from before its entry came.
func newestFirst(file ideconfig.File, wanted func(ideconfig.Entry) bool) (names []string) {
	for _, entry := range ideconfig.Read(file).Entries {
		if wanted(entry) {
			names = append(names, entry.Name)
		}
	}
	if file.Dialect().Format != editors.JSON { // there a new entry goes last
		slices.Reverse(names)
	}
	return names
}
