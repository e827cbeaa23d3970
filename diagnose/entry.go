package diagnose

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mcpdesk/diagnose/probe"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
	"mcpdesk/runtime/redact"
)

// checkEntry reads an entry and, if it is sound and may be launched, starts the check that connects to it.
func (r *run) checkEntry(ctx context.Context, entry ideconfig.Entry, connect func(context.Context) Check) {
	on := func(id, title string) about {
		return about{id: id, title: title, file: &entry.File, server: entry.Name}
	}
	filled := r.fill(entry)
	read := r.readEntry(entry, filled)
	r.report(on("entry", "Entry"), read)
	r.reportKeysInProject(entry)
	if leak := checkLeak(entry); leak != nil {
		r.report(on("headers", "Headers go to their own URL"), *leak)
	}
	if read.Status == Skip {
		return
	}
	subject := on("handshake", "Server answers")
	if read.Status != Pass {
		r.report(subject, skip("The entry must be mended first."))
		return
	}
	doubts := r.doubtsAbout(entry, filled)
	if obstacle := r.obstacleTo(entry, filled); obstacle != nil {
		check, _ := weigh(*obstacle, doubts)
		r.report(subject, check)
		return
	}
	r.start(subject, func() Check {
		check := connect(ctx)
		if check.timedOut {
			check = r.judgeSilence(check, filled)
		}
		isOthers := entry.File.Editor != nil && !r.siteOf(entry.Name).Owns(entry)
		if _, explained := weigh(check, doubts); !explained && check.Cause == probe.ExitedEarly && isOthers {
			check = r.compareWithTerminal(ctx, entry, check)
		}
		check, _ = weigh(check, doubts)
		return r.tryFolderRepair(ctx, check, entry)
	})
}

// fill leaves a project's files of variables out of an entry that is launched unasked.
func (r *run) fill(entry ideconfig.Entry) ideconfig.Filled {
	host := r.Host
	host.SkipsProjectVariables = host.SkipsProjectVariables || r.siteOf(entry.Name).Owns(entry)
	return host.Fill(entry, r.Project)
}

func (r *run) reportKeysInProject(entry ideconfig.Entry) {
	written := entry.Parts
	if written == nil {
		written = []ideconfig.Entry{entry}
	}
	for _, each := range written {
		if where := each.LiteralKey(); where != "" && r.Host.IsCommitted(each.File) {
			detail := fmt.Sprintf("%s has what looks like a key in %s, and a project's file gets committed.", each.File.Path, where)
			next := "Use a variable, or register the server for every project. If the file was ever pushed, replace the key."
			r.report(about{id: "secret", title: "No key in the project", file: &each.File, server: each.Name}, warn(causeSecretInProject, detail, next))
		}
	}
}

// obstacleTo says why a sound entry is not launched, or is nil if it is to be.
func (r *run) obstacleTo(entry ideconfig.Entry, filled ideconfig.Filled) *Check {
	switch ours := r.siteOf(entry.Name); {
	case entry.Blocked:
		return new(skip(entry.File.Editor.Name + " does not load it until the fault in its other entry or file is mended."))
	case entry.Leak() != nil:
		return new(skip("Not called, as that would send the other entry's headers there."))
	case entry.IsWebSocket() && entry.File.Dialect().WebSocketType != "":
		return new(untried("Not called: MCP Desk does not speak WebSocket.", "See its state in the editor."))
	case filled.Gap != nil && filled.Gap.Kind == ideconfig.EditorsOwn:
		return new(untried("Not launched: "+filled.Gap.Reason+".", filled.Gap.Next))
	case ours.stdioDown && ours.Owns(entry) && ours.URLOf(entry) == "":
		return new(skip("The engine or the image must be mended first."))
	case r.Given != nil, r.isOurName(entry.Name) && ours.matches(entry), slices.Contains(r.Names, entry.Name), r.Consent != nil && r.Consent(entry):
		return nil
	case r.isOurName(entry.Name):
		return new(untried("Not launched: it is not exactly what MCP Desk writes, and a config file can run anything.",
			"If you trust it, agree when asked or pass --yes. Registering again rewrites its command or URL."))
	}
	return new(untried("Not launched without your leave, as a config file can run anything.", "If you trust it, name it, agree when asked or pass --yes."))
}

