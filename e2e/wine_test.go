//go:build linux

package e2e

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// wine is a Windows user with the console program, in a prefix of their own.
type wine struct {
	*sandbox
	profile string // relative to the sandbox's home
}

const windowsProgram = `C:\Program Files\MCP Desk\mcpdesk.exe`

func newWine(t *testing.T, built string) *wine {
	s := &sandbox{t: t, program: need(t, "wine"), home: t.TempDir()}
	s.env = []string{
		"HOME=" + s.home, "USER=zoe", "PATH=/usr/bin:/bin", "LANG=C.UTF-8",
		"WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=",
	}
	// Wine's own services would keep the pipes of the command that started them open.
	check(t, s.command(s.program, "wineboot", "--init").Run())
	check(t, s.command(need(t, "wineserver"), "--wait").Run())
	check(t, s.command(need(t, "wineserver"), "--persistent").Run())
	check(t, s.command(s.program, "wineboot").Run())
	t.Cleanup(func() { check(t, s.command("wineserver", "--kill").Run()) })
	inCheckout(t, `x86_64-w64-mingw32-gcc -shared -o "$C/windows/system32/bcryptprimitives.dll" e2e/testdata/wine/bcryptprimitives.c
		install -D "$BUILT" "$C/Program Files/MCP Desk/mcpdesk.exe"`, "C="+s.path(".wine/drive_c"), "BUILT="+built)
	return &wine{s, ".wine/drive_c/users/zoe/"}
}

func (w *wine) desk(args ...string) string {
	w.t.Helper()
	return w.run(append([]string{windowsProgram}, args...)...)
}

func TestTheWindowsConsoleBuildUnderWine(t *testing.T) {
	t.Parallel()
	if runtime.GOARCH != "amd64" {
		t.Skip("Wine runs this build only on amd64")
	}
	need(t, "x86_64-w64-mingw32-gcc")
	built := filepath.Join(buildFolder, "mcpdesk.exe")
	if os.Getenv(isolatedVariable) == "" {
		inCheckout(t, `CGO_ENABLED=0 GOOS=windows go build -o "$BUILT" .`, "BUILT="+built)
	}
	if !isolated(t) {
		return
	}
	w := newWine(t, built)
	w.desk("call", "echo", "message=tea", "--", windowsProgram, "wrap", "--server", "show", "--", windowsProgram, "serve", "--showcase")
	wantIn(t, w.desk("traffic", "show", "--tool", "echo"), `{"message":"tea"}`)

	const mine = "{\r\n  // mine\r\n  \"servers\": {}\r\n}\r\n"
	code := w.profile + "AppData/Roaming/Code/User/mcp.json"
	w.write(code, mine)
	w.write(w.profile+".cursor/mcp.json", "")
	wantIn(t, w.desk("--version"), "static build for windows/amd64")

	wantIn(t, w.desk("register"), `VS Code: added (C:\users\zoe\AppData\Roaming\Code\User\mcp.json)`)
	wantIn(t, w.read(code), `"command": "C:\\Program Files\\MCP Desk\\mcpdesk.exe",`+"\r\n")

	client := startStdio(t, w.command(w.program, windowsProgram, "serve", "--stdio"))
	check(t, client.initializeAs("Visual Studio Code"))
	id := must[string](t)(client.createTicket("From Windows"))
	client.leave()

	for _, background := range []string{"stop", "start", "restart"} {
		check(t, w.command(w.program, windowsProgram, background).Run()) // Wine hands the server any pipe of ours
		report := w.desk("diagnose", "--json", "--timeout", "1m")
		if causes := must[[]string](t)(causesIn(report)); len(causes) > 0 || strings.Count(report, "It answered over stdio") < 2 {
			t.Errorf("after %s, found %v in %s", background, causes, report)
		}
		wantIn(t, w.desk("tickets", id), "From Windows")
	}
	wantIn(t, w.desk("crud"), "passed")
	// The server has known its owner's processes, or the app would have made a key. This test's curl is none of them.
	if key := w.desk("config", "api-key"); strings.TrimSpace(key) != "" {
		t.Errorf("the app has the key %s", key)
	}
	wantClosedTo(t, anotherAccount(t), "http://127.0.0.1:8787")
	w.desk("stop")

	w.desk("register", "--editor", "cursor", "--name", "gone", "--", `C:\gone\server.exe`)
	w.wantFailure("command-not-found", windowsProgram, "diagnose", "gone")
	w.desk("unregister")
	if w.read(code) != mine {
		t.Errorf("unregistering left %q", w.read(code))
	}
	w.handsOverToTheWindow()
	w.startsAtLogin()
}

// handsOverToTheWindow leaves a stand-in for the windowed program in place.
func (w *wine) handsOverToTheWindow() {
	w.wantFailure("this build has no window", windowsProgram)
	window := w.path(".wine/drive_c/Program Files/MCP Desk/MCP Desk.exe")
	inCheckout(w.t, `x86_64-w64-mingw32-gcc -mwindows -o "$WINDOW" e2e/testdata/wine/window.c`, "WINDOW="+window)
	w.desk("--tray")
	eventually(w.t, "the window's program", func() bool {
		return w.read(".wine/drive_c/window-started.txt") == `"C:\Program Files\MCP Desk\MCP Desk.exe" --tray`
	})
}

func (w *wine) startsAtLogin() {
	const keys = `HKCU\Software\Microsoft\Windows\CurrentVersion\`
	wantSetting := func(want string) {
		w.t.Helper()
		wantIn(w.t, w.desk("config", "start-at-login"), want)
	}
	w.desk("config", "start-at-login", "on")
	wantIn(w.t, w.run("reg", "query", keys+"Run"), `"C:\Program Files\MCP Desk\MCP Desk.exe" --tray`)
	wantSetting("true")
	// Switch it off as Task Manager does.
	w.run("reg", "add", keys+`Explorer\StartupApproved\Run`, "/v", "MCP Desk", "/t", "REG_BINARY", "/d", "030000000000000000000000", "/f")
	wantSetting("false")
	w.desk("config", "start-at-login", "on")
	wantSetting("true")
	w.desk("config", "start-at-login", "off")
	if left, _, _ := w.try("reg", "query", keys+"Run"); strings.Contains(left, "MCP Desk") {
		w.t.Errorf("it is still in %s", left)
	}
}
