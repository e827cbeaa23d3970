package servers

import (
	"fmt"
	"slices"

	"mcpdesk/app/edits"
	"mcpdesk/ideconfig"
)

// PlanRemove plans to remove a server from each file of the scope.
func (s Service) PlanRemove(scope edits.Scope, name string) (*edits.Edit, error) {
	files, err := scope.Holders(s.Home, name)
	if err != nil {
		return nil, err
	}
	edit := s.Edits.Begin("unregister")
	for _, file := range files {
		edit.Remove(file, name, nil)
	}
	mayHaveIt := func(change *ideconfig.Change) bool { return change.Previous != nil || change.Err != nil }
	if !slices.ContainsFunc(edit.Changes(), mayHaveIt) {
		edit.Remark = fmt.Sprintf("None of those files has a server named %q: see `mcpdesk list`.", name)
	}
	return edit, nil
}
