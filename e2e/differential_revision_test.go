//go:build linux

package e2e

import (
	"log"
	"os"
	"slices"
	"strings"

	"mcpdesk/runtime/wiretest"
)

// only2026Fault makes the player speak only the revision 2026-07-28. It leaves the file that LISTED names once its tools are listed.
const only2026Fault = "only-2026"

func play2026() {
	server := &wiretest.Server{Only2026: true, On: wiretest.Handlers{"tools/list": func(e wiretest.Exchange) {
		if err := os.WriteFile(os.Getenv("LISTED"), nil, 0o644); err != nil {
			log.Fatal(err)
		}
		e.Reply(wiretest.Tools)
	}}}
	server.ServeStdio(os.Stdin, os.Stdout)
}

// compareRevision2026 wants Diagnose to pass a server with no handshake just where the client lists its tools.
func (c *comparison) compareRevision2026() {
	web := &wiretest.Server{Only2026: true}
	local := c.client.commandEntry([]string{c.player(), playArgument, only2026Fault})
	local[c.client.envKey] = object{"LISTED": c.path("listed")}
	scope := c.client.scopes[0].name
	c.writeFiles(
		serverCase{name: "new-web", entries: map[string]object{scope: c.client.urlEntry(serveMock(c.t, web))}},
		serverCase{name: "new-local", entries: map[string]object{scope: local}},
	)
	c.diagnose(c.describeWitnesses("")) // so that the client is known to be finished when it has reached these
	c.take()
	output := c.client.startServers(c.recorder)
	c.awaitStragglers()
	_, err := os.Stat(c.path("listed"))
	wasListed := map[string]bool{"new-web": web.Count("tools/list") > 0, "new-local": err == nil}

	checks := c.diagnose(map[string]string{"new-web": "", "new-local": ""})
	for name, clientListed := range wasListed {
		ours := verdictOn(name, checks)
		isUnsure := slices.ContainsFunc(ours.findings, func(finding string) bool { return strings.HasPrefix(finding, "warn protocol-too-new") })
		if ours.failed == clientListed || isUnsure {
			c.t.Errorf("%s: that the client lists its tools is %t.\nWe said: %s\nIt said: %.600s", name, clientListed, ours.findings, linesWith(name, output))
		}
	}
}
