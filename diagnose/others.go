package diagnose

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"mcpdesk/diagnose/probe"
)

// otherNames lists every server but ours that was asked for or is in some file.
func (r *run) otherNames() []string {
	names := slices.Concat(r.Names, r.namesInFiles())
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), r.isOurName)
}

func (r *run) namesInFiles() (names []string) {
	for _, config := range r.configs {
		for _, entry := range config.Entries {
			names = append(names, entry.Name)
		}
	}
	for _, entry := range r.stray {
		names = append(names, entry.Name)
	}
	return names
}

func (r *run) checkNamed(ctx context.Context, name string) {
	entries, hidden := r.entriesNamed(name)
	if len(entries) == 0 && !hidden {
		next := "Check the name with `mcpdesk list`, or pass --project for a project's own servers."
		known := r.namesInFiles()
		if i := slices.IndexFunc(known, func(other string) bool { return strings.EqualFold(strings.TrimSpace(other), strings.TrimSpace(name)) }); i >= 0 {
			next = fmt.Sprintf("There is one named %q.", known[i])
		}
		r.report(about{id: "registered", title: "Registered", server: name}, fail(causeNotRegistered, fmt.Sprintf("No editor's file has a server named %q.", name), next))
	}
	for _, entry := range entries {
		r.checkEntry(ctx, entry, func(ctx context.Context) Check { return r.handshake(ctx, entry, nil) })
	}
}

// checkGiven checks a server that is in no editor's file, as a script does.
func (r *run) checkGiven(ctx context.Context) {
	entry := *r.Given
	for deadline := time.Now().Add(r.Wait); entry.Command == "" && time.Now().Before(deadline) && ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
		attempt := r.timed(ctx, func(ctx context.Context) Check {
			session, err := probe.Connect(ctx, r.launchOf(entry).Target)
			if err != nil {
				return failed(err)
			}
			session.Close()
			return Check{}
		})
		if !slices.Contains([]string{probe.PortClosed, probe.DNSFailed, probe.NoAnswer, probe.Refused}, attempt.Cause) {
			break
		}
	}
	r.checkEntry(ctx, entry, func(ctx context.Context) Check { return r.handshake(ctx, entry, nil) })
	r.working.Wait()
	r.others.Wait()
}

// checkOthersPrograms looks at the servers that were not asked about, for those that a move of MCP Desk has broken.
func (r *run) checkOthersPrograms() {
	for _, name := range r.otherNames() {
		entries, _ := r.entriesNamed(name)
		for _, entry := range entries {
			if check := r.checkProgram(entry); check != nil {
				r.report(about{id: "entry", title: "Entry", file: &entry.File, server: name}, *check)
			}
		}
	}
}

func (r *run) nameOtherServers() {
	if names := r.otherNames(); len(names) > 0 {
		check := skip("Also registered, and not launched: " + listed(names) + ".")
		check.Next = "Check one with `mcpdesk diagnose NAME`, or every one with --all."
		r.report(about{id: "other-servers", title: "Other servers"}, check)
	}
}