func untried(detail, next string) Check {
	return Check{Status: Skip, Detail: detail, Next: next, untried: true}
}

func subjectOf(entry ideconfig.Entry) string {
	if entry.File.Path == "" {
		return "It"
	}
	return "The entry in " + filesOf(entry)
}

func filesOf(entry ideconfig.Entry) string {
	var others []string
	for _, part := range entry.Parts {
		if part.File.Path != entry.File.Path {
			others = append(others, part.File.Path)
		}
	}
	if len(others) == 0 {
		return entry.File.Path
	}
	return entry.File.Path + " (merged with " + strings.Join(others, " and ") + ")"
}

// readEntry finds the first fault that shows without launching anything.
func (r *run) readEntry(entry ideconfig.Entry, filled ideconfig.Filled) Check {
	for _, look := range []func() *Check{
		func() *Check { return r.checkSpelling(entry) },
		func() *Check { return r.checkInForce(entry) },
		func() *Check { return r.checkProgram(entry) },
		func() *Check { return checkEscapes(entry) },
		func() *Check { return r.checkContainerRun(entry, subjectOf(entry)) },
		func() *Check { return checkVariables(filled) },
		func() *Check { return r.checkCommand(entry, filled) },
	} {
		if check := look(); check != nil {
			return *check
		}
	}
	if entry.File.Path == "" {
		return pass("%s: %s", entry.Transport(), entry.Summary())
	}
	if unknowns := unknownsOf(entry); unknowns != "" {
		return pass("%s, in %s: %s.%s", entry.Transport(), filesOf(entry), entry.Summary(), unknowns)
	}
	return pass("%s, in %s: %s", entry.Transport(), filesOf(entry), entry.Summary())
}

// checkSpelling finds an entry that its editor refuses. That is only a warning where the editor has another to go by.
func (r *run) checkSpelling(entry ideconfig.Entry) *Check {
	check := r.spellingFault(entry)
	if check == nil {
		return nil
	}
	switch other := entry.Replacement; {
	case entry.Cost() == editors.EveryFile:
		check.Detail += " " + entry.File.Editor.Name + " then does not start, and loads no server from that file or any other."
	case entry.Cost() == editors.WholeFile:
		check.Detail += " " + entry.File.Editor.Name + " then loads no server from that file."
	case other != nil && !other.IsInvalid():
		check.Status = Warn
		check.Detail += " " + entry.File.Editor.Name + " uses the one in " + other.File.Path + "."
	}
	return check
}

func (r *run) spellingFault(entry ideconfig.Entry) *Check {
	ours, wrong := r.siteOf(entry.Name), entry.WrongDialect()
	if ours.Owns(entry) && entry.SSE && entry.Type == "" {
		wrong = `it has no "type", which this editor takes for SSE`
	}
	switch {
	case entry.Fault != nil:
		return new(malformed(entry))
	case ideconfig.RefusesName(entry.File.Editor, entry.Name):
		detail := fmt.Sprintf("%s does not start a server named %q.", entry.File.Editor.Name, entry.Name)
		return new(fail(causeBadServerName, detail, "Give it a name of letters, digits, _ and -."))
	case wrong == "":
		return nil
	case entry.IsWebSocket() && entry.File.Dialect().WebSocketType == "":
		detail := fmt.Sprintf("%s is for a WebSocket server, which %s cannot reach.", subjectOf(entry), entry.File.Editor.Name)
		return new(fail(causeWrongType, detail, "Use the server's HTTP address, if it has one."))
	}
	mended := entry.Respelt(r.Ours.Program())
	if ours.Owns(entry) {
		mended = ours.Like(entry)
	}
	return new(fail(causeWrongType, subjectOf(entry)+" is spelt for another editor: "+wrong+".", "Rewrite it in this editor's dialect.").
		mendedBy(rewrite("Rewrite the entry", entry, mended)))
}

func malformed(entry ideconfig.Entry) Check {
	check := fail(causeMalformed, fmt.Sprintf("%s is malformed: %v.", subjectOf(entry), entry.Fault), "Correct it, or remove it and register again.")
	switch {
	case len(entry.Parts) > 0:
		check.Next = "Correct it, or remove or rename one of those entries."
	case errors.Is(entry.Fault, ideconfig.ErrNeedsQuotes):
		check.Next = "Write each such value as a string."
		return check.mendedBy(patch("Add the quotes", entry.Quoted()))
	}
	return check
}

