package diagnose

import (
	"context"
	"fmt"
	"slices"

	"mcpdesk/ideconfig"
	"mcpdesk/runtime/client"
	"mcpdesk/runtime/wire"
)

// Checker checks entries, and adds what it finds to one section of a report.
type Checker struct {
	*Section
	Request Request

	files     *files
	inspector inspector
	prober    *prober
}

func newChecker(request Request, read *files) Checker {
	inspector := newInspector(request, read)
	prober := &prober{inspector: inspector, timeout: request.Timeout, compare: request.CompareTools, review: request.Review}
	return Checker{Request: request, files: read, inspector: inspector, prober: prober}
}

// in is a checker that shares this one's launches, and reports in section.
func (c Checker) in(section *Section) *Checker {
	c.Section = section
	return &c
}

// Timed runs a check under the time limit.
func (c *Checker) Timed(ctx context.Context, check func(context.Context) Check) Check {
	ctx, cancel := context.WithTimeout(ctx, c.Request.CheckTimeout())
	defer cancel()
	return check(ctx)
}

// Connection lets a built-in server take part in the check of its entry. The zero value is a plain handshake.
type Connection struct {
	// Obstacle, if set, says why the entry is not worth launching.
	Obstacle string
	// Try, if set, connects in place of the plain handshake.
	Try func(context.Context) Check
}

// CheckEntry reads an entry and, if it is sound and may be launched, starts the check that connects to it.
func (c *Checker) CheckEntry(ctx context.Context, entry ideconfig.Entry, connection Connection) {
	filled := c.inspector.fill(entry)
	read := c.inspector.readEntry(entry, filled)
	c.Report(aboutEntry(entry, "entry", "Entry"), read)
	for _, exposed := range c.inspector.exposedKeys(entry) {
		c.Report(exposed.subject, exposed.Check)
	}
	if read.Status == Skip {
		return
	}
	subject := aboutEntry(entry, "handshake", "Server answers")
	if read.Status != Pass {
		c.Report(subject, Skipped("The entry must be fixed first."))
		return
	}
	doubts := c.inspector.doubtsAbout(entry, filled)
	if obstacle := c.obstacleTo(entry, filled, connection); obstacle != nil {
		check, _ := weigh(*obstacle, doubts)
		c.Report(subject, c.withTestimony(check, entry))
		return
	}
	c.Start(subject, func() Check {
		launched := c.explain(ctx, c.try(ctx, entry, connection), entry, doubts)
		c.collector.noteOutcome(entry, launched)
		return c.withTestimony(launched, entry)
	})
}

func (c *Checker) try(ctx context.Context, entry ideconfig.Entry, connection Connection) Check {
	if connection.Try != nil {
		return connection.Try(ctx)
	}
	return c.prober.handshake(ctx, entry, nil)
}

func aboutEntry(entry ideconfig.Entry, id, title string) Subject {
	return Subject{ID: id, Title: title, File: &entry.File, Server: entry.Name}
}

// explain looks behind the outcome of a launch, for the cause that lies in the entry or in its editor.
func (c *Checker) explain(ctx context.Context, launched Check, entry ideconfig.Entry, doubts []doubt) Check {
	if launched.timedOut {
		launched = judgeSilence(launched, c.inspector.fill(entry), c.Request.Timeout)
	}
	_, isExplained := weigh(launched, doubts)
	isUsersOwn := entry.File.Editor != nil && !c.Request.BuiltIn.owns(entry)
	if !isExplained && launched.Cause == wire.ExitedEarly && isUsersOwn {
		launched = c.prober.compareWithTerminal(ctx, entry, launched)
	}
	weighed, _ := weigh(launched, doubts)
	return c.prober.tryFolderRepair(ctx, weighed, entry)
}

// exposedKey is a warning about an entry, or about one of the parts that it is merged from.
type exposedKey struct {
	Check
	subject Subject
}

// exposedKeys warns of a key that gets committed, or that the editor sends to a URL which it was not meant for.
func (i inspector) exposedKeys(entry ideconfig.Entry) (exposed []exposedKey) {
	written := entry.Parts
	if written == nil {
		written = []ideconfig.Entry{entry}
	}
	for _, each := range written {
		if each.File.Level() != ideconfig.ProjectLevel {
			continue // this is much cheaper to tell than what follows
		}
		where := each.LiteralKey()
		if where == "" || !i.host.IsCommitted(each.File) {
			continue
		}
		detail := fmt.Sprintf("%s has what looks like a key in %s, and a project's file gets committed.", each.File.Path, where)
		next := "Use a variable, or register the server for every project. If the file was ever pushed, replace the key."
		subject := aboutEntry(each, "secret", "No key in the project")
		exposed = append(exposed, exposedKey{Check: Warned(causeSecretInProject, detail, next), subject: subject})
	}
	if detail, next := client.DescribeLeak(entry); detail != "" {
		subject := aboutEntry(entry, "headers", "Headers go to their own URL")
		exposed = append(exposed, exposedKey{Check: Warned(causeHeadersLeak, detail, next), subject: subject})
	}
	return exposed
}

// obstacleTo says why a sound entry is not launched, or is nil if it is to be.
func (c *Checker) obstacleTo(entry ideconfig.Entry, filled ideconfig.Filled, connection Connection) *Check {
	switch {
	case entry.Blocked:
		return new(Skipped(entry.File.Editor.Name + " does not load it until the fault in its other entry or file is fixed."))
	case entry.Leak() != nil:
		return new(Skipped("Not called, as that would send the other entry's headers there."))
	case entry.IsWebSocket() && entry.File.Dialect().WebSocketType != "":
		return new(untried("Not called: MCP Desk does not speak WebSocket.", "See its state in the editor."))
	case filled.Gap != nil && filled.Gap.Kind == ideconfig.EditorsOwn:
		return new(untried("Not launched: "+filled.Gap.Reason+".", filled.Gap.Next))
	case connection.Obstacle != "":
		return new(Skipped(connection.Obstacle))
	case c.mayLaunch(entry):
		return nil
	case c.Request.BuiltIn.hasName(entry.Name):
		return new(untried("Not launched: it is not exactly what MCP Desk writes, and a config file can run anything.",
			"If you trust it, agree when asked or pass --yes. Registering again rewrites its command or URL."))
	}
	return new(untried("Not launched without your permission, as a config file can run anything.",
		"If you trust it, give its name in the command, or add --yes."))
}

func (c *Checker) mayLaunch(entry ideconfig.Entry) bool {
	request := c.Request
	if request.Given != nil || slices.Contains(request.Names, entry.Name) || request.BuiltIn.ownershipOf(entry).Unchanged {
		return true
	}
	return request.Consent != nil && request.Consent(entry)
}

// WouldAsk lists the entries for which a diagnosis would ask the request's Consent. It launches and calls nothing.
func WouldAsk(request Request) (asked []ideconfig.Entry) {
	request.Consent = func(entry ideconfig.Entry) bool {
		asked = append(asked, entry)
		return false
	}
	unheard := &collector{}
	checker := newChecker(request, readFiles(request, unheard.addSection()))
	entries, _ := checker.BuiltInEntries()
	for _, name := range checker.otherNames() {
		if request.wants(name) {
			named, _ := checker.files.entriesNamed(name)
			entries = append(entries, named...)
		}
	}
	for _, entry := range entries {
		filled := checker.inspector.fill(entry)
		if checker.inspector.findFault(entry, filled) == nil {
			checker.obstacleTo(entry, filled, Connection{})
		}
	}
	return asked
}
