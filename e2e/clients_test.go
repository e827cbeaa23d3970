//go:build linux

package e2e

import (
	"context"
	"os"
	"os/exec"
	"testing"
	"time"
)

func TestTheTypeScriptSDKOverEveryTransport(t *testing.T) {
	t.Parallel()
	node := need(t, "node")
	if _, err := os.Stat("testdata/node/node_modules"); err != nil {
		missing(t, "the TypeScript SDK is not installed; `make test` installs it")
	}
	for _, way := range []string{"stdio", "http", "sse", "connect"} {
		t.Run(way, func(t *testing.T) {
			s := newSandbox(t, staticBuild(t))
			s.run("start")
			url := "http://127.0.0.1:" + s.port
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			argsByWay := map[string][]string{
				"stdio":   {"stdio", s.program, "serve"},
				"http":    {"http", url + "/mcp"},
				"sse":     {"sse", url + "/sse"},
				"connect": {"stdio", s.program, "connect", url + "/mcp"},
			}
			client := exec.CommandContext(ctx, node, append([]string{"testdata/node/client.js"}, argsByWay[way]...)...)
			client.Env = s.env
			if output, err := client.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}
