package edits

import (
	"slices"
	"strings"

	"mcpdesk/ideconfig"
)

// Change is one thing that an edit does to a server, such as "GITHUB_TOKEN changes", with the editors in which it does.
type Change struct {
	Server  string   `json:"server,omitempty"`
	What    string   `json:"what"`
	Editors []string `json:"editors"`
}

// Title is such as "github: GITHUB_TOKEN changes", or "notes is added".
func (c Change) Title() string {
	switch {
	case c.Server == "":
		return c.What
	case strings.HasPrefix(c.What, "is "):
		return c.Server + " " + c.What
	}
	return c.Server + ": " + c.What
}

func (c Change) String() string { return c.Title() + " in " + strings.Join(c.Editors, ", ") }

func summarize(host ideconfig.Host, planned []*ideconfig.Change) (all []Change) {
	type key struct{ server, what string }
	positions := map[key]int{}
	for _, change := range planned {
		if isBookkeeping(change) {
			continue
		}
		for _, what := range host.Describe(change) {
			position, isKnown := positions[key{change.Server(), what}]
			if !isKnown {
				position = len(all)
				positions[key{change.Server(), what}] = position
				all = append(all, Change{Server: change.Server(), What: what})
			}
			if editor := change.File.Editor.Name; !slices.Contains(all[position].Editors, editor) {
				all[position].Editors = append(all[position].Editors, editor)
			}
		}
	}
	return all
}
