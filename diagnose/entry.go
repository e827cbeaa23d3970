package diagnose

import (
	"context"
	"fmt"
	"slices"

	"mcpdesk/diagnose/probe"
	"mcpdesk/ideconfig"
)

func (r *run) checkNamed(ctx context.Context, name string) {
	entries, _ := r.entriesNamed(name)
	if len(entries) == 0 {
		r.report(about{id: "registered", title: "Registered", server: name},
			fail(causeNotRegistered, fmt.Sprintf("No editor's file has a server named %q.", name), "Check the name's spelling, or pass --project for a project's own servers."))
	}
	for _, entry := range entries {
		r.checkEntry(ctx, entry, func(ctx context.Context) Check { return r.handshake(ctx, entry, nil) })
	}
}

// checkEntry reads an entry and, if it is sound and may be launched, starts the check that connects to it.
func (r *run) checkEntry(ctx context.Context, entry ideconfig.Entry, connect func(context.Context) Check) {
	read := r.readEntry(entry)
	r.report(about{id: "entry", title: "Entry", file: &entry.File, server: entry.Name}, read)

	subject := about{id: "handshake", title: "Server answers", file: &entry.File, server: entry.Name}
	switch ours := r.siteOf(entry.Name); {
	case read.Status != Pass:
		r.report(subject, skip("The entry must be mended first."))
	case ours.stdioDown && ours.Owns(entry) && ours.URLOf(entry) == "":
		r.report(subject, skip("The engine or the image must be mended first."))
	case ours.matches(entry) || slices.Contains(r.Names, entry.Name) || r.Consent != nil && r.Consent(entry):
		r.start(ctx, subject, connect)
	default:
		r.report(subject, untried("Not launched: it is not exactly what MCP Desk writes, and a config file can run anything.",
			"If you trust it, agree when asked or pass --yes. Registering again rewrites its command or URL."))
	}
}

func untried(detail, next string) Check {
	return Check{Status: Skip, Detail: detail, Next: next, untried: true}
}

func (r *run) readEntry(entry ideconfig.Entry) Check {
	in, ours := "The entry in "+entry.File.Path, r.siteOf(entry.Name)
	switch {
	case entry.Fault != nil:
		return fail(causeMalformed, fmt.Sprintf("%s is malformed: %v.", in, entry.Fault), "Correct it, or remove it and register again.")
	case entry.Disabled:
		return fail(causeDisabled, in+" is switched off.", `Switch it on in the editor, or remove "disabled" from it.`)
	case ours.Vanished(entry):
		return fail(causeStalePath, in+" runs "+entry.Command+", which is no longer there.", "Point it at this copy of MCP Desk.").
			mendedBy(rewrite("Repair the path", entry, ours.Like(entry)))
	case entry.WrongDialect() != "":
		check := fail(causeWrongType, in+" is spelt for another editor: "+entry.WrongDialect()+".", "Rewrite it in this editor's dialect.")
		if ours.Owns(entry) {
			return check.mendedBy(rewrite("Rewrite the entry", entry, ours.Like(entry)))
		}
		return check
	}
	if check := r.checkContainerRun(entry, in); check != nil {
		return *check
	}
	return pass("%s, in %s: %s", entry.Transport(), entry.File.Path, entry.Summary())
}

func rewrite(label string, entry ideconfig.Entry, with ideconfig.Server) Repair {
	return Repair{Label: label, Entries: []Rewrite{{File: entry.File, Server: with}}}
}

// handshake connects as the entry's editor would, and lists the tools. If that works, further has the last word.
func (r *run) handshake(ctx context.Context, entry ideconfig.Entry, further func(*probe.Session) *Check) Check {
	target := r.launchOf(entry)
	if target.unknown != "" {
		return untried("Not launched: it uses "+target.unknown+", which only the editor can fill in.", "Start it from the editor, and read its output there.")
	}
	session, err := probe.Connect(ctx, target.Target)
	if err != nil {
		return target.failed(err)
	}
	defer session.Close()
	tools, err := session.Tools(ctx)
	if err != nil {
		return target.failed(err)
	}
	if len(tools) == 0 {
		return noTools()
	}
	if further != nil {
		if check := further(session); check != nil {
			return *check
		}
	}
	check := pass("It answered over %s, with %s.", entry.Transport(), counted(len(tools), "tool"))
	check.Next = entry.File.Editor.NextStep
	return check
}

func noTools() Check {
	return fail(causeZeroTools, "The server connects, and lists no tools.", "Make it register its tools before it starts to listen.")
}
