package server

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

const conformanceSuite = "../testdata/node/node_modules/@modelcontextprotocol/conformance/dist/index.js"

func TestTheOfficialConformanceSuite(t *testing.T) {
	t.Parallel()
	requireConformanceSuite(t)
	for revision, scenarios := range map[string]int{"2025-11-25": 30, "2026-07-28": 37} {
		t.Run(revision, func(t *testing.T) {
			s := open(t, "http")
			mountFixtures(s.service.MCP)
			c, _ := listen(t, s, "127.0.0.1:0")
			suite := exec.Command("node", conformanceSuite, "server", "--url", c.url+"/mcp", "--requirements", revision, "-o", t.TempDir())
			output, err := suite.CombinedOutput()
			_, summary, _ := strings.Cut(string(output), "=== SUMMARY ===")
			all, unscored, _ := strings.Cut(summary, "Not scored")
			passed := strings.Count(all, "✓") - strings.Count(unscored, "✓")
			failed := strings.Count(all, "✗") - strings.Count(unscored, "✗")
			if err != nil || passed != scenarios || failed != 0 {
				t.Errorf("%d of %d passed (%v):\n%s", passed, scenarios, err, output)
			}
		})
	}
}

// requireConformanceSuite skips the test if the suite cannot run. In CI that fails it.
func requireConformanceSuite(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out the tests that need Node")
	}
	_, nodeErr := exec.LookPath("node")
	_, suiteErr := os.Stat(conformanceSuite)
	if nodeErr == nil && suiteErr == nil {
		return
	}
	const missing = "Node or the conformance suite is not installed; `make test` installs them"
	if os.Getenv("CI") == "true" {
		t.Fatal(missing)
	}
	t.Skip(missing)
}
