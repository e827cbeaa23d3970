package edits

import (
	"os"
	"sync"

	"mcpdesk/app/keyring"
	"mcpdesk/app/state"
	"mcpdesk/app/usage"
	"mcpdesk/ideconfig"
)

// Service begins edits, applies them, and takes them back.
type Service struct {
	// History is the record of what has been applied.
	History ideconfig.History
	// Parking holds the entries that are switched off in editors which have no switch.
	Parking ideconfig.Parking
	// Keyring holds the keys that were moved out of editors' files.
	Keyring keyring.Keyring

	home     state.Home
	program  state.Program
	settings state.Store
}

// NewService keeps its history in the home folder.
func NewService(home state.Home, program state.Program, settings state.Store) Service {
	history := ideconfig.History{Dir: home.Path("backups")}
	return Service{History: history, Parking: parkingOf(home), Keyring: keyring.New(home), home: home, program: program, settings: settings}
}

// Begin gives an edit with no changes. label is how undo will call it.
func (s Service) Begin(label string) *Edit {
	return &Edit{
		label: label, history: s.History, parking: s.Parking,
		forecast: &ideconfig.Forecast{Host: s.home.Host, Projects: sync.OnceValue(s.knownProjects)},
		notes:    map[*ideconfig.Change][]string{},
		loosened: map[*ideconfig.Change][]string{},
		newKeys:  map[string]keyring.Keys{},
	}
}

// Switcher plans to switch servers with a project open, which may be empty. With onlyProject, nothing changes for any other.
func (s Service) Switcher(project string, onlyProject bool) ideconfig.Switcher {
	return ideconfig.Switcher{
		Host: s.home.Host, History: s.History, Parking: s.Parking, Reader: &ideconfig.Reader{},
		Project: project, OnlyProject: onlyProject,
	}
}

// knownProjects are those whose files an editor may merge with the ones that an edit writes.
func (s Service) knownProjects() []string {
	chosen, _ := s.settings.ProjectOrChosen("") // nothing typed, nothing wrong
	here, _ := os.Getwd()                       // without one, there is one project fewer
	return append(s.History.Projects(s.home.Host), chosen, here)
}

// Apply makes the edit. Without consent, the files in its ConsentQuestion are left alone.
func (s Service) Apply(edit *Edit, consent bool) (Report, error) {
	if edit.Question != "" && !consent {
		return Report{}, usage.ErrDeclined
	}
	defer s.home.Changed.Send()
	if edit.NeedsProgram && len(edit.changes) > 0 {
		if _, err := s.program.Install(); err != nil {
			return Report{}, err
		}
	}
	if edit.SaveSetting != nil {
		if err := edit.SaveSetting(); err != nil {
			return Report{}, err
		}
	}
	if !consent {
		edit.withholdConsent()
	}
	edit.refuseHarm()
	if err := s.saveKeys(edit); err != nil {
		return Report{}, err
	}
	if edit.Continues {
		s.History.Continue(edit.label, edit.changes)
	} else {
		s.History.Apply(edit.label, edit.changes)
	}
	return edit.report(), nil
}
