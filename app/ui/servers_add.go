//go:build cgo

package ui

import (
	"context"
	"path/filepath"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/edits"
	"mcpdesk/app/servers"
)

// serverDraft is what has been typed of a new server.
type serverDraft struct {
	name, server, extras string
	inProject            bool
}

// askForServer opens the form for a new server. problem says why the draft was refused.
func (p *serversPage) askForServer(draft serverDraft, problem string) {
	name := newField()
	name.PlaceHolder = "A snippet may bring its own"
	name.Text = draft.name

	server := newTextArea()
	server.PlaceHolder = "A command, a URL, or the snippet from its README"
	server.Text = draft.server
	server.SetMinRowsVisible(7)

	extras := newTextArea()
	extras.PlaceHolder = "NAME=value or Header: value, one on each line"
	extras.Text = draft.extras
	extras.SetMinRowsVisible(2)

	project := p.snapshot.Settings.Project
	inProject := &widget.Check{Text: "Only in the project " + filepath.Base(project), Checked: draft.inProject}
	reveal(inProject, project != "")

	help := caption("It is translated for each installed editor. You see the changes before they are made.")
	grid := columns{88, 0}
	body := container.NewVBox(
		grid.row(fieldLabel("Name"), name),
		grid.row(fieldLabel("Server"), server),
		grid.row(fieldLabel("Extras"), extras),
		inProject,
		text(help, errorCaption(problem)))
	preview := func() {
		filled := serverDraft{name: name.Text, server: server.Text, extras: extras.Text, inProject: inProject.Checked}
		p.previewDraft(filled, project)
	}
	p.dialogs.open("Add a server", reportWidth, body, choice{label: "Cancel"}, choice{"Preview", preview})
	p.window.Canvas().Focus(name)
}

// previewDraft brings the form back if the draft cannot be registered.
func (p *serversPage) previewDraft(draft serverDraft, project string) {
	addition := servers.AdditionOf(draft.name, draft.server, draft.extras)
	if draft.inProject {
		addition.Project = project
	}
	plan := func(ctx context.Context) (*edits.Edit, error) { return p.servers.PlanAdd(ctx, addition) }
	p.work.background(func() func() {
		edit, err := plan(p.work.ctx)
		if err != nil {
			return func() { p.askForServer(draft, sentence(err.Error())) }
		}
		return func() { p.edits.preview("Add a server", "Register", plan, p.diagnoseChoice(edit.Names()...)) }
	})
}
