// Package grid is every server in every editor at a glance: a row a server, and a column an editor.
package grid

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"mcpdesk/app/doctor"
	"mcpdesk/app/edits"
	"mcpdesk/app/servers"
	"mcpdesk/app/state"
	"mcpdesk/app/toolbook"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
)

// Service reads the grid. It launches nothing, and writes nothing.
type Service struct {
	Host     ideconfig.Host
	Settings state.Store
	Files    *edits.Files
	Health   *doctor.HealthMonitor
	Toolbook *toolbook.Book
}

// Grid holds nothing secret.
type Grid struct {
	// Project is the one whose servers are shown with the user's, if any.
	Project string `json:"project,omitempty"`
	// Editors are those that are installed, or have a server.
	Editors []Column `json:"editors"`
	// Servers are sorted by name.
	Servers []Row `json:"servers"`
}

// Column is an editor.
type Column struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Problem says why the editor, or we, cannot read servers in the file at Path.
	Problem string `json:"problem,omitempty"`
	Path    string `json:"path,omitempty"`
	// Cost adds up the servers that are on, as far as their tools are remembered. Uncounted is how many more are on.
	Cost      toolbook.Total `json:"cost,omitzero"`
	Uncounted int            `json:"uncounted,omitempty"`
	// TooManyTools is the warning that the servers together pass the editor's cap.
	TooManyTools string `json:"too_many_tools,omitempty"`
}

// Row is a server.
type Row struct {
	Name string `json:"name"`
	// Entries are those that the editors go by. An editor that reads several files may have several.
	Entries []Cell `json:"entries"`
	// Cost is the highest of the entries', or nil.
	Cost *toolbook.Total `json:"cost,omitempty"`
}

// Cell is an entry.
type Cell struct {
	Editor string `json:"editor"`
	Level  string `json:"level"`
	// Path is the editor's file, also while the entry is switched off and we keep it.
	Path    string `json:"path"`
	Enabled bool   `json:"enabled"`
	Watched bool   `json:"watched"`
	// Differs says that the entry is not like most of the others. Differences names the parts, such as "the arguments".
	Differs     bool          `json:"differs"`
	Differences []string      `json:"differences,omitempty"`
	Health      doctor.Health `json:"health"`
	// Cost counts the tools that the entry offers while it is on. It is nil until they have been listed.
	Cost *toolbook.Total `json:"cost,omitempty"`
}

// Read takes the scope's editors, with its project or else the chosen one.
func (s Service) Read(ctx context.Context, scope edits.Scope) (Grid, error) {
	configs, project, err := s.Files.InScope(scope, s.Settings)
	if err != nil {
		return Grid{}, err
	}
	return s.Of(ctx, project, configs), nil
}

// ReadOne is Read for just one server.
func (s Service) ReadOne(ctx context.Context, scope edits.Scope, name string) (Grid, error) {
	configs, project, err := s.Files.InScope(scope, s.Settings)
	if err != nil {
		return Grid{}, err
	}
	one, err := s.Of(ctx, project, configs).Only(name)
	return one, servers.BlameUnreadFile(err, configs, name)
}

// Of is Read for files that have been read.
func (s Service) Of(ctx context.Context, project string, configs []ideconfig.Config) Grid {
	withParked := s.Files.WithParked(configs)
	all := inForce(servers.Gather(withParked))
	var entries []ideconfig.Entry
	for _, server := range all {
		entries = append(entries, server.Entries...)
	}
	healths := s.Health.Of(ctx, project, configs, entries)

	grid := Grid{Project: project, Editors: s.columns(withParked), Servers: make([]Row, len(all))}
	for i, server := range all {
		grid.Servers[i] = s.rowOf(server, healths)
		healths = healths[len(server.Entries):]
	}
	grid.addUpColumns()
	return grid
}

// inForce keeps the entries that their editors go by, and sorts the servers.
func inForce(all []servers.Server) []servers.Server {
	for i := range all {
		all[i].Entries = slices.DeleteFunc(all[i].Entries, func(entry ideconfig.Entry) bool { return !entry.InForce() })
	}
	slices.SortStableFunc(all, func(a, b servers.Server) int {
		return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	return all
}

func (s Service) rowOf(server servers.Server, healths []doctor.Health) Row {
	row := Row{Name: server.Name, Entries: make([]Cell, len(server.Entries))}
	differences := differencesAmong(s.Host, server.Entries)
	for i, entry := range server.Entries {
		row.Entries[i] = Cell{
			Editor:      entry.File.Editor.ID,
			Level:       entry.File.Level(),
			Path:        entry.File.EditorsPath(),
			Enabled:     !entry.Disabled,
			Watched:     entry.Wrapper.Records,
			Differs:     len(differences[i]) > 0,
			Differences: differences[i],
			Health:      healths[i],
		}
	}
	row.addCosts(s.Toolbook.Recall(server.Name), server.Entries)
	return row
}

func (s Service) columns(configs []ideconfig.Config) []Column {
	columns := []Column{}
	for _, editor := range editors.All {
		column, isWanted, hasFile := Column{ID: editor.ID, Name: editor.Name}, false, false
		for _, config := range configs {
			if config.File.Editor != editor {
				continue
			}
			isWanted = true
			hasFile = hasFile || config.Exists && !config.File.IsShared()
			if problem := problemOf(config); problem != "" && column.Problem == "" {
				column.Problem, column.Path = problem, config.File.Path
			}
		}
		if isWanted && (hasFile || s.Host.Installed(editor)) {
			columns = append(columns, column)
		}
	}
	return columns
}

func problemOf(config ideconfig.Config) string {
	if problem := edits.FileProblem(config); problem != "" {
		return problem
	}
	if unseen := slices.Concat(config.Misplaced, config.Overwritten); len(unseen) > 0 {
		return fmt.Sprintf("%s does not see %q in %s, as it is under a key that it does not read. Diagnose can move it.",
			config.File.Editor.Name, unseen[0].Name, config.File.Path)
	}
	return ""
}

// In is what the row shows in an editor's column. It is on if any of the editor's entries is, and as healthy as the worst.
func (r Row) In(editorID string) (shown Cell, found bool) {
	for _, cell := range r.Entries {
		if cell.Editor != editorID {
			continue
		}
		differs := shown.Differs || cell.Differs
		isGraver := cell.Enabled && (!shown.Enabled || gravity(cell.Health) > gravity(shown.Health))
		if !found || isGraver {
			shown = cell
		}
		shown.Differs, found = differs, true
	}
	return shown, found
}

func gravity(health doctor.Health) int {
	return slices.Index([]diagnose.Status{diagnose.Pass, diagnose.Skip, diagnose.Warn, diagnose.Fail}, health.Status)
}

// WatchedServers names those that are recorded in some editor.
func (g Grid) WatchedServers() (names []string) {
	for _, row := range g.Servers {
		if slices.ContainsFunc(row.Entries, func(cell Cell) bool { return cell.Watched }) {
			names = append(names, row.Name)
		}
	}
	return names
}

// Only is the grid with just one server, whose name may be in any letter case.
func (g Grid) Only(name string) (Grid, error) {
	known := make([]string, len(g.Servers))
	for i, row := range g.Servers {
		known[i] = row.Name
	}
	at, err := servers.IndexOfName(known, name)
	if err != nil {
		return g, err
	}
	g.Servers = g.Servers[at : at+1]
	return g, nil
}
