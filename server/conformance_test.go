package server

import (
	"os"
	"os/exec"
	"testing"
)

func TestConformance(t *testing.T) {
	t.Parallel()
	for revision := range map[string]int{"2025-11-25": 30, "2026-07-28": 37} {
		t.Run(revision, func(t *testing.T) {
			s := open(t, "http", "RATE_LIMIT_ENABLED=0")
			mountFixtures(s.mcp)
			c, _ := listen(t, s, "127.0.0.1:0")
			out,err := exec.Command("node", "../testdata/node/node_modules/@modelcontextprotocol/conformance/dist/index.js","server","--url",c.url+"/mcp","--requirements",revision,"-o","/tmp/conf/"+revision).CombinedOutput()
			os.WriteFile("/tmp/conf-"+revision, out, 0o644); t.Log(err)
		})
	}
}
