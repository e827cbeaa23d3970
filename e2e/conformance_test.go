//go:build linux

package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var listedScenario = regexp.MustCompile(`(?m)^  - (\S+)$`)

// timedScenario measures a pause to within a fifth of a second, so it runs alone, and again if the machine was busy.
const timedScenario = "sse-retry"

func TestTheConformanceSuitesClientScenarios(t *testing.T) {
	suite := fromNPM(t, "@modelcontextprotocol/conformance/dist/index.js")
	s := newSandbox(t, staticBuild(t))
	s.lend("node", "sh", "curl")
	s.env = append(s.env, "MCPDESK="+s.program)
	driver := "node " + must[string](t)(filepath.Abs("testdata/node/conformance-client.js"))
	conformance := func(args ...string) (string, error) {
		output, err := s.command(need(t, "node"), append([]string{suite}, args...)...).CombinedOutput()
		return string(output), err
	}

	for revision, wantSignIns := range map[string]int{"2026-07-28": 25, "2025-11-25": 14} {
		list := must[string](t)(conformance("list", "--requirements", revision))
		_, list, _ = strings.Cut(list, "Client scenarios")
		list, _, _ = strings.Cut(list, "never scored")
		if got := strings.Count(list, "- auth/"); got != wantSignIns {
			t.Errorf("%s requires %d scenarios of sign-in, and not %d", revision, got, wantSignIns)
		}
		output, _ := conformance("client", "--command", driver, "--requirements", revision) // each scenario is judged below
		_, summary, _ := strings.Cut(output, "SUITE SUMMARY")
		for _, required := range listedScenario.FindAllStringSubmatch(list, -1) {
			if name := required[1]; name != timedScenario && !strings.Contains(summary, "✓ "+name+":") {
				details, _ := conformance("client", "--command", driver, "--scenario", name, "--spec-version", revision)
				t.Errorf("%s fails in %s. Run again, it gives:\n%s", name, revision, details)
			}
		}
	}

	output, err := conformance("client", "--command", driver, "--scenario", timedScenario)
	for retries := 0; err != nil && retries < 2; retries++ {
		output, err = conformance("client", "--command", driver, "--scenario", timedScenario)
	}
	if err != nil {
		t.Errorf("%s fails:\n%s", timedScenario, output)
	}
}
