//go:build linux

package e2e

import (
	"os"
	"path/filepath"
	"testing"
)

const autostartFile = ".config/autostart/app.mcpdesk.desktop"

// logIn starts the entry with GLib's launcher, which desktops use.
func (s *sandbox) logIn() {
	s.t.Helper()
	must[[]byte](s.t)(s.command(need(s.t, "desktop-file-validate"), s.path(autostartFile)).Output())
	check(s.t, s.command(need(s.t, "gio"), "launch", s.path(autostartFile)).Run())
}

// The two builds lie as they do in a package, where the command hands over to the window's program.
func TestStartAtLoginOpensOnlyTheTray(t *testing.T) {
	d, _ := newTrayDesktop(t)
	d.program = filepath.Join(t.TempDir(), `Zoë's "apps" & $co\`, "mcpdesk")
	check(t, os.Mkdir(filepath.Dir(d.program), 0o755))
	check(t, os.WriteFile(d.program, []byte(readFile(t, staticBuild(t))), 0o755))
	check(t, os.WriteFile(d.program+"-window", []byte(readFile(t, desktopBuild(t))), 0o755))
	d.run("config", "start-at-login", "on")
	wantIn(t, d.run("config", "start-at-login"), "true")

	d.logIn()
	d.awaitMenu("Server stopped")
	d.run("--tray")
	if d.window() != "" {
		t.Error("the window shows")
	}
	d.clickMenu("Show window")
	d.awaitWindow(true)
	d.clickMenu("Register with all IDEs")
	d.awaitMenu("Updated VS Code, Cursor, Bob, Windsurf / Devin, Cline.")
	wantIn(t, d.read(cursorFile), `/mcpdesk"`)
	d.clickMenu("Quit")
	d.awaitWindow(false)

	d.run("config", "start-at-login", "off")
	if d.read(autostartFile) != "" {
		t.Error("the entry is still there")
	}
	d.program = desktopBuild(t) // the copy goes before the sandbox does
}

func TestStartAtLoginShowsTheWindowWhereNoTrayComes(t *testing.T) {
	t.Parallel()
	d := newDesktop(t)
	d.startBus()
	d.run("config", "start-at-login", "on")
	d.logIn()
	d.awaitWindow(true)
	d.press("ctrl+q")
	d.awaitWindow(false)
}

func TestABuildWithNoWindowStartsItsServerAtLogin(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, staticBuild(t))
	home := []string{"--home", s.path("100% `mine`")}
	s.run(append(home, "config", "port", s.port)...)
	_, remark, _ := s.try(append(home, "config", "start-at-login", "on")...)
	wantIn(t, remark, "it is the server that will start")
	s.logIn()
	defer s.run(append(home, "stop")...)
	eventually(t, "the server", func() bool {
		_, _, status := s.try("status", "--url", s.url())
		return status == 0
	})
}
