package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mcpdesk/app/catalog/registry"
	"mcpdesk/app/edits"
	"mcpdesk/app/internal/plaintext"
	"mcpdesk/ideconfig"
)

// Update is an installed server that has a newer version, or has been withdrawn.
type Update struct {
	Server string `json:"server"`
	// Listed is its name in the registry.
	Listed    string `json:"registry_name"`
	Installed string `json:"installed,omitempty"`
	// Latest is empty unless it is newer.
	Latest string `json:"latest,omitempty"`
	// Status is "outdated", or else the registry's "deprecated" or "deleted", with the reason in Message.
	Status  string   `json:"status"`
	Message string   `json:"message,omitempty"`
	Editors []string `json:"editors"`
}

// State is the Status in words, with its reason.
func (u Update) State() string {
	state := map[string]string{registry.Deleted: "withdrawn", registry.Deprecated: "deprecated"}[u.Status]
	return strings.TrimSuffix(cmp.Or(state, "can be updated")+": "+strings.Join(strings.Fields(u.Message), " "), ": ")
}

// Updates is what a look at the registry has found.
type Updates struct {
	Updates []Update `json:"updates"`
	// Unknown names the servers that the registry does not have, or whose entries name no version.
	Unknown []string `json:"unknown"`
	CopyState
}

// installed is what the registry says of one entry. The entry's own text is all that tells which package it runs.
type installed struct {
	entry ideconfig.Entry
	// word is the text of the entry that names the release: a package with its version, or a bundle's folder.
	word string
	pin  registry.Pin
	row  registry.Row
	// newest is zero unless the row has a newer version.
	newest registry.Release
}

func (s Service) lookUp(local *registry.Copy, entry ideconfig.Entry) (_ installed, isKnown bool) {
	var candidates []installed
	for _, pin := range registry.PinsIn(entry.Server) {
		candidates = append(candidates, installed{pin: pin, word: entry.Args[pin.At]})
	}
	if release, folder := s.bundleIn(entry.Texts()); folder != "" {
		candidates = []installed{{pin: registry.Pin{Release: release}, word: folder}}
	}
	if address := entry.RemoteURL(); address != "" {
		candidates = []installed{{pin: registry.Pin{Release: registry.Release{Kind: registry.KindRemote, Name: address}}}}
	}
	for _, found := range candidates {
		if rows := local.Offering(found.pin.Release); len(rows) > 0 {
			found.entry = entry
			found.row, found.newest = registry.Newest(rows, found.pin.Release)
			return found, true
		}
	}
	return installed{}, false
}

// ErrNoCopy is for a comparison that may not call the registry, and has no copy of it to go by.
var ErrNoCopy = errors.New("there is no copy of the registry yet: `mcpdesk updates` fetches one")

// openToCompare refuses a copy that was never fetched, by which every server would seem to be up to date.
func (s Service) openToCompare(ctx context.Context, refreshing Refreshing) (*registry.Copy, CopyState, error) {
	local, state, err := s.open(ctx, refreshing)
	if err == nil && state.Rows == 0 && state.Refreshed.IsZero() {
		local.Close()
		return nil, CopyState{}, ErrNoCopy
	}
	return local, state, err
}

// FindUpdates compares the servers in the scope with the registry.
func (s Service) FindUpdates(ctx context.Context, scope edits.Scope, refreshing Refreshing) (Updates, error) {
	all, err := s.Servers.All(scope)
	if err != nil {
		return Updates{}, err
	}
	local, state, err := s.openToCompare(ctx, refreshing)
	if err != nil {
		return Updates{}, err
	}
	defer local.Close()
	found := Updates{Updates: []Update{}, Unknown: []string{}, CopyState: state}
	for _, server := range all {
		isCompared := false
		for _, entry := range server.Entries {
			each, isKnown := s.lookUp(local, entry.Written())
			isCompared = isCompared || isKnown && (each.pin.IsPinned() || each.pin.Kind == registry.KindRemote)
			if isKnown {
				isCompared = found.add(each) || isCompared
			}
		}
		if !isCompared && !server.Entries[0].IsMCPDesksOwn() {
			found.Unknown = append(found.Unknown, server.Name)
		}
	}
	return found, nil
}