// checkInForce finds the reasons for which an editor would not use a sound entry.
func (r *run) checkInForce(entry ideconfig.Entry) *Check {
	in := subjectOf(entry)
	if other := entry.Replacement; other != nil && !r.areBothOurs(entry, *other) {
		detail := fmt.Sprintf("%s is not used here: the %s one of that name in %s overrides it.", in, other.File.Level(), other.File.Path)
		switch {
		case entry.OffBy != "" && other.OffBy == "":
			return new(skip(fmt.Sprintf("%s is switched off by %s, so the one in %s is used.", in, entry.OffBy, other.File.Path)))
		case other.SameServer(entry.Server) || !other.HasTarget():
			return new(skip(detail))
		}
		return new(warn(causeDuplicate, detail, "If you did not mean that, delete or rename one of them."))
	}
	switch {
	case entry.Disabled:
		return new(r.switchedOff(entry))
	case entry.FromExtension:
		return new(skip(in + " only holds settings: its command comes from an extension of the editor."))
	}
	return nil
}

func (r *run) switchedOff(entry ideconfig.Entry) Check {
	dialect := entry.File.Dialect()
	next := fmt.Sprintf("Switch it on in the editor, or remove %q from it.", cmp.Or(dialect.EnabledKey, "disabled"))
	check := fail(causeDisabled, subjectOf(entry)+" is switched off.", next)
	offPart := slices.IndexFunc(entry.Parts, func(part ideconfig.Entry) bool { return part.Disabled && part.File.Path != entry.File.Path })
	switch {
	case entry.OffBy == "" && offPart >= 0:
		check.Detail = fmt.Sprintf("The entry in %s is switched off by the one in %s, which it is merged with.",
			entry.File.Path, entry.Parts[offPart].File.Path)
		check.Next = fmt.Sprintf("Remove %q from that other entry.", dialect.EnabledKey)
	case entry.OffBy != "":
		check.Detail, check.Next = subjectOf(entry)+" is switched off by "+entry.OffBy+".", "Switch it on in the editor, or change that setting."
	case dialect.Disabled == editors.Unknown:
		check.Status = Warn
		check.Detail = subjectOf(entry) + ` says "disabled". It is not known whether ` + entry.File.Editor.Name + " obeys that."
	}
	if r.All && !slices.Contains(r.Names, entry.Name) {
		check.Status = Warn // among many, one may well be off on purpose
	}
	return check
}

// checkLeak finds a merge by which the editor sends a key to a URL that it was not meant for.
func checkLeak(entry ideconfig.Entry) *Check {
	leak := entry.Leak()
	if leak == nil {
		return nil
	}
	detail := fmt.Sprintf("%s merges the entries named %q, and so sends the headers in %s (%s) to the other URL in %s, %s.",
		entry.File.Editor.Name, entry.Name, leak.From.File.Path, strings.Join(leak.Headers, ", "), entry.File.Path, entry.Summary())
	return new(warn(causeHeadersLeak, detail, "Rename one of them. If the editor has already called that URL, replace any key in those headers."))
}

// checkProgram finds an entry that needs MCP Desk, and names an executable that is no longer there.
func (r *run) checkProgram(entry ideconfig.Entry) *Check {
	ours := r.siteOf(entry.Name)
	var mended ideconfig.Server
	switch {
	case ours.Vanished(entry):
		mended = ours.Like(entry)
	case entry.HasLostMCPDesk():
		mended = ideconfig.Server{Name: entry.Name, Command: r.Ours.Stdio.Command, Args: entry.Args}
	default:
		return nil
	}
	return new(fail(causeStalePath, subjectOf(entry)+" runs "+entry.Command+", which is no longer there.", "Point it at this copy of MCP Desk.").
		mendedBy(rewrite("Repair the path", entry, mended)))
}

func checkVariables(filled ideconfig.Filled) *Check {
	if gap := filled.Gap; gap != nil && gap.Kind == ideconfig.Fatal {
		return new(fail(causeVariableUnset, subjectOf(filled.Entry)+" cannot be used: "+redact.Text(gap.Reason)+".", gap.Next))
	}
	return nil
}
