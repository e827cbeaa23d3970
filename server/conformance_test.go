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
	_, nodeErr := exec.LookPath("node")
	if _, err := os.Stat(conformanceSuite); err != nil || nodeErr != nil {
		stop := map[bool]func(...any){true: t.Fatal, false: t.Skip}[os.Getenv("CI") == "true"]
		stop("Node or the conformance suite is not installed; `make test` installs them")
	}
	for revision, scenarios := range map[string]int{"2025-11-25": 30, "2026-07-28": 37} {
		t.Run(revision, func(t *testing.T) {
			s := open(t, "http")
			mountFixtures(s.service.MCP)
			c, _ := listen(t, s, "127.0.0.1:0")
			output, err := exec.Command("node", conformanceSuite, "server", "--url", c.url+"/mcp", "--requirements", revision, "-o", t.TempDir()).CombinedOutput()
			_, summary, _ := strings.Cut(string(output), "=== SUMMARY ===")
			all, unscored, _ := strings.Cut(summary, "Not scored")
			passed, failed := strings.Count(all, "✓")-strings.Count(unscored, "✓"), strings.Count(all, "✗")-strings.Count(unscored, "✗")
			if err != nil || passed != scenarios || failed != 0 {
				t.Errorf("%d of %d passed (%v):\n%s", passed, scenarios, err, output)
			}
		})
	}
}
