package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"mcpdesk/server/auth"
	"mcpdesk/server/desk"
	"mcpdesk/server/internal/settings"
)

type (
	visitKey  struct{}
	accessKey struct{}
)

// WithVisit tells the Service who is calling. It is asked anew for each call, as a stdio client's key may change.
func WithVisit(ctx context.Context, visit func() auth.Visit) context.Context {
	return context.WithValue(ctx, visitKey{}, visit)
}

// VisitOf returns what WithVisit was told. Without that, the caller is a stranger.
func VisitOf(ctx context.Context) auth.Visit {
	if visit, ok := ctx.Value(visitKey{}).(func() auth.Visit); ok {
		return visit()
	}
	return auth.Visit{}
}

// access is who is calling, and the state that their call is judged by.
type access struct {
	caller auth.Caller
	state  *settings.State
}

// accessOf is for the handlers that attend runs.
func accessOf(ctx context.Context) access { return ctx.Value(accessKey{}).(access) }

func (s *Service) identify(ctx context.Context) (a access, err error) {
	if a.state, err = s.settings.Current(ctx); err == nil {
		a.caller, err = s.gate.Identify(ctx, VisitOf(ctx), s.ownAccounts(), a.state.Accounts)
	}
	return a, err
}

// AuthMode is the mode that held for the latest call.
func (s *Service) AuthMode() auth.Mode { return s.settings.Last().AuthMode }

// operation is anything that a caller asks for: a tool call, a resource, a prompt, a completion or a page.
type operation struct {
	name      string
	rule      func(*settings.Settings) auth.Rule // nil if not even a wrong credential bars it
	arguments json.RawMessage
	free      bool // it takes nothing from the rate limit
	writes    bool
	audited   bool
	polled    bool // the caller asks that it leave no record; granted to an admin who reads
}

// attend is the one way in. It checks the caller, runs the work and records the outcome.
// Its errors are fit for the caller to read: each is a *desk.Refusal, or wraps one.
func attend[T any](ctx context.Context, s *Service, op operation, work func(context.Context) (T, error)) (T, error) {
	s.running.Add(1)
	defer s.running.Add(-1)
	began := time.Now()
	var a access
	result, err := guarded(func() (none T, err error) {
		if a, err = s.identify(ctx); err == nil {
			err = s.admit(ctx, a, op)
		}
		if err != nil {
			return none, err
		}
		return work(context.WithValue(ctx, accessKey{}, a))
	})
	err = s.readable(ctx, op.name, err)
	s.log.DebugContext(ctx, "call", "name", op.name, "ok", err == nil)
	if op.writes && err == nil {
		s.catchUp(ctx)
	}
	if unrecorded := op.polled && !op.writes && a.caller.Holds(auth.Admin); !unrecorded {
		s.record(ctx, a, op, began, result, err)
	}
	return result, err
}

func (s *Service) admit(ctx context.Context, a access, op operation) error {
	if op.rule == nil {
		return nil
	}
	if !op.free {
		if _, err := s.gate.Spend(ctx, a.caller, a.state.RateLimit, 1); err != nil {
			return err
		}
	}
	return s.gate.Check(a.caller, op.rule(&a.state.Settings))
}

// admitted asks the gate alone, and returns why it refuses, or nil.
func (s *Service) admitted(ctx context.Context, op operation) *Failure {
	if _, err := attend(ctx, s, op, func(context.Context) (any, error) { return nil, nil }); err != nil {
		return new(failureOf(err))
	}
	return nil
}

// anyone is the rule that only a wrong credential fails.
func anyone(*settings.Settings) auth.Rule { return auth.Rule{} }

// needsAdmin is the rule for what only an admin may do, in every mode.
func needsAdmin(name string) auth.Rule {
	return auth.Rule{Name: name, Scope: auth.Admin, Credential: true}
}

// asTool makes something else follow a tool's rule, so that no setting has a way around it.
func asTool(name string) func(*settings.Settings) auth.Rule {
	return func(current *settings.Settings) auth.Rule {
		return current.Rule(settings.Tool{Name: name, Scope: auth.Read})
	}
}

// asReading is the rule for what the mode alone guards.
func asReading(name string) func(*settings.Settings) auth.Rule {
	return func(current *settings.Settings) auth.Rule {
		return auth.Rule{Name: name, Scope: auth.Read, Credential: current.AuthMode.Guards(auth.Read)}
	}
}

// guarded turns a panic into an error, so that it fails one call and not the process.
func guarded[T any](run func() (T, error)) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return run()
}

var errInternal = desk.Refuse("Try once more. If it fails again, the server's log has the cause.", "The server failed while handling this call.")

// readable passes a refusal on. The server's own faults go to the log instead.
func (s *Service) readable(ctx context.Context, operation string, err error) error {
	if _, isRefusal := errors.AsType[*desk.Refusal](err); isRefusal || err == nil {
		return err
	}
	s.log.ErrorContext(ctx, "call failed", "operation", operation, "error", err)
	return errInternal
}
