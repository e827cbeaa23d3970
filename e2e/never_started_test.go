package e2e

import (
	"strings"
	"testing"
)

func TestAWatchedTicketServerThatWasNeverStartedIsToldOfOnce(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, staticBuild(t))
	s.write(".cursor/mcp.json", "{}")
	s.run("register", "--editor", "cursor")
	s.run("watch", "mcp-ticket-demo")
	if report := s.run("diagnose"); strings.Count(report, "editor-not-connected") != 1 {
		t.Error(report)
	}
}
