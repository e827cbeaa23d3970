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

// tries has a call for each scope. None changes anything.
var tries = []struct {
	scope string
	try   func(context.Context, Caller) (outcome string, _ error)
}{
	{"read", func(ctx context.Context, caller Caller) (string, error) {
		_, err := query[struct{}](ctx, caller, "tickets", filter{})
		return allowed, err
	}},
	{"write", func(ctx context.Context, caller Caller) (string, error) {
		// Past the gate, it fails for want of such a ticket.
		return allowed, caller.Call(ctx, "close_ticket", struct {
			ID string `json:"ticket_id"`
		}{"TCK-0"}, &struct{}{})
	}},
	{"pii", func(ctx context.Context, caller Caller) (string, error) {
		customers, err := query[struct{ Phone string }](ctx, caller, "customers", filter{})
		if len(customers) == 0 || customers[0].Phone == "REDACTED" {
			return "redacted", err
		}
		return allowed, err
	}},
	{"admin", func(ctx context.Context, caller Caller) (string, error) {
		_, err := query[struct{}](ctx, caller, "users", filter{})
		return allowed, err
	}},
}

// Check tries each role, and an anonymous caller, against each scope.
func Check(ctx context.Context, server Server) (Grid, error) {
	s, err := observe(ctx, server)
	if err != nil {
		return Grid{}, err
	}
	if !s.applied {
		return Grid{}, &Error{"The demo is not set up on this server.", "Apply it first."}
	}
	grid := Grid{OK: true}
	for _, t := range tries {
		grid.Scopes = append(grid.Scopes, t.scope)
	}
	var wrong, standIns []string
	anyoneReads := s.record.Mode != "all" && !s.you.NeedsCredential
	for _, r := range append([]role{{name: anonymous}}, roles...) {
		outcomes, stoodIn, err := s.tryAs(ctx, server, r.name)
		if err != nil {
			return Grid{}, err
		}
		if stoodIn {
			standIns = append(standIns, r.name)
		}
		row := Row{Caller: r.name}
		for i, scope := range grid.Scopes {
			cell := Cell{Scope: scope, Outcome: outcomes[i], Allowed: outcomes[i] == allowed}
			cell.Expected = r.scope == scope || r.scope == "admin" || scope == "read" && (r.name != anonymous || anyoneReads)
			if cell.OK = cell.Allowed == cell.Expected; !cell.OK {
				grid.OK, wrong = false, append(wrong, r.name+" on "+scope)
			}
			row.Cells = append(row.Cells, cell)
		}
		grid.Rows = append(grid.Rows, row)
	}
	summary := []string{"Every caller gets exactly what was applied."}
	if !grid.OK {
		summary = []string{"Not as applied: " + strings.Join(wrong, ", ") + ".", "Apply again, and look for gates, locks and scopes on tools."}
	}
	if len(standIns) > 0 {
		summary = append(summary, "No password is known here for "+strings.Join(standIns, ", ")+", so a temporary user with the same scopes stood in.")
	}
	grid.Summary = sentences(summary)
	return grid, nil
}

func (s *state) tryAs(ctx context.Context, server Server, name string) (outcomes []string, stoodIn bool, err error) {
	var login Credential
	switch present, exists := s.users[name]; {
	case name == anonymous:
	case !exists:
		for range tries {
			outcomes = append(outcomes, "no user")
		}
		return outcomes, false, nil
	case s.madeUser(name) && s.record.Users[name].Published && s.you.Local:
		login = Credential{name, publishedPassword}
	default:
		login, stoodIn = Credential{name + "-check-" + strings.ToLower(rand.Text()[:6]), rand.Text()}, true
		if _, err := createUser(ctx, server, login, present.Scopes); err != nil {
			return nil, true, err
		}
		defer func() { err = errors.Join(err, deleteUser(context.WithoutCancel(ctx), server, login.Username)) }()
	}
	err = server.As(ctx, login, func(caller Caller) error {
		for _, t := range tries {
			outcome, err := t.try(ctx, caller)
			if refusal, isRefusal := errors.AsType[Refusal](err); err != nil && !isRefusal {
				return err
			} else if isRefusal && refusal.DenialStatus() == http.StatusTooManyRequests {
				return &Error{"The rate limit of " + name + " is used up, so the grid cannot be filled in.", "Check again in a minute."}
			} else if isRefusal && refusal.DenialStatus() != 0 {
				outcome = fmt.Sprint("denied ", refusal.DenialStatus())
			}
			outcomes = append(outcomes, outcome)
		}
		return nil
	})
	return outcomes, stoodIn, err
}
