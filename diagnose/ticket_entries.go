package diagnose

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"mcpdesk/assets"
	"mcpdesk/diagnose/probe"
	"mcpdesk/ideconfig"
)

// checkTicketServer checks the server that the app talks to, and then each editor's way to it.
func (r *run) checkTicketServer(ctx context.Context) {
	entries, hidden := r.entriesNamed(r.Ours.Stdio.Name)
	r.checkServer(ctx, slices.ContainsFunc(entries, func(e ideconfig.Entry) bool { return r.Ours.URLOf(e) == r.Ours.HTTP.URL && !e.Disabled }))
	clients, knowsClients := r.readClients(ctx)
	if r.session != nil {
		r.working.Go(r.session.Close)
	}

	if len(entries) == 0 && !hidden {
		r.report(about{id: "registered", title: "Registered", server: r.Ours.Stdio.Name}, r.notRegistered())
	}
	var stores sync.Map // an entry's index → the id of the store that it reaches
	works := make([]bool, len(entries))
	for i, entry := range entries {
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

func (r *run) notRegistered() Check {
	files := r.Host.Targets(r.Editors, r.Project)
	if len(files) == 0 {
		return fail(causeNotRegistered, "No editor was found on this machine.", "Install one, choose a project folder, or run `mcpdesk register --editor ID`.")
	}
	repair := Repair{Label: "Register"}
	for _, file := range files {
		repair.Entries = append(repair.Entries, Rewrite{File: file, Server: r.Ours.Stdio})
	}
	return fail(causeNotRegistered, "No editor has an entry for "+r.Ours.Stdio.Name+".", "Register it with your editors.").mendedBy(repair)
}

func (r *run) connectOurs(ctx context.Context, entry ideconfig.Entry, onStore func(id string)) Check {
	overStdio := r.Ours.URLOf(entry) == ""
	if r.Ours.matches(entry) && (!overStdio && r.httpDown || overStdio && r.Probe.Command != "" && r.session == nil) {
		return skip("The server itself must be mended first.")
	}
	check := r.handshake(ctx, entry, func(session *probe.Session) *Check {
		if overStdio && r.Ours.Owns(entry) && session.Version != assets.Version {
			return new(fail(causeStaleServer, fmt.Sprintf("It runs version %s from %s; this is %s.", session.Version, entry.Command, assets.Version),
				"Point the entry at this copy of MCP Desk.").mendedBy(rewrite("Use this version", entry, r.Ours.Stdio)))
		}
		identity, err := session.Describe(ctx)
		if err != nil {
			return new(failed(err))
		}
		onStore(identity.StoreID)
		return r.checkCredential(entry, identity)
	})
	if check.Cause == probe.Refused && !overStdio && strings.Contains(check.Detail, "Nothing is listening") {
		check.Cause = probe.PortClosed // connect passed the finding on as an error
	}
	if check.Cause == probe.PortClosed && r.Ours.Owns(entry) && !r.Ours.matches(entry) {
		check.Next = "Point the entry at " + r.Ours.HTTP.URL + "."
		return check.mendedBy(rewrite("Use the current port", entry, r.Ours.Like(entry)))
	}
	return check
}

func (r *run) compareStores(entries []ideconfig.Entry, stores *sync.Map) Check {
	if r.identity.StoreID == "" {
		return skip("The server itself must be mended first.")
	}
	// Somebody else's server on our port has a store that we know nothing about.
	probingOurStore := r.Probe.Command != "" || r.Native.Alive()
	repair, compared := Repair{Label: "Use one store", DropEnv: []string{storeVariable, homeVariable}}, 0
	var apart []string
	for i, entry := range entries {
		reached, launched := stores.Load(i)
		if launched {
			compared++
		} else if named := r.Ours.otherStore(entry); named != "" && probingOurStore && r.Ours.Owns(entry) && !entry.Disabled {
			reached = ideconfig.MaskText(named) // its arguments tell, with no need to launch it
		}
		if reached == nil || reached == r.identity.StoreID {
			continue
		}
		apart = append(apart, fmt.Sprintf("%s reaches %s", entry.File.Editor.Name, reached))
		switch {
		case !r.Ours.Owns(entry):
		case !probingOurStore:
			repair.Entries = append(repair.Entries, Rewrite{entry.File, r.Ours.Over(entry, true)})
		case !r.Ours.matches(entry):
			repair.Entries = append(repair.Entries, Rewrite{entry.File, r.Ours.Like(entry)})
		case r.Native.Alive():
			repair.Restart = true // the store's file was replaced under it
		default:
			repair.Entries = append(repair.Entries, Rewrite{entry.File, r.Ours.Over(entry, false)})
		}
	}
	switch {
	case len(apart) > 0:
		check := fail(SplitStore, fmt.Sprintf("The app reads store %s, but %s. Tickets made in chat will not show here.",
			r.identity.StoreID, strings.Join(slices.Compact(apart), "; ")), "Point them all at one store.")
		if repair.Restart || len(repair.Entries) > 0 {
			return check.mendedBy(repair)
		}
		return check
	case compared == 0:
		return skip("No entry answered, so there is nothing to compare.")
	}
	return pass("Every entry that answered reaches store %s.", r.identity.StoreID)
}
