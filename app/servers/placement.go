package servers

import (
	"context"
	"errors"
	"slices"

	"mcpdesk/app/edits"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
)

var errNoOtherEditor = errors.New("there is no other editor to copy it to: name one, as in --editor vscode")

// PlanEntries plans entries in each file of the scope, in that file's dialect. It leaves out the editor that they come from.
func (s Service) PlanEntries(ctx context.Context, entries []ideconfig.Entry, scope edits.Scope) (*edits.Edit, error) {
	targets, err := scope.Targets(s.Home)
	if err != nil {
		return nil, err
	}
	source := entries[0].File
	targets.Files = slices.DeleteFunc(targets.Files, func(file ideconfig.File) bool {
		return file.Path == source.Path || file.Editor == source.Editor && len(scope.Editors) == 0
	})
	if len(targets.Files) == 0 && source.Editor == nil {
		return nil, edits.ErrNoEditor
	}
	if len(targets.Files) == 0 {
		return nil, errNoOtherEditor
	}
	edit := s.Edits.Begin("register")
	host := s.Home.NewShell(ctx).Host // a diagnosis reports a shell that fails
	for _, entry := range entries {
		p := placement{host: host, edit: edit, entry: entry, program: s.Program.Command()}
		edit.Place(targets, entry.Name, p.planIn, p.isAnother)
	}
	return edit, nil
}

// placement is one server on its way into editors' files.
type placement struct {
	host  ideconfig.Host
	edit  *edits.Edit
	entry ideconfig.Entry
	// program is ours, for an editor that can reach the server only through `connect`.
	program ideconfig.Server
}

func (p placement) planIn(file ideconfig.File) *ideconfig.Change {
	direct := func() *ideconfig.Change { return p.planAs(p.host.Translate(p.entry, file, p.program)) }
	throughConnect := func() *ideconfig.Change { return p.planAs(p.host.TranslateThroughConnect(p.entry, file, p.program)) }
	plans := []edits.Plan{direct}
	if p.entry.Command == "" && !p.entry.IsWebSocket() {
		plans = append(plans, throughConnect)
	}
	change := p.edit.FirstHarmless(plans...)
	if result, found := p.edit.Result(change); found && change.Err == nil && result.Command != p.program.Command {
		p.edit.Note(change, diagnose.Foresee(p.host, result)...)
	}
	return change
}

func (p placement) planAs(spelt ideconfig.Translation, err error) *ideconfig.Change {
	if err != nil {
		return &ideconfig.Change{File: spelt.File, Name: p.entry.Name, Err: err}
	}
	change := ideconfig.PlanEntry(spelt.Entry)
	previous := change.Previous
	if previous != nil && (p.isAnother(previous) || previous.Fault != nil || !previous.SameServer(spelt.Server)) {
		change = ideconfig.PlanReplaceEntry(spelt.Entry)
	}
	if spelt.Command == p.program.Command {
		p.edit.NeedsProgram = true
	}
	p.edit.Note(change, spelt.Notes...)
	if len(spelt.Loosened) > 0 && change.Err == nil && change.Action() != "none" {
		p.edit.NoteLoosened(change, spelt.Loosened)
	}
	return change
}

// isAnother reports whether the entry that a file has under the name is not this server's.
func (p placement) isAnother(present *ideconfig.Entry) bool {
	if !present.HasTarget() {
		return present.Outline() != "{}"
	}
	spelt, _ := p.host.Translate(p.entry, present.File, p.program) // with an error nothing is written
	if !present.SameServer(spelt.Server) && !present.SameServer(p.entry.Server) {
		return present.ConnectURL() == "" || present.ConnectURL() != p.entry.URL
	}
	// A typed variable is meant to replace its namesake. A copied one may belong to another account.
	return p.entry.File.Editor != nil && (clash(present.Env, spelt.Env) || clash(present.Headers, spelt.Headers))
}

func clash(present, wanted map[string]string) bool {
	for name, value := range wanted {
		if old, has := present[name]; has && old != value {
			return true
		}
	}
	return false
}
