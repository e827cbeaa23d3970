package servers

import (
	"context"
	"errors"
	"net/textproto"
	"path/filepath"
	"slices"
	"strings"

	"mcpdesk/app/edits"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
)

var errNoOtherEditor = errors.New("there is no other editor to copy it to: name one, as in --editor vscode")

// PlanEntries plans entries in each file of the scope, in that file's dialect. It leaves out the editor that they come from.
func (s Service) PlanEntries(ctx context.Context, entries []ideconfig.Entry, scope edits.Scope) (*edits.Edit, error) {
	return s.planPlacing(ctx, "register", entries, scope, BySignIn)
}

func (s Service) planPlacing(ctx context.Context, label string, entries []ideconfig.Entry, scope edits.Scope, route Route) (*edits.Edit, error) {
	targets, err := scope.Targets(s.Home)
	if err != nil {
		return nil, err
	}
	source := entries[0].File
	targets.Files = slices.DeleteFunc(targets.Files, func(file ideconfig.File) bool {
		isForColleagues := file.Project != "" && source.Project == ""
		return file.Path == source.EditorsPath() || file.Editor == source.Editor && len(scope.Editors) == 0 && !isForColleagues
	})
	if len(targets.Files) == 0 && source.Editor == nil {
		return nil, edits.ErrNoEditor
	}
	if len(targets.Files) == 0 {
		return nil, errNoOtherEditor
	}
	edit := s.Edits.Begin(label)
	host := s.Home.NewShell(ctx).Host // a diagnosis reports a shell that fails
	for _, entry := range entries {
		p := placement{host: host, edit: edit, entry: entry, program: s.Program.Command(), route: route, ownFolder: s.Home.Dir}
		if p.heldKeys, err = keysToCopy(host, entry); err != nil {
			return nil, err
		}
		p.keepsKeys = label == importLabel
		p.makesSame = label == importLabel || label == syncLabel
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
	// ownFolder is our home, in which a bundle is unpacked only when the edit is made.
	ownFolder string
	route     Route
	// makesSame leaves an entry alone if it means the same, and takes any other for another server's.
	makesSame bool
	// keepsKeys goes with makesSame. It takes a value that the entry leaves open from the entry that it replaces.
	keepsKeys bool
	// heldKeys are those that the keyring has for the entry. They stay out of its copies too.
	heldKeys map[string]string
}

func (p placement) planIn(file ideconfig.File) *ideconfig.Change {
	if p.makesSame {
		present, has := ideconfig.Read(file).Entry(p.entry.Name)
		if has && p.keepsKeys && present.HasTarget() {
			p.entry = p.host.WithKeysOf(p.entry, present)
		}
		if has && len(p.differencesFrom(present)) == 0 {
			return &ideconfig.Change{File: file, Name: p.entry.Name}
		}
	}
	direct := func() *ideconfig.Change { return p.planAs(p.host.Translate(p.entry, file, p.program)) }
	throughConnect := func() *ideconfig.Change { return p.planAs(p.host.TranslateThroughConnect(p.entry, file, p.program)) }
	plans := []edits.Plan{direct}
	if p.entry.Command == "" && !p.entry.IsWebSocket() {
		plans = append(plans, throughConnect)
	}
	change := p.edit.FirstHarmless(plans...)
	isUnpackedLater := strings.Contains(strings.Join(p.entry.Texts(), " "), p.ownFolder)
	if result, found := p.edit.Result(change); found && change.Err == nil && result.Command != p.program.Command && !isUnpackedLater {
		p.edit.Note(change, diagnose.Foresee(p.host, result)...)
		if p.host.IsCommitted(file) && strings.Contains(strings.Join(result.Texts(), " "), p.host.Home+string(filepath.Separator)) {
			p.edit.Note(change, "It has a path on your own machine, so it may not work for a colleague.")
		}
	}
	return change
}

func (p placement) planAs(spelt ideconfig.Translation, err error) *ideconfig.Change {
	if err != nil {
		return &ideconfig.Change{File: spelt.File, Name: p.entry.Name, Err: err}
	}
	if len(p.heldKeys) > 0 && len(spelt.KeyNames()) > 0 {
		spelt.Wrapper = p.host.NewWrapper(spelt.File, p.program)
		spelt.Wrapper.Keys = p.edit.HoldKeys(spelt.Name, p.heldKeys)
		p.edit.NeedsProgram = true
	}
	if p.sharesSignIn(spelt.Entry) {
		wrapper := p.host.NewWrapper(spelt.File, p.program)
		wrapper.Keys, wrapper.SignsIn = spelt.Wrapper.Keys, true
		spelt.Wrapper, p.edit.NeedsProgram = wrapper, true
		spelt.Notes = append(spelt.Notes, "It goes through `mcpdesk connect`, so that all your editors share one sign-in.")
	}
	change := ideconfig.PlanEntry(spelt.Entry)
	previous := change.Previous
	if previous != nil && (p.isAnother(previous) || previous.Fault != nil || !previous.SameServer(spelt.Server)) {
		change = p.planReplacing(*previous, spelt.Entry)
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

// planReplacing keeps the comments and the options of an entry that is only to be brought in line.
func (p placement) planReplacing(present, wanted ideconfig.Entry) *ideconfig.Change {
	isSameKind := present.Fault == nil && present.Transport() == wanted.Transport() && present.Cwd == wanted.Cwd
	if !p.makesSame || !isSameKind || !present.SameServer(wanted.Server) || present.File.Dialect().Variables.Named {
		return ideconfig.PlanReplaceEntry(wanted)
	}
	var surplus []string
	for name := range present.Env {
		if _, isWanted := wanted.Env[name]; !isWanted {
			surplus = append(surplus, name)
		}
	}
	headers := map[string]string{}
	for name := range present.Headers {
		headers[textproto.CanonicalMIMEHeaderKey(name)] = "" // which removes it
	}
	for name, value := range wanted.Headers {
		delete(headers, textproto.CanonicalMIMEHeaderKey(name))
		headers[name] = value
	}
	wanted.Headers = headers
	return ideconfig.PlanEntry(wanted, surplus...)
}

// differencesFrom is empty too if the entry is what a copy would be, as when its editor needs a variable written out.
func (p placement) differencesFrom(present ideconfig.Entry) []string {
	meaning := p.host.MeaningOf(present)
	if copied, err := p.host.Translate(p.entry, present.File, p.program); err == nil && present.Fault == nil {
		if len(meaning.Differences(p.host.MeaningOf(copied.Entry))) == 0 {
			return nil
		}
	}
	return meaning.Differences(p.host.MeaningOf(p.entry))
}

// isAnother reports whether the entry that a file has under the name is not this server's.
func (p placement) isAnother(present *ideconfig.Entry) bool {
	if !present.HasTarget() {
		return present.Outline() != "{}"
	}
	if p.makesSame {
		return len(p.differencesFrom(*present)) > 0
	}
	spelt, _ := p.host.Translate(p.entry, present.File, p.program) // with an error nothing is written
	if !present.SameServer(spelt.Server) && !present.SameServer(p.entry.Server) {
		return present.ConnectURL() == "" || present.ConnectURL() != p.entry.URL
	}
	// A typed variable is meant to replace its namesake. A copied one may belong to another account.
	presentKeys, _ := p.host.KeysFor(*present) // without them, its stand-ins clash
	was, wanted := present.WithKeys(presentKeys), spelt.WithKeys(p.heldKeys)
	return p.entry.File.Editor != nil && (clash(was.Env, wanted.Env) || clash(was.Headers, wanted.Headers))
}

func clash(present, wanted map[string]string) bool {
	for name, value := range wanted {
		if old, has := present[name]; has && old != value {
			return true
		}
	}
	return false
}
