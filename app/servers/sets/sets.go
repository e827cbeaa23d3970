// Package sets keeps named choices of which servers are on, and switches from one to another.
package sets

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"mcpdesk/app/edits"
	"mcpdesk/app/servers"
	"mcpdesk/app/state"
	"mcpdesk/app/usage"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/jsonc"
)

const longestName = 60

// Service keeps the sets in the home folder. A set holds only names: editors' files stay the one truth about the servers.
type Service struct {
	Home    state.Home
	Files   *edits.Files
	Edits   edits.Service
	Servers servers.Service
}

// Set is a choice of servers.
type Set struct {
	Name string `json:"name"`
	choice
	// InUse says that just these servers are on now.
	InUse bool `json:"in_use"`
}

// choice is a Set as its file keeps it.
type choice struct {
	// Project, if set, is the only one for which the set switches anything.
	Project string `json:"project,omitempty"`
	// On lists, under an editor's id, the servers that are on. Its others are off. An editor that is not here is left alone.
	On map[string][]string `json:"on"`
}

// Servers lists those that the set has on in any editor.
func (s Set) Servers() []string {
	all := slices.Concat(slices.Collect(maps.Values(s.On))...)
	slices.Sort(all)
	return slices.Compact(all)
}

func (s Service) file() state.File { return s.Home.File("sets.json") }

// List sorts the sets by name.
func (s Service) List() ([]Set, error) {
	document, err := s.file().Read()
	if err != nil {
		return []Set{}, err
	}
	all, err := s.setsIn(document)
	for i, set := range all {
		all[i].InUse = len(s.switchesFor(set)) == 0
	}
	return all, err
}

func (s Service) setsIn(document *jsonc.Document) ([]Set, error) {
	all, saved := []Set{}, document.Get("sets")
	if saved.Exists() && !saved.IsObject() {
		return all, s.file().Fault(saved.ErrorAt(`"sets" must be an object, in braces`))
	}
	for name, value := range saved.Members() {
		set := Set{Name: name}
		if value.Decode(&set.choice) != nil || set.On == nil {
			return []Set{}, s.file().Fault(value.ErrorAt(`a set needs "on", with a list of servers for each editor`))
		}
		all = append(all, set)
	}
	slices.SortFunc(all, func(a, b Set) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return all, nil
}

func indexOf(all []Set, name string) int {
	return slices.IndexFunc(all, func(set Set) bool { return strings.EqualFold(tidy(set.Name), tidy(name)) })
}

// tidy makes one name of those that look the same, whatever their spaces or the form of their accents.
func tidy(name string) string { return norm.NFC.String(strings.Join(strings.Fields(name), " ")) }

func errNoSet(name string) error {
	return fmt.Errorf("there is no set %q: `mcpdesk sets` lists them", name)
}

// Save keeps which servers are on now in the scope's editors. It replaces a set of that name.
func (s Service) Save(name string, scope edits.Scope) (Set, error) {
	defer s.Home.Changed.Send()
	set := Set{Name: tidy(name), InUse: true}
	if set.Name == "" || utf8.RuneCountInString(set.Name) > longestName || strings.ContainsFunc(set.Name, unicode.IsControl) {
		return set, usage.Errorf("a set's name must be one line of 1 to %d characters", longestName)
	}
	var err error
	if set.choice, err = s.presentChoice(scope); err != nil {
		return set, err
	}
	return set, s.file().Update(func(document *jsonc.Document) (*jsonc.Document, error) {
		all, err := s.setsIn(document)
		if err != nil {
			return nil, err
		}
		if i := indexOf(all, name); i >= 0 {
			set.Name = all[i].Name
		}
		return document.Set(set.choice, "sets", set.Name)
	})
}

func (s Service) presentChoice(scope edits.Scope) (choice, error) {
	named, editorErr := scope.NamedEditors()
	project, projectErr := s.Home.ProjectFolder(scope.Project)
	if err := cmp.Or(editorErr, projectErr); err != nil {
		return choice{}, err
	}
	present := choice{Project: project, On: map[string][]string{}}
	for _, editor := range editors.All {
		if len(named) > 0 && !slices.Contains(named, editor) {
			continue
		}
		states, err := s.statesIn(editor, project)
		if err != nil {
			return choice{}, err
		}
		if len(states) > 0 {
			on := slices.DeleteFunc(slices.Sorted(maps.Keys(states)), func(name string) bool { return states[name] != ideconfig.On })
			present.On[editor.ID] = on
		}
	}
	if len(present.On) == 0 {
		return choice{}, errors.New("those editors have no server to put in a set: add one first")
	}
	return present, nil
}

// statesIn says which of an editor's servers are on. For a project it has only those that can be switched for that project alone.
func (s Service) statesIn(editor *editors.Editor, project string) (states map[string]ideconfig.Turn, err error) {
	states = map[string]ideconfig.Turn{}
	for _, config := range s.Files.WithParked(s.Files.Of(editor, project)) {
		err = cmp.Or(err, config.Err)
		for _, entry := range config.Entries {
			isShared := project != "" && entry.File.Level() == ideconfig.UserLevel
			if !entry.InForce() || isShared && (!ideconfig.SwitchesPerProject(editor) || entry.File.IsParked()) {
				continue
			}
			if !entry.Disabled {
				states[entry.Name] = ideconfig.On
			} else if states[entry.Name] == "" {
				states[entry.Name] = ideconfig.Off
			}
		}
	}
	return states, err
}

// Remove forgets a set. No server is switched.
func (s Service) Remove(name string) error {
	defer s.Home.Changed.Send()
	return s.file().Update(func(document *jsonc.Document) (*jsonc.Document, error) {
		all, err := s.setsIn(document)
		i := indexOf(all, name)
		if i < 0 {
			return nil, cmp.Or(err, errNoSet(name))
		}
		return document.Delete("sets", all[i].Name)
	})
}
