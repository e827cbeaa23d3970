//go:build cgo

package ui

import (
	"context"
	"strings"

	"mcpdesk/app/edits"
	"mcpdesk/app/tickets"
	"mcpdesk/app/withdraw"
)

// registration writes the ticket server's entry into the editors' files, and takes it out again.
type registration struct {
	registrar tickets.Registrar
	withdraw  withdraw.Service
	edits     *editRunner
	diagnosis *diagnosePage
}

// wantedEntry is where the entry is to be written, and how it connects.
type wantedEntry struct {
	scope   edits.Scope
	mode    string
	address string // of a remote mode's host
}

func (r *registration) register(entry wantedEntry) { r.edits.apply(r.proposalOf(entry)) }

func (r *registration) preview(entry wantedEntry) { r.edits.preview(r.proposalOf(entry)) }

func (r *registration) unregister(scope edits.Scope) {
	r.edits.apply(proposal{
		title: "Unregister",
		doing: "Unregistering",
		plan:  func(ctx context.Context) (*edits.Edit, error) { return r.withdraw.PlanOurs(ctx, scope) },
	})
}

func (r *registration) proposalOf(entry wantedEntry) proposal {
	return proposal{
		title: "Register the ticket server",
		verb:  "Register",
		doing: strings.TrimSpace("Registering " + strings.Join(entry.scope.Editors, ", ")),
		plan: func(ctx context.Context) (*edits.Edit, error) {
			return r.registrar.Plan(ctx, entry.scope, entry.mode, entry.address)
		},
		next: func([]string) choice { return choice{"Diagnose it", r.diagnosis.run} },
	}
}
