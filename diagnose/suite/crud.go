package suite

import (
	"context"
	_ "embed"
	"strings"

	"mcpdesk/runtime/client"
	"mcpdesk/runtime/redact" // for crud.yaml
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

// Result is the outcome of the CRUD test.
type Result struct {
	OK       bool   `json:"ok"`
	TicketID string `json:"ticket_id,omitempty"`
	Steps    []Step `json:"steps"`
}

// Summary is the result in a sentence.
func (r Result) Summary() string {
	for _, step := range r.Steps {
		if step.Status == failed {
			return "The CRUD test failed at " + step.Name + "."
		}
	}
	return "The CRUD test passed, with " + r.TicketID + "."
}

// Run takes a ticket through its life, and judges each step by what the tool returned.
// It calls onStep as each ends. After a failure, the remaining steps are skipped.
func (test CRUD) Run(ctx context.Context, session *client.Session, onStep func(Step)) Result {
	r := test.Suite().newRunner(Server{Hide: redact.Text}, onStep)
	r.session, r.borrowed = session, true
	r.runSteps(ctx)
	id, _ := r.variables["id"].(string)
	return Result{OK: r.report.OK, TicketID: id, Steps: r.report.Steps}
}

//go:embed crud.yaml
var crudFile string

// Suite is the test as a suite, for any ticket server.
func (test CRUD) Suite() *Suite {
	typed := map[string]string{
		"subject": strings.TrimSpace(test.Subject), "body": strings.TrimSpace(test.Body), "requester": strings.TrimSpace(test.Requester),
		"status": map[bool]string{true: "open", false: "solved"}[test.LeaveOpen],
	}
	crud, err := Read(Reading{Path: "crud.yaml", Text: crudFile, LookUp: func(name string) (value string, isSet bool) {
		value, isSet = typed[name]
		return value, isSet
	}})
	if err != nil {
		panic(err) // the file is ours
	}
	create, closing := &crud.steps[0], &crud.steps[3]
	if typed["requester"] == "" {
		delete(create.arguments, "requester_email")
	} else {
		// It may be typed as "Name <address>", of which the server keeps the address.
		create.expect = append(create.expect, expectation{path: mustPath("json.ticket.requester_email"), operator: equals, value: "${requester}", holds: func(owner any) bool {
			return owner != "" && strings.Contains(strings.ToLower(test.Requester), strings.ToLower(asText(owner)))
		}})
	}
	if test.LeaveOpen {
		closing.skipped = "The ticket is to stay open."
	}
	for i := range crud.steps {
		crud.steps[i].line = 0 // of a file that the user does not have
	}
	return crud
}
