package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
)

// MaxSnippetBytes is far more than any README gives.
const MaxSnippetBytes = 1 << 20

// Addition is any server to register: typed, pasted, or copied from an editor. The variables and
// headers of Typed also apply to the last two.
type Addition struct {
	Scope
	// Name may be left out where the snippet has one. Where it has several, this picks one.
	Name    string
	Typed   Typed
	Snippet string
	From    string // the id of an editor that has the server
}

// PlanAdd plans a server's entry in each file of the scope, in that file's dialect.
func (a *App) PlanAdd(ctx context.Context, wanted Addition) (*Edit, error) {
	settings, _ := a.Settings() // damaged ones have nothing to do with another server
	project, err := a.projectFolder(wanted.Project)
	if err != nil {
		return nil, err
	}
	entries, err := a.entriesOf(wanted, cmp.Or(project, settings.Project))
	if err != nil {
		return nil, err
	}
	edit, err := a.planEntries(ctx, entries, wanted.Scope)
	if err == nil {
		edit.remark = wanted.Typed.remark(project)
	}
	return edit, err
}

func (a *App) planEntries(ctx context.Context, entries []ideconfig.Entry, scope Scope) (*Edit, error) {
	s, _ := a.observe(ctx) // as in PlanAdd
	files, project, err := a.targets(scope)
	if err != nil {
		return nil, err
	}
	source := entries[0].File
	files = slices.DeleteFunc(files, func(file ideconfig.File) bool {
		return file.Path == source.Path || file.Editor == source.Editor && len(scope.Editors) == 0
	})
	if len(files) == 0 {
		return nil, map[bool]error{true: errNoEditor, false: errNoOtherEditor}[source.Editor == nil]
	}
	edit := a.newEdit("register")
	host, _ := a.launchHost(ctx) // a diagnosis reports a shell that fails
	for _, entry := range entries {
		placement{App: a, host: host, edit: edit, entry: entry, connect: s.ours.Program()}.plan(files, project)
	}
	return edit, nil
}

var errNoOtherEditor = errors.New("there is no other editor to copy it to: name one, as in --editor vscode")

// placement is one server on its way into editors' files.
type placement struct {
	*App
	host    ideconfig.Host
	edit    *Edit
	entry   ideconfig.Entry
	connect ideconfig.Server
}

func (p placement) plan(files []ideconfig.File, project string) {
	p.place(p.edit, files, p.entry.Name, project, p.planIn, p.isAnother)
}

func (p placement) planIn(file ideconfig.File) *ideconfig.Change {
	plans := []func() *ideconfig.Change{func() *ideconfig.Change { return p.planAs(p.host.Translate(p.entry, file, p.connect)) }}
	if p.entry.Command == "" && !p.entry.IsWebSocket() {
		plans = append(plans, func() *ideconfig.Change { return p.planAs(p.host.TranslateThroughConnect(p.entry, file, p.connect)) })
	}
	change := p.edit.firstHarmless(plans...)
	if result, found := p.edit.forecast.Result(change); found && change.Err == nil && result.Command != p.connect.Command {
		p.edit.note(change, diagnose.Foresee(p.host, result)...)
	}
	return change
}

func (p placement) planAs(spelt ideconfig.Translation, err error) *ideconfig.Change {
	if err != nil {
		return &ideconfig.Change{File: spelt.File, Name: p.entry.Name, Err: err}
	}
	change := ideconfig.PlanEntry(spelt.Entry)
	if previous := change.Previous; previous != nil && (p.isAnother(previous) || previous.Fault != nil || !previous.SameServer(spelt.Server)) {
		change = ideconfig.PlanReplaceEntry(spelt.Entry)
	}
	p.edit.needsProgram = p.edit.needsProgram || spelt.Command == p.connect.Command
	p.edit.note(change, spelt.Notes...)
	if len(spelt.Loosened) > 0 && change.Err == nil && change.Action() != "none" {
		p.edit.loosened[change] = spelt.Loosened
	}
	return change
}

