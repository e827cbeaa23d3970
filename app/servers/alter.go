package servers

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"mcpdesk/app/edits"
	"mcpdesk/app/usage"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/redact"
)

// Alteration is what to change in a server's entries, as somebody types it. Whatever is zero stays as it is.
type Alteration struct {
	edits.Scope
	Name   string
	Rename string
	// Spec has the new command or URL, if any, and the variables and headers to set.
	// A word that still has the mask of a secret in it stands for the word that each entry has there.
	Spec                   Spec
	UnsetEnv, UnsetHeaders []string
}

// PlanAlter plans the change in each of the server's entries, also those that are switched off.
func (s Service) PlanAlter(ctx context.Context, typed Alteration) (*edits.Edit, error) {
	wanted, err := typed.check()
	if err != nil {
		return nil, err
	}
	found, err := s.readRegistered(typed.Scope)
	if err != nil {
		return nil, err
	}
	server, err := found.findInScope(typed.Name)
	if err != nil {
		return nil, err
	}
	if err := checkNewName(found, server, wanted.Name); err != nil {
		return nil, err
	}

	edit, host := s.Edits.Begin("edit"), s.Home.NewShell(ctx).Host
	switcher := s.Edits.Switcher(found.project, found.onlyProject)
	for editor, entries := range server.ByEditor() {
		if wanted.Name != "" && wanted.Name != server.Name {
			settings := switcher.PlanRenaming(editor, entries, server.Name, wanted.Name)
			edit.Add(settings...)
			if slices.ContainsFunc(settings, func(change *ideconfig.Change) bool { return change.Err != nil }) {
				continue
			}
		}
		for _, entry := range entries {
			s.addAlteration(edit, host, entry.Written(), wanted)
		}
	}
	edit.Add(unreadMentioning(found.configs, server.Name)...)
	edit.Remark = remarkOnNewVariables(server, wanted)
	return edit, nil
}

// remarkOnNewVariables keeps a mistyped name from passing for a change of a key.
func remarkOnNewVariables(server Server, wanted ideconfig.Alteration) string {
	added := slices.DeleteFunc(slices.Sorted(maps.Keys(wanted.Env)), func(name string) bool {
		return slices.ContainsFunc(server.Entries, func(entry ideconfig.Entry) bool {
			_, has := entry.Env[name]
			return has
		})
	})
	if len(added) == 0 {
		return ""
	}
	return server.Name + " had no " + strings.Join(added, ", ") + ", so that is a new variable."
}

func (s Service) addAlteration(edit *edits.Edit, host ideconfig.Host, entry ideconfig.Entry, wanted ideconfig.Alteration) {
	if !entry.HasTarget() && entry.File.Editor.Merges {
		wanted = wanted.ForPart(entry)
	}
	if err := unmask(&wanted, entry); err != nil {
		edit.Add(&ideconfig.Change{File: entry.File, Name: entry.Name, Err: err})
		return
	}
	program := s.Program.Command()
	newKeys := s.keepKeysHeld(entry, &wanted)
	change, notes := host.PlanAlteration(entry, wanted, program)
	if newKeys == nil || change.Err != nil || change.Action() != "none" {
		edit.Add(change)
	}
	if newKeys != nil && change.Err == nil {
		edit.Add(newKeys)
	}
	edit.Note(change, notes...)
	if result, found := edit.Result(change); found && result.Command == program.Command {
		edit.NeedsProgram = true
	}
	if isOtherHost(host.MeaningOf(entry), wanted.URL) && len(wanted.Headers) == 0 {
		edit.Note(change, "Its headers now go to another host. Replace any key that is not meant for that one.")
	}
}

func isOtherHost(present ideconfig.Meaning, wantedURL string) bool {
	was, wasErr := url.Parse(present.URL)
	now, nowErr := url.Parse(wantedURL)
	return len(present.Headers) > 0 && wantedURL != "" && wasErr == nil && nowErr == nil && was.Host != now.Host
}

// unmask puts the entry's own secrets back into a command line or URL that was shown without them.
func unmask(wanted *ideconfig.Alteration, entry ideconfig.Entry) error {
	if upstream, isConnect := entry.Upstream(); isConnect {
		entry.Server = upstream
	}
	words := append([]string{cmp.Or(entry.Command, entry.URL)}, entry.Args...)
	shown := redact.Args(words)
	typed := append([]string{wanted.URL}, wanted.Command...)
	for i, word := range typed {
		if !strings.Contains(word, redact.Mask) {
			continue
		}
		at := slices.Index(shown, word)
		if at < 0 {
			return fmt.Errorf("%q stands for no value of the entry in %s: type the value in place of %s", word, entry.File.Path, redact.Mask)
		}
		typed[i], shown[at] = words[at], ""
	}
	wanted.URL, wanted.Command = typed[0], typed[1:]
	return nil
}

func (a Alteration) check() (wanted ideconfig.Alteration, _ error) {
	wanted = ideconfig.Alteration{Name: strings.TrimSpace(a.Rename), UnsetEnv: trimmed(a.UnsetEnv), UnsetHeaders: trimmed(a.UnsetHeaders)}
	if a.Spec.IsZero() && a.Rename == "" && len(a.UnsetEnv)+len(a.UnsetHeaders) == 0 {
		return wanted, usage.Errorf("say what to change, as in --env NAME=VALUE, --rename NEW or --url URL")
	}
	if a.Rename != "" {
		if err := checkServerName(wanted.Name); err != nil {
			return wanted, err
		}
	}
	if a.Spec.HasTarget() {
		target, err := Spec{Command: a.Spec.Command, URL: a.Spec.URL}.Entry()
		if err != nil {
			return wanted, err
		}
		wanted.URL = target.URL
		if target.Command != "" {
			wanted.Command = append([]string{lastingCommand(target.Command)}, target.Args...)
		}
	}
	local, remote := ideconfig.Entry{Server: ideconfig.Server{Command: "any"}}, ideconfig.Entry{}
	err := cmp.Or(Spec{Env: a.Spec.Env}.AddTo(&local), Spec{Headers: a.Spec.Headers}.AddTo(&remote))
	wanted.Env, wanted.Headers = local.Env, remote.Headers
	for _, name := range wanted.UnsetEnv {
		if _, isSet := wanted.Env[name]; isSet {
			return wanted, usage.Errorf("%s is both to be set and to be removed: choose one", name)
		}
	}
	return wanted, err
}

func trimmed(names []string) (all []string) {
	for _, name := range names {
		all = append(all, strings.TrimSpace(name))
	}
	return all
}

// checkNewName refuses the whole renaming, as a half of it would split one server into two.
func checkNewName(found registered, server Server, name string) error {
	if name == "" || name == server.Name {
		return nil
	}
	if slices.ContainsFunc(found.all, func(other Server) bool { return other.Name == name }) {
		return fmt.Errorf("there is a server named %q already: choose another name", name)
	}
	for editor := range server.ByEditor() {
		if ideconfig.RefusesName(editor, name) {
			return fmt.Errorf("%s does not start a server with a space or another special character in its name: use letters, digits, _ and -", editor.Name)
		}
	}
	return nil
}
