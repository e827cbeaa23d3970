package tools

import (
	"context"
	"errors"
	"fmt"

	"mcpdesk/server/desk"
	"mcpdesk/server/store"
)

const maxSamples = 10_000

// ticketAdminHandlers edits, deletes, generates and resets tickets, for the AdminAPI.
type ticketAdminHandlers struct {
	desk  *desk.Desk
	store *store.Store
}

type ticketArgs struct {
	TicketID string `json:"ticket_id"`
}

type editTicketArgs struct {
	ticketArgs
	desk.Edit
}

func (h ticketAdminHandlers) editTicket(ctx context.Context, args editTicketArgs) (ticketResult, error) {
	ticket, err := h.desk.Edit(ctx, args.TicketID, args.Edit)
	return ticketResult{succeeded(ticket.ID + " is saved."), ticket}, err
}

func (h ticketAdminHandlers) deleteTicket(ctx context.Context, args ticketArgs) (outcome, error) {
	number, _ := desk.TicketNumber(args.TicketID) // a malformed id gives 0, which no ticket has
	err := h.store.DeleteTicket(ctx, number)
	if errors.Is(err, desk.ErrNoTicket) {
		err = notFound{desk.Refuse("It may have been deleted already.", "There is no ticket %s.", desk.Quote(args.TicketID))}
	}
	return succeeded(desk.TicketID(number) + " is deleted. Its id will not be used again."), err
}

type sampleCount struct {
	Count int `json:"count"`
}

type samplesResult struct {
	outcome
	sampleCount
}

func (h ticketAdminHandlers) generateTickets(ctx context.Context, args sampleCount) (samplesResult, error) {
	if err := desk.Within("count", args.Count, 1, maxSamples); err != nil {
		return samplesResult{}, err
	}
	saved, err := h.store.InsertTickets(ctx, desk.Samples(args.Count))
	return samplesResult{succeeded(fmt.Sprintf("Sample tickets made: %d.", saved)), sampleCount{saved}}, err
}

type resetResult struct {
	outcome
	Backup string `json:"backup,omitempty"`
}

func (h ticketAdminHandlers) resetTickets(ctx context.Context, _ struct{}) (resetResult, error) {
	backup, err := h.store.ResetTickets(ctx)
	next := "The three seed tickets are back. This kind of store is not backed up first."
	if backup != "" {
		next = "The three seed tickets are back. The store as it was is beside it, in " + backup + "."
	}
	return resetResult{succeeded(next), backup}, err
}