// isAnother reports whether the entry that a file has under the name is not this server's.
func (p placement) isAnother(present *ideconfig.Entry) bool {
	if !present.HasTarget() {
		return present.Outline() != "{}"
	}
	spelt, _ := p.host.Translate(p.entry, present.File, p.connect) // with an error nothing is written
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

func (a *App) entriesOf(wanted Addition, project string) (entries []ideconfig.Entry, err error) {
	name, typed := strings.TrimSpace(wanted.Name), wanted.Typed.HasTarget()
	switch {
	case typed && (wanted.Snippet != "" || wanted.From != "") || wanted.Snippet != "" && wanted.From != "":
		return nil, Usagef("give the server in one way: by its URL, by its command, as a snippet, or from an editor")
	case wanted.Snippet != "":
		entries, err = pastedEntries(wanted.Snippet, name)
	case name == "":
		return nil, errNoName
	case wanted.From != "":
		entries, err = a.copiedEntry(wanted.From, name, project)
	default:
		entries = make([]ideconfig.Entry, 1)
		entries[0], err = wanted.Typed.entry()
		entries[0].Name, entries[0].Command = name, lastingCommand(entries[0].Command)
	}
	for i := range entries {
		err = cmp.Or(err, checkServerName(entries[i].Name), wanted.Typed.addTo(&entries[i]))
	}
	return entries, err
}

var errNoName = Usagef("the server needs a name: give one, as in --name notes")

func checkServerName(name string) error {
	const longest = 100
	if name == "" {
		return errNoName
	}
	if utf8.RuneCountInString(name) > longest || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return Usagef("a server's name must be one line of at most %d characters", longest)
	}
	return nil
}

func pastedEntries(snippet, name string) ([]ideconfig.Entry, error) {
	const mostServers = 50
	if len(snippet) > MaxSnippetBytes {
		return nil, Usagef("the snippet is larger than the limit of %d MiB: give only the server's entry", MaxSnippetBytes>>20)
	}
	entries, err := ideconfig.ReadSnippet(snippet)
	switch picked := slices.IndexFunc(entries, func(entry ideconfig.Entry) bool { return entry.Name == name }); {
	case err != nil:
		return nil, UsageError{err}
	case name == "" && len(entries) > mostServers:
		return nil, Usagef("the snippet has more than %d servers: name the one that you want", mostServers)
	case name == "":
		return entries, nil
	case picked >= 0:
		return entries[picked : picked+1], nil
	case len(entries) > 1:
		return nil, Usagef("the snippet has %d servers, and none is named %q: give one of their names, or none to take all", len(entries), name)
	}
	entries[0].Name = name
	return entries, nil
}

// copiedEntry is the one that the editor goes by. Failing that, it is one that the editor does not see, and `list` shows.
func (a *App) copiedEntry(editorID, name, project string) ([]ideconfig.Entry, error) {
	editor, err := ideconfig.EditorByID(editorID)
	if err != nil {
		return nil, UsageError{err}
	}
	var inForce, unseen []ideconfig.Entry
	for _, config := range a.configs.Configs(a.host, editor, project) {
		if entry, has := config.Entry(name); has && entry.InForce() {
			inForce = append(inForce, entry)
		}
		unseen = slices.Concat(unseen, config.Misplaced, config.Overwritten)
		err = cmp.Or(err, config.Err)
	}
	for _, file := range a.host.FormerFiles(editor, project) {
		unseen = append(unseen, a.configs.Read(file).Entries...)
	}
	for _, entry := range slices.Concat(inForce, unseen) {
		if entry.Name != name {
			continue
		}
		if errors.Is(entry.Fault, ideconfig.ErrNeedsQuotes) {
			entry.Fault = nil // the copy has them
		}
		if leak := entry.Leak(); leak != nil {
			return nil, fmt.Errorf("%s sends the headers in %s to another URL under that name: see `mcpdesk diagnose NAME`", editor.Name, leak.From.File.Path)
		}
		return []ideconfig.Entry{entry}, checkHasTarget(entry)
	}
	return nil, cmp.Or(err, fmt.Errorf("%s has no server named %q: see `mcpdesk list`", editor.Name, name))
}

func checkHasTarget(entry ideconfig.Entry) error {
	if entry.Fault != nil {
		return fmt.Errorf("the entry in %s is malformed: %w. Correct it first", entry.File.Path, entry.Fault)
	}
	if !entry.HasTarget() {
		return fmt.Errorf("the entry in %s has no command or URL of its own", entry.File.Path)
	}
	return nil
}

// lastingCommand makes ./server absolute, as an editor starts it from another folder.
func lastingCommand(command string) string {
	if _, err := os.Stat(command); err == nil && filepath.Base(command) != command {
		if absolute, err := filepath.Abs(command); err == nil {
			return absolute
		}
	}
	return command
}

// remark warns of an argument that is a file only from here. Only the server knows whether it is a path.
func (t Typed) remark(project string) string {
	here, _ := os.Getwd() // without one, no relative path exists
	for i, arg := range t.Command {
		if _, err := os.Stat(arg); i > 0 && err == nil && !filepath.IsAbs(arg) && here != project && strings.ContainsAny(arg, `./\`) {
			return fmt.Sprintf("An editor starts the server from another folder. If %s is a path, give it in full.", arg)
		}
	}
	return ""
}
