//go:build linux

package e2e

import (
	"encoding/json"
	"strings"
	"testing"
)

// awaitSwitches waits until a server's entries are as wanted, such as "vscode:on cursor:off".
func (d *desktop) awaitSwitches(server, want string) {
	d.t.Helper()
	eventually(d.t, server+" to be "+want, func() bool {
		var grid struct {
			Servers []struct {
				Entries []struct {
					Editor  string
					Enabled bool
				}
			}
		}
		check(d.t, json.Unmarshal([]byte(d.run("servers", server, "--json")), &grid))
		var states []string
		for _, entry := range grid.Servers[0].Entries {
			state := entry.Editor + ":off"
			if entry.Enabled {
				state = entry.Editor + ":on"
			}
			states = append(states, state)
		}
		return strings.Join(states, " ") == want
	})
}

func TestTheGridAndTheTraySwitchServers(t *testing.T) {
	d, _ := newTrayDesktop(t)
	d.run("register", "--editor", "vscode,cursor", "--name", "notes", "--", "/bin/cat")
	d.run("register", "--editor", "cursor", "--name", "gone", "--", "/no/such/server")
	d.run("sets", "save", "all on")
	d.launch()

	d.clickControl("notes in Cursor")
	d.awaitSwitches("notes", "vscode:on cursor:off")

	// The search leads to the first server found, and the third column is Bob's, which is empty.
	d.typeInto("Search", "not")
	d.press("Return", "Right", "Right", "Right", "space")
	d.awaitSwitches("notes", "vscode:on cursor:off bob:on")

	d.clickMenu("all on")
	d.awaitSwitches("notes", "vscode:on cursor:on bob:on")

	d.clickMenu("gone: The command is not found")
	d.awaitControl("Check again")
	d.awaitControl("All servers")
}

func TestOneDialogEditsEveryEditorAndOneUndoTakesItBack(t *testing.T) {
	d := newDesktop(t)
	d.installEditors()
	d.run("register", "--editor", "cursor,cline", "--name", "notes", "--env", "TOKEN=old-token", "--", "/bin/cat", "two words")
	files := func() string { return d.read(cursorFile) + d.read(clineFile) }
	before := files()
	d.launch()
	d.clickControl("notes")

	// The space that opens the dialog is not typed into it, and Escape discards what is.
	d.tabTo("Edit")
	d.press("space")
	d.awaitFocus("/bin/cat")
	d.typeInto("TOKEN", "discarded")
	d.press("Escape")

	d.clickControl("Edit")
	d.typeInto("TOKEN", "new-token")
	d.press("Return")
	after := strings.ReplaceAll(before, "old-token", "new-token")
	eventually(t, "both files to have the new token, and no other change", func() bool { return files() == after })

	d.clickControl("Undo…")
	d.awaitFocus("Undo")
	if files() != after {
		t.Error("the edit was taken back before it was named")
	}
	d.press("Return")
	eventually(t, "the undo", func() bool { return files() == before })

	d.clickControl("History")
	d.clickControl("Redo")
	d.awaitControl("Cancel")
	d.pressDefault("Redo")
	eventually(t, "the redo", func() bool { return files() == after })
}