// add reports whether there was anything to tell.
func (u *Updates) add(each installed) bool {
	update := Update{
		Server: each.entry.Name, Listed: each.row.Server.Name, Installed: each.pin.Version, Latest: each.newest.Version,
		Status: each.row.Status(), Message: fmt.Sprintf("%.300s", each.row.Meta.Official.StatusMessage),
	}
	if update.Status != registry.Deleted && update.Status != registry.Deprecated {
		if update.Status, update.Message = "outdated", ""; update.Latest == "" {
			return false
		}
	}
	at := slices.IndexFunc(u.Updates, func(known Update) bool {
		return known.Server == update.Server && known.Listed == update.Listed && known.Installed == update.Installed
	})
	if at < 0 {
		at, u.Updates = len(u.Updates), append(u.Updates, update)
	}
	if editor := each.entry.File.Editor.Name; !slices.Contains(u.Updates[at].Editors, editor) {
		u.Updates[at].Editors = append(u.Updates[at].Editors, editor)
	}
	return true
}

// PlanUpdate plans the newest version for each of a server's entries. All else in them stays.
func (s Service) PlanUpdate(ctx context.Context, scope edits.Scope, name string, refreshing Refreshing) (*edits.Edit, error) {
	server, err := s.Servers.FindToEdit(scope, name)
	if err != nil {
		return nil, err
	}
	local, state, err := s.openToCompare(ctx, refreshing)
	if err != nil {
		return nil, err
	}
	defer local.Close()
	edit, why := s.Servers.Edits.Begin("update"), errors.New("the registry does not have what it runs")
	for _, entry := range server.Entries {
		each, isKnown := s.lookUp(local, entry.Written())
		switch {
		case !isKnown:
		case each.row.Status() == registry.Deleted:
			why = errors.New("the registry has withdrawn it. Remove it with `mcpdesk unregister --name NAME`")
		case !each.pin.IsPinned():
			why = errors.New("its entry names no version")
		case each.newest.Version == "":
			why = nil
		default:
			if err := s.addUpdate(ctx, edit, each, refreshing.Progress); err != nil {
				return nil, err
			}
		}
	}
	edit.Remark = state.Remark
	if len(edit.Changes()) > 0 {
		return edit, nil
	}
	if why != nil {
		return nil, fmt.Errorf("%s cannot be updated, as %w", server.Name, why)
	}
	edit.Remark = plaintext.Sentences(server.Name+" has the newest version already.", edit.Remark)
	return edit, nil
}

func (s Service) addUpdate(ctx context.Context, edit *edits.Edit, each installed, progress func(string)) error {
	mend := func(text string) string {
		if text != each.word {
			return text
		}
		each.pin.Version = each.newest.Version
		return each.pin.Spelt(each.pin.Extras)
	}
	was := each.pin.Version
	if each.pin.Kind == registry.KindBundle {
		folder, err := s.prepareNewerBundle(ctx, edit, each, progress)
		if err != nil {
			return err
		}
		mend = func(text string) string { return strings.ReplaceAll(text, each.word, folder) }
	}
	change := ideconfig.PlanTexts(each.entry, mend)
	edit.Add(change)
	edit.Note(change, fmt.Sprintf("It goes from %s to %s.", was, each.newest.Version))
	return nil
}

// prepareNewerBundle has the edit unpack it, and gives its folder. It must be started as the installed one is.
func (s Service) prepareNewerBundle(ctx context.Context, edit *edits.Edit, each installed, progress func(string)) (folder string, _ error) {
	way, err := s.chooseWay(ctx, each.row, registry.KindBundle)
	if err != nil {
		return "", fmt.Errorf("%s cannot be updated, as %w", each.entry.Name, err)
	}
	offer, err := s.offerOfDownload(ctx, each.row, way, progress)
	if err != nil {
		return "", err
	}
	if !offer.bundle.StartsLike(each.word) {
		return "", fmt.Errorf("the new version of %s is started in another way: run `mcpdesk install %s --name %[1]s`", each.entry.Name, each.row.Server.Name)
	}
	edit.SaveSetting = offer.unpack
	return s.bundleFolder(offer.bundle), nil
}
