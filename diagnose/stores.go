package diagnose

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"mcpdesk/ideconfig"
	"mcpdesk/runtime/redact"
)

// compareStores asks whether a ticket made in chat shows in the app. stores maps an entry's index to the store that it reached.
func (r *run) compareStores(entries []ideconfig.Entry, stores *sync.Map) Check {
	if r.identity.StoreID == "" {
		return skip("The server itself must be mended first.")
	}
	// Somebody else's server on our port has a store that we know nothing about.
	probingOurStore := r.Probe.Command != "" || r.Native.Alive() && r.probesOwnPort()
	repair, compared := Repair{Label: "Use one store", DropEnv: []string{storeVariable, homeVariable}}, 0
	var apart []string
	for i, entry := range entries {
		if !r.isMeantForProbe(entry, entries) {
			continue
		}
		reached, launched := stores.Load(i)
		if launched {
			compared++
		} else if named := r.Ours.otherStore(entry); named != "" && probingOurStore && r.Ours.Owns(entry) && !entry.Disabled {
			reached = redact.Text(named) // its arguments tell, with no need to launch it
		}
		if reached == nil || reached == r.identity.StoreID {
			continue
		}
		apart = append(apart, fmt.Sprintf("%s reaches %s", entry.File.Editor.Name, reached))
		switch {
		case !r.Ours.Owns(entry):
		case !probingOurStore && !r.probesOwnPort():
			if r.Probed != Local {
				repair.Entries = append(repair.Entries, r.siteAt(r.Probed).entryFor(entry.File))
			}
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
	case len(entries) > 0 && !slices.ContainsFunc(entries, func(e ideconfig.Entry) bool { return r.isMeantForProbe(e, entries) }):
		check := skip("The entries lead to another server than the app probes, with tickets of its own.")
		check.Next = "To see those tickets here, choose that server as the probe target in Settings."
		return check
	case compared == 0:
		return skip("No entry answered, so there is nothing to compare.")
	}
	return pass("Every entry for this server that answered reaches store %s.", r.identity.StoreID)
}

// isMeantForProbe leaves out the entries whose name says that they have other tickets, and a local one beside the probed place's own.
func (r *run) isMeantForProbe(entry ideconfig.Entry, all []ideconfig.Entry) bool {
	place := r.siteOf(entry.Name).Place
	return place == r.Probed || place == Local && !slices.ContainsFunc(all, func(other ideconfig.Entry) bool {
		return other.File.Editor == entry.File.Editor && r.siteOf(other.Name).Place == r.Probed
	})
}
