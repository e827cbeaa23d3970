package app

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"mcpdesk/assets"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
)

// Scope picks the files that an edit goes to. The zero Scope is the user-level files of the installed editors.
type Scope struct {
	Editors []string // ids; these are written even if they were not detected
	Project string
}

var errNoEditor = errors.New("no editor was found on this machine: choose a project folder, or name one, as in `mcpdesk register --editor vscode`")

func editorsByID(ids []string) ([]*editors.Editor, error) {
	var found []*editors.Editor
	for _, id := range ids {
		editor, err := ideconfig.EditorByID(id)
		if err != nil {
			return nil, UsageError{err}
		}
		found = append(found, editor)
	}
	return found, nil
}

// targets also gives the scope's project as an absolute path.
func (a *App) targets(scope Scope) (_ []ideconfig.File, project string, _ error) {
	named, editorErr := editorsByID(scope.Editors)
	project, projectErr := a.projectFolder(scope.Project)
	return a.host.Targets(named, project), project, cmp.Or(editorErr, projectErr)
}

// place adds a server to the edit, once for each editor. write plans it for a file, and isAnother tells
// whether the entry that a file has under its name is some other server's.
func (a *App) place(edit *Edit, targets []ideconfig.File, name, project string, write func(ideconfig.File) *ideconfig.Change, isAnother func(*ideconfig.Entry) bool) {
	files, doubles := a.host.Place(targets, name, project)
	first := len(edit.changes)
	for _, file := range files {
		edit.add(write(file), isAnother)
	}
	for _, double := range doubles {
		change := a.history.PlanRemove(double.Own, name)
		if i := slices.IndexFunc(files, func(file ideconfig.File) bool { return file.Path == double.Kept.Path }); i >= 0 {
			change.Needs = edit.changes[first+i]
		}
		edit.add(change, func(entry *ideconfig.Entry) bool { return isAnother(entry) || change.Loses() })
		edit.note(change, double.Own.Editor.Name+" also reads "+double.Kept.Path+", and would have had the server twice.")
	}
}

// PlanRegister plans the ticket server's entry in each file of the scope.
func (a *App) PlanRegister(ctx context.Context, scope Scope, mode string) (*Edit, error) {
	return a.PlanRegisterAt(ctx, scope, mode, "")
}

// PlanRegisterAt is PlanRegister with a remote host's address, which becomes the setting when the edit is applied.
func (a *App) PlanRegisterAt(ctx context.Context, scope Scope, modeName, address string) (*Edit, error) {
	mode, err := FindMode(modeName)
	if err != nil {
		return nil, err
	}
	look := a.glanceAtContainer
	if mode.place == diagnose.Container {
		look = a.lookAtContainer
	}
	s, err := a.observeWith(ctx, look)
	if err != nil {
		return nil, err
	}
	edit := a.newEdit("register")
	if address != "" {
		if mode.URLKey() == "" {
			return nil, Usagef("--url is for the remote and codeengine modes, not for %s", mode.Name)
		}
		setting := mustFind(mode.URLKey())
		if err := setting.parse(address, &s.settings); err != nil {
			return nil, UsageError{err}
		}
		a.describeEntries(&s)
		edit.saveSetting = func() error { return a.save(setting, s.settings) }
	}
	if edit.remark, err = s.readiness(mode); err != nil {
		return nil, err
	}
	a.planKey(&s, mode, edit)
	edit.needsImage = mode.place == diagnose.Container && !mode.overHTTP

	files, project, err := a.targets(scope)
	if err == nil && len(files) == 0 {
		err = errNoEditor
	}
	if err != nil {
		return nil, err
	}
	ours := s.at(mode.place)
	a.place(edit, files, ours.Stdio.Name, project, func(file ideconfig.File) *ideconfig.Change {
		planOf := func(server ideconfig.Server) func() *ideconfig.Change {
			return func() *ideconfig.Change {
				edit.needsProgram = edit.needsProgram || server.Command == s.ours.Stdio.Command
				if change := ideconfig.PlanPut(file, server); !s.isAnothers(change.Previous) {
					return change
				}
				return ideconfig.PlanReplace(file, server) // its variables and headers are not for us
			}
		}
		usual := planOf(ours.In(file, mode.overHTTP))
		if !mode.overHTTP {
			return usual()
		}
		return edit.firstHarmless(usual, planOf(ours.Connect), planOf(ours.HTTP))
	}, s.isAnothers)
	return edit, nil
}

