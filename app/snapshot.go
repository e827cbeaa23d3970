package app

import (
	"cmp"
	"context"
	"slices"
	"time"

	"mcpdesk/app/bridge"
	"mcpdesk/app/edits"
	"mcpdesk/app/servers/grid"
	"mcpdesk/app/servers/sets"
	"mcpdesk/app/state"
	"mcpdesk/app/tickets"
	"mcpdesk/app/tickets/prompts"
	"mcpdesk/assets"
	"mcpdesk/diagnose"
	"mcpdesk/diagnose/ticket"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/container"
	"mcpdesk/runtime/oauth"
	"mcpdesk/runtime/ticketapi"
)

// ProbeNone is a Snapshot's Probe when there is nothing to talk to.
const ProbeNone = "none"

// Snapshot is how things stand at one moment.
type Snapshot struct {
	Server    ticketapi.Status `json:"server"`
	Container container.Status `json:"container,omitzero"`
	// Probe is the address that the app talks to, or "stdio" for a child process, or "none" while a remote target has no URL.
	Probe    string                 `json:"probe"`
	Editors  []tickets.EditorStatus `json:"editors"`
	LastEdit string                 `json:"last_edit,omitempty"`
	// AuthMode is empty unless the server was asked.
	AuthMode string `json:"auth_mode,omitempty"`
	// Problem says why the app's own files cannot be read.
	Problem string `json:"problem,omitempty"`

	// Drift is the entries that need MCP Desk and have stopped being right, each with its repair where there is one.
	Drift []diagnose.Check `json:"drift,omitempty"`

	// Grid, Sets, History, Providers and SignIns are filled in only by Watch.
	Grid      grid.Grid        `json:"-"`
	Sets      []sets.Set       `json:"-"`
	History   edits.History    `json:"-"`
	Providers bridge.Providers `json:"-"`
	SignIns   []oauth.Status   `json:"-"`
	Settings  state.Settings   `json:"-"`
	Prompts   []assets.Prompt  `json:"-"`
	// FilesRevision changes whenever an editor's file does, also in a part that the Grid does not show. Only Watch sets it.
	FilesRevision int `json:"-"`
	// StoreWritten changes whenever any process writes to the shared store.
	StoreWritten time.Time `json:"-"`
}

// NeedsAttention reports whether anything is amiss that can be seen without a diagnosis.
func (s Snapshot) NeedsAttention() bool {
	serverIsUnwell := s.Server.Problem != "" || s.Container.State == ticketapi.Unhealthy
	editorIsUnwell := slices.ContainsFunc(s.Editors, func(editor tickets.EditorStatus) bool { return editor.Problem != "" })
	anotherServerIsUnwell := slices.ContainsFunc(s.Grid.Problems(), func(problem grid.Problem) bool {
		return problem.Status == diagnose.Fail || problem.Cause == diagnose.ToolsChanged || oauth.WaitsForUser(problem.Cause)
	})
	return s.Problem != "" || len(s.Drift) > 0 || serverIsUnwell || editorIsUnwell || anotherServerIsUnwell
}

// Monitor takes snapshots. It launches no entry and writes nothing.
type Monitor struct {
	Setups     tickets.SetupReader
	DriftJudge *tickets.DriftJudge
	Files      *edits.Files
	History    ideconfig.History
	Prompts    prompts.Library
}

// sighting is what a snapshot is made from.
type sighting struct {
	setup    tickets.Setup
	setupErr error
	configs  []ideconfig.Config
	facts    tickets.ServerFacts
}

// Status takes one snapshot, for which it asks the engine and the ticket server.
func (m Monitor) Status(ctx context.Context) Snapshot {
	setup, setupErr := m.Setups.ReadAskingEngine(ctx)
	facts, _ := m.Setups.AskServer(ctx, setup) // a diagnosis says why a server does not answer
	return m.snapshotOf(ctx, sighting{setup: setup, setupErr: setupErr, configs: m.Files.All(setup.Settings.Project), facts: facts})
}

func (m Monitor) snapshotOf(ctx context.Context, seen sighting) Snapshot {
	setup := seen.setup
	allPrompts, promptsErr := m.Prompts.All()
	snapshot := Snapshot{
		Server:    setup.Native,
		Container: setup.Container,
		Probe:     describeProbe(setup.Probe),
		Editors:   setup.EditorStatuses(m.Setups.Home.Host, seen.configs, seen.facts),
		LastEdit:  m.History.Last(),
		AuthMode:  seen.facts.AuthMode,
		Settings:  setup.Settings,
		Prompts:   allPrompts,
	}
	snapshot.Settings.AuthMode = seen.facts.AuthMode
	// With any other credential, reading the store again by ourselves would use up a key's rate limit.
	if setup.Probe.Place == ticket.Local && setup.Probe.Uncounted.Polling {
		snapshot.StoreWritten = m.Setups.StoreWritten()
	}
	if err := cmp.Or(seen.setupErr, promptsErr); err != nil {
		snapshot.Problem = err.Error()
		return snapshot // the default settings are no measure of the entries
	}
	snapshot.Drift = m.drift(ctx, seen)
	return snapshot
}

func describeProbe(probe tickets.Probe) string {
	if probe.BaseURL == "" {
		return ProbeNone
	}
	return cmp.Or(probe.AsEditor.URL, tickets.ModeStdio)
}

func (m Monitor) drift(ctx context.Context, seen sighting) []diagnose.Check {
	survey := diagnose.Survey{
		Host:    m.Setups.Home.Host,
		Configs: seen.configs,
		Program: m.Setups.Program.Command(),
		Rules:   []func(ideconfig.Entry) *diagnose.Check{bridge.DriftRule(seen.setup.Settings)},
	}
	status := m.DriftJudge.Status(ctx, seen.setup, seen.configs, seen.facts)
	return diagnose.Drift(status.AddTo(survey))
}
