// Package suite proves that a server does its job, by using it.
package suite

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"mcpdesk/diagnose/probe"
)

// CRUD is the ticket that the test makes, and how it should end.
type CRUD struct {
	Subject   string
	Body      string
	Requester string // empty leaves the ticket to the server's bot
	LeaveOpen bool
}

// DefaultCRUD is the test as it runs when nothing is chosen.
var DefaultCRUD = CRUD{Subject: "CRUD test from MCP Desk", Body: "Made to prove that the server works.", Requester: "ada@example.com"}

// Step is the outcome of one step. Its status is "pass", "fail" or "skip".
type Step struct {
	Name         string  `json:"name"`
	Tool         string  `json:"tool"`
	Status       string  `json:"status"`
	Detail       string  `json:"detail"`
	Milliseconds float64 `json:"ms"`
}

// Result is the outcome of a whole test.
type Result struct {
	OK       bool   `json:"ok"`
	TicketID string `json:"ticket_id,omitempty"`
	Steps    []Step `json:"steps"`
}

// Summary is the result in a sentence.
func (r Result) Summary() string {
	for _, step := range r.Steps {
		if step.Status == "fail" {
			return "The CRUD test failed at " + step.Name + "."
		}
	}
	return "The CRUD test passed, with " + r.TicketID + "."
}

// Run takes a ticket through its life, and judges each step by what the tool returned.
// It calls onStep as each ends. After a failure, the remaining steps are skipped.
func (test CRUD) Run(ctx context.Context, session *probe.Session, onStep func(Step)) Result {
	run := &crudRun{CRUD: test, session: session}
	result := Result{OK: true}
	for _, row := range []struct {
		name, tool string
		do         func(context.Context) (string, error)
	}{
		{"create", "create_ticket", run.create},
		{"get", "run_query", run.get},
		{"comment", "add_comment", run.comment},
		{"close", "close_ticket", run.close},
		{"find", "run_query", run.find},
	} {
		step := Step{Name: row.name, Tool: row.tool, Status: "skip"}
		switch {
		case !result.OK:
			step.Detail = "An earlier step failed."
		case row.name == "close" && test.LeaveOpen:
			step.Detail = "The ticket is to stay open."
		default:
			began := time.Now()
			detail, err := row.do(ctx)
			step.Status, step.Detail, step.Milliseconds = "pass", detail, float64(time.Since(began).Microseconds())/1000
			if err != nil {
				result.OK, step.Status, step.Detail = false, "fail", err.Error()
			}
		}
		result.Steps = append(result.Steps, step)
		onStep(step)
	}
	result.TicketID = run.id
	return result
}

type crudRun struct {
	CRUD
	session *probe.Session
	id      string
}

const crudAuthor = "support@example.com"

// write is the arguments of any of the three tools that write.
type write struct {
	TicketID   string `json:"ticket_id,omitempty"`
	Subject    string `json:"subject,omitempty"`
	Body       string `json:"body,omitempty"`
	Requester  string `json:"requester_email,omitempty"`
	Author     string `json:"author,omitempty"`
	Resolution string `json:"resolution,omitempty"`
	ClosedBy   string `json:"closed_by,omitempty"`
}

type written struct {
	Ticket  probe.Ticket `json:"ticket"`
	Warning string       `json:"warning"`
}

func (r *crudRun) create(ctx context.Context) (string, error) {
	var result written
	if err := r.session.Call(ctx, "create_ticket", write{Subject: r.Subject, Body: r.Body, Requester: r.Requester}, &result); err != nil {
		return "", err
	}
	ticket := result.Ticket
	r.id = ticket.ID
	// The requester may be typed as "Name <address>", of which the server keeps the address.
	ownedAsAsked := strings.TrimSpace(r.Requester) == "" || ticket.Requester != "" && strings.Contains(strings.ToLower(r.Requester), strings.ToLower(ticket.Requester))
	return strings.TrimSpace(fmt.Sprintf("Created %s for %s. %s", ticket.ID, ticket.Requester, result.Warning)), cmp.Or(
		expect(strings.HasPrefix(ticket.ID, "TCK-"), "an id that starts with TCK-", ticket.ID),
		expect(ticket.Status == "open", "the status open", ticket.Status),
		expect(ownedAsAsked, "the owner "+r.Requester, ticket.Requester),
	)
}

func (r *crudRun) get(ctx context.Context) (string, error) {
	ticket, err := r.lookUp(ctx, probe.TicketFilter{ID: r.id})
	return "Read " + r.id + " back with the same subject and body.", cmp.Or(err,
		expect(strings.TrimSpace(ticket.Subject) == strings.TrimSpace(r.Subject), "the subject that was sent", ticket.Subject),
		expect(strings.TrimSpace(ticket.Body) == strings.TrimSpace(r.Body), "the body that was sent", ticket.Body),
	)
}

func (r *crudRun) comment(ctx context.Context) (string, error) {
	const text = "A comment from the CRUD test."
	var result written
	err := r.session.Call(ctx, "add_comment", write{TicketID: r.id, Body: text, Author: crudAuthor}, &result)
	last := lastComment(result.Ticket)
	return "The thread ends with the new comment.", cmp.Or(err, expect(last == text, "the new comment at the end of the thread", last))
}

func (r *crudRun) close(ctx context.Context) (string, error) {
	const resolution = "Closed by the CRUD test."
	var result written
	err := r.session.Call(ctx, "close_ticket", write{TicketID: r.id, Resolution: resolution, ClosedBy: crudAuthor}, &result)
	ticket := result.Ticket
	return "It is solved, with the resolution as its last comment.", cmp.Or(err,
		expect(ticket.Status == "solved", "the status solved", ticket.Status),
		expect(ticket.ResolvedAt != nil, "a resolved_at time", ""),
		expect(lastComment(ticket) == resolution, "the resolution at the end of the thread", lastComment(ticket)),
	)
}

func (r *crudRun) find(ctx context.Context) (string, error) {
	status := "solved"
	if r.LeaveOpen {
		status = "open"
	}
	ticket, err := r.lookUp(ctx, probe.TicketFilter{Query: r.Subject})
	return "A search for its subject finds it, " + status + ".", cmp.Or(err, expect(ticket.Status == status, "the status "+status, ticket.Status))
}

func (r *crudRun) lookUp(ctx context.Context, filter probe.TicketFilter) (probe.Ticket, error) {
	page, err := r.session.Tickets(ctx, filter, "")
	index := slices.IndexFunc(page.Tickets, func(ticket probe.Ticket) bool { return ticket.ID == r.id })
	if index < 0 {
		return probe.Ticket{}, cmp.Or(err, fmt.Errorf("the query returned %d rows, and %s is not among them", len(page.Tickets), r.id))
	}
	return page.Tickets[index], nil
}

func lastComment(ticket probe.Ticket) string {
	if len(ticket.Comments) == 0 {
		return ""
	}
	return ticket.Comments[len(ticket.Comments)-1].Body
}

func expect(holds bool, wanted, got string) error {
	if holds {
		return nil
	}
	return fmt.Errorf("expected %s, got %.80q", wanted, got)
}
