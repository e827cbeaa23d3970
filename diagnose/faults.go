package diagnose

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
	"mcpdesk/runtime/redact"
)

// inspector finds what is wrong in an entry without launching it. A fault, in this file, keeps the entry from
// working. A doubt, in doubts.go, may not.
type inspector struct {
	host    ideconfig.Host
	project string
	program ideconfig.Server
	builtIn BuiltIn
	files   *files
	// isAmongMany reports whether a server is checked only because all are.
	isAmongMany func(name string) bool
}

func newInspector(request Request, read *files) inspector {
	return inspector{
		host: request.Host, project: request.Project, program: request.Program, builtIn: request.BuiltIn, files: read,
		isAmongMany: func(name string) bool { return request.All && !slices.Contains(request.Names, name) },
	}
}

// fill leaves a project's files of variables out of an entry that is launched unasked.
func (i inspector) fill(entry ideconfig.Entry) ideconfig.Filled {
	host := i.host
	host.SkipsProjectVariables = host.SkipsProjectVariables || i.builtIn.owns(entry)
	return host.Fill(entry, i.project)
}

// findFault finds the first reason not to launch an entry that shows in the entry itself. It is nil for a sound one.
func (i inspector) findFault(entry ideconfig.Entry, filled ideconfig.Filled) *Check {
	for _, look := range []func() *Check{
		func() *Check { return i.checkSpelling(entry) },
		func() *Check { return i.checkInForce(entry) },
		func() *Check { return i.checkProgram(entry) },
		func() *Check { return checkEscapes(entry) },
		func() *Check { return i.checkContainerRun(entry) },
		func() *Check { return i.checkKeys(entry) },
		func() *Check { return checkVariables(filled) },
		func() *Check { return i.checkCommand(entry, filled) },
	} {
		if check := look(); check != nil {
			return check
		}
	}
	return nil
}

// readEntry is the entry's first fault, or else a pass that says what the entry is.
func (i inspector) readEntry(entry ideconfig.Entry, filled ideconfig.Filled) Check {
	if fault := i.findFault(entry, filled); fault != nil {
		return *fault
	}
	if entry.File.Path == "" {
		return Passed("%s: %s", entry.Transport(), entry.Summary())
	}
	if unknowns := unknownsOf(entry); unknowns != "" {
		return Passed("%s, in %s: %s.%s", entry.Transport(), filesOf(entry), entry.Summary(), unknowns)
	}
	return Passed("%s, in %s: %s", entry.Transport(), filesOf(entry), entry.Summary())
}

