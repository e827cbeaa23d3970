//go:build linux

package e2e

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const (
	readTickets  = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"run_query","arguments":{"schema":"tickets"}}}`
	closeATicket = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"close_ticket","arguments":{"ticket_id":"TCK-1001"}}}`
)

// anotherAccount is a user id that is not the test's own.
func anotherAccount(t testing.TB) *syscall.Credential {
	t.Helper()
	if os.Geteuid() != 0 {
		missing(t, "acting as another account needs root")
	}
	return &syscall.Credential{Uid: 4242, Gid: 4242}
}

// curlAs returns the answer with its headers. A nil account is the test's own.
func curlAs(t testing.TB, account *syscall.Credential, args ...string) string {
	t.Helper()
	curl := exec.Command(need(t, "curl"), append([]string{"--silent", "--include"}, args...)...)
	curl.Env, curl.SysProcAttr = []string{}, &syscall.SysProcAttr{Credential: account}
	return string(must[[]byte](t)(curl.Output()))
}

func postAs(t testing.TB, account *syscall.Credential, baseURL, message string, args ...string) string {
	t.Helper()
	return curlAs(t, account, append(args, baseURL+"/mcp", "--header", "Content-Type: application/json", "--data", message)...)
}

// wantClosedTo tries what an account with no credential of its own could do.
func wantClosedTo(t testing.TB, account *syscall.Credential, baseURL string) {
	t.Helper()
	wantIn(t, postAs(t, account, baseURL, readTickets), "this server is private")
	wantIn(t, postAs(t, account, baseURL, closeATicket), "this server is private")
	wantIn(t, postAs(t, account, baseURL, readTickets, "--user", "demo:demo"), "published in the manual")
	wantIn(t, curlAs(t, account, baseURL+"/sign-in", "--data", "username=demo&password=demo"), "HTTP/1.1 401")
	for _, path := range []string{"/test", "/tools", "/admin", "/mcp"} {
		wantIn(t, curlAs(t, account, baseURL+path), "HTTP/1.1 401")
	}
	if health := curlAs(t, account, baseURL+"/health?format=json"); !strings.Contains(health, `"ok":true`) || strings.Contains(health, "cwd") {
		t.Errorf("its health is %s", health)
	}
}

func (s *sandbox) secret(setting string) string {
	s.t.Helper()
	return strings.TrimSpace(s.run("config", setting, "--show"))
}

func TestTheServerIsClosedToOtherAccounts(t *testing.T) {
	t.Parallel()
	other := anotherAccount(t)
	s := newSandbox(t, staticBuild(t))
	s.run("start")
	base := "http://127.0.0.1:" + s.port
	wantClosedTo(t, other, base)

	wantIn(t, postAs(t, nil, base, readTickets), "TCK-1001")
	wantIn(t, curlAs(t, nil, base+"/sign-in", "--data", "username=demo&password=demo"), "Set-Cookie")
	s.run("config", "api-key", "generate")
	wantIn(t, postAs(t, other, base, readTickets, "--oauth2-bearer", s.secret("api-key")), "TCK-1001")
}

// As user 65534 the server trusts no connection, since the kernel gives that id to every account that it cannot name.
func TestTheOwnerGetsInWhereTheSystemCannotTellAccountsApart(t *testing.T) {
	t.Parallel()
	other, nobody := anotherAccount(t), &syscall.Credential{Uid: 65534, Gid: 65534}
	home := must[string](t)(os.MkdirTemp("", "mcpdesk-nobody")) // the test's own folders are closed to others
	t.Cleanup(func() { check(t, os.RemoveAll(home)) })
	check(t, os.Chown(home, int(nobody.Uid), int(nobody.Gid)))
	s := &sandbox{t: t, program: filepath.Join(home, "mcpdesk"), home: home, port: freePort(t), user: nobody}
	s.env = []string{"HOME=" + home, "PATH=" + home, "DOCKER_HOST=" + noEngine(home)}
	check(t, exec.Command("install", staticBuild(t), s.program).Run())
	s.run("config", "port", s.port)
	s.run("register", "--editor", "cursor", "--mode", "http")

	t.Cleanup(func() { s.run("stop") })
	_, remark, _ := s.try("start")
	wantIn(t, remark, "every call needs a credential")
	base := "http://127.0.0.1:" + s.port
	wantClosedTo(t, other, base)
	wantClosedTo(t, nobody, base)
	wantIn(t, curlAs(t, nobody, base+"/admin", "--user", "demo:"+s.secret("admin-password")), "TCK-1001")

	s.wantDrift("unauthorized*")
	s.wantRepaired("unauthorized*")
	wantIn(t, s.read(cursorFile), "Bearer "+s.secret("api-key"))
	wantIn(t, s.run("crud"), "passed")
	wantIn(t, s.run("tickets"), "TCK-1004")
}

func TestTheHomeFoldersFilesArePrivate(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, staticBuild(t))
	s.run("config", "api-key", "generate")
	s.run("register", "--editor", "cursor")
	s.run("start")
	home := s.path(".config/mcpdesk")
	private := []string{"tickets.db", "tickets.db-wal", "tickets.db-shm", "secrets.json", "server.log", "backups"}
	wantPrivate := func(names ...string) {
		t.Helper()
		for _, name := range names {
			if mode := must[fs.FileInfo](t)(os.Stat(filepath.Join(home, name))).Mode(); mode&0o077 != 0 {
				t.Errorf("%s has the mode %v", name, mode)
			}
		}
	}
	wantPrivate(".")
	wantPrivate(private...)

	// As after a restore that kept no modes.
	for _, name := range private {
		check(t, os.Chmod(filepath.Join(home, name), 0o755))
	}
	s.run("restart")
	wantPrivate(private...)
}
