// Package ticket is all that a diagnosis knows of the ticket server: its entries, its own checks, and its repairs.
package ticket

import (
	"context"
	"slices"
	"sync"

	"mcpdesk/assets"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/client"
	"mcpdesk/runtime/ticketapi"
)

// Setup is what the app knows of its ticket servers when a diagnosis begins.
type Setup struct {
	Registrations Registrations
	// Probe is the server that the app itself talks to, Probed is where that is, and BaseURL is where it answers over HTTP.
	Probe   ticketapi.Target
	Probed  Place
	BaseURL string

	Native    ticketapi.Status
	Container *ContainerSetup // nil if none is in use
	History   ideconfig.History
	// DefaultPassword says that the admin password is the published one.
	DefaultPassword bool
	// Unattended keeps to the local entries and waits for no host, because nobody asked for the diagnosis.
	Unattended bool
}

// BuiltIn is the ticket server with its checks.
func (s Setup) BuiltIn() diagnose.BuiltIn {
	builtIn := s.Registrations.BuiltIn()
	builtIn.Check = func(ctx context.Context, checker *diagnose.Checker) {
		d := &diagnosis{Checker: checker, Setup: s, spareKey: assets.NewKey()}
		for _, registration := range s.Registrations {
			d.sites = append(d.sites, &site{Registration: registration})
		}
		d.run(ctx)
	}
	return builtIn
}

// diagnosis is the ticket server's part of a diagnosis under way.
type diagnosis struct {
	*diagnose.Checker
	Setup
	sites    []*site // in the order of the Registrations
	spareKey string  // for every repair that needs the app to have one

	// What the checks of the probed server have learnt. Each is set before the checks that read it start.
	health   ticketapi.Health
	session  ticketapi.Session
	identity ticketapi.Identity
	tools    []client.Tool
}

func (d *diagnosis) isConnected() bool { return d.session.Session != nil }

// run checks the server that the app talks to, and then each editor's way to it.
func (d *diagnosis) run(ctx context.Context) {
	entries, hidden := d.BuiltInEntries()
	tried := entries
	if d.Unattended {
		isElsewhere := func(entry ideconfig.Entry) bool { return d.siteOf(entry.Name).Place != Local }
		tried = slices.DeleteFunc(slices.Clone(entries), isElsewhere)
	}
	d.checkContainerSite(ctx, tried)
	d.checkRemoteSites(ctx, tried)
	d.checkServer(ctx, d.local().isCalledBy(tried))
	d.Wait()

	clients, knowsClients := d.readClients(ctx)
	var closing sync.WaitGroup
	defer closing.Wait()
	if d.isConnected() {
		closing.Go(d.session.Close)
	}

	if len(entries) == 0 && !hidden {
		d.reportNotRegistered()
	}
	trials := d.tryEntries(ctx, entries, len(tried))
	d.Report(diagnose.Subject{ID: "store", Title: "Chat and the app share one store", Server: d.local().name()}, d.compareStores(trials))
	if knowsClients {
		d.checkConnected(trials, clients)
	}
}
