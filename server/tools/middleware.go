package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync/atomic"
	"time"

	"mcpdesk/runtime/wait"
	"mcpdesk/server/auth"
	"mcpdesk/server/desk"
	"mcpdesk/server/internal/settings"
)

// Middleware stands before every operation. It identifies the caller, applies the rate limit and the
// operation's rule, and records the outcome.
type Middleware struct {
	gate        *auth.Gate
	settings    *settings.Live
	ownAccounts func() auth.Accounts
	recorder    recorder
	afterWrite  func(context.Context)
	log         *slog.Logger

	running atomic.Int64 // the number of operations in progress
}

// operation is anything that a caller asks for: a tool call, a resource, a prompt, a completion or a page.
type operation struct {
	name      string
	rule      ruleFunc // nil lets every caller through, even one with a wrong credential
	arguments json.RawMessage
	unmetered bool // it takes nothing from the rate limit
	writes    bool
	audited   bool
	polled    bool // the caller asks that it leave no record, which only an admin's reads are granted
}

// handle runs work behind the middleware. Every operation goes through it.
// Its errors are fit for the caller to read: each is a *desk.Refusal, or wraps one.
func handle[T any](ctx context.Context, m *Middleware, op operation, work func(context.Context) (T, error)) (T, error) {
	m.running.Add(1)
	defer m.running.Add(-1)
	began := time.Now()

	var (
		who    access
		result T
	)
	err := recovered(func() (err error) {
		who, err = m.identify(ctx)
		if err != nil {
			return err
		}
		if err := m.authorize(ctx, who, op); err != nil {
			return err
		}
		result, err = work(withAccess(ctx, who))
		return err
	})
	err = m.publicError(ctx, op.name, err)

	m.log.DebugContext(ctx, "call", "name", op.name, "ok", err == nil)
	if op.writes && err == nil {
		m.afterWrite(ctx)
	}
	isAdminsPoll := op.polled && !op.writes && who.caller.Holds(auth.Admin)
	if !isAdminsPoll {
		m.recorder.record(ctx, who, op, began, result, err)
	}
	return result, err
}

func (m *Middleware) callTool(ctx context.Context, t *tool, op operation) (any, error) {
	return handle(ctx, m, op, func(ctx context.Context) (any, error) {
		return t.run(ctx, op.arguments)
	})
}

// check handles an operation that has no work of its own, and returns why it is refused, or nil.
func (m *Middleware) check(ctx context.Context, op operation) *Failure {
	_, err := handle(ctx, m, op, func(context.Context) (any, error) { return nil, nil })
	if err != nil {
		return new(failureOf(err))
	}
	return nil
}

func (m *Middleware) identify(ctx context.Context) (access, error) {
	state, err := m.settings.Current(ctx)
	if err != nil {
		return access{}, err
	}
	caller, err := m.gate.Identify(ctx, RequestInfoOf(ctx), m.ownAccounts(), state.Accounts)
	return access{caller: caller, state: state}, err
}

func (m *Middleware) authorize(ctx context.Context, who access, op operation) error {
	if op.rule == nil {
		return nil
	}
	if !op.unmetered {
		if _, err := m.gate.Spend(ctx, who.caller, who.state.RateLimit, 1); err != nil {
			return err
		}
	}
	return m.gate.Check(who.caller, op.rule(&who.state.Settings))
}

// recheck applies a rule to the caller of a stream that is already open. It is quick, and leaves no record.
func (m *Middleware) recheck(ctx context.Context, state *settings.State, rule ruleFunc) (auth.Caller, *auth.Denial) {
	caller := m.gate.Recognise(RequestInfoOf(ctx), m.ownAccounts(), state.Accounts)
	denial, _ := errors.AsType[*auth.Denial](m.gate.Check(caller, rule(&state.Settings)))
	return caller, denial
}

// AuthMode is the mode that held for the latest call.
func (m *Middleware) AuthMode() auth.Mode { return m.settings.Last().AuthMode }

// AdmitSSE returns why legacy SSE is not served, or nil.
func (m *Middleware) AdmitSSE(ctx context.Context) *Failure {
	state, err := m.settings.Current(ctx)
	if err == nil && !state.Protocols.SSE {
		err = desk.Refuse("Use /mcp, or ask an admin to switch protocols.sse on.", "Legacy SSE is switched off.")
	}
	failure := m.Explain(ctx, "sse", err)
	if failure != nil {
		failure.Status = auth.SwitchedOff
	}
	return failure
}

// AdmitStream returns why the caller may not open a stream that carries only notifications, or nil.
func (m *Middleware) AdmitStream(ctx context.Context) *Failure {
	return m.check(ctx, operation{name: "stream", unmetered: true, rule: streamRule})
}

// Drain waits until no operation is running, or ctx ends.
func (m *Middleware) Drain(ctx context.Context) {
	wait.Until(ctx, 10*time.Millisecond, func() bool { return m.running.Load() == 0 })
}

// Explain gives the Failure that a caller may read for any error, or nil for none.
func (m *Middleware) Explain(ctx context.Context, operation string, err error) *Failure {
	if err == nil {
		return nil
	}
	return new(failureOf(m.publicError(ctx, operation, err)))
}

var errInternal = desk.Refuse(
	"Try once more. If it fails again, the server's log has the cause.",
	"The server failed while handling this call.",
)

// publicError passes a refusal on. Any other error goes to the log, and errInternal takes its place.
func (m *Middleware) publicError(ctx context.Context, operation string, err error) error {
	if err == nil || errors.As(err, new(*desk.Refusal)) {
		return err
	}
	m.log.ErrorContext(ctx, "call failed", "operation", operation, "error", err)
	return errInternal
}

// recovered turns a panic into an error, so that it fails one call and not the process.
func recovered(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return run()
}
