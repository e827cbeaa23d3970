package demo

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// Grid says who got through to what.
type Grid struct {
	OK      bool     `json:"ok"`
	Summary string   `json:"summary"`
	Scopes  []string `json:"scopes"`
	Rows    []Row    `json:"rows"`
}

// Row is one caller's line of a Grid, with a cell for each of its Scopes.
type Row struct {
	Caller string `json:"caller"`
	Cells  []Cell `json:"cells"`
}

// Cell is one caller's try at one scope.
type Cell struct {
	Scope    string `json:"scope"`
	Allowed  bool   `json:"allowed"`
	Expected bool   `json:"expected"`
	// Outcome is "allowed", "redacted", "no user", or "denied" with the gate's status.
	Outcome string `json:"outcome"`
	// OK says that the outcome is as applied.
	OK bool `json:"ok"`
}

const (
	allowed   = "allowed"
	anonymous = "anonymous"
)

// trial is a call that needs a scope. None changes anything.
type trial struct {
	scope string
	try   func(context.Context, Caller) (outcome string, _ error)
}

var trials = []trial{
	{"read", reading("tickets")},
	{"write", writingNothing("create_ticket")},
	{"write", writingNothing("add_comment")},
	{"write", writingNothing("close_ticket")},
	{"pii", readPhone},
	{"admin", reading("users")},
}

func reading(schema string) func(context.Context, Caller) (string, error) {
	return func(ctx context.Context, caller Caller) (string, error) {
		_, err := query[struct{}](ctx, caller, schema, filter{})
		return allowed, err
	}
}

// writingNothing calls a tool with no arguments, so that it changes nothing even if the gate lets it through.
func writingNothing(tool string) func(context.Context, Caller) (string, error) {
	return func(ctx context.Context, caller Caller) (string, error) {
		return allowed, caller.Call(ctx, tool, struct{}{}, &struct{}{})
	}
}

func readPhone(ctx context.Context, caller Caller) (string, error) {
	customers, err := query[struct{ Phone string }](ctx, caller, "customers", filter{})
	if len(customers) == 0 || customers[0].Phone == "REDACTED" {
		return "redacted", err
	}
	return allowed, err
}

// Check tries each role, and an anonymous caller, against each scope.
// It also fails if one of the demo's keys has ended, or one of its settings was changed.
func Check(ctx context.Context, server Server) (Grid, error) {
	s, err := readState(ctx, server)
	if err != nil {
		return Grid{}, err
	}
	if !s.applied {
		return Grid{}, &Error{"The demo is not set up on this server.", "Apply it first."}
	}
	var grid Grid
	for _, r := range roles {
		grid.Scopes = append(grid.Scopes, r.scope)
	}
	var wrongCells, standIns []string
	for _, r := range append([]role{{name: anonymous}}, roles...) {
		outcomes, stoodIn, err := s.tryAs(ctx, server, r.name)
		if err != nil {
			return Grid{}, err
		}
		if stoodIn {
			standIns = append(standIns, r.name)
		}
		row := Row{Caller: r.name}
		for _, scope := range grid.Scopes {
			cell := judge(scope, s.expects(r, scope), outcomes[scope])
			if !cell.OK {
				wrongCells = append(wrongCells, r.name+" on "+scope)
			}
			row.Cells = append(row.Cells, cell)
		}
		grid.Rows = append(grid.Rows, row)
	}

	problems, err := s.driftBesideGrid(ctx, server)
	if err != nil {
		return Grid{}, err
	}
	if len(wrongCells) > 0 {
		problems = append(problems, "Not as applied: "+strings.Join(wrongCells, ", ")+".")
		for _, tool := range s.Tools {
			if !tool.Available {
				problems = append(problems, tool.Name+" is switched off.")
			}
		}
	}
	grid.OK = len(problems) == 0
	summary := []string{"Every caller gets exactly what was applied."}
	if !grid.OK {
		summary = []string{sentences(problems), "Apply again, and look for gates, locks and scopes on tools."}
	}
	if len(standIns) > 0 {
		summary = append(summary, "No password is known here for "+strings.Join(standIns, ", ")+
			", so a temporary user with the same scopes stood in.")
	}
	grid.Summary = sentences(summary)
	return grid, nil
}

