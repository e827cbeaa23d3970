//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"net"
	"path"
	"slices"
	"strconv"
	"time"
)

// controlsVariable names the socket on which inspectableBuild lists its controls. See app/ui/controls_e2e.go.
const controlsVariable = "MCPDESK_E2E_CONTROLS"

// control is a button, a field or the like, in the topmost dialog or else in the window.
type control struct {
	Names    []string // its own text, and a field's label
	X, Y     int      // its centre, in the window's pixels
	Focused  bool
	Disabled bool
}

// isNamed takes a whole name, in which * stands for any text.
func (c control) isNamed(pattern string) bool {
	return slices.ContainsFunc(c.Names, func(name string) bool {
		matches, _ := path.Match(pattern, name) // a malformed pattern matches nothing
		return matches
	})
}

// controls asks the app what is on screen now.
func (d *desktop) controls() ([]control, error) {
	connection, err := net.Dial("unix", d.controlsSocket)
	if err != nil {
		return nil, err
	}
	defer connection.Close()
	if err := connection.SetDeadline(time.Now().Add(patience)); err != nil {
		return nil, err
	}
	var controls []control
	err = json.NewDecoder(connection).Decode(&controls)
	return controls, err
}

// findControl fails unless exactly one enabled control has the name.
func (d *desktop) findControl(name string) (control, error) {
	onScreen, err := d.controls()
	if err != nil {
		return control{}, err
	}
	var matches []control
	for _, candidate := range onScreen {
		if candidate.isNamed(name) && !candidate.Disabled {
			matches = append(matches, candidate)
		}
	}
	if len(matches) != 1 {
		return control{}, fmt.Errorf("%d enabled controls are named %q, among %+v", len(matches), name, onScreen)
	}
	return matches[0], nil
}

// awaitControl waits until the control is on screen and has stopped moving.
func (d *desktop) awaitControl(name string) control {
	d.t.Helper()
	var previous control
	deadline := time.Now().Add(patience)
	for {
		current, err := d.findControl(name)
		if err == nil && current.X == previous.X && current.Y == previous.Y {
			return current
		}
		if time.Now().After(deadline) {
			d.t.Fatalf("gave up waiting for the control %q: %v", name, err)
		}
		previous = current
		time.Sleep(100 * time.Millisecond)
	}
}

func (d *desktop) awaitFocus(name string) {
	d.t.Helper()
	eventually(d.t, "the focus to be on "+name, func() bool { return d.awaitControl(name).Focused })
}

// clickControl moves the real pointer to the control, and clicks.
func (d *desktop) clickControl(name string) {
	d.t.Helper()
	target := d.awaitControl(name)
	window := d.window()
	d.tool("xdotool", "windowactivate", "--sync", window,
		"mousemove", "--window", window, strconv.Itoa(target.X), strconv.Itoa(target.Y),
		"click", "1")
}

// typeInto clicks a field, and types.
func (d *desktop) typeInto(field, text string) {
	d.t.Helper()
	d.clickControl(field)
	d.awaitFocus(field)
	d.tool("xdotool", "type", "--delay", "30", text)
}

// tabTo presses Tab until the control has the focus.
func (d *desktop) tabTo(name string) {
	d.t.Helper()
	eventually(d.t, "Tab to reach "+name, func() bool {
		d.press("Tab")
		return d.awaitControl(name).Focused
	})
}

// pressDefault wants a dialog to open with the focus on this button, and presses the space bar.
func (d *desktop) pressDefault(button string) {
	d.t.Helper()
	d.awaitFocus(button)
	d.press("space")
}

// agree answers a question whose default must be No.
func (d *desktop) agree(button string) {
	d.t.Helper()
	d.awaitFocus("No")
	d.clickControl(button)
}