// readiness says what a mode's entries still need, or why they cannot be written.
func (s setup) readiness(mode Mode) (remark string, err error) {
	switch host, isRemote := s.settings.remoteHostOf(mode.URLKey()); {
	case isRemote && host.url == "":
		return "", Usagef("the %s mode needs the host's address: pass --url, or give it in Settings", mode.Name)
	case isRemote:
		return host.remark(), nil
	case mode.place == diagnose.Container && !mode.overHTTP:
		return "", s.noContainerStdio
	case mode.place == diagnose.Container && !s.container.Running:
		return "These entries need the container, which is not running: start it.", nil
	case mode.Name == ModeHTTP && !s.server.Running:
		return "These entries need the server, which is not running: press Start server, or run `mcpdesk start`.", nil
	}
	return "", nil
}

// isAnothers reports whether an entry under our name leads to some other server.
func (s setup) isAnothers(entry *ideconfig.Entry) bool {
	if entry == nil || entry.Command == "" && entry.URL == "" {
		return false
	}
	_, isOurs := s.owner(*entry)
	return !isOurs
}

// AutoConnect adds a missing stdio entry to the chosen project's files, if that setting is on.
func (a *App) AutoConnect(ctx context.Context) (EditReport, error) {
	s, err := a.observe(ctx)
	if err != nil || !s.settings.AutoConnect || s.settings.Project == "" {
		return EditReport{OK: true}, err
	}
	files, project, err := a.targets(Scope{Project: s.settings.Project})
	if err != nil {
		return EditReport{}, err
	}
	files, doubles := a.host.Place(files, assets.ServerName, project)
	files = slices.DeleteFunc(files, func(file ideconfig.File) bool { // it only ever adds
		return slices.ContainsFunc(doubles, func(double ideconfig.Double) bool { return double.Kept.Path == file.Path })
	})
	edit := a.newEdit("auto-connect")
	edit.needsProgram = true
	for _, file := range files {
		// A project's entry would override an HTTP entry at user level, which is as good as replacing it.
		overridesHTTP := slices.ContainsFunc(a.host.UserFiles(file.Editor), func(user ideconfig.File) bool {
			entry, _ := a.configs.Read(user).Entry(assets.ServerName)
			return s.ours.URLOf(entry) != ""
		})
		if change := ideconfig.PlanPut(file, s.ours.Stdio); change.Previous == nil && !overridesHTTP && !a.host.IsUserLevel(file) {
			edit.changes = append(edit.changes, change)
		}
	}
	return a.Apply(edit, false)
}

// repairStalePaths points the entries whose MCP Desk has vanished at this one, and changes nothing else.
func (a *App) repairStalePaths(s setup) (EditReport, error) {
	edit := a.newEdit("path repair")
	edit.needsProgram = true
	for _, config := range a.readConfigs(s.settings.Project) {
		for _, entry := range config.Entries {
			ours, isOurs := s.owner(entry)
			// Another server's entry in a project may be a stranger's, and is left for a repair that the user asks for.
			if isOurs && ours.Vanished(entry) || entry.HasLostMCPDesk() && entry.Project() == "" {
				moved := ideconfig.Server{Name: entry.Name, Command: s.ours.Stdio.Command, Args: entry.Args}
				edit.changes = append(edit.changes, ideconfig.PlanPut(entry.File, moved))
			}
		}
	}
	return a.Apply(edit, false)
}

func (a *App) ourEntries(s setup) []ideconfig.Entry {
	return s.ourEntriesIn(a.readConfigs(s.settings.Project))
}

func (s setup) ourEntriesIn(configs []ideconfig.Config) (entries []ideconfig.Entry) {
	for _, config := range configs {
		for _, ours := range s.places() {
			if entry, found := config.Entry(ours.Stdio.Name); found && ours.Owns(entry) {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}
