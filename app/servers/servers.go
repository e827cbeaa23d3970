// Package servers is any MCP server in every editor: it lists, adds, switches, edits, copies and removes their entries.
package servers

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"mcpdesk/app/edits"
	"mcpdesk/app/state"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
)

// Service acts on the servers in editors' files.
type Service struct {
	Home     state.Home
	Program  state.Program
	Settings state.Store
	Files    *edits.Files
	Edits    edits.Service
	// IsBuiltIn reports whether an entry is the ticket server's.
	IsBuiltIn func(context.Context, ideconfig.Entry) bool
}

// Server is one server, with its entries across editors. The name is what joins them.
type Server struct {
	Name string
	// Entries are in the order of the editors' table. They include those that another entry overrides.
	Entries []ideconfig.Entry
}

// Gather joins the files' entries by name, in the order in which the names first appear.
func Gather(configs []ideconfig.Config) (all []Server) {
	positions := map[string]int{}
	for _, config := range configs {
		for _, entry := range config.Entries {
			position, isKnown := positions[entry.Name]
			if !isKnown {
				position = len(all)
				positions[entry.Name] = position
				all = append(all, Server{Name: entry.Name})
			}
			all[position].Entries = append(all[position].Entries, entry)
		}
	}
	return all
}

// Find looks in the files of the scope's editors, with those of its project or else the chosen one.
func (s Service) Find(scope edits.Scope, name string) (Server, error) {
	configs, _, err := s.Files.InScope(scope, s.Settings)
	if err != nil {
		return Server{}, err
	}
	server, err := Named(Gather(configs), name)
	return server, BlameUnreadFile(err, configs, name)
}

// Usable lists the entries that an editor goes by, and that are sound and switched on.
func (s Server) Usable() (usable []ideconfig.Entry) {
	for _, entry := range s.Entries {
		if entry.InForce() && !entry.Disabled && CheckHasTarget(entry) == nil {
			usable = append(usable, entry)
		}
	}
	return usable
}

// Preferred is the first entry that is usable. Failing that, it is the first that an editor goes by.
func (s Server) Preferred() ideconfig.Entry {
	if usable := s.Usable(); len(usable) > 0 {
		return usable[0]
	}
	return s.Entries[max(0, slices.IndexFunc(s.Entries, ideconfig.Entry.InForce))]
}

// Differs reports whether the entries do not all start or call the same thing.
func (s Server) Differs() bool {
	preferred := s.Preferred()
	return slices.ContainsFunc(s.Entries, func(entry ideconfig.Entry) bool { return !entry.SameServer(preferred.Server) })
}

// CheckHasTarget says why an entry cannot be launched, called or copied.
func CheckHasTarget(entry ideconfig.Entry) error {
	if entry.Fault != nil {
		return fmt.Errorf("the entry in %s is malformed: %w. Correct it first", entry.File.Path, entry.Fault)
	}
	if !entry.HasTarget() {
		return fmt.Errorf("the entry in %s has no command or URL of its own", entry.File.Path)
	}
	return nil
}

// ByEditor lists the editors that have the server, each with its entries.
func (s Server) ByEditor() iter.Seq2[*editors.Editor, []ideconfig.Entry] {
	return func(yield func(*editors.Editor, []ideconfig.Entry) bool) {
		for rest := s.Entries; len(rest) > 0; {
			editor, count := rest[0].File.Editor, 1
			for count < len(rest) && rest[count].File.Editor == editor {
				count++
			}
			if !yield(editor, rest[:count]) {
				return
			}
			rest = rest[count:]
		}
	}
}
