package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"mcpdesk/server/auth"
	"mcpdesk/server/demo"
	"mcpdesk/server/desk"
	"mcpdesk/server/internal/settings"
)

const maxSamples = 10_000

// choreTable lists what an admin may do that no model needs a tool for. They are served at /admin/api/NAME.
func (s *Service) choreTable() []*tool {
	return []*tool{
		define(s.editTicket, about{name: "tickets/edit", audited: true}),
		define(s.deleteTicket, about{name: "tickets/delete", audited: true}),
		define(s.generateTickets, about{name: "generate", audited: true}),
		define(s.resetTickets, about{name: "reset", audited: true}),
		define(demoChore(s, demo.Apply), about{name: "demo/apply"}),
		define(demoChore(s, demo.Check), about{name: "demo/check"}),
		define(demoChore(s, demo.Remove), about{name: "demo/remove"}),
	}
}

// ChoreFailure is why a chore was not done.
type ChoreFailure struct {
	Failure
	Conflicts []desk.Conflict `json:"conflicts,omitempty"`
}

// Chore runs one of an admin's chores through the gate, and returns its result or why there is none.
func (s *Service) Chore(ctx context.Context, name string, arguments json.RawMessage) (any, *ChoreFailure) {
	chore, unknown := desk.LookUp("chore", name, s.choreTable(), func(t *tool) string { return t.name })
	op := operation{name: "/admin/api", arguments: arguments, writes: true}
	if unknown == nil {
		op.name, op.audited = "/admin/api/"+chore.name, chore.audited
	}
	op.rule = func(*settings.Settings) auth.Rule {
		rule := needsAdmin(op.name)
		rule.Writes = op.audited
		return rule
	}
	result, err := attend(ctx, s, op, func(ctx context.Context) (any, error) {
		if unknown != nil {
			return nil, notFound{unknown}
		}
		return chore.run(ctx, arguments)
	})
	if err == nil {
		return result, nil
	}
	failure := &ChoreFailure{Failure: failureOf(err)}
	failure.Status = statusOf(err)
	if conflict, ok := errors.AsType[*desk.ConflictError](err); ok {
		failure.Conflicts = conflict.Conflicts
	}
	return nil, failure
}

type ticketArgs struct {
	TicketID string `json:"ticket_id"`
}

type editTicketArgs struct {
	ticketArgs
	desk.Edit
}

func (s *Service) editTicket(ctx context.Context, args editTicketArgs) (ticketResult, error) {
	ticket, err := s.desk.Edit(ctx, args.TicketID, args.Edit)
	return ticketResult{succeeded(ticket.ID + " is saved."), ticket}, err
}

func (s *Service) deleteTicket(ctx context.Context, args ticketArgs) (outcome, error) {
	number, _ := desk.TicketNumber(args.TicketID) // what is no id matches no ticket
	err := s.store.DeleteTicket(ctx, number)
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

func (s *Service) generateTickets(ctx context.Context, args sampleCount) (samplesResult, error) {
	if err := desk.Within("count", args.Count, 1, maxSamples); err != nil {
		return samplesResult{}, err
	}
	saved, err := s.store.InsertTickets(ctx, desk.Samples(args.Count))
	return samplesResult{succeeded(fmt.Sprintf("Sample tickets made: %d.", saved)), sampleCount{saved}}, err
}

type resetResult struct {
	outcome
	Backup string `json:"backup,omitempty"`
}

func (s *Service) resetTickets(ctx context.Context, _ struct{}) (resetResult, error) {
	backup, err := s.store.ResetTickets(ctx)
	next := "The three seed tickets are back. This kind of store is not backed up first."
	if backup != "" {
		next = "The three seed tickets are back. The store as it was is beside it, in " + backup + "."
	}
	return resetResult{succeeded(next), backup}, err
}

func demoChore[Result any](s *Service, act func(context.Context, demo.Server) (Result, error)) func(context.Context, struct{}) (Result, error) {
	return func(ctx context.Context, _ struct{}) (Result, error) {
		result, err := act(ctx, insider{s, VisitOf(ctx)})
		if fault, ok := errors.AsType[*demo.Error](err); ok {
			err = &desk.Refusal{Reason: fault.Reason, Next: fault.Next}
		}
		return result, err
	}
}

// insider is a demo.Server that calls the tools from within, each through the gate.
type insider struct {
	service *Service
	visit   auth.Visit
}

func (i insider) Call(ctx context.Context, name string, arguments, into any) error {
	t := i.service.toolNamed(name)
	op := t.operation(mustJSON(arguments))
	op.polled = true
	result, err := i.service.call(WithVisit(ctx, func() auth.Visit { return i.visit }), t, op)
	if err != nil && !errors.Is(err, errInternal) && !isOutage(err) {
		return turnedDown{err}
	} else if err != nil {
		return err
	}
	return json.Unmarshal(mustJSON(result), into)
}

func (i insider) As(_ context.Context, who demo.Credential, use func(demo.Caller) error) error {
	if i.visit.SignIn != "" { // a sign-in stands for the tenant, and so do those whom it tries out
		i.visit.Tenant = i.service.tenant
	}
	i.visit.Key, i.visit.SignIn, i.visit.Username, i.visit.Password = "", "", who.Username, who.Password
	return use(i)
}

// turnedDown is a demo.Refusal.
type turnedDown struct{ error }

func (t turnedDown) Unwrap() error     { return t.error }
func (t turnedDown) DenialStatus() int { return failureOf(t.error).Status }
