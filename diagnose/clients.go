package diagnose

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"

	"mcpdesk/diagnose/probe"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
)

// editorOf tells an editor by the name that it gives a server. The last row that fits wins, as forks name VS Code too.
func editorOf(client probe.Client) (id string) {
	for _, editor := range editors.All {
		if slices.ContainsFunc(editor.ClientNames, func(part string) bool { return startsAWord(part, strings.ToLower(client.Name)) }) {
			id = editor.ID
		}
	}
	return id
}

// startsAWord keeps "customized" from being taken for Zed.
func startsAWord(part, name string) bool {
	before, _, found := strings.Cut(name, part)
	return found && strings.TrimRightFunc(before, unicode.IsLetter) == before
}

// LastHeardOf says when an editor last listed or called tools, and when it last called one. Never is the zero time.
func LastHeardOf(editorID string, clients []probe.Client) (seen, called time.Time) {
	for _, client := range clients {
		if editorOf(client) != editorID {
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

func (r *run) readClients(ctx context.Context) (_ []probe.Client, ok bool) {
	if r.session == nil || r.Probed.IsRemote() { // only an admin may ask, and we are none there
		return nil, false
	}
	ctx, cancel := context.WithTimeout(ctx, r.Timeout)
	defer cancel()
	clients, err := r.session.Clients(ctx) // the checks before have reported any fault
	return clients, err == nil
}

// checkConnected looks at each editor that has a working entry, for a sign that the editor itself has used it.
func (r *run) checkConnected(working []ideconfig.Entry, clients []probe.Client) {
	for _, editor := range editors.All {
		var written time.Time
		var file *ideconfig.File
		var name string
		for _, entry := range working {
			if entry.File.Editor != editor {
				continue
			}
			// With two files, the editor may be using either.
			if at := r.History.LastWritten(entry.File, entry.Name); file == nil || at.Before(written) {
				written, file, name = at, &entry.File, entry.Name
			}
		}
		if file == nil {
			continue
		}
		seen, _ := LastHeardOf(editor.ID, clients)
		check := pass("It last reached the server %s.", humanize.Time(seen))
		if seen.IsZero() || seen.Before(written.Truncate(time.Millisecond)) {
			check = warn(causeNotConnected, "The entry works, but "+editor.Name+" has not listed the tools since it was written.", editor.NextStep)
		}
		r.report(about{id: "connected", title: "Use by the editor", file: file, server: name}, check)
	}
}