// expects reports whether a role, as applied, gets through to a scope.
func (s *state) expects(r role, scope string) bool {
	if scope == "read" {
		return r.name != anonymous || (s.record.Mode != "all" && !s.You.NeedsCredential)
	}
	return r.scope == scope || r.scope == "admin"
}

// judge makes one cell of a scope's outcomes. It shows the first that is not as expected, if there is one.
func judge(scope string, expected bool, outcomes []string) Cell {
	cell := Cell{Scope: scope, Expected: expected}
	for _, outcome := range outcomes {
		cell.Outcome = outcome
		cell.Allowed = outcome == allowed
		cell.OK = cell.Allowed == expected
		if !cell.OK {
			break
		}
	}
	return cell
}

// driftBesideGrid says what else is no longer as applied.
// A key cannot be tried, since its secret is kept nowhere, so the server is asked whether it is still active.
func (s *state) driftBesideGrid(ctx context.Context, server Server) ([]string, error) {
	var problems, ended []string
	for _, r := range roles {
		if !s.madeKey(r.name) {
			ended = append(ended, r.name)
		}
	}
	if len(ended) > 0 {
		problems = append(problems, "These keys no longer work: "+strings.Join(ended, ", ")+".")
	}
	current, err := readSettings(ctx, server)
	if err != nil {
		return nil, err
	}
	if current.RateLimit != demoRateLimit {
		problems = append(problems, "The rate limit is not 30 calls in 60 s.")
	}
	if !current.Audit {
		problems = append(problems, "The trace is off.")
	}
	return problems, nil
}

// tryAs makes every trial as a role, and returns the outcomes by scope.
func (s *state) tryAs(ctx context.Context, server Server, name string) (outcomes map[string][]string, stoodIn bool, err error) {
	outcomes = map[string][]string{}
	var login Credential
	present, exists := s.users[name]
	switch {
	case name == anonymous:
	case !exists:
		for _, t := range trials {
			outcomes[t.scope] = []string{"no user"}
		}
		return outcomes, false, nil
	case s.madeUser(name) && s.record.Users[name].Published && s.You.Local:
		login = Credential{name, publishedPassword}
	default:
		if err := s.requireTools("create_user", "delete_user"); err != nil {
			return nil, false, err
		}
		stoodIn = true
		login = Credential{Username: name + "-check-" + strings.ToLower(rand.Text()[:6]), Password: rand.Text()}
		if _, err := createUser(ctx, server, login, present.Scopes); err != nil {
			return nil, true, err
		}
		defer func() { err = errors.Join(err, userRemoval(login.Username).run(context.WithoutCancel(ctx), server)) }()
	}
	err = server.As(ctx, login, func(caller Caller) error {
		for _, t := range trials {
			outcome, err := t.outcomeFor(ctx, caller, name)
			if err != nil {
				return err
			}
			outcomes[t.scope] = append(outcomes[t.scope], outcome)
		}
		return nil
	})
	return outcomes, stoodIn, err
}

func (t trial) outcomeFor(ctx context.Context, caller Caller, name string) (string, error) {
	outcome, err := t.try(ctx, caller)
	refusal, isRefusal := errors.AsType[Refusal](err)
	if !isRefusal {
		return outcome, err
	}
	switch status := refusal.DenialStatus(); status {
	case 0: // the gate let it through
		return outcome, nil
	case http.StatusTooManyRequests:
		return "", &Error{
			Reason: "The rate limit of " + name + " is used up, so the grid cannot be filled in.",
			Next:   "Check again in a minute.",
		}
	default:
		return fmt.Sprint("denied ", status), nil
	}
}
