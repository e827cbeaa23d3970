package grid

import (
	"cmp"
	"slices"

	"mcpdesk/app/doctor"
	"mcpdesk/diagnose"
)

// Problem is one thing that needs attention, however many editors share it.
type Problem struct {
	// Server is empty for a file that cannot be read, and for an editor with too many tools.
	Server string
	doctor.Health
	// Editors are names, and Paths their files.
	Editors, Paths []string
	Repairs        []diagnose.Repair
}

// Problems lists the files that cannot be read, then the servers that fail, then the editors and servers with a warning.
func (g Grid) Problems() (all []Problem) {
	names := map[string]string{}
	for _, column := range g.Editors {
		names[column.ID] = column.Name
		if column.Problem != "" {
			health := doctor.Health{Status: diagnose.Fail, Title: column.Name + "'s file cannot be read as it is", Detail: column.Problem}
			all = append(all, Problem{Health: health, Editors: []string{column.Name}, Paths: []string{column.Path}})
		}
		if column.TooManyTools != "" {
			health := doctor.Health{Status: diagnose.Warn, Title: column.Name + " has too many tools", Detail: column.TooManyTools}
			all = append(all, Problem{Health: health, Editors: []string{column.Name}})
		}
	}
	for _, row := range g.Servers {
		all = append(all, row.problems(names)...)
	}
	slices.SortStableFunc(all, func(a, b Problem) int { return gravity(b.Health) - gravity(a.Health) })
	return all
}

func (r Row) problems(editorNames map[string]string) (all []Problem) {
	for _, cell := range r.Entries {
		if !cell.Enabled || cell.Health.Status != diagnose.Fail && cell.Health.Status != diagnose.Warn {
			continue
		}
		at := slices.IndexFunc(all, func(known Problem) bool { return known.Cause == cell.Health.Cause })
		if at < 0 {
			at = len(all)
			all = append(all, Problem{Server: r.Name, Health: cell.Health})
		}
		problem := &all[at]
		if gravity(cell.Health) > gravity(problem.Health) {
			problem.Health = cell.Health
		}
		if editor := cmp.Or(editorNames[cell.Editor], cell.Editor); !slices.Contains(problem.Editors, editor) {
			problem.Editors = append(problem.Editors, editor)
		}
		problem.Paths = append(problem.Paths, cell.Path)
		if cell.Health.Repair != nil {
			problem.Repairs = append(problem.Repairs, *cell.Health.Repair)
		}
	}
	return all
}
