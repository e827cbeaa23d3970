package servers

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcpdesk/app/edits"
	"mcpdesk/app/usage"
	"mcpdesk/ideconfig"
)

// PlanMoveKeys plans to take a server's literal keys out of its entries, into the keyring.
// For an entry that has been changed since its keys were moved, it asks whether that may still have them.
func (s Service) PlanMoveKeys(ctx context.Context, scope edits.Scope, names ...string) (*edits.Edit, error) {
	var toApprove []ideconfig.Entry
	edit, err := s.planWrapping(ctx, "secrets move", scope, names, func(w *wrapping, entry ideconfig.Entry) {
		if w.moveKeys(ctx, entry) && len(entry.KeyNames()) > 0 {
			toApprove = append(toApprove, entry)
		}
	})
	if err != nil {
		return nil, err
	}
	edit.SaveSetting = func() (err error) {
		for _, entry := range toApprove {
			err = errors.Join(err, s.Edits.Keyring.Approve(s.Home.Host, entry))
		}
		return err
	}
	return edit, nil
}

// moveKeys reports whether the entry keeps the keys that it has, and is to be approved as it stands.
func (w *wrapping) moveKeys(ctx context.Context, entry ideconfig.Entry) (staysAsItIs bool) {
	written, held := entry.Written(), w.Edits.Keyring.Held(entry.Wrapper.Keys)
	if isOnlyAPart(entry) && written.LiteralKey() == "" {
		return false
	}
	if written.LiteralKey() != "" && w.IsBuiltIn(ctx, entry) {
		w.edit.Add(refusalOf(entry, &ideconfig.Withheld{
			Reason: "MCP Desk keeps the ticket server's key up to date in this entry, so the key stays there",
			Next:   "`mcpdesk register --mode stdio` writes an entry that needs no key.",
		}))
		return false
	}
	_, withheld := w.host.KeysFor(entry)
	isMissing := func(name string) bool { return held[name] == "" }
	if withheld != nil && slices.ContainsFunc(entry.KeyNames(), isMissing) {
		w.edit.Add(refusalOf(entry, withheld))
		return false
	}
	if withheld != nil {
		w.ask(approvalQuestion(entry))
	}

	bare, keys := written.WithoutKeys(held)
	wrapper := written.Wrapper
	staysAsItIs = slices.Equal(bare.KeyNames(), written.KeyNames())
	if !staysAsItIs {
		wrapper = w.wrapperOf(entry)
		wrapper.Keys = w.edit.HoldKeys(entry.Name, keys)
	}
	change := w.rewrap(ctx, entry, wrapper, bare)
	switch where := bare.LiteralKey(); {
	case where != "":
		w.edit.Note(change, "What may be a key stays in "+where+", as the editor fills a variable in there.")
	case withheld != nil:
		w.edit.Note(change, "It gets its keys again.")
	case wrapper.Keys == "":
		w.edit.Note(change, "It has no literal key.")
	}
	if !staysAsItIs && w.host.IsCommitted(entry.File) {
		w.edit.Note(change, "If the file was ever pushed with the key in it, replace the key.")
	}
	return staysAsItIs
}

func approvalQuestion(entry ideconfig.Entry) string {
	question := fmt.Sprintf("%s in %s is not what its keys were saved for. It is now:\n  %s\n", entry.Name, entry.File.Path, entry.Summary())
	connection := entry.Connection()
	if len(connection.Env) > 0 {
		question += "  with the variables " + strings.Join(slices.Sorted(maps.Keys(connection.Env)), ", ") + "\n"
	}
	if project := entry.Project(); project != "" {
		question += "  and it comes with the project in " + project + "\n"
	}
	return question + "Give it the keys?"
}

func refusalOf(entry ideconfig.Entry, withheld *ideconfig.Withheld) *ideconfig.Change {
	err := &ideconfig.FileError{Path: entry.File.Path, Err: errors.New(withheld.Reason), Next: withheld.Next}
	return &ideconfig.Change{File: entry.File, Name: entry.Name, Err: err}
}

// PlanRestoreKeys plans to put a server's keys back into its entries.
func (s Service) PlanRestoreKeys(ctx context.Context, scope edits.Scope, names ...string) (*edits.Edit, error) {
	return s.planWrapping(ctx, "secrets restore", scope, names, func(w *wrapping, entry ideconfig.Entry) {
		if isOnlyAPart(entry) {
			return
		}
		written := entry.Written()
		keys, withheld := w.host.KeysFor(written)
		if withheld != nil {
			w.edit.Add(refusalOf(entry, withheld))
			return
		}
		wrapper := written.Wrapper
		wrapper.Keys = ""
		s.noteKeysInProject(w.edit, w.rewrap(ctx, entry, wrapper, written.WithKeysWritten(keys)), keys)
	})
}

func (s Service) noteKeysInProject(edit *edits.Edit, change *ideconfig.Change, keys map[string]string) {
	if len(keys) > 0 && s.Home.Host.IsCommitted(change.File) {
		edit.Note(change, "The project's file has the key again, so do not commit it like this.")
	}
}

// PlanSetKey plans to give one of a server's held keys a new value. key is the name of its variable, its header or its stand-in.
func (s Service) PlanSetKey(ctx context.Context, scope edits.Scope, name, key, value string) (*edits.Edit, error) {
	key, value = strings.TrimSpace(key), strings.TrimSpace(value)
	if value == "" {
		return nil, usage.Errorf("the new value of %s is empty: give it on stdin", key)
	}
	var others, isPlanned []string
	edit, err := s.planWrapping(ctx, "secrets set", scope, []string{name}, func(w *wrapping, entry ideconfig.Entry) {
		written := entry.Written()
		others = append(others, written.KeyNames()...)
		standIn, secret := written.KeyMeant(key, value)
		if id := written.Wrapper.Keys; standIn != "" && !slices.Contains(isPlanned, id) {
			isPlanned = append(isPlanned, id)
			w.edit.Add(s.Edits.Keyring.PlanSet(written, map[string]string{standIn: secret}))
		}
	})
	slices.Sort(others)
	switch {
	case err != nil || len(isPlanned) > 0:
		return edit, err
	case len(others) == 0:
		return nil, fmt.Errorf("MCP Desk holds no key of %s: run `mcpdesk secrets move %[1]s` first, or change it with `mcpdesk edit`", name)
	}
	return nil, fmt.Errorf("MCP Desk holds no key %q of %s: it has %s", key, name, strings.Join(slices.Compact(others), ", "))
}

// keepKeysHeld keeps the keys that are typed for an entry out of its file, if its others are. It returns the change
// that gives them to the keyring, or nil.
func (s Service) keepKeysHeld(entry ideconfig.Entry, wanted *ideconfig.Alteration) *ideconfig.Change {
	if len(s.Edits.Keyring.Held(entry.Wrapper.Keys)) == 0 {
		return nil
	}
	bare, keys := wanted.WithoutKeys(entry)
	if len(keys) == 0 {
		return nil
	}
	*wanted = bare
	return s.Edits.Keyring.PlanSet(entry, keys)
}

// keysToCopy gives the held keys of an entry that is to be copied. A stand-in that is not its own must not reach a file,
// where it would take the place of one that is.
func keysToCopy(host ideconfig.Host, entry ideconfig.Entry) (map[string]string, error) {
	keys, withheld := host.KeysFor(entry)
	if withheld != nil {
		return nil, fmt.Errorf("%s cannot be copied: %w", entry.Name, withheld)
	}
	return keys, nil
}
