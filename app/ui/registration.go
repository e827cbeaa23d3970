//go:build cgo

package ui

import (
	"context"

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

func (r *registration) register(entry wantedEntry) {
	r.edits.apply("Registering", "Register", r.planFor(entry), r.diagnoseChoice())
}

func (r *registration) preview(entry wantedEntry) {
	r.edits.preview("Preview", "Register", r.planFor(entry), r.diagnoseChoice())
}

func (r *registration) unregister(scope edits.Scope) {
	r.edits.apply("Unregistering", "Unregister", func(ctx context.Context) (*edits.Edit, error) {
		return r.withdraw.PlanOurs(ctx, scope)
	})
}

func (r *registration) undo() { r.edits.undo() }

func (r *registration) planFor(entry wantedEntry) planner {
	return func(ctx context.Context) (*edits.Edit, error) {
		return r.registrar.Plan(ctx, entry.scope, entry.mode, entry.address)
	}
}

func (r *registration) diagnoseChoice() choice { return choice{"Diagnose", r.diagnosis.run} }
