//go:build linux

package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// protectedServer is an MCP server behind oidc-provider, with a user who has a browser.
type protectedServer struct {
	*sandbox
	origin, url string
	browser     *browser
	tabsUsed    int
}

// serverSight is what the two servers have seen.
type serverSight struct {
	Refreshes, Overlaps, Reuses, Revocations, Held int
	Clients, Tokens                                []string
}

func newProtectedServer(t *testing.T) *protectedServer {
	fromNPM(t, "oidc-provider")
	p := &protectedServer{sandbox: newSandbox(t, staticBuild(t)), browser: newBrowser(t, "")}
	p.browser.tolerant = true
	server := p.command(need(t, "node"), must[string](t)(filepath.Abs("testdata/node/protected-server.js")))
	output := must[io.ReadCloser](t)(server.StdoutPipe())
	check(t, server.Start())
	t.Cleanup(func() { killAndWait(server) })
	for lines := bufio.NewScanner(output); !strings.HasPrefix(p.origin, "http") && lines.Scan(); {
		p.origin = lines.Text()
	}
	p.url = p.origin + "/mcp"

	p.write("browser", "#!/bin/sh\necho \"$1\" >> "+p.path("tabs")+"\n")
	check(t, os.Chmod(p.path("browser"), 0o755))
	p.env = append(p.env, "BROWSER="+p.path("browser"))
	t.Cleanup(func() { p.try("logout", p.url) }) // which ends a sign-in that still waits
	return p
}

func (p *protectedServer) steer(command string) (seen serverSight) {
	response, err := http.Get(p.origin + "/test/" + command)
	check(p.t, err)
	defer response.Body.Close()
	check(p.t, json.NewDecoder(response.Body).Decode(&seen))
	return seen
}

func (p *protectedServer) tabs() []string { return strings.Fields(p.read("tabs")) }

// signInAtNextTab does what a person does in the tab that MCP Desk has opened.
func (p *protectedServer) signInAtNextTab() {
	p.t.Helper()
	eventually(p.t, "a tab", func() bool { return len(p.tabs()) > p.tabsUsed })
	p.browser.open(p.tabs()[p.tabsUsed])
	if p.tabsUsed++; p.tabsUsed == 1 { // after that the browser has a session
		p.browser.fill("[name=login]", "tester")
		p.browser.fill("[name=password]", "any")
		p.browser.click("[type=submit]")
	}
	p.browser.await("h1", "Authorize")
	p.browser.click("[type=submit]")
	p.browser.await("p", "You can close this tab")
	eventually(p.t, "the sign-in", func() bool { return strings.Contains(p.run("login"), "Signed in") })
}

func (p *protectedServer) login() {
	p.t.Helper()
	login := p.command(p.program, "login", p.url)
	check(p.t, login.Start())
	p.signInAtNextTab()
	check(p.t, login.Wait())
}

const (
	handshakeLine = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},` +
		`"clientInfo":{"name":"test-editor","version":"1"}}}`
	whoamiLine = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"whoami","arguments":{}}}`
)

func (p *protectedServer) startEditor() *talker {
	editor := startTalker(p.t, p.command(p.program, "connect", p.url, "--server", "notes", "--editor", "cursor"))
	wantIn(p.t, editor.ask(handshakeLine), `"result"`)
	fmt.Fprintln(editor.input, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return editor
}

func wantAllToAnswer(t *testing.T, editors []*talker, part string) {
	var calls sync.WaitGroup
	for _, editor := range editors {
		calls.Go(func() { wantIn(t, editor.ask(whoamiLine), part) })
	}
	calls.Wait()
}
