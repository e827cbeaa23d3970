package ticket

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/redact"
)

// The variables by which an entry can choose another store.
const (
	storeVariable = "MCP_STORE"
	homeVariable  = "MCPDESK_HOME"
)

// compareStores asks whether a ticket made in chat shows in the app.
func (d *diagnosis) compareStores(all []trial) diagnose.Check {
	if d.identity.StoreID == "" {
		return diagnose.Skipped("The server itself must be fixed first.")
	}
	trials := slices.DeleteFunc(slices.Clone(all), func(t trial) bool { return !d.isMeantForProbe(t.entry, all) })
	repair := diagnose.Repair{Label: "Use one store", DropEnv: []string{storeVariable, homeVariable}}
	var apart []string
	for _, t := range trials {
		if reached := d.storeOf(t); reached != "" && reached != d.identity.StoreID {
			apart = append(apart, fmt.Sprintf("%s reaches %s", t.entry.File.Editor.Name, reached))
			d.addStoreRepair(&repair, t.entry)
		}
	}
	switch {
	case len(apart) > 0:
		detail := fmt.Sprintf("The app reads store %s, but %s. Tickets made in chat will not show here.",
			d.identity.StoreID, strings.Join(slices.Compact(apart), "; "))
		check := diagnose.Failed(SplitStore, detail, "Point them all at one store.")
		if repair.Action == nil && len(repair.Entries) == 0 {
			return check
		}
		return check.MendedBy(repair)
	case len(all) > 0 && len(trials) == 0:
		check := diagnose.Skipped("The entries lead to another server than the app probes, with tickets of its own.")
		check.Next = "To see those tickets here, choose that server as the probe target in Settings."
		return check
	case !slices.ContainsFunc(trials, func(t trial) bool { return t.storeID != "" }):
		return diagnose.Skipped("No entry answered, so there is nothing to compare.")
	}
	return diagnose.Passed("Every entry for this server that answered reaches store %s.", d.identity.StoreID)
}

// isMeantForProbe leaves out the entries whose name says that they have other tickets, and a local one beside the probed place's own.
func (d *diagnosis) isMeantForProbe(entry ideconfig.Entry, all []trial) bool {
	isProbedInSameEditor := func(other trial) bool {
		return other.entry.File.Editor == entry.File.Editor && d.siteOf(other.entry.Name).Place == d.Probed
	}
	place := d.siteOf(entry.Name).Place
	return place == d.Probed || place == Local && !slices.ContainsFunc(all, isProbedInSameEditor)
}

// probesOwnStore is false for somebody else's server on our port, whose store we know nothing about.
func (d *diagnosis) probesOwnStore() bool {
	return d.Probe.Command != "" || d.Native.Alive() && d.probesOwnPort()
}

// storeOf is the store that an entry reached or, where it was not launched, that its arguments name. It may be empty.
func (d *diagnosis) storeOf(t trial) string {
	if t.storeID == "" && d.probesOwnStore() && d.local().Owns(t.entry) && !t.entry.Disabled {
		return redact.Text(d.local().otherStore(t.entry))
	}
	return t.storeID
}

func (d *diagnosis) addStoreRepair(repair *diagnose.Repair, entry ideconfig.Entry) {
	local := d.local()
	write := func(server ideconfig.Server) {
		repair.Entries = append(repair.Entries, diagnose.Rewrite{File: entry.File, Server: server})
	}
	switch {
	case !local.Owns(entry):
		// It is not ours to change.
	case !d.probesOwnStore() && !d.probesOwnPort():
		if d.Probed != Local {
			write(d.siteAt(d.Probed).entryFor(entry.File).Server)
		}
	case !d.probesOwnStore():
		write(local.ToWriteOver(entry, true))
	case !local.isUnchanged(entry):
		write(local.Current(entry))
	case d.Native.Alive():
		repair.Action = Action{RestartNative: true} // the store's file was replaced under it
	default:
		write(local.ToWriteOver(entry, false))
	}
}

// otherStore returns the store or home folder that an entry names in place of ours, if it does.
func (r Registration) otherStore(entry ideconfig.Entry) string {
	named, ours := cmp.Or(flagValue(entry.Args, "--store"), entry.Env[storeVariable]), r.Store
	if named == "" {
		named, ours = cmp.Or(flagValue(entry.Args, "--home"), entry.Env[homeVariable]), r.Home
	}
	if r.URLOf(entry) != "" || sameFile(named, ours) || strings.Contains(named, "${") {
		return ""
	}
	return named
}

func flagValue(args []string, flag string) string {
	for i, arg := range args {
		if value, ok := strings.CutPrefix(arg, flag+"="); ok {
			return value
		}
		if arg == flag && i+1 < len(args) {
			return args[i+1]
		}
	}
	return ""
}
