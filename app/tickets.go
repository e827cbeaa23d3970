package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mcpdesk/diagnose/probe"
	"mcpdesk/diagnose/suite"
)

// TicketStatuses are the choices for a list of tickets.
var TicketStatuses = []string{"all", "open", "pending", "solved"}

// talkTo talks to a server over the wire, as an editor would.
func talkTo(ctx context.Context, target probe.Target, use func(context.Context, *probe.Session) error) error {
	ctx, cancel := context.WithTimeout(ctx, DefaultTimeout)
	defer cancel()
	session, err := probe.Connect(ctx, target)
	if err != nil {
		return err
	}
	defer session.Close()
	return use(ctx, session)
}

// RunCRUD is RunCRUDAsking with nobody to ask.
func (a *App) RunCRUD(ctx context.Context, test suite.CRUD, onStep func(suite.Step)) (suite.Result, error) {
	return a.RunCRUDAsking(ctx, test, func(string) bool { return false }, onStep)
}

// RunCRUDAsking runs the CRUD test against the probe target, with consent if that is a remote host.
// Its error means that the test could not begin.
func (a *App) RunCRUDAsking(ctx context.Context, test suite.CRUD, consent func(question string) bool, onStep func(suite.Step)) (result suite.Result, err error) {
	s, err := a.observe(ctx)
	if err := cmp.Or(err, s.noProbe); err != nil {
		return result, err
	}
	if s.probed.IsRemote() && !consent(sentences("The test writes a ticket to "+s.probeURL+", and leaves it there.", a.ProbeWarning(), "Go ahead?")) {
		return result, cmp.Or(ctx.Err(), fmt.Errorf("nothing was written to %s, which is not local: agree when asked (--yes)", s.probeURL))
	}
	err = talkTo(ctx, s.probe, func(ctx context.Context, session *probe.Session) error {
		result = test.Run(ctx, session, onStep)
		return nil
	})
	return result, errors.Join(err, ctx.Err())
}

// Tickets reads the newest 50 tickets with a status, or those after the cursor of an earlier page.
func (a *App) Tickets(ctx context.Context, status, cursor string) (probe.TicketPage, error) {
	status = strings.ToLower(strings.TrimSpace(status))
	if !slices.Contains(TicketStatuses, status) {
		return probe.TicketPage{}, Usagef("unknown status %q: choose from %s", status, strings.Join(TicketStatuses, ", "))
	}
	return a.findTickets(ctx, probe.TicketFilter{Status: status}, cursor)
}

// Ticket reads one ticket with its thread.
func (a *App) Ticket(ctx context.Context, id string) (probe.Ticket, error) {
	page, err := a.findTickets(ctx, probe.TicketFilter{ID: id}, "")
	if err != nil {
		return probe.Ticket{}, err
	}
	if len(page.Tickets) != 1 {
		return probe.Ticket{}, fmt.Errorf("there is no ticket %q: `mcpdesk tickets` lists them", id)
	}
	return page.Tickets[0], nil
}

func (a *App) findTickets(ctx context.Context, filter probe.TicketFilter, cursor string) (page probe.TicketPage, err error) {
	s, err := a.observe(ctx)
	if err := cmp.Or(err, s.noProbe); err != nil {
		return page, err
	}
	err = talkTo(ctx, s.quiet, func(ctx context.Context, session *probe.Session) error {
		page, err = session.Tickets(ctx, filter, cursor)
		return err
	})
	return page, err
}
