//go:build linux

package e2e

import (
	"fmt"
	"net"
	"os"
	"strings"
	"testing"
)

func newTrayDesktop(t testing.TB) (*desktop, notifications) {
	t.Helper()
	d := newDesktop(t)
	d.startBus()
	heard := d.listenForNotifications()
	d.startPanel()
	d.installEditors()
	return d, heard
}

func TestTrayDoesTheMainJob(t *testing.T) {
	d, heard := newTrayDesktop(t)
	awaitQuit := d.launch()

	d.clickMenu("Start server")
	d.awaitMenu("Server running on port " + d.port)
	if state := d.server().State; state != "running" {
		t.Fatalf("the command line sees the server as %s", state)
	}
	runningIcon := d.trayIcon()

	d.clickMenu("Register with all IDEs")
	d.awaitMenu("Updated VS Code, Cursor, Bob, Windsurf / Devin, Cline.")
	d.clickMenu("Diagnose")
	d.awaitMenu("No problems found.")
	d.clickMenu("Run CRUD test")
	d.awaitMenu("The CRUD test passed, with TCK-1004.")

	// Closing only hides the window, and a prompt is copied without it.
	d.closeWindow()
	d.awaitWindow(false)
	d.clickMenu("3. ")
	d.awaitNotification(heard, "Copied “Create a ticket with no requester”")
	if got, want := d.clipboard(), strings.TrimSpace(d.run("prompts", "3")); got != want {
		t.Errorf("the clipboard holds %q, want %q", got, want)
	}
	d.run("prompts", "5", "--copy")
	eventually(t, "the command line's copy", func() bool { return strings.Contains(d.clipboard(), "add_comment") })

	// A second launch raises the first window.
	d.run()
	d.awaitWindow(true)

	d.clickMenu("Stop server")
	d.awaitMenu("Server stopped")
	eventually(t, "the icon to change", func() bool { return d.trayIcon() != runningIcon })
	if state := d.server().State; state != "stopped" {
		t.Fatalf("the command line sees the server as %s", state)
	}
	d.clickMenu("Quit")
	awaitQuit()
}

func TestTrayLooksAfterThings(t *testing.T) {
	d, heard := newTrayDesktop(t)
	entry := func(command, store string) string {
		const file = `{"mcpServers": {"mcp-ticket-demo": {"type": "stdio", "command": %q, "args": ["serve", "--stdio", "--store", %q]}}}`
		return fmt.Sprintf(file, command, store)
	}
	ourStore := d.path(".config/mcpdesk/tickets.db")
	d.write(".cursor/mcp.json", entry("/gone/mcpdesk", ourStore))
	awaitQuit := d.launch()

	d.awaitNotification(heard, "its entries were repaired")
	if got, want := d.read(".cursor/mcp.json"), entry(d.program, ourStore); got != want {
		t.Errorf("after the repair the file is %s, want %s", got, want)
	}

	// It sees a server that the command line started, and restarts it after a crash.
	d.run("start")
	d.awaitMenu("Server running")
	crashed := d.server()
	check(t, crashed.kill())
	d.awaitNotification(heard, "crashed, and was restarted")
	if now := d.server(); now.State != "running" || now.PID == crashed.PID {
		t.Errorf("after the crash of %d the server is %+v", crashed.PID, now)
	}

	// It notices a split store, and mends it in one click or keeps quiet for good.
	d.write(".cursor/mcp.json", entry(d.program, "memory"))
	d.awaitNotification(heard, "another store")
	d.clickMenu("Use one store")
	d.awaitMenu("Updated Cursor.")
	if file := d.read(".cursor/mcp.json"); strings.Contains(file, "memory") {
		t.Errorf("the entry still names another store: %s", file)
	}
	eventually(t, "the warning to go", func() bool {
		_, _, warned := d.menuItem("Don't ask again")
		return !warned
	})
	d.write(".cursor/mcp.json", entry(d.program, "memory"))
	d.clickMenu("Don't ask again")
	eventually(t, "the setting", func() bool { return d.run("config", "warn-split-store") == "false\n" })

	// Quit asks, and the main answer leaves the server running.
	d.clickMenu("Quit")
	d.pressDefault("Leave it running")
	eventually(t, "the window to go", func() bool { return d.window() == "" })
	awaitQuit()
	if state := d.server().State; state != "running" {
		t.Errorf("after quitting the server is %s", state)
	}
}

