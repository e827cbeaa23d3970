package ticket

import (
	"context"
	"time"

	"github.com/dustin/go-humanize"

	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
	"mcpdesk/runtime/ticketapi"
)

// LastHeardOf says when an editor last listed or called tools, and when it last called one. Never is the zero time.
func LastHeardOf(editorID string, clients []ticketapi.Client) (seen, called time.Time) {
	for _, client := range clients {
		if editors.IDOfClient(client.Name) != editorID {
			continue
		}
		if client.LastSeen.After(seen) {
			seen = client.LastSeen
		}
		if client.LastCall.After(called) {
			called = client.LastCall
		}
	}
	return seen, called
}

func (d *diagnosis) readClients(ctx context.Context) (_ []ticketapi.Client, ok bool) {
	if !d.isConnected() || d.Probed.IsRemote() { // only an admin may ask, and we are none there
		return nil, false
	}
	ctx, cancel := context.WithTimeout(ctx, d.Request.CheckTimeout())
	defer cancel()
	clients, err := d.session.Clients(ctx) // the checks before have reported any fault
	return clients, err == nil
}

// checkConnected looks at each editor that has a working entry, for a sign that the editor itself has used it.
func (d *diagnosis) checkConnected(trials []trial, clients []ticketapi.Client) {
	for _, editor := range editors.All {
		entry, written := d.oldestWorkingEntry(editor, trials)
		if entry == nil {
			continue
		}
		seen, _ := LastHeardOf(editor.ID, clients)
		check := diagnose.Passed("It last reached the server %s.", humanize.Time(seen))
		if seen.IsZero() || seen.Before(written.Truncate(time.Millisecond)) {
			if d.WasNeverStarted(*entry) {
				continue // the entry's own check has said so
			}
			detail := "The entry works, but " + editor.Name + " has not listed the tools since it was written."
			check = diagnose.Warned(diagnose.NotConnected, detail, editor.NextStep)
		}
		d.Report(diagnose.Subject{ID: "connected", Title: "Use by the editor", File: &entry.File, Server: entry.Name}, check)
	}
}

// oldestWorkingEntry takes the oldest because an editor with two files may be using either.
func (d *diagnosis) oldestWorkingEntry(editor *editors.Editor, trials []trial) (oldest *ideconfig.Entry, written time.Time) {
	for _, t := range trials {
		if t.entry.File.Editor != editor || !t.works || t.storeID != d.identity.StoreID {
			continue
		}
		if at := d.History.LastWritten(t.entry.File, t.entry.Name); oldest == nil || at.Before(written) {
			oldest, written = &t.entry, at
		}
	}
	return oldest, written
}
