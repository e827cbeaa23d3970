package tickets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mcpdesk/app/internal/plaintext"
	"mcpdesk/app/usage"
	"mcpdesk/diagnose"
	"mcpdesk/diagnose/suite"
	"mcpdesk/runtime/ticketapi"
)

// Statuses are the choices for a list of tickets.
var Statuses = []string{"all", "open", "pending", "solved"}

// Desk reads and tests the tickets of the probe target, over the wire as an editor would.
type Desk struct {
	Setups SetupReader
}

// RunCRUD runs the CRUD test, with consent if the target is a remote host. A nil consent refuses.
// Its error means that the test could not begin.
func (d Desk) RunCRUD(ctx context.Context, test suite.CRUD, consent func(question string) bool, onStep func(suite.Step)) (suite.Result, error) {
	setup, err := d.Setups.Read(ctx)
	probe := setup.Probe
	if err := cmp.Or(err, probe.Fault); err != nil {
		return suite.Result{}, err
	}
	if probe.Place.IsRemote() {
		question := plaintext.Sentences("The test writes a ticket to "+probe.BaseURL+", and leaves it there.", setup.Settings.ProbeWarning(), "Go ahead?")
		if consent == nil || !consent(question) {
			declined := fmt.Errorf("nothing was written to %s, which is not local: agree when asked (--yes)", probe.BaseURL)
			return suite.Result{}, cmp.Or(ctx.Err(), declined)
		}
	}
	var result suite.Result
	err = ticketapi.Talk(ctx, probe.AsEditor, diagnose.DefaultTimeout, func(ctx context.Context, session ticketapi.Session) error {
		result = test.Run(ctx, session.Session, onStep)
		return nil
	})
	return result, errors.Join(err, ctx.Err())
}

// Tickets reads the newest 50 tickets with a status, or those after the cursor of an earlier page.
func (d Desk) Tickets(ctx context.Context, status, cursor string) (ticketapi.TicketPage, error) {
	status = strings.ToLower(strings.TrimSpace(status))
	if !slices.Contains(Statuses, status) {
		return ticketapi.TicketPage{}, usage.Errorf("unknown status %q: choose from %s", status, strings.Join(Statuses, ", "))
	}
	return d.find(ctx, ticketapi.TicketFilter{Status: status}, cursor)
}

// Ticket reads one ticket with its thread.
func (d Desk) Ticket(ctx context.Context, id string) (ticketapi.Ticket, error) {
	page, err := d.find(ctx, ticketapi.TicketFilter{ID: id}, "")
	if err != nil {
		return ticketapi.Ticket{}, err
	}
	if len(page.Tickets) != 1 {
		return ticketapi.Ticket{}, fmt.Errorf("there is no ticket %q: `mcpdesk tickets` lists them", id)
	}
	return page.Tickets[0], nil
}

func (d Desk) find(ctx context.Context, filter ticketapi.TicketFilter, cursor string) (page ticketapi.TicketPage, err error) {
	setup, err := d.Setups.Read(ctx)
	if err := cmp.Or(err, setup.Probe.Fault); err != nil {
		return page, err
	}
	err = ticketapi.Talk(ctx, setup.Probe.Uncounted, diagnose.DefaultTimeout, func(ctx context.Context, session ticketapi.Session) error {
		page, err = session.Tickets(ctx, filter, cursor)
		return err
	})
	return page, err
}
