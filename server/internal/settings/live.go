package settings

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"mcpdesk/server/auth"
	"mcpdesk/server/events"
)

// State is all that decides a call. It is shared, and never changed once read.
type State struct {
	Revision int64 // rises with every change to the rest
	Document
	Accounts  auth.Accounts
	HasTimers bool // one has something to announce
	// Rules differs between two states exactly when a tool's rule may.
	Rules string

	forced []events.Kind // by this process's variable
}

// Shows reports whether this process's listeners may hear an event.
func (s *State) Shows(event events.Event) bool {
	return event.Announced || slices.Contains(s.forced, event.Kind)
}

// Store keeps the State.
type Store interface {
	Revision(ctx context.Context) (int64, error)
	State(ctx context.Context) (State, error)
}

// Live is one process's copy of the State. It asks the store on every use, so a change made by
// another process holds from the next call on.
type Live struct {
	store     Store
	variables Patch
	onLoad    func(*State)

	loading sync.Mutex
	atStart Updates
	current atomic.Pointer[State]
}

// NewLive returns a copy that starts with the values of variables, and calls onLoad with each new State.
func NewLive(store Store, variables Patch, onLoad func(*State)) *Live {
	return &Live{store: store, variables: variables, onLoad: onLoad}
}

// Last is the State that Current last returned, without a look at the store.
func (l *Live) Last() *State { return l.current.Load() }

// Current returns the State as it is now.
func (l *Live) Current(ctx context.Context) (*State, error) {
	revision, err := l.store.Revision(ctx)
	if err != nil {
		return nil, err
	}
	if last := l.Last(); last != nil && last.Revision >= revision {
		return last, nil
	}
	l.loading.Lock()
	defer l.loading.Unlock()
	last := l.Last()
	if last != nil && last.Revision >= revision {
		return last, nil
	}
	state, err := l.store.State(ctx)
	if err != nil {
		return nil, err
	}
	if last == nil {
		l.atStart = state.Updates
	}
	held := l.variablesInForce(state.Updates)
	if err := state.Apply(held, nil); err != nil {
		return nil, err
	}
	state.forced = held.Events
	state.Rules = fmt.Sprint(state.AuthMode, state.ToolGates, state.ToolAuthOverrides, state.ToolScopeOverrides)
	l.current.Store(&state)
	l.onLoad(&state)
	return &state, nil
}

// variablesInForce leaves out each variable whose setting has been changed since this process started.
func (l *Live) variablesInForce(now Updates) Patch {
	var patch Patch
	if now.AuthMode == l.atStart.AuthMode {
		patch.AuthMode = l.variables.AuthMode
	}
	if now.Events == l.atStart.Events {
		patch.Events = l.variables.Events
	}
	if now.RateEnabled == l.atStart.RateEnabled {
		patch.RateLimit.Enabled = l.variables.RateLimit.Enabled
	}
	if now.RateLimit == l.atStart.RateLimit {
		patch.RateLimit.Limit = l.variables.RateLimit.Limit
	}
	if now.RateWindow == l.atStart.RateWindow {
		patch.RateLimit.WindowMs = l.variables.RateLimit.WindowMs
	}
	return patch
}
