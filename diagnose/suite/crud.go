package suite

import (
	"context"
	_ "embed" // for crud.yaml
	"strings"

	"mcpdesk/runtime/client"
	"mcpdesk/runtime/redact"
)

// CRUD is the ticket that the test makes, and how it should end.
type CRUD struct {
	Subject   string
	Body      string
	Requester string // empty leaves the ticket to the server's bot
	LeaveOpen bool
}

// DefaultCRUD is the test as it runs when nothing is chosen.
var DefaultCRUD = CRUD{
	Subject:   "CRUD test from MCP Desk",
	Body:      "Made to prove that the server works.",
	Requester: "ada@example.com",
}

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
	r.session = session
	r.isSessionBorrowed = true
	r.runSteps(ctx)
	id, _ := r.variables["id"].(string)
	return Result{OK: r.report.OK, TicketID: id, Steps: r.report.Steps}
}

//go:embed crud.yaml
var crudFile string

// The places of two steps in crud.yaml.
const (
	createStep = 0
	closeStep  = 3
)

// Suite is the test as a suite, for any ticket server.
func (test CRUD) Suite() *Suite {
	crud, err := Read(Reading{Path: "crud.yaml", Text: crudFile, LookUp: test.variable})
	if err != nil {
		panic(err) // the file is ours
	}
	create := &crud.steps[createStep]
	if strings.TrimSpace(test.Requester) == "" {
		delete(create.arguments, "requester_email")
	} else {
		create.expect = append(create.expect, expectation{
			path:      mustPath("json.ticket.requester_email"),
			operator:  equals,
			value:     "${requester}",
			predicate: test.isRequester,
		})
	}
	if test.LeaveOpen {
		crud.steps[closeStep].skipReason = "The ticket is to stay open."
	}
	for i := range crud.steps {
		crud.steps[i].line = 0 // of a file that the user does not have
	}
	return crud
}

// variable gives crud.yaml its values.
func (test CRUD) variable(name string) (value string, isSet bool) {
	switch name {
	case "subject":
		return strings.TrimSpace(test.Subject), true
	case "body":
		return strings.TrimSpace(test.Body), true
	case "requester":
		return strings.TrimSpace(test.Requester), true
	case "status":
		if test.LeaveOpen {
			return "open", true
		}
		return "solved", true
	}
	return "", false
}

// isRequester allows for a requester given as "Name <address>", of which the server keeps the address.
func (test CRUD) isRequester(owner any) bool {
	return owner != "" && strings.Contains(strings.ToLower(test.Requester), strings.ToLower(asText(owner)))
}
