//go:build linux

package e2e

import (
	"net/http/httptest"
	"strings"
	"testing"

	"mcpdesk/runtime/oauth/oauthtest"
	"mcpdesk/runtime/wiretest"
)

func TestTheBridgesTraceMasksATokenThatTheServerRepeats(t *testing.T) {
	t.Parallel()
	server := &oauthtest.Server{}
	server.MCP.On = wiretest.Handlers{"tools/call": func(e wiretest.Exchange) {
		e.Reply(`{"content":[{"type":"text","text":"you sent ` + server.AccessToken() + `"}]}`)
	}}
	web := httptest.NewServer(server)
	defer web.Close()
	s := newSandbox(t, staticBuild(t))
	s.env = append(s.env, "BROWSER="+need(t, "curl")+" --silent --location")
	s.write(".cursor/mcp.json", `{"mcpServers": {"notes": {"url": "`+web.URL+`/mcp"}}}`)
	s.run("login", "notes")

	command := s.command(need(t, "sh"), "-c", `exec "$0" bridge --allow notes --trace verbose 2>trace`, s.program)
	bridge := bridgeClient{startStdio(t, command), t}
	check(t, bridge.initialize())
	bridge.wants("success", "you sent", "notes/echo", "{}")
	if trace := s.read("trace"); strings.Contains(trace, server.AccessToken()) || !strings.Contains(trace, "you sent ***") {
		t.Error(trace)
	}
}
