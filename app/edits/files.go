// Package edits reads editors' files, and changes them: each edit can be previewed, and is taken back by one undo.
package edits

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"sync"

	"mcpdesk/app/state"
	"mcpdesk/app/usage"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
)

// Files reads editors' files. It parses one again only when it has changed.
type Files struct {
	host    ideconfig.Host
	parking ideconfig.Parking
	reader  ideconfig.Reader
}

// NewFiles reads nothing yet.
func NewFiles(home state.Home) *Files { return &Files{host: home.Host, parking: parkingOf(home)} }

func parkingOf(home state.Home) ideconfig.Parking {
	return ideconfig.Parking{Dir: home.Path("switched-off")}
}

// All reads every file of every editor, with those of a project if one is given.
func (f *Files) All(project string) []ideconfig.Config { return f.OfNamed(nil, project) }

// OfNamed is All for the editors that a command names, whether they were detected or not. None means all.
func (f *Files) OfNamed(named []*editors.Editor, project string) []ideconfig.Config {
	host := f.host.Naming(named...)
	byEditor := make([][]ideconfig.Config, len(editors.All))
	var reading sync.WaitGroup
	for i, editor := range editors.All {
		if len(named) == 0 || slices.Contains(named, editor) {
			reading.Go(func() { byEditor[i] = f.reader.Configs(host, editor, project) })
		}
	}
	reading.Wait()
	return slices.Concat(byEditor...)
}

// InScope reads the files of the scope's editors, with those of its project, or else of the one in the settings.
func (f *Files) InScope(scope Scope, settings state.Store) (configs []ideconfig.Config, project string, _ error) {
	named, editorErr := scope.NamedEditors()
	project, projectErr := settings.ProjectOrChosen(scope.Project)
	return f.OfNamed(named, project), project, cmp.Or(editorErr, projectErr)
}

// Of reads the files that one editor goes by.
func (f *Files) Of(editor *editors.Editor, project string) []ideconfig.Config {
	return f.reader.Configs(f.host, editor, project)
}

// WithParked puts after each file the entries that are parked from it, if it has any.
func (f *Files) WithParked(configs []ideconfig.Config) (all []ideconfig.Config) {
	if _, err := os.Stat(f.parking.Dir); err != nil {
		return configs
	}
	for _, config := range configs {
		all = append(all, config)
		if parked := f.reader.Parked(f.parking, config); len(parked.Entries) > 0 || parked.Err != nil {
			all = append(all, parked)
		}
	}
	return all
}

// Former reads the files that may have been meant for an editor, and that it does not read.
func (f *Files) Former(editor *editors.Editor, project string) (configs []ideconfig.Config) {
	for _, file := range f.host.FormerFiles(editor, project) {
		configs = append(configs, f.reader.Read(file))
	}
	return configs
}

// Scope picks the files that an edit goes to. The zero Scope is the user-level files of the installed editors.
type Scope struct {
	Editors []string // ids; these are written even if they were not detected
	Project string
}

// ErrNoEditor is for a scope that has no file.
var ErrNoEditor = errors.New("no editor was found on this machine: " +
	"choose a project folder, or name one, as in `mcpdesk register --editor vscode`")

// NamedEditors finds the scope's editors in the table. None means all.
func (s Scope) NamedEditors() (named []*editors.Editor, _ error) {
	for _, id := range s.Editors {
		editor, err := ideconfig.EditorByID(id)
		if err != nil {
			return nil, usage.Wrap(err)
		}
		named = append(named, editor)
	}
	return named, nil
}

// Targets are the files of a Scope.
type Targets struct {
	Files []ideconfig.File
	// Project is the scope's, as an absolute path.
	Project string
}

// Targets lists the files that a new entry goes to.
func (s Scope) Targets(home state.Home) (Targets, error) {
	named, editorErr := s.NamedEditors()
	project, projectErr := home.ProjectFolder(s.Project)
	return Targets{Files: home.Host.Targets(named, project), Project: project}, cmp.Or(editorErr, projectErr)
}

// Holders lists the files from which entries of these names are to be removed. To the targets it adds the
// project files of editors that are not installed, which --editor may have written.
func (s Scope) Holders(home state.Home, names ...string) ([]ideconfig.File, error) {
	targets, err := s.Targets(home)
	if err != nil {
		return nil, err
	}
	if len(s.Editors) == 0 && targets.Project != "" {
		isNamed := func(entry ideconfig.Entry) bool { return slices.Contains(names, entry.Name) }
		for _, file := range home.Host.Targets(editors.All, targets.Project) {
			if file.Project != "" && slices.ContainsFunc(ideconfig.Read(file).Entries, isNamed) {
				targets.Files = append(targets.Files, file)
			}
		}
	}
	return home.Host.Holders(targets.Files, targets.Project, names...), nil
}

// FileProblem is empty for a file that its editor can use.
func FileProblem(config ideconfig.Config) string {
	if config.Err != nil {
		return config.Err.Error()
	}
	if config.Rejected != nil {
		return config.File.Editor.Name + " rejects " + config.File.Path + ": " + config.Rejected.Error() + "."
	}
	return ""
}
