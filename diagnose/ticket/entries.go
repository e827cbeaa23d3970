package ticket

import (
	"context"
	"fmt"
	"slices"

	"mcpdesk/assets"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/client"
	"mcpdesk/runtime/ticketapi"
	"mcpdesk/runtime/wire"
)

// trial is an entry, and what came of connecting to it.
type trial struct {
	entry   ideconfig.Entry
	storeID string // empty if it was not reached
	works   bool
}

// tryEntries checks the first count entries. It returns a trial for each of them all.
func (d *diagnosis) tryEntries(ctx context.Context, entries []ideconfig.Entry, count int) []trial {
	trials := make([]trial, len(entries))
	for i, entry := range entries {
		trials[i].entry = entry
		if i >= count {
			continue
		}
		connection := diagnose.Connection{Try: func(ctx context.Context) diagnose.Check { return d.try(ctx, &trials[i]) }}
		if s := d.siteOf(entry.Name); s.stdioDown && s.Owns(entry) && s.URLOf(entry) == "" {
			connection.Obstacle = "The engine or the image must be fixed first."
		}
		d.CheckEntry(ctx, entry, connection)
	}
	d.Wait()
	return trials
}

// selfReport is what a ticket server says of itself.
type selfReport struct {
	version  string
	identity ticketapi.Identity
	err      error
}

func askAboutItself(ctx context.Context, session *client.Session) selfReport {
	identity, err := ticketapi.Session{Session: session}.Describe(ctx)
	return selfReport{version: session.Version, identity: identity, err: err}
}

func (d *diagnosis) try(ctx context.Context, t *trial) diagnose.Check {
	s := d.siteOf(t.entry.Name)
	overStdio := s.URLOf(t.entry) == ""
	isDown := s.httpDown
	if overStdio {
		isDown = s.Place == Local && d.Probe.Command != "" && !d.isConnected()
	}
	if isDown && s.isUnchanged(t.entry) {
		return diagnose.Skipped("The server itself must be fixed first.")
	}
	check := diagnose.HandshakeAndAsk(ctx, d.Checker, t.entry, askAboutItself, func(self selfReport) *diagnose.Check {
		if overStdio && s.Owns(t.entry) && self.version != assets.Version {
			return new(s.staleEntry(t.entry, self.version))
		}
		if self.err != nil {
			return new(failedWith(self.err))
		}
		t.storeID = self.identity.StoreID
		return d.checkCredential(ctx, t.entry, self.identity)
	})
	t.works = check.Status == diagnose.Pass
	return s.advise(check, t.entry)
}

// advise gives a failed connection the next step that only we can know.
func (s *site) advise(check diagnose.Check, entry ideconfig.Entry) diagnose.Check {
	hasMoved := check.Cause == wire.PortClosed || s.Place.IsRemote() && (check.Cause == wire.DNSFailed || check.Cause == wire.NotMCP)
	switch {
	case hasMoved && s.Owns(entry) && !s.isUnchanged(entry) && s.HTTP.URL != "":
		check.Next = "Point the entry at " + s.HTTP.URL + "."
		return check.MendedBy(diagnose.Rewriting("Use the current address", entry, s.Current(entry)))
	case hasMoved && s.Place == Local && s.isUnchanged(entry):
		return s.stopped()
	case check.Cause == wire.Unauthorized && s.Place.IsRemote() && s.Key == "":
		check.Next = howToSaveKey(s.Place) + " Then register again."
	}
	return check
}

// stopped is for the local site.
func (s *site) stopped() diagnose.Check {
	detail := "The server is stopped: nothing is listening at " + s.baseURL() + "."
	return diagnose.Failed(wire.PortClosed, detail, "Start the server.").MendedBy(startServer)
}

func (s *site) staleEntry(entry ideconfig.Entry, version string) diagnose.Check {
	if s.Place == Container && s.isUnchanged(entry) {
		detail := fmt.Sprintf("Its image holds version %s; this is %s.", version, assets.Version)
		return diagnose.Failed(causeStaleServer, detail, "Rebuild the image. The tickets stay.").MendedBy(buildImage)
	}
	detail := fmt.Sprintf("It runs version %s from %s; this is %s.", version, entry.Command, assets.Version)
	repair := diagnose.Rewriting("Use this version", entry, s.Stdio)
	return diagnose.Failed(causeStaleServer, detail, "Point the entry at this copy of MCP Desk.").MendedBy(repair)
}

func (d *diagnosis) reportNotRegistered() {
	wanted := d.siteAt(d.Probed)
	if i := slices.IndexFunc(d.Request.Names, d.Registrations.HasName); i >= 0 {
		wanted = d.siteOf(d.Request.Names[i])
	}
	d.Report(diagnose.Subject{ID: "registered", Title: "Registered", Server: wanted.name()}, wanted.notRegistered(d.Request))
}

func (s *site) notRegistered(request diagnose.Request) diagnose.Check {
	host := request.Host
	files := host.Targets(request.Editors, request.Project)
	if len(files) == 0 {
		return diagnose.Failed(diagnose.NotRegistered, "No editor was found on this machine.",
			"Install one, choose a project folder, or run `mcpdesk register --editor ID`.")
	}
	isPersonal := func(file ideconfig.File) bool {
		return diagnose.AddsPersonalPath(host, ideconfig.Entry{Server: s.entryFor(file).Server, File: file})
	}
	if userFiles := host.Targets(request.Editors, ""); len(userFiles) > 0 && slices.ContainsFunc(files, isPersonal) {
		files = userFiles
	}
	files, _ = host.Place(files, s.name(), request.Project)
	repair := diagnose.Repair{Label: "Register"}
	for _, file := range files {
		repair.Entries = append(repair.Entries, s.entryFor(file))
	}
	detail := "No editor has an entry for " + s.name() + "."
	return diagnose.Failed(diagnose.NotRegistered, detail, "Register it with your editors.").MendedBy(repair)
}
