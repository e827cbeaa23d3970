package diagnose

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"mcpdesk/ideconfig"
)

// checkEntry reads an entry and, if it is sound and may be launched, starts the check that connects to it.
func (r *run) checkEntry(ctx context.Context, entry ideconfig.Entry, connect func(context.Context) Check) {
	on := func(id, title string) about {
		return about{id: id, title: title, file: &entry.File, server: entry.Name}
	}
	filled := r.Host.Fill(entry, r.Project)
	read := r.readEntry(entry, filled)
	r.report(on("entry", "Entry"), read)
	if where := entry.LiteralKey(); where != "" && entry.File.Level() == ideconfig.ProjectLevel && !r.Host.IsUserLevel(entry.File) {
		r.report(on("secret", "No key in the project"), warn(causeSecretInProject, fmt.Sprintf("%s has what looks like a key in %s, and a project's file gets committed.", entry.File.Path, where),
			"Use a variable, or register the server for every project. If the file was ever pushed, replace the key."))
	}
	if read.Status == Pass && filled.Gap != nil && filled.Gap.Unsure {
		r.report(on("variables", "Variables"), warn(causeVariableUnset, subjectOf(entry)+" may not work: "+filled.Gap.Reason+".", filled.Gap.Next))
	}
	if check := r.checkDesktopPath(entry, filled); read.Status == Pass && check != nil {
		r.report(on("path", "Command is on the editor's PATH"), *check)
	}

	subject := on("handshake", "Server answers")
	switch ours := r.siteOf(entry.Name); {
	case read.Status == Skip:
	case read.Status != Pass:
		r.report(subject, skip("The entry must be mended first."))
	case filled.Gap != nil && filled.Gap.EditorsOwn:
		r.report(subject, untried("Not launched: "+filled.Gap.Reason+".", filled.Gap.Next))
	case ours.stdioDown && ours.Owns(entry) && ours.URLOf(entry) == "":
		r.report(subject, skip("The engine or the image must be mended first."))
	case r.Given != nil || r.isOurName(entry.Name) && ours.matches(entry) || slices.Contains(r.Names, entry.Name) || r.Consent != nil && r.Consent(entry):
		r.start(ctx, subject, connect)
	case r.isOurName(entry.Name):
		r.report(subject, untried("Not launched: it is not exactly what MCP Desk writes, and a config file can run anything.",
			"If you trust it, agree when asked or pass --yes. Registering again rewrites its command or URL."))
	default:
		r.report(subject, untried("Not launched without your leave, as a config file can run anything.", "If you trust it, name it, agree when asked or pass --yes."))
	}
}

func untried(detail, next string) Check {
	return Check{Status: Skip, Detail: detail, Next: next, untried: true}
}

func subjectOf(entry ideconfig.Entry) string {
	if entry.File.Path == "" {
		return "It"
	}
	return "The entry in " + entry.File.Path
}

// readEntry finds the first fault that shows without launching anything.
func (r *run) readEntry(entry ideconfig.Entry, filled ideconfig.Filled) Check {
	for _, look := range []func() *Check{
		func() *Check { return r.checkSpelling(entry) },
		func() *Check { return r.checkInForce(entry) },
		func() *Check { return r.siteOf(entry.Name).checkInPlace(entry) },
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
	return pass("%s, in %s: %s", entry.Transport(), entry.File.Path, entry.Summary())
}

func (r *run) checkSpelling(entry ideconfig.Entry) *Check {
	ours, effect := r.siteOf(entry.Name), ""
	if spoilsFile(entry) {
		effect = " " + entry.File.Editor.Name + " may then load no server from that file."
	}
	wrong := entry.WrongDialect()
	if ours.Owns(entry) && entry.SSE && entry.Type == "" {
		wrong = `it has no "type", which this editor takes for SSE`
	}
	switch {
	case entry.Fault != nil:
		return new(fail(causeMalformed, fmt.Sprintf("%s is malformed: %v.%s", subjectOf(entry), entry.Fault, effect), "Correct it, or remove it and register again."))
	case wrong == "":
		return nil
	}
	mended := ideconfig.Server{Name: entry.Name, Command: entry.Command, Args: entry.Args}
	if ours.Owns(entry) {
		mended = ours.Like(entry)
	} else if entry.Command == "" {
		mended = entry.MovedTo(entry.URL, entry.Type == "sse", r.Ours.Program())
	}
	return new(fail(causeWrongType, subjectOf(entry)+" is spelt for another editor: "+wrong+"."+effect, "Rewrite it in this editor's dialect.").
		mendedBy(rewrite("Rewrite the entry", entry, mended)))
}

// checkInForce finds the reasons for which an editor would not use a sound entry.
func (r *run) checkInForce(entry ideconfig.Entry) *Check {
	in := subjectOf(entry)
	switch {
	case entry.Repeated:
		return new(fail(causeDuplicate, fmt.Sprintf("%s has %q twice, and only the last counts.", entry.File.Path, entry.Name), "Delete or rename one of them."))
	case entry.Disabled:
		check := fail(causeDisabled, in+" is switched off.", fmt.Sprintf("Switch it on in the editor, or remove %q from it.", cmp.Or(entry.File.Dialect().EnabledKey, "disabled")))
		if r.All && !slices.Contains(r.Names, entry.Name) {
			check.Status = Warn // among many, one may well be off on purpose
		}
		return &check
	case entry.FromExtension:
		return new(skip(in + " only holds settings: its command comes from an extension of the editor."))
	}
	namesakes, _ := r.entriesNamed(entry.Name)
	for _, other := range namesakes {
		switch {
		case other.File.Doubles(entry.File):
			return new(warn(causeDuplicate, fmt.Sprintf("%s reads both %s and %s, and each has %q.", entry.File.Editor.Name, entry.File.Path, other.File.Path, entry.Name), "Delete it from one of them."))
		case other.File.Overrides(entry.File) && !other.SameServer(entry.Server) && (!r.siteOf(entry.Name).Owns(entry) || !r.siteOf(entry.Name).Owns(other)):
			return new(warn(causeDuplicate, fmt.Sprintf("%s is not used here: the %s one of that name in %s overrides it.", in, other.File.Level(), other.File.Path), "If you did not mean that, delete or rename one of them."))
		}
	}
	return nil
}

func (o Ours) checkInPlace(entry ideconfig.Entry) *Check {
	if !o.Vanished(entry) {
		return nil
	}
	return new(fail(causeStalePath, subjectOf(entry)+" runs "+entry.Command+", which is no longer there.", "Point it at this copy of MCP Desk.").
		mendedBy(rewrite("Repair the path", entry, o.Like(entry))))
}

func checkVariables(filled ideconfig.Filled) *Check {
	if gap := filled.Gap; gap != nil && !gap.EditorsOwn && !gap.Unsure {
		return new(fail(causeVariableUnset, subjectOf(filled.Entry)+" cannot be used: "+ideconfig.MaskText(gap.Reason)+".", gap.Next))
	}
	return nil
}

func rewrite(label string, entry ideconfig.Entry, with ideconfig.Server) Repair {
	return Repair{Label: label, Entries: []Rewrite{{File: entry.File, Server: with}}}
}
