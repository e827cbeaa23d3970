//go:build linux

package e2e

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/godbus/dbus/v5"
)

const (
	trayWatcher = "org.kde.StatusNotifierWatcher"
	trayItem    = "org.kde.StatusNotifierItem"
	trayMenu    = "com.canonical.dbusmenu"
)

// desktop is a sandbox with an X server and a window manager, and perhaps a bus and a panel, all its own.
type desktop struct {
	*sandbox
	bus            *dbus.Conn
	controlsSocket string // of the app that launch started
	outputPath     string // of all that the app has printed
}

func newDesktop(t testing.TB) *desktop {
	t.Helper()
	d := &desktop{sandbox: newSandbox(t, inspectableBuild(t))}
	d.env = append(d.env, "NO_AT_BRIDGE=1")
	d.lend("xclip", "xkbcomp")
	d.env = append(d.env, "DISPLAY=:"+d.service("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1280x800x24")())
	d.service("openbox")
	eventually(t, "the window manager", func() bool { return strings.Contains(d.tool("wmctrl", "-m"), "Openbox") })
	return d
}

// service runs a program until the test ends. The result reads its next line of output.
func (d *desktop) service(program string, args ...string) (nextLine func() string) {
	d.t.Helper()
	command := d.command(need(d.t, program), args...)
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	output := must[io.ReadCloser](d.t)(command.StdoutPipe())
	check(d.t, command.Start())
	d.t.Cleanup(func() {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGTERM) // it may have gone with the X server
		_ = command.Wait()
	})
	lines := bufio.NewReader(output)
	return func() string { return strings.TrimSpace(must[string](d.t)(lines.ReadString('\n'))) }
}

// tool runs a desktop utility. One that finds nothing fails, and gives no output.
func (d *desktop) tool(program string, args ...string) string {
	output, _ := d.command(need(d.t, program), args...).Output()
	return strings.TrimSpace(string(output))
}

func (d *desktop) startBus() {
	address := d.service("dbus-daemon", "--session", "--nofork", "--print-address", "--address", "unix:tmpdir=/tmp")()
	d.env = append(d.env, "DBUS_SESSION_BUS_ADDRESS="+address)
	d.bus = must[*dbus.Conn](d.t)(dbus.Connect(address))
	d.t.Cleanup(func() { d.bus.Close() })
}

// startPanel starts Xfce's panel with nothing on it but a tray.
func (d *desktop) startPanel() {
	d.write(".config/xfce4/xfconf/xfce-perchannel-xml/xfce4-panel.xml", `<channel name="xfce4-panel" version="1.0">
		<property name="configver" type="int" value="2"/>
		<property name="plugins" type="empty"><property name="plugin-1" type="string" value="systray"/></property>
		<property name="panels" type="array"><value type="int" value="1"/>
			<property name="panel-1" type="empty">
				<property name="plugin-ids" type="array"><value type="int" value="1"/></property>
			</property>
		</property>
	</channel>`)
	d.service("xfce4-panel", "--disable-wm-check")
	eventually(d.t, "the tray", func() (up bool) {
		return d.bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, trayWatcher).Store(&up) == nil && up
	})
}

// launch opens the app. The result waits for it to quit cleanly.
func (d *desktop) launch() (awaitQuit func()) {
	d.t.Helper()
	output := must[*os.File](d.t)(os.Create(filepath.Join(d.t.TempDir(), "output")))
	defer output.Close()
	d.outputPath = output.Name()
	d.controlsSocket = filepath.Join(d.t.TempDir(), "controls")
	app := d.command(d.program)
	app.Env = slices.Concat(d.env, []string{controlsVariable + "=" + d.controlsSocket})
	app.Stdout, app.Stderr = output, output
	check(d.t, app.Start())
	ended := make(chan struct{})
	go func() {
		_ = app.Wait() // ProcessState has the outcome
		close(ended)
	}()
	d.t.Cleanup(func() {
		_ = app.Process.Kill() // it may have quit already
		<-ended
		if d.t.Failed() {
			d.t.Logf("the app printed:\n%s", readFile(d.t, output.Name()))
		}
	})
	d.awaitWindow(true)
	return func() {
		d.t.Helper()
		eventually(d.t, "the app to quit", func() bool {
			select {
			case <-ended:
				return true
			default:
				return false
			}
		})
		if !app.ProcessState.Success() {
			d.t.Fatal(&exec.ExitError{ProcessState: app.ProcessState})
		}
	}
}

func (d *desktop) window() string {
	return d.tool("xdotool", "search", "--onlyvisible", "--name", "^MCP Desk$")
}

