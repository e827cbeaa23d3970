// Package suite proves that a server does its job, by using it: suites of steps, the CRUD test, and the walkthrough.
package suite

import (
	"slices"
	"time"

	"mcpdesk/ideconfig"
	"mcpdesk/runtime/redact"
)

// Suite is a list of steps that has been read and found sound.
type Suite struct {
	Name string
	// Server is the one that it is for. It may have none.
	Server NamedServer
	// StepServers are the others, which single steps name.
	StepServers []NamedServer

	steps, cleanup []step
	keepGoing      bool
	variables      map[string]any // those that it takes from the environment
	secrets        redact.Secrets // their values, where they are named like one
}

// NamedServer is a server as a suite names it: by its entry's Name, or else written out as an Entry.
type NamedServer struct {
	Name  string
	Entry *ideconfig.Entry
}

// NeedsServer reports whether any step has no server of its own.
func (s *Suite) NeedsServer() bool {
	return slices.ContainsFunc(slices.Concat(s.steps, s.cleanup), func(each step) bool { return each.server == 0 })
}

// The kinds of step.
const (
	callTool     = "tool"
	readResource = "resource"
	getPrompt    = "prompt"
	ping         = "ping"
)

// step is one request, and what must come of it. Its values are JSON, with variables yet to be filled in.
type step struct {
	name, kind, subject string
	line                int
	server              int // 0 for the suite's own, or else its place in StepServers, from 1
	isCleanup           bool
	arguments, answer   map[string]any
	timeout             time.Duration
	wantsError          bool
	errorText           string
	expect              []expectation
	capture             []capture
	says                string // the detail of a pass
	skipReason          string // why it is not to run
}

type expectation struct {
	path      path
	operator  string
	value     any
	predicate func(actual any) bool // in place of an operator that a file could name
}

type capture struct {
	name     string
	path     path
	optional bool
}

// DefaultTimeout is how long a step may take, unless its suite says.
const DefaultTimeout = 30 * time.Second