func TestTrayOffersAFreePort(t *testing.T) {
	d, _ := newTrayDesktop(t)
	defer must[net.Listener](t)(net.Listen("tcp", "127.0.0.1:"+d.port)).Close()
	d.launch()
	d.clickMenu("Start server")
	d.awaitMenu("Port " + d.port + " is in use")
	d.pressDefault("Use port *")
	d.awaitMenu("The server is running")
	if moved := fmt.Sprintln(d.server().Port); moved == d.port+"\n" || d.run("config", "port") != moved {
		t.Errorf("the server is on port %s, and the setting is %s", moved, d.run("config", "port"))
	}
}

func TestWindowWorksByKeyboardWithNoTray(t *testing.T) {
	for _, hasBus := range []bool{true, false} {
		t.Run(fmt.Sprint("bus=", hasBus), func(t *testing.T) {
			d := newDesktop(t)
			if hasBus {
				d.startBus()
			}
			d.installEditors()
			awaitQuit := d.launch()

			d.tabTo("Start server")
			d.press("space")
			eventually(t, "the server", func() bool { return d.server().State == "running" })
			d.awaitControl("Stop server")
			d.run("stop")
			d.awaitControl("Start server") // while it still sees the server, it asks before it quits
			d.closeWindow()
			eventually(t, "closing the window to quit", func() bool { return d.window() == "" })
			awaitQuit()
		})
	}
}

func TestNoDisplayIsOneLine(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, desktopBuild(t))
	for _, display := range []string{"", s.path("no-such-socket") + ":0"} {
		s.env = append(s.env, "DISPLAY="+display)
		if _, stderr, status := s.try(); status != 1 || strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, "no display") {
			t.Errorf("with DISPLAY=%q: exit %d, %q", display, status, stderr)
		}
	}
}

func TestTheToolkitKeepsOutOfSubcommands(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, desktopBuild(t))
	s.env = append(s.env, "LANG=C.UTF-8")
	if _, stderr, status := s.try("config", "port"); status != 0 || stderr != "" {
		t.Errorf("exit %d, %q", status, stderr)
	}
}

func TestTheWindowOperatesTheServer(t *testing.T) {
	d, _ := newTrayDesktop(t)
	d.run("start")
	d.run("register")
	d.launch()
	if d.run("config", "advanced-pages") != "false\n" {
		t.Error("the advanced pages are on from the start")
	}
	d.clickMenu("Test admin access")
	d.awaitMenu("The self-test passed")
	eventually(t, "the advanced pages", func() bool { return d.run("config", "advanced-pages") == "true\n" })

	d.clickMenu("Apply the demo set-up")
	d.agree("Go ahead")
	d.awaitMenu("The demo is set up")
	d.pressDefault("Give it the key")
	eventually(t, "the app to take the key", func() bool { return d.run("config", "api-key") != "\n" })
	d.run("demo", "check")
	d.run("users", "delete", "demo-pii")
	d.clickMenu("Check the demo set-up")
	d.awaitMenu("Not as applied: demo-pii on read")

	d.clickMenu("Test the subscription")
	d.awaitMenu("The subscription works")
	d.clickMenu("Run the events demo")
	d.awaitMenu("The demo is running")
	d.run("tickets", "TCK-1004")
	d.clickMenu("Get ready for a talk")
	d.agree("Go ahead")
	d.awaitMenu("The seed tickets are back. No problems found.")
	d.wantFailure("there is no ticket", "tickets", "TCK-1004")
}

