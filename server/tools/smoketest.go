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

// SmokeTest is the result of calling the tools as the visitor, through the gate that a client meets.
type SmokeTest struct {
	OK      bool        `json:"ok"` // no step failed
	Skipped int         `json:"skipped,omitempty"`
	Steps   []SmokeStep `json:"steps"`
}

// SmokeStep is one line of a SmokeTest. It is skipped if its tool needs a credential and the visitor brought none.
type SmokeStep struct {
	Name    string `json:"name"`
	OK      bool   `json:"ok"`
	Skipped bool   `json:"skipped,omitempty"`
	Detail  string `json:"detail"`
}

// SmokeTest reads the catalogue and each of the desk's schemas, and reveals no data.
// With write, which needs an admin, it also creates and closes a ticket.
func (s *Service) SmokeTest(ctx context.Context, write bool) (SmokeTest, *Failure) {
	op := operation{name: "/test", writes: write, audited: write, rule: func(current *settings.Settings) auth.Rule {
		if write {
			return needsAdmin("/test?write=1")
		}
		return asPage(current)
	}}
	test, err := attend(ctx, s, op, func(ctx context.Context) (SmokeTest, error) { return s.smokeTest(ctx, write), nil })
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

func (s *Service) smokeTest(ctx context.Context, write bool) SmokeTest {
	steps := []SmokeStep{s.pingStep(ctx)}
	call := func(name, tool string, arguments any, describe func(smokeResult) string) {
		step := s.toolStep(ctx, s.toolNamed(tool), arguments, describe)
		step.Name = name
		steps = append(steps, step)
	}

	call("get_schema tickets", "get_schema", getSchemaArgs{Name: "tickets"}, func(result smokeResult) string {
		return "Filters: " + strings.Join(result.Filters, ", ") + "."
	})
	for _, schema := range []string{"tickets", "customers", "assets"} {
		call("run_query "+schema, "run_query", runQueryArgs{Schema: schema}, func(result smokeResult) string {
			return fmt.Sprintf("The first page has %d rows.", result.Count)
		})
	}
	var ticketID string
	if write {
		ticket := createTicketArgs{Subject: "Smoke test", Body: "Made and closed by /test?write=1."}
		call("create_ticket", "create_ticket", ticket, func(result smokeResult) string {
			ticketID = result.Ticket.ID
			return "Created " + ticketID + "."
		})
	}
	if ticketID != "" {
		closing := closeTicketArgs{TicketID: ticketID, Resolution: "The smoke test is done."}
		call("close_ticket", "close_ticket", closing, func(result smokeResult) string {
			return ticketID + " is " + string(result.Ticket.Status) + "."
		})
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

func (s *Service) pingStep(ctx context.Context) SmokeStep {
	if err := s.store.Ping(ctx); err != nil {
		return SmokeStep{Name: "store", Detail: s.readable(ctx, "store", err).Error()}
	}
	return SmokeStep{Name: "store", OK: true, Detail: "Store " + s.store.ID() + " answers."}
}

func (s *Service) toolStep(ctx context.Context, t *tool, arguments any, describe func(smokeResult) string) SmokeStep {
	visitor := accessOf(ctx)
	rule := t.rule(&visitor.state.Settings)
	if rule.Credential && !rule.Off && !visitor.caller.Authenticated() {
		detail := fmt.Sprintf("Not tried: %s needs a credential with the %s scope.", t.name, rule.Scope)
		return SmokeStep{OK: true, Skipped: true, Detail: detail}
	}

	op := t.operation(mustJSON(arguments))
	op.free = true // the whole test counts as one call
	answer, err := s.call(ctx, t, op)
	if err != nil {
		return SmokeStep{Detail: failureOf(err).Error}
	}
	var result smokeResult
	if err := json.Unmarshal(mustJSON(answer), &result); err != nil {
		return SmokeStep{Detail: "The result cannot be read: " + err.Error()}
	}
	return SmokeStep{OK: true, Detail: describe(result)}
}
