package diagnose

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"mcpdesk/assets"
	"mcpdesk/diagnose/probe"
	"mcpdesk/ideconfig"
)

// checkTicketServer checks the server that the app talks to, and then each editor's way to it.
func (r *run) checkTicketServer(ctx context.Context) {
	entries, hidden := r.ourEntries()
	tried := entries
	if r.Unattended {
		tried = slices.DeleteFunc(slices.Clone(entries), func(e ideconfig.Entry) bool { return r.siteOf(e.Name).Place != Local })
	}
	r.checkContainerSite(ctx, tried)
	r.checkRemoteSites(ctx, tried)
	r.checkServer(ctx, r.siteAt(Local).isCalledBy(tried))
	r.working.Wait()
	clients, knowsClients := r.readClients(ctx)
	if r.session != nil {
		r.working.Go(r.session.Close)
	}

	if len(entries) == 0 && !hidden {
		wanted := r.siteAt(r.Probed)
		if i := slices.IndexFunc(r.Names, r.isOurName); i >= 0 {
			wanted = r.siteOf(r.Names[i])
		}
		r.report(about{id: "registered", title: "Registered", server: wanted.name()}, r.notRegistered(wanted))
	}
	var stores sync.Map // an entry's index → the id of the store that it reaches
	works := make([]bool, len(entries))
	for i, entry := range tried { // the local ones come first, so an index is the same in both
		r.checkEntry(ctx, entry, func(ctx context.Context) Check {
			check := r.connectOurs(ctx, entry, func(storeID string) { stores.Store(i, storeID) })
			works[i] = check.Status == Pass
			return check
		})
	}
	r.working.Wait()
	r.report(about{id: "store", title: "Chat and the app share one store", server: r.Ours.Stdio.Name}, r.compareStores(entries, &stores))

	var working []ideconfig.Entry
	for i, entry := range entries {
		if reached, _ := stores.Load(i); knowsClients && works[i] && reached == r.identity.StoreID {
			working = append(working, entry)
		}
	}
	r.checkConnected(working, clients)
}

// ourEntries lists the entries under our names, or under those of them that were asked for. The local ones come first.
func (r *run) ourEntries() (entries []ideconfig.Entry, hidden bool) {
	for _, s := range r.sites {
		if r.wants(s.name()) {
			found, mayHide := r.entriesNamed(s.name())
			entries, hidden = append(entries, found...), hidden || mayHide
		}
	}
	return entries, hidden
}

func (r *run) notRegistered(wanted *site) Check {
	files := r.Host.Targets(r.Editors, r.Project)
	if len(files) == 0 {
		return fail(causeNotRegistered, "No editor was found on this machine.", "Install one, choose a project folder, or run `mcpdesk register --editor ID`.")
	}
	isPersonal := func(file ideconfig.File) bool {
		return addsPersonalPath(r.Host, ideconfig.Entry{Server: wanted.entryFor(file).Server, File: file})
	}
	if everywhere := r.Host.Targets(r.Editors, ""); len(everywhere) > 0 && slices.ContainsFunc(files, isPersonal) {
		files = everywhere
	}
	repair := Repair{Label: "Register"}
	files, _ = r.Host.Place(files, wanted.name(), r.Project)
	for _, file := range files {
		repair.Entries = append(repair.Entries, wanted.entryFor(file))
	}
	return fail(causeNotRegistered, "No editor has an entry for "+wanted.name()+".", "Register it with your editors.").mendedBy(repair)
}

func (r *run) connectOurs(ctx context.Context, entry ideconfig.Entry, onStore func(id string)) Check {
	s := r.siteOf(entry.Name)
	overStdio := s.URLOf(entry) == ""
	if s.matches(entry) && (!overStdio && s.httpDown || overStdio && s.Place == Local && r.Probe.Command != "" && r.session == nil) {
		return skip("The server itself must be mended first.")
	}
	check := r.handshake(ctx, entry, func(self selfReport) *Check {
		if overStdio && s.Owns(entry) && self.version != assets.Version {
			return new(staleEntry(s, entry, self.version))
		}
		if self.err != nil {
			return new(failed(self.err))
		}
		onStore(self.identity.StoreID)
		limited, cancel := context.WithTimeout(ctx, r.Timeout)
		defer cancel()
		return r.checkCredential(limited, entry, self.identity)
	})

	hasMoved := check.Cause == probe.PortClosed || s.Place.IsRemote() && (check.Cause == probe.DNSFailed || check.Cause == probe.NotMCP)
	switch {
	case hasMoved && s.Owns(entry) && !s.matches(entry) && s.HTTP.URL != "":
		check.Next = "Point the entry at " + s.HTTP.URL + "."
		return check.mendedBy(rewrite("Use the current address", entry, s.Like(entry)))
	case hasMoved && s.Place == Local && s.matches(entry):
		return r.serverStopped()
	case check.Cause == probe.Unauthorized && s.Place.IsRemote() && s.Key == "":
		check.Next = howToSaveKey(s.Place) + " Then register again."
	}
	return check
}

func staleEntry(s *site, entry ideconfig.Entry, version string) Check {
	if s.Place == Container && s.matches(entry) {
		return fail(causeStaleServer, fmt.Sprintf("Its image holds version %s; this is %s.", version, assets.Version), "Rebuild the image. The tickets stay.").mendedBy(buildImage)
	}
	return fail(causeStaleServer, fmt.Sprintf("It runs version %s from %s; this is %s.", version, entry.Command, assets.Version),
		"Point the entry at this copy of MCP Desk.").mendedBy(rewrite("Use this version", entry, s.Stdio))
}