func (d *desktop) awaitWindow(shown bool) {
	d.t.Helper()
	eventually(d.t, "the window to show or hide", func() bool { return (d.window() != "") == shown })
}

func (d *desktop) closeWindow() { d.tool("wmctrl", "-i", "-c", d.window()) }

func (d *desktop) press(keys ...string) {
	d.tool("xdotool", slices.Concat([]string{"windowactivate", "--sync", d.window(), "key", "--delay", "80"}, keys)...)
}

func (d *desktop) clipboard() string { return d.tool("xclip", "-o", "-selection", "clipboard") }

type menuNode struct {
	ID         int32
	Properties map[string]dbus.Variant
	Children   []dbus.Variant
}

// trayObject is the app's icon on the bus. It is nil while there is no icon.
func (d *desktop) trayObject() dbus.BusObject {
	var icons []string
	err := d.bus.Object(trayWatcher, "/StatusNotifierWatcher").StoreProperty(trayWatcher+".RegisteredStatusNotifierItems", &icons)
	if err != nil || len(icons) == 0 {
		return nil
	}
	owner, path, _ := strings.Cut(icons[len(icons)-1], "/")
	return d.bus.Object(owner, dbus.ObjectPath("/"+path))
}

// menuItem finds the item whose label starts with prefix, as the panel sees the menu now.
func (d *desktop) menuItem(prefix string) (menu dbus.BusObject, id int32, found bool) {
	icon := d.trayObject()
	var path dbus.ObjectPath
	if icon == nil || icon.StoreProperty(trayItem+".Menu", &path) != nil {
		return nil, 0, false
	}
	menu = d.bus.Object(icon.Destination(), path)
	var revision uint32
	var root menuNode
	if menu.Call(trayMenu+".GetLayout", 0, int32(0), int32(-1), []string{}).Store(&revision, &root) != nil {
		return nil, 0, false
	}
	complete := false // the app may be in the middle of rebuilding it
	for queue := root.Children; len(queue) > 0; queue = queue[1:] {
		var node menuNode
		check(d.t, queue[0].Store(&node))
		label, _ := node.Properties["label"].Value().(string)
		if !found && strings.HasPrefix(label, prefix) {
			id, found = node.ID, true
		}
		if label == "Quit" {
			complete = true
		}
		queue = append(queue, node.Children...)
	}
	return menu, id, found && complete
}

func (d *desktop) awaitMenu(prefix string) {
	d.t.Helper()
	eventually(d.t, "the tray to say "+prefix, func() bool {
		_, _, found := d.menuItem(prefix)
		return found
	})
}

// clickMenu waits for the menu to settle first, as a person does: each rebuild renumbers the items.
func (d *desktop) clickMenu(prefix string) {
	d.t.Helper()
	var last int32
	steady := 0
	eventually(d.t, "the tray to offer "+prefix, func() bool {
		menu, id, found := d.menuItem(prefix)
		steady++
		if !found || id != last {
			steady, last = 0, id
		}
		return steady >= 8 && d.clickItem(menu, id)
	})
}

// clickItem reports false if the menu was rebuilt just before the click, which the tray's library then logs.
func (d *desktop) clickItem(menu dbus.BusObject, id int32) bool {
	if err := menu.Call(trayMenu+".Event", 0, id, "clicked", dbus.MakeVariant(""), uint32(0)).Err; err != nil {
		refusal, _ := errors.AsType[dbus.Error](err)
		return refusal.Name == "org.freedesktop.DBus.Error.NoReply" // after Quit, the app may be gone before it has answered
	}
	output, _ := os.ReadFile(d.outputPath) // an app that the session started has none
	return !bytes.Contains(output, fmt.Appendf(nil, "no menu item with ID %d\n", id))
}

func (d *desktop) trayIcon() string {
	return must[dbus.Variant](d.t)(d.trayObject().GetProperty(trayItem + ".IconPixmap")).String()
}

// notifications stands in for the desktop's notification service, and passes on what it is given.
type notifications chan string

func (n notifications) Notify(_ string, _ uint32, _, _, body string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
	n <- body
	return 1, nil
}

func (d *desktop) listenForNotifications() notifications {
	heard := make(notifications, 100)
	check(d.t, d.bus.Export(heard, "/org/freedesktop/Notifications", "org.freedesktop.Notifications"))
	must[dbus.RequestNameReply](d.t)(d.bus.RequestName("org.freedesktop.Notifications", dbus.NameFlagReplaceExisting))
	return heard
}

func (d *desktop) awaitNotification(heard notifications, part string) {
	d.t.Helper()
	eventually(d.t, "a notification of "+part, func() bool { return len(heard) > 0 && strings.Contains(<-heard, part) })
}
