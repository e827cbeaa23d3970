//go:build linux

package e2e

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestSignInCallExpireRefreshRevokeAndSignInAgain(t *testing.T) {
	t.Parallel()
	p := newProtectedServer(t)
	p.wantFailure("mcpdesk login "+p.url, "call", p.url, "whoami")
	wantIn(t, p.run("diagnose", "--url", p.url, "--strict"), "It offers S256")

	early := p.startEditor()
	wantIn(t, early.ask(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`), "mcpdesk login")
	if len(p.tabs()) > 0 {
		t.Error("a server that the user has never signed in to has opened a tab")
	}
	p.steer("lifetime/2")
	p.login()
	wantIn(t, early.next()+early.next()+early.next(), "notifications/tools/list_changed")
	p.steer("lifetime/3600")
	time.Sleep(2 * time.Second) // the token runs out by itself
	wantIn(t, early.ask(whoamiLine), "you are tester")
	if seen := p.steer("seen"); seen.Refreshes == 0 || !slices.Contains(seen.Clients, "test-editor") {
		t.Errorf("want a refresh, and the editor's own handshake: %+v", seen)
	}

	p.write(".cursor/mcp.json", "{}")
	p.run("register", "--name", "notes", "--url", p.url)
	wantIn(t, p.read(".cursor/mcp.json"), `"connect"`)
	p.write("suite.yaml", "server: notes\nsteps:\n  - tool: whoami\n")
	for command, want := range map[string]string{
		"call notes whoami": "you are tester", "tools notes": "whoami", "test suite.yaml": "1 passed", "diagnose notes": "with 1 tool",
	} {
		p.steer("expire")
		wantIn(t, p.run(strings.Fields(command)...), want)
	}

	p.steer("revoke")
	p.wantFailure("expired, or was revoked", "call", "notes", "whoami")
	wantIn(t, p.run("diagnose", "notes"), "sign-in-expired")
	wantIn(t, p.run("servers"), "sign-in-expired")
	p.login()
	wantIn(t, early.ask(whoamiLine), "you are tester")
	if grid := p.run("servers"); strings.Contains(grid, "sign-in-") {
		t.Errorf("the warning outlasts the sign-in:\n%s", grid)
	}

	early.ending()
	p.wantTokensOnlyIn("sign-ins")
	wantIn(t, p.run("logout", "notes", "--json"), "revoked")
	p.wantFailure("asks you to sign in", "call", "notes", "whoami")
	p.wantTokensOnlyIn("nowhere")
}

func (p *protectedServer) wantTokensOnlyIn(folder string) {
	tokens := p.steer("seen").Tokens
	check(p.t, filepath.WalkDir(p.home, func(path string, file fs.DirEntry, err error) error {
		text, _ := os.ReadFile(path) // a folder has none
		if !slices.ContainsFunc(tokens, func(token string) bool { return strings.Contains(string(text), token) }) {
			return err
		}
		if info := must[fs.FileInfo](p.t)(file.Info()); filepath.Base(filepath.Dir(path)) != folder || info.Mode().Perm() != 0o600 {
			p.t.Errorf("%s has a token, and the mode %s", path, info.Mode())
		}
		return err
	}))
}

func TestEightEditorsRefreshOneAtATimeAndALostGrantPromptsOnce(t *testing.T) {
	t.Parallel()
	p := newProtectedServer(t)
	p.login()
	editors := make([]*talker, 8)
	for i := range editors {
		editors[i] = p.startEditor()
	}
	// killMidRefresh ends one editor's child while it holds the lock, and while all the others wait for that.
	killMidRefresh := func(victim int, when, othersGet string) {
		held := p.steer("hold/" + when).Held
		fmt.Fprintln(editors[victim].input, whoamiLine)
		eventually(t, "the refresh", func() bool { return p.steer("seen").Held > held })
		process := editors[victim].Process
		time.AfterFunc(100*time.Millisecond, func() { _ = process.Kill() })
		wantAllToAnswer(t, slices.Delete(slices.Clone(editors), victim, victim+1), othersGet)
	}
	for expiry := range 10 {
		p.steer("expire")
		if victim := expiry % len(editors); expiry%3 == 1 {
			killMidRefresh(victim, "before", "you are tester")
			editors[victim] = p.startEditor()
		}
		wantAllToAnswer(t, editors, "you are tester")
	}
	if seen := p.steer("expire"); seen.Refreshes != 10 || seen.Overlaps > 0 || seen.Reuses > 0 || len(p.tabs()) != 1 {
		t.Errorf("want ten refreshes, each by itself, and no new tab: %+v, %d tabs", seen, len(p.tabs()))
	}

	killMidRefresh(0, "after", "mcpdesk login") // the new refresh token dies with that process
	survivors := editors[1:]
	wantAllToAnswer(t, survivors, "mcpdesk login")
	p.signInAtNextTab()
	wantAllToAnswer(t, survivors, "you are tester")
	if seen := p.steer("seen"); seen.Reuses != 1 || len(p.tabs()) != 2 {
		t.Errorf("want the lost token to be tried once, and one more tab: %+v, %d tabs", seen, len(p.tabs()))
	}
}

func TestARealClientSharesOurSignIn(t *testing.T) {
	t.Parallel()
	if !isolated(t) { // it would call home
		return
	}
	p := newProtectedServer(t)
	p.login()
	p.lend("node", "sh")
	p.write("work/README", "")
	p.run("register", "--editor", "opencode", "--name", "notes", "--url", p.url)
	p.steer("expire")

	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	client := exec.CommandContext(ctx, fromNPM(t, opencodeProgram), "mcp", "list")
	client.Env = slices.Concat(p.env, []string{"OPENCODE_DISABLE_MODELS_FETCH=1", "NO_COLOR=1"})
	client.Dir, client.WaitDelay = p.path("work"), time.Second
	output, err := client.CombinedOutput()
	if seen := p.steer("seen"); err != nil || !strings.Contains(string(output), "connected") || !slices.Contains(seen.Clients, "opencode") {
		t.Errorf("%v, and the server has seen %v:\n%s", err, seen.Clients, output)
	}
}
