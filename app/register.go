package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"mcpdesk/assets"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
)

// The ways in which an editor can reach the ticket server.
const (
	ModeStdio = "stdio"
	ModeHTTP  = "http"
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

func (a *App) targets(scope Scope) ([]ideconfig.File, error) {
	named, editorErr := editorsByID(scope.Editors)
	project, projectErr := a.projectFolder(scope.Project)
	return a.host.Targets(named, project), cmp.Or(editorErr, projectErr)
}

// PlanRegister plans the ticket server's entry in each file of the scope.
func (a *App) PlanRegister(ctx context.Context, scope Scope, mode string) (*Edit, error) {
	s, err := a.observe(ctx)
	if err != nil {
		return nil, err
	}
	edit := &Edit{label: "register"}
	overHTTP := false
	switch strings.ToLower(strings.TrimSpace(mode)) {
	case ModeStdio:
	case ModeHTTP:
		overHTTP = true
		if !s.server.Running {
			edit.remark = "These entries need the server, which is not running: start it."
		}
	default:
		return nil, Usagef("unknown mode %q: choose %s or %s", mode, ModeStdio, ModeHTTP)
	}

	files, err := a.targets(scope)
	if err == nil && len(files) == 0 {
		err = errNoEditor
	}
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		present, _ := ideconfig.Read(file).Entry(assets.ServerName)
		present.File = file
		server := s.ours.Over(present, overHTTP)
		edit.needsProgram = edit.needsProgram || server.Command != ""
		change := ideconfig.PlanPut(file, server)
		if isAnothers(change.Previous, s) {
			change = ideconfig.PlanReplace(file, server) // its variables and headers are not for us
			edit.anothers = append(edit.anothers, change)
		}
		edit.changes = append(edit.changes, change)
	}
	return edit, nil
}

// isAnothers reports whether an entry under our name leads to some other server.
func isAnothers(entry *ideconfig.Entry, s setup) bool {
	return entry != nil && (entry.Command != "" || entry.URL != "") && !s.ours.Owns(*entry)
}

// PlanUnregister plans to remove an entry from each file of the scope: the ticket server's, if name is empty.
func (a *App) PlanUnregister(ctx context.Context, scope Scope, name string) (*Edit, error) {
	s, _ := a.observe(ctx) // damaged settings must not keep anybody from leaving
	files, err := a.targets(scope)
	if err != nil {
		return nil, err
	}
	edit := &Edit{label: "unregister"}
	for _, file := range files {
		change := a.history.PlanRemove(file, cmp.Or(name, assets.ServerName))
		if name == "" && isAnothers(change.Previous, s) {
			edit.anothers = append(edit.anothers, change)
		}
		edit.changes = append(edit.changes, change)
	}
	return edit, nil
}

// AutoConnect adds a missing stdio entry to the chosen project's files, if that setting is on.
func (a *App) AutoConnect(ctx context.Context) (EditReport, error) {
	s, err := a.observe(ctx)
	if err != nil || !s.settings.AutoConnect || s.settings.Project == "" {
		return EditReport{OK: true}, err
	}
	files, err := a.targets(Scope{Project: s.settings.Project})
	if err != nil {
		return EditReport{}, err
	}
	edit := &Edit{label: "auto-connect", needsProgram: true}
	for _, file := range files {
		// A project's entry would override an HTTP entry at user level, which is as good as replacing it.
		overridesHTTP := slices.ContainsFunc(a.host.UserFiles(file.Editor), func(user ideconfig.File) bool {
			entry, _ := a.configs.read(user).Entry(assets.ServerName)
			return s.ours.URLOf(entry) != ""
		})
		if change := ideconfig.PlanPut(file, s.ours.Stdio); change.Previous == nil && !overridesHTTP && !a.host.IsUserLevel(file) {
			edit.changes = append(edit.changes, change)
		}
	}
	return a.Apply(edit, false)
}

// repairStalePaths points our entries whose executable has vanished at this one, and changes nothing else.
func (a *App) repairStalePaths(s setup) (EditReport, error) {
	edit := &Edit{label: "path repair", needsProgram: true}
	for _, entry := range a.ourEntries(s) {
		if s.ours.Vanished(entry) {
			edit.changes = append(edit.changes, ideconfig.PlanPut(entry.File, ideconfig.Server{Name: entry.Name, Command: s.ours.Stdio.Command, Args: entry.Args}))
		}
	}
	return a.Apply(edit, false)
}

func (a *App) ourEntries(s setup) (entries []ideconfig.Entry) {
	for _, editor := range editors.All {
		for _, file := range a.host.Files(editor, s.settings.Project) {
			if entry, found := a.configs.read(file).Entry(assets.ServerName); found && s.ours.Owns(entry) {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}
