// Package suite proves that a server does its job, by using it: suites of steps, the CRUD test, and the walkthrough.
package suite

import (
	"time"

	"mcpdesk/ideconfig"
	"mcpdesk/runtime/redact"
)

// Suite is a list of steps that has been read and found sound.
type Suite struct {
	Name string
	// ServerName is the entry that it is for, or else Server is. It may have neither.
	ServerName string
	Server     *ideconfig.Entry

	steps, cleanup []step
	keepGoing      bool
	variables      map[string]any // those that it takes from the environment
	secrets        redact.Secrets // their values, where they are named like one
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
