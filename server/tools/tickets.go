package tools

import (
	"context"
	"net/http"

	"mcpdesk/server/desk"
)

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

func (s *Service) createTicket(ctx context.Context, args createTicketArgs) (createTicketResult, error) {
	ticket, err := s.desk.Create(ctx, args.Subject, args.Body, args.Requester)
	result := createTicketResult{
		ticketResult: ticketResult{succeeded("Tell the user that the ticket is " + ticket.ID + ". Use add_comment or close_ticket to follow up."), ticket},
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

func (s *Service) addComment(ctx context.Context, args addCommentArgs) (ticketResult, error) {
	ticket, err := s.desk.Comment(ctx, args.TicketID, args.Body, args.Author)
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

func (s *Service) closeTicket(ctx context.Context, args closeTicketArgs) (closeTicketResult, error) {
	ticket, already, err := s.desk.Close(ctx, args.TicketID, args.Resolution, args.ClosedBy)
	next := "The ticket is solved. Report its status and resolved_at."
	if already {
		next = "It was already solved, and nothing changed. Do not retry; use add_comment to add a note."
	}
	return closeTicketResult{ticketResult{succeeded(next), ticket}, already}, err
}
