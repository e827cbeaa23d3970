package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"mcpdesk/server/auth"
	"mcpdesk/server/desk"
	"mcpdesk/server/internal/settings"
)

// SmokeTest is the result of calling the tools with the request's credential, through the gate that a client meets.
type SmokeTest struct {
	OK      bool        `json:"ok"` // no step failed
	Skipped int         `json:"skipped,omitempty"`
	Steps   []SmokeStep `json:"steps"`
}

// SmokeStep is one line of a SmokeTest. It is skipped if its tool needs a credential and the caller brought none.
type SmokeStep struct {
	Name    string `json:"name"`
	OK      bool   `json:"ok"`
	Skipped bool   `json:"skipped,omitempty"`
	Detail  string `json:"detail"`
}

// SmokeTest reads the catalogue and each of the desk's schemas, and reveals no data.
// With write, which needs an admin, it also creates and closes a ticket.
func (c *Checks) SmokeTest(ctx context.Context, write bool) (SmokeTest, *Failure) {
	op := operation{name: "/test", writes: write, audited: write, rule: pageRule}
	if write {
		op.rule = func(*settings.Settings) auth.Rule { return adminRule("/test?write=1") }
	}
	test, err := handle(ctx, c.middleware, op, func(ctx context.Context) (SmokeTest, error) { return c.smokeTest(ctx, write), nil })
	if err == nil {
		return test, nil
	}
	failure := failureOf(err)
	if failure.Denied {
		return test, &failure
	}
	return SmokeTest{Steps: []SmokeStep{{Name: "store", Detail: err.Error()}}}, nil
}

// smokeResult has the parts of any tool's result that a step reports.
type smokeResult struct {
	Filters []string    `json:"filters"`
	Count   int         `json:"count"`
	Ticket  desk.Ticket `json:"ticket"`
}

func (c *Checks) smokeTest(ctx context.Context, write bool) SmokeTest {
	steps := []SmokeStep{c.pingStep(ctx)}
	steps = append(steps, c.readSteps(ctx)...)
	if write {
		steps = append(steps, c.writeSteps(ctx)...)
	}
	test := SmokeTest{OK: true, Steps: steps}
	for _, step := range steps {
		test.OK = test.OK && step.OK
		if step.Skipped {
			test.Skipped++
		}
	}
	return test
}

func (c *Checks) readSteps(ctx context.Context) []SmokeStep {
	step := c.toolStep(ctx, "get_schema", getSchemaArgs{Name: "tickets"}, func(result smokeResult) string {
		return "Filters: " + strings.Join(result.Filters, ", ") + "."
	})
	step.Name += " tickets"
	steps := []SmokeStep{step}
	for _, schema := range []string{"tickets", "customers", "assets"} {
		step := c.toolStep(ctx, "run_query", runQueryArgs{Schema: schema}, func(result smokeResult) string {
			return fmt.Sprintf("The first page has %d rows.", result.Count)
		})
		step.Name += " " + schema
		steps = append(steps, step)
	}
	return steps
}

func (c *Checks) writeSteps(ctx context.Context) []SmokeStep {
	var ticketID string
	ticket := createTicketArgs{Subject: "Smoke test", Body: "Made and closed by /test?write=1."}
	created := c.toolStep(ctx, "create_ticket", ticket, func(result smokeResult) string {
		ticketID = result.Ticket.ID
		return "Created " + ticketID + "."
	})
	if ticketID == "" {
		return []SmokeStep{created}
	}
	closing := closeTicketArgs{TicketID: ticketID, Resolution: "The smoke test is done."}
	closed := c.toolStep(ctx, "close_ticket", closing, func(result smokeResult) string {
		return ticketID + " is " + string(result.Ticket.Status) + "."
	})
	return []SmokeStep{created, closed}
}

func (c *Checks) pingStep(ctx context.Context) SmokeStep {
	if err := c.store.Ping(ctx); err != nil {
		return SmokeStep{Name: "store", Detail: c.middleware.publicError(ctx, "store", err).Error()}
	}
	return SmokeStep{Name: "store", OK: true, Detail: "Store " + c.store.ID() + " answers."}
}

// toolStep calls one tool. describe gives the step's detail if the call succeeds.
func (c *Checks) toolStep(ctx context.Context, name string, arguments any, describe func(smokeResult) string) SmokeStep {
	t := c.registry.tool(name)
	who := accessOf(ctx)
	rule := t.rule(&who.state.Settings)
	if rule.Credential && !rule.Off && !who.caller.Authenticated() {
		detail := fmt.Sprintf("Not tried: %s needs a credential with the %s scope.", t.name, rule.Scope)
		return SmokeStep{Name: name, OK: true, Skipped: true, Detail: detail}
	}

	op := t.operation(mustJSON(arguments))
	op.unmetered = true // the whole test counts as one call
	answer, err := c.middleware.callTool(ctx, t, op)
	if err != nil {
		return SmokeStep{Name: name, Detail: failureOf(err).Error}
	}
	var result smokeResult
	if err := json.Unmarshal(mustJSON(answer), &result); err != nil {
		return SmokeStep{Name: name, Detail: "The result cannot be read: " + err.Error()}
	}
	return SmokeStep{Name: name, OK: true, Detail: describe(result)}
}