// checkSpelling finds an entry that its editor refuses. That is only a warning where the editor has another to go by.
func (i inspector) checkSpelling(entry ideconfig.Entry) *Check {
	check := i.spellingFault(entry)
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

func (i inspector) spellingFault(entry ideconfig.Entry) *Check {
	ownership := i.builtIn.ownershipOf(entry)
	wrong := entry.WrongDialect()
	if ownership.Owned && entry.SSE && entry.Type == "" {
		wrong = `it has no "type", which this editor takes for SSE`
	}
	switch {
	case entry.Fault != nil:
		return new(malformed(entry))
	case ideconfig.RefusesName(entry.File.Editor, entry.Name):
		detail := fmt.Sprintf("%s does not start a server named %q.", entry.File.Editor.Name, entry.Name)
		return new(Failed(causeBadServerName, detail, "Give it a name of letters, digits, _ and -."))
	case wrong == "":
		return nil
	case entry.IsWebSocket() && entry.File.Dialect().WebSocketType == "":
		detail := fmt.Sprintf("%s is for a WebSocket server, which %s cannot reach.", SubjectOf(entry), entry.File.Editor.Name)
		return new(Failed(causeWrongType, detail, "Use the server's HTTP address, if it has one."))
	}
	mended := entry.Respelt(i.program)
	if ownership.Owned {
		mended = ownership.Current
	}
	detail := SubjectOf(entry) + " is spelt for another editor: " + wrong + "."
	return new(Failed(causeWrongType, detail, "Rewrite it in this editor's dialect.").MendedBy(Rewriting("Rewrite the entry", entry, mended)))
}

func malformed(entry ideconfig.Entry) Check {
	check := Failed(causeMalformed, fmt.Sprintf("%s is malformed: %v.", SubjectOf(entry), entry.Fault), "Correct it, or remove it and register again.")
	switch {
	case len(entry.Parts) > 0:
		check.Next = "Correct it, or remove or rename one of those entries."
	case errors.Is(entry.Fault, ideconfig.ErrNeedsQuotes):
		check.Next = "Write each such value as a string."
		return check.MendedBy(patching("Add the quotes", entry.Quoted()))
	}
	return check
}

// checkInForce finds the reasons for which an editor would not use a sound entry.
func (i inspector) checkInForce(entry ideconfig.Entry) *Check {
	subject := SubjectOf(entry)
	if other := entry.Replacement; other != nil && !i.areBothBuiltIn(entry, *other) {
		detail := fmt.Sprintf("%s is not used here: the %s one of that name in %s overrides it.", subject, other.File.Level(), other.File.Path)
		switch {
		case entry.OffBy != "" && other.OffBy == "":
			return new(Skipped(fmt.Sprintf("%s is switched off by %s, so the one in %s is used.", subject, entry.OffBy, other.File.Path)))
		case other.SameServer(entry.Server) || !other.HasTarget():
			return new(Skipped(detail))
		}
		return new(Warned(causeDuplicate, detail, "If you did not mean that, delete or rename one of them."))
	}
	switch {
	case entry.Disabled:
		return new(i.switchedOff(entry))
	case entry.FromExtension:
		return new(Skipped(subject + " only holds settings: its command comes from an extension of the editor."))
	}
	return nil
}

func (i inspector) switchedOff(entry ideconfig.Entry) Check {
	dialect := entry.File.Dialect()
	next := fmt.Sprintf("Switch it on in the editor, or remove %q from it.", cmp.Or(dialect.EnabledKey, "disabled"))
	check := Failed(causeDisabled, SubjectOf(entry)+" is switched off.", next)
	offPart := slices.IndexFunc(entry.Parts, func(part ideconfig.Entry) bool { return part.Disabled && part.File.Path != entry.File.Path })
	switch {
	case entry.OffBy == "" && offPart >= 0:
		check.Detail = fmt.Sprintf("The entry in %s is switched off by the one in %s, which it is merged with.",
			entry.File.Path, entry.Parts[offPart].File.Path)
		check.Next = fmt.Sprintf("Remove %q from that other entry.", dialect.EnabledKey)
	case entry.OffBy != "":
		check.Detail = SubjectOf(entry) + " is switched off by " + entry.OffBy + "."
		check.Next = "Switch it on in the editor, or change that setting."
	case dialect.Disabled == editors.Unknown:
		check.Status = Warn
		check.Detail = SubjectOf(entry) + ` says "disabled". It is not known whether ` + entry.File.Editor.Name + " obeys that."
	}
	if i.isAmongMany(entry.Name) {
		check.Status = Warn // among many, one may well be off on purpose
	}
	return check
}

// checkProgram finds an entry that needs MCP Desk, and names an executable that is no longer there.
func (i inspector) checkProgram(entry ideconfig.Entry) *Check {
	const label = "Repair the path"
	ownership := i.builtIn.ownershipOf(entry)
	lost, repair := entry.Command, Rewriting(label, entry, ownership.Current)
	switch {
	case ownership.LostProgram:
	case entry.Wrapper.IsLost():
		lost, repair = entry.Wrapper.Program, patching(label, entry.FollowingMCPDesk(i.program))
	case entry.HasLostMCPDesk():
		repair = patching(label, entry.FollowingMCPDesk(i.program))
	default:
		return nil
	}
	detail := SubjectOf(entry) + " runs " + lost + ", which is no longer there."
	return new(Failed(causeStalePath, detail, "Point it at this copy of MCP Desk.").MendedBy(repair))
}

// checkKeys finds an entry that its wrapper would not start, as it would not hand over the keys that MCP Desk holds.
func (i inspector) checkKeys(entry ideconfig.Entry) *Check {
	if _, withheld := i.host.KeysFor(entry); withheld != nil {
		return new(Failed(causeKeysWithheld, SubjectOf(entry)+" cannot be used: "+withheld.Reason+".", withheld.Next))
	}
	return nil
}

func checkVariables(filled ideconfig.Filled) *Check {
	if gap := filled.Gap; gap != nil && gap.Kind == ideconfig.Fatal {
		return new(Failed(causeVariableUnset, SubjectOf(filled.Entry)+" cannot be used: "+redact.Text(gap.Reason)+".", gap.Next))
	}
	return nil
}
