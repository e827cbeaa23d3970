package tools

import (
	"context"
	"errors"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"mcpdesk/server/auth"
	"mcpdesk/server/desk"
)

// ticketHandlers writes and reads tickets, and reads the customers and assets that they concern.
type ticketHandlers struct{ desk *desk.Desk }

type createTicketArgs struct {
	Subject   string `json:"subject" jsonschema:"the problem in one line, at most 1000 characters"`
	Body      string `json:"body" jsonschema:"the details, at most 100000 characters"`
	Requester string `json:"requester_email,omitempty" jsonschema:"the person who has the problem; without it a bot owns the ticket"`
}

type ticketResult struct {
	outcome
	Ticket desk.Ticket `json:"ticket"`
}

type createTicketResult struct {
	ticketResult
	Status  int    `json:"status" jsonschema:"201 when created"`
	Warning string `json:"warning,omitempty" jsonschema:"set when the call succeeded but is probably not what was meant"`
}

func (h ticketHandlers) createTicket(ctx context.Context, args createTicketArgs) (createTicketResult, error) {
	ticket, err := h.desk.Create(ctx, args.Subject, args.Body, args.Requester)
	next := "Tell the user that the ticket is " + ticket.ID + ". Use add_comment or close_ticket to follow up."
	result := createTicketResult{
		ticketResult: ticketResult{succeeded(next), ticket},
		Status:       http.StatusCreated,
	}
	if ticket.Attribution == desk.ByServiceAccount {
		result.Warning = "No requester_email was given, so " + desk.ServiceAccount + " owns this ticket and no customer will see a reply."
		result.Next = "Tell the user that a bot owns " + ticket.ID + ". Pass requester_email to file a ticket for a person."
	}
	return result, err
}

type addCommentArgs struct {
	TicketID string `json:"ticket_id" jsonschema:"such as TCK-1001"`
	Body     string `json:"body" jsonschema:"the comment, at most 100000 characters"`
	Author   string `json:"author,omitempty" jsonschema:"who is writing; the bot if left out"`
}

func (h ticketHandlers) addComment(ctx context.Context, args addCommentArgs) (ticketResult, error) {
	ticket, err := h.desk.Comment(ctx, args.TicketID, args.Body, args.Author)
	next := "The comment is saved. Use close_ticket once the problem is mended."
	if ticket.Status == desk.Solved {
		next = "The comment is saved, and the ticket stays solved."
	}
	return ticketResult{succeeded(next), ticket}, err
}

type closeTicketArgs struct {
	TicketID   string `json:"ticket_id" jsonschema:"such as TCK-1001"`
	Resolution string `json:"resolution,omitempty" jsonschema:"how it was mended; becomes the last comment"`
	ClosedBy   string `json:"closed_by,omitempty" jsonschema:"the author of the resolution; the bot if left out"`
}

type closeTicketResult struct {
	ticketResult
	AlreadyClosed bool `json:"alreadyClosed" jsonschema:"true if it was solved before this call, which then changed nothing"`
}

func (h ticketHandlers) closeTicket(ctx context.Context, args closeTicketArgs) (closeTicketResult, error) {
	ticket, already, err := h.desk.Close(ctx, args.TicketID, args.Resolution, args.ClosedBy)
	next := "The ticket is solved. Report its status and resolved_at."
	if already {
		next = "It was already solved, and nothing changed. Do not retry; use add_comment to add a note."
	}
	return closeTicketResult{ticketResult{succeeded(next), ticket}, already}, err
}

func (h ticketHandlers) fetchTickets(ctx context.Context, filter desk.TicketFilter, page page) (rows, error) {
	byID := strings.TrimSpace(filter.ID) != ""
	for _, field := range page.fields {
		if !byID && !slices.Contains(fieldNames(reflect.TypeFor[desk.Summary]()), field) {
			return rows{}, desk.Refuse(`Add filter {"id": …}, or leave that field out.`, "The field %s comes only with the id filter.", field)
		}
	}
	found, err := h.desk.Find(ctx, filter, page.after, page.limit+1)
	if err != nil {
		return rows{}, err
	}
	if byID && len(found) == 1 {
		ticket, err := h.desk.Ticket(ctx, filter.ID)
		return rows{items: []anyRow{ticket}}, err
	}
	return pageOf(found, page.limit, desk.Summary.Number), nil
}

func (h ticketHandlers) listCustomers(ctx context.Context, filter desk.CustomerFilter) ([]desk.Customer, error) {
	return h.desk.Customers(ctx, filter, accessOf(ctx).caller.Holds(auth.PII))
}

func (h ticketHandlers) listAssets(ctx context.Context, filter desk.AssetFilter) ([]desk.Asset, error) {
	return h.desk.Assets(ctx, filter)
}

func (h ticketHandlers) readTicket(ctx context.Context, id string) (any, error) {
	ticket, err := h.desk.Ticket(ctx, id)
	if errors.Is(err, desk.ErrNoTicket) {
		err = notFound{desk.Refuse("Read tickets://open to find an id.", "There is no ticket %s.", desk.Quote(id))}
	}
	return ticket, err
}

// completeID returns one id more than a completion may hold, which shows that there are more.
func (h ticketHandlers) completeID(ctx context.Context, typed string) ([]string, error) {
	return h.desk.CompleteID(ctx, typed, maxCompletions+1)
}