func TestTheServersPageAddsAndProvesAServer(t *testing.T) {
	d, _ := newTrayDesktop(t)
	d.launch()
	d.awaitMenu("Server stopped")
	d.clickControl("Add server")
	d.awaitFocus("Search by name or description")
	d.press("Escape")
	d.clickControl("Add server")
	d.clickControl("Paste anything")
	d.typeInto("Name", "notes")
	d.typeInto("Server", d.player()+" "+playArgument+" needs-token")
	d.typeInto("Extras", "TOKEN=YOUR_TOKEN_HERE")
	d.clickControl("All or none")
	d.clickControl("Cursor")
	d.clickControl("Preview")
	d.awaitFocus("TOKEN")
	d.press("Escape") // which is Back, to all that was typed
	d.awaitControl("notes")
	d.clickControl("Preview")
	d.typeInto("TOKEN", "right-token")
	d.press("Return")
	d.awaitMenu("Would update Cursor.")
	d.pressDefault("Add")
	d.awaitMenu("Updated Cursor.")
	wantIn(t, d.read(cursorFile), `"TOKEN": "right-token"`)
	d.clickControl("Check it")
	d.awaitMenu(`No problems found. Checked only "notes"`)
}

func TestTheDiagnosePageChecksTheSameServersAgain(t *testing.T) {
	d, _ := newTrayDesktop(t)
	d.run("register", "--editor", "cursor")
	d.run("register", "--editor", "cursor", "--name", "gone", "--", "/no/such/server")
	d.launch()
	d.clickMenu("Diagnose all servers")
	d.pressDefault("Check the ticked")
	d.awaitMenu("1 problem found. Checked all servers")

	// The same server in a second editor is the same finding, and only the new ones are asked about.
	d.run("register", "--editor", "bob", "--name", "gone", "--", "/no/such/server")
	d.run("register", "--editor", "bob", "--name", "lost", "--", "/no/other/server")
	d.run("register", "--editor", "bob", "--name", "unticked", "--", "/bin/sh", "-c", ": > "+d.path("launched"))
	d.clickControl("Diagnose again")
	d.clickControl("unticked")
	if _, err := d.findControl("gone"); err == nil {
		t.Error("consent was asked for twice")
	}
	d.clickControl("Check the ticked")
	d.awaitMenu("2 problems found. Checked all servers")
	if _, err := os.Stat(d.path("launched")); err == nil {
		t.Error("a server was launched without consent")
	}
}

func TestTheWindowRunsAToolAndSavesItAsATest(t *testing.T) {
	d, _ := newTrayDesktop(t)
	d.launch()
	d.awaitMenu("Server stopped")
	d.clickControl("Workbench")
	d.clickControl("Connect")
	d.clickControl("A command or a URL…")
	d.typeInto("Server", d.program+" serve --showcase")
	d.clickControl("Connect")
	d.awaitMenu("Connected to ")
	d.awaitControl("tool ask-user") // the first tool is chosen already
	d.clickControl("Run")
	d.typeInto("name (required)", "Ada")
	d.clickControl("Answer")
	d.awaitMenu("The tool ask-user succeeded.")
	d.clickControl("Save as test")
	d.pressDefault("Save")
	d.awaitMenu("Saved in ~/suite.yaml")
	wantIn(t, d.read("suite.yaml"), `equals: "Hello, Ada."`)
	d.run("test", "suite.yaml")
}

func TestAProviderIsAllowedOnTheServersPage(t *testing.T) {
	d, _ := newTrayDesktop(t)
	d.unpackExtension(".vscode/extensions/example.words-1.2.0")
	d.launch()
	d.awaitMenu("Server stopped")
	d.clickControl("More")
	d.clickControl("Tool bridge")
	d.clickControl("Allow")
	d.awaitMenu("The bridge now offers example.words.")
	d.bridge().wants("CONN_REFUSED", "", "example.words/erase_words", `{}`)
}

func TestTheWindowsKeysWorkFromATextField(t *testing.T) {
	d := newDesktop(t)
	d.write("work/README", "")
	awaitQuit := d.launch()
	d.clickControl("Ticket demo")
	d.typeInto("Project folder", d.path("work"))
	d.press("ctrl+2")
	eventually(t, "leaving the page to save the field", func() bool { return d.run("config", "project") == d.path("work")+"\n" })
	d.press("ctrl+6")
	d.typeInto("Project folder", "")
	d.press("ctrl+q")
	awaitQuit()
}
