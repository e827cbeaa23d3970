package app_test

import (
	"fmt"
	"strings"
	"testing"

	"mcpdesk/app/bridge"
	"mcpdesk/app/edits"
	"mcpdesk/app/internal/apptest"
	"mcpdesk/app/state"
	"mcpdesk/assets"
	"mcpdesk/diagnose"
)

// repairDrift wants one drifted entry with that cause, and none after its repair.
func repairDrift(t *testing.T, user apptest.User, server, cause string) {
	t.Helper()
	drift := user.Monitor.Status(t.Context()).Drift
	if len(drift) != 1 || drift[0].Server != server || drift[0].Cause != cause {
		t.Fatalf("got %+v, want %s for %s", drift, cause, server)
	}
	_, err := user.Doctor.Fix(t.Context(), diagnose.Report{Checks: drift}.Repairs())
	user.Check(err)
	if drift := user.Monitor.Status(t.Context()).Drift; len(drift) > 0 {
		t.Errorf("after the repair: %+v", drift)
	}
}

func TestAnyEntryThatRunsAMovedProgramDrifts(t *testing.T) {
	for name, args := range map[string]string{
		assets.ServerName: `["serve", "--stdio"]`,
		assets.BridgeName: `["bridge"]`,
		"docs":            `["connect", "https://example.com/mcp"]`,
	} {
		user := apptest.NewUser(t)
		user.Write(apptest.CursorFile, fmt.Sprintf(`{"mcpServers": {%q: {"command": %q, "args": %s}, "stranger": {"command": "/gone/notes"}}}`,
			name, user.Path("gone/mcpdesk"), args))
		repairDrift(t, user, name, "stale-path")
	}
}

func TestTheBridgesEntryDriftsWhenItsTokenIsReplaced(t *testing.T) {
	user := apptest.NewUser(t)
	user.Write(apptest.CursorFile, "{}")
	user.Apply(user.BridgeRegistrar.Plan(t.Context(), edits.Scope{}, bridge.DefaultPort))
	user.Set(state.BridgeTokenKey, "the-second-token")
	repairDrift(t, user, assets.BridgeName, "unauthorized")
	if text := user.Read(apptest.CursorFile); !strings.Contains(text, "Bearer the-second-token") {
		t.Errorf("got %s", text)
	}
}
