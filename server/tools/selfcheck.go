package tools

import (
	"context"
	"fmt"
	"strings"

	"mcpdesk/assets"
	"mcpdesk/server/auth"
	"mcpdesk/server/desk"
	"mcpdesk/server/internal/settings"
)

// Health is the server's answer to "are you there, and which one are you?".
type Health struct {
	OK       bool      `json:"ok"`
	Service  string    `json:"service"`
	Version  string    `json:"version"`
	Tools    int       `json:"tools"`
	StoreID  string    `json:"store_id"`
	AuthMode auth.Mode `json:"auth_mode"`
	Error    string    `json:"error,omitempty"`
	// NeedsCredential says that the server is private, and does not take this caller for its owner.
	NeedsCredential bool `json:"needs_credential,omitempty"`
}

// Health reports whether the server can reach its store.
func (s *Service) Health(ctx context.Context) Health {
	_, err := s.settings.Current(ctx)
	health := Health{OK: true, Service: assets.ServerName, Version: assets.Version, Tools: len(s.tools), StoreID: s.store.ID(), AuthMode: s.settings.Last().AuthMode}
	health.NeedsCredential = VisitOf(ctx).NeedsCredential
	if err == nil {
		err = s.store.Ping(ctx)
	}
	if err != nil {
		health.OK, health.Error = false, s.readable(ctx, "health", err).Error()
	}
	return health
}

// AdmitSSE returns why legacy SSE is not served, or nil.
func (s *Service) AdmitSSE(ctx context.Context) *Failure {
	state, err := s.settings.Current(ctx)
	if err == nil && !state.Protocols.SSE {
		err = desk.Refuse("Use /mcp, or ask an admin to switch protocols.sse on.", "Legacy SSE is switched off.")
	}
	failure := s.Explain(ctx, "sse", err)
	if failure != nil {
		failure.Status = auth.SwitchedOff
	}
	return failure
}

// SmokeTest is the result of trying the tools from inside the server.
type SmokeTest struct {
	OK    bool        `json:"ok"`
	Steps []SmokeStep `json:"steps"`
}

// SmokeStep is one line of a SmokeTest.
type SmokeStep struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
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

func (s *Service) smokeTest(ctx context.Context, write bool) SmokeTest {
	test := SmokeTest{OK: true}
	step := func(name string, run func() (string, error)) {
		detail, err := guarded(run)
		if err != nil {
			test.OK, detail = false, s.readable(ctx, name, err).Error()
		}
		test.Steps = append(test.Steps, SmokeStep{Name: name, OK: err == nil, Detail: detail})
	}
	step("store", func() (string, error) { return "Store " + s.store.ID() + " answers.", s.store.Ping(ctx) })
	step("get_schema tickets", func() (string, error) {
		detail, err := s.schemaNamed("tickets")
		if err != nil {
			return "", err
		}
		return "Filters: " + strings.Join(detail.Filters, ", ") + ".", nil
	})
	for _, schema := range []string{"tickets", "customers", "assets"} {
		step("run_query "+schema, func() (string, error) {
			result, err := s.runQuery(ctx, runQueryArgs{Schema: schema})
			return fmt.Sprintf("The first page has %d rows.", result.Count), err
		})
	}
	if write {
		var ticket desk.Ticket
		step("create_ticket", func() (_ string, err error) {
			ticket, err = s.desk.Create(ctx, "Smoke test", "Made and closed by /test?write=1.", "")
			return "Created " + ticket.ID + ".", err
		})
		step("close_ticket", func() (_ string, err error) {
			ticket, _, err = s.desk.Close(ctx, ticket.ID, "The smoke test is done.", "")
			return ticket.ID + " is " + string(ticket.Status) + ".", err
		})
	}
	return test
}
