package sets

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcpdesk/app/edits"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
)

// wantedSwitch is a server that is not as a set has it.
type wantedSwitch struct {
	editor *editors.Editor
	server string
	turn   ideconfig.Turn
}

func (s Service) switchesFor(set Set) (all []wantedSwitch) {
	for _, editor := range editors.All {
		on, isInSet := set.On[editor.ID]
		if !isInSet {
			continue
		}
		states, _ := s.statesIn(editor, set.Project) // PlanUse reports a file that cannot be read
		for _, name := range slices.Sorted(maps.Keys(states)) {
			wanted := ideconfig.Off
			if slices.Contains(on, name) {
				wanted = ideconfig.On
			}
			if states[name] != wanted {
				all = append(all, wantedSwitch{editor, name, wanted})
			}
		}
	}
	return all
}

// PlanUse plans to have just the set's servers on, in the set's editors or in those of them that are named.
// With a project, it switches them for that one alone.
func (s Service) PlanUse(name string, scope edits.Scope) (*edits.Edit, error) {
	all, err := s.List()
	i := indexOf(all, name)
	if i < 0 {
		return nil, cmp.Or(err, errNoSet(name))
	}
	set := all[i]
	named, editorErr := scope.NamedEditors()
	var projectErr error
	set.Project, projectErr = s.Home.ProjectFolder(cmp.Or(scope.Project, set.Project))
	if err := cmp.Or(editorErr, projectErr); err != nil {
		return nil, err
	}
	maps.DeleteFunc(set.On, func(id string, _ []string) bool {
		return len(named) > 0 && !slices.ContainsFunc(named, func(editor *editors.Editor) bool { return editor.ID == id })
	})

	edit := s.Edits.Begin(fmt.Sprintf("switch to the set %q", set.Name))
	switcher := s.Edits.Switcher(set.Project, set.Project != "")
	for _, each := range s.switchesFor(set) {
		s.Servers.AddSwitch(edit, switcher, each.editor, each.server, each.turn)
	}
	s.noteGaps(edit, set)
	return edit, nil
}

// noteGaps tells of the set's servers that are gone, and of the files that cannot be read.
func (s Service) noteGaps(edit *edits.Edit, set Set) {
	var gone []string
	for _, editor := range editors.All {
		on, isInSet := set.On[editor.ID]
		if !isInSet {
			continue
		}
		states, err := s.statesIn(editor, set.Project)
		if err != nil {
			edit.Add(&ideconfig.Change{File: s.Home.Host.UserFiles(editor)[0], Err: err})
			continue
		}
		for _, name := range on {
			if states[name] == "" {
				gone = append(gone, name+" in "+editor.Name)
			}
		}
	}
	if len(gone) > 0 {
		edit.Remark = "The set has servers that are no longer there: " + strings.Join(gone, ", ") + ". Save it again to drop them."
	}
}
