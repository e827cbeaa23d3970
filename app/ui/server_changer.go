//go:build cgo

package ui

import (
	"context"
	"fmt"

	"mcpdesk/app/edits"
	"mcpdesk/app/servers"
	"mcpdesk/app/servers/grid"
	"mcpdesk/ideconfig"
)

// serverChanger makes the changes that take one click: it switches, copies and removes a server.
type serverChanger struct {
	servers servers.Service
	edits   *editRunner
}

func (c *serverChanger) turn(name string, editor grid.Column, on bool) {
	turn := ideconfig.Off
	if on {
		turn = ideconfig.On
	}
	c.edits.apply(proposal{
		title: fmt.Sprintf("Switch %s %s", shortTitle(name), turn),
		doing: fmt.Sprintf("Switching %s %s in %s", shortTitle(name), turn, editor.Name),
		plan: func(context.Context) (*edits.Edit, error) {
			return c.servers.PlanSwitch(edits.Scope{Editors: []string{editor.ID}}, turn, name)
		},
	})
}

func (c *serverChanger) copyTo(name string, editor grid.Column) {
	c.edits.apply(proposal{
		title: "Add " + shortTitle(name),
		doing: "Adding " + shortTitle(name) + " to " + editor.Name,
		plan:  func(ctx context.Context) (*edits.Edit, error) { return c.servers.PlanCopy(ctx, name, editor.ID) },
	})
}

// remove takes the server out of the editors named, or out of all.
func (c *serverChanger) remove(name string, editorIDs ...string) {
	c.edits.preview(proposal{
		title: "Remove " + shortTitle(name),
		verb:  "Remove",
		doing: "Removing",
		plan: func(context.Context) (*edits.Edit, error) {
			return c.servers.PlanRemoveAtEveryLevel(name, editorIDs...)
		},
	})
}
