package servers

import (
	"fmt"
	"slices"
	"strings"

	"mcpdesk/app/edits"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
)

// PlanSwitch plans to switch servers off or on, wherever they are in the scope, in the way that each editor obeys.
func (s Service) PlanSwitch(scope edits.Scope, turn ideconfig.Turn, names ...string) (*edits.Edit, error) {
	found, err := s.readRegistered(scope)
	if err != nil {
		return nil, err
	}
	label := "enable"
	if turn == ideconfig.Off {
		label = "disable"
	}
	edit, switcher := s.Edits.Begin(label), s.Edits.Switcher(found.project, found.onlyProject)
	var planned []string
	for _, name := range names {
		server, err := found.find(name)
		if err != nil {
			return nil, err
		}
		if slices.Contains(planned, server.Name) {
			continue
		}
		planned = append(planned, server.Name)
		for editor := range server.ByEditor() {
			switcher.Host = s.Home.Host.Naming(editor) // it has the server, whether it was detected or not
			s.AddSwitch(edit, switcher, editor, server.Name, turn)
		}
		edit.Add(unreadMentioning(found.configs, server.Name)...)
	}
	if len(edit.Changes()) == 0 {
		edit.Remark = fmt.Sprintf("Nothing needed to change: %s is %s already.", strings.Join(planned, ", "), turn)
	}
	return edit, nil
}

// AddSwitch adds one server's switch in one editor to an edit.
func (s Service) AddSwitch(edit *edits.Edit, switcher ideconfig.Switcher, editor *editors.Editor, name string, turn ideconfig.Turn) {
	changes := switcher.Plan(editor, name, turn)
	edit.AddSwitching(changes...)
	for _, change := range changes {
		if change.Needs == nil || turn != ideconfig.Off {
			continue
		}
		if other := s.Home.Host.AlsoReading(change.File); other != "" {
			edit.Note(change, other+" reads this file too.")
		}
	}
}
