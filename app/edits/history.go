package edits

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"mcpdesk/ideconfig"
)

// MostListed is how many edits a history shows, unless it is asked for more.
const MostListed = 20

// History is the recent edits.
type History struct {
	// Edits are newest first, so Undo takes back the first.
	Edits []PastEdit `json:"edits"`
	// Undone are those that were taken back. Redo makes the first again.
	Undone []PastEdit `json:"undone"`
}

// PastEdit is one step for Undo or Redo.
type PastEdit struct {
	// Name is such as "disable of notes".
	Name    string       `json:"name"`
	At      time.Time    `json:"at"`
	Changes []Change     `json:"changes"`
	Files   []FileResult `json:"files"`
}

// Recent lists at most that many edits of each kind.
func (s Service) Recent(most int) History {
	return History{Edits: s.describe(s.History.Recent(most)), Undone: s.describe(s.History.Redoable(most))}
}

func (s Service) describe(recorded []ideconfig.PastEdit) []PastEdit {
	all := []PastEdit{}
	for _, edit := range recorded {
		past := PastEdit{At: edit.At, Changes: summarize(s.home.Host, edit.Changes)}
		var servers []string
		for _, change := range edit.Changes {
			servers = append(servers, change.Name)
			if !isBookkeeping(change) {
				past.Files = append(past.Files, resultOf(change))
			}
		}
		past.Name = nameOfEdit(edit.Label, servers)
		all = append(all, past)
	}
	return all
}

// nameOfEdit gives, for example, "register of notes" or "sync of 12 servers". servers may have repeats and blanks.
func nameOfEdit(label string, servers []string) string {
	const mostNamed = 4
	var names []string
	for _, name := range servers {
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	switch {
	case len(names) == 0 || strings.Contains(label, `"`): // such a label has a name of its own, as a set's
		return label
	case len(names) > mostNamed:
		return fmt.Sprintf("%s of %d servers", label, len(names))
	}
	return label + " of " + strings.Join(names, ", ")
}
