package servers

import (
	"fmt"
	"slices"
	"strings"

	"mcpdesk/app/edits"
	"mcpdesk/ideconfig"
)

// registered is a scope's servers, with the entries that are parked.
type registered struct {
	all     []Server
	configs []ideconfig.Config
	// project is the one that is open. With onlyProject it was named, and an edit changes nothing for any other.
	project     string
	onlyProject bool
}

func (s Service) readRegistered(scope edits.Scope) (registered, error) {
	configs, project, err := s.Files.InScope(scope, s.Settings)
	configs = s.Files.WithParked(configs)
	return registered{all: Gather(configs), configs: configs, project: project, onlyProject: strings.TrimSpace(scope.Project) != ""}, err
}

// All lists the scope's servers, with the entries that are switched off.
func (s Service) All(scope edits.Scope) ([]Server, error) {
	found, err := s.readRegistered(scope)
	return found.all, err
}

// SpellingOf gives a typed name as the scope's files have it. Any other name stays as it was typed.
func (s Service) SpellingOf(scope edits.Scope, typed string) string {
	all, _ := s.All(scope) // whoever uses the scope reports its fault
	return Spellings(all, typed)[0]
}

// FindToEdit gives the entries of a server that an edit in the scope goes to.
func (s Service) FindToEdit(scope edits.Scope, name string) (Server, error) {
	found, err := s.readRegistered(scope)
	if err != nil {
		return Server{}, err
	}
	return found.findInScope(name)
}

func (r registered) find(name string) (Server, error) {
	server, err := Named(r.all, name)
	return server, BlameUnreadFile(err, r.configs, name)
}

// findInScope is find with only a project's own entries, if a project was named.
func (r registered) findInScope(name string) (Server, error) {
	server, err := r.find(name)
	if err != nil || !r.onlyProject {
		return server, err
	}
	isUsers := func(entry ideconfig.Entry) bool { return entry.File.Level() == ideconfig.UserLevel }
	server.Entries = slices.DeleteFunc(slices.Clone(server.Entries), isUsers)
	if len(server.Entries) == 0 {
		return Server{}, fmt.Errorf("%s is registered for every project, and not in this one's files: leave --project out", server.Name)
	}
	return server, nil
}
