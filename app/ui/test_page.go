//go:build cgo

package ui

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/app/tickets"
	"mcpdesk/diagnose"
	"mcpdesk/diagnose/suite"
)

const runningCRUD = "Running the CRUD test"

// testPage runs the CRUD test, over the table of tickets. Its second tab runs suites.
type testPage struct {
	*shell
	desk tickets.Desk
	root fyne.CanvasObject

	subject, body, requester *textField
	endStatus                *widget.Select
	steps                    *fyne.Container
	note                     *widget.RichText
	tickets                  *ticketTable
	openCRUDTab              func()
}

func newTestPage(sh *shell, desk tickets.Desk, suites *suitesView) *testPage {
	p := &testPage{
		shell:     sh,
		desk:      desk,
		subject:   newFilledField(suite.DefaultCRUD.Subject),
		body:      newFilledField(suite.DefaultCRUD.Body),
		requester: newFilledField(suite.DefaultCRUD.Requester),
		endStatus: widget.NewSelect([]string{"solved", "open"}, nil),
		steps:     container.NewHBox(),
		note:      text(caption("Steps: create, get, comment, close, find. Each is judged on the JSON that its tool returns.")),
		tickets:   newTicketTable(sh, desk),
	}
	p.requester.PlaceHolder = "None: the bot owns it"
	p.endStatus.SetSelectedIndex(0)
	crudForm := p.crudForm()
	p.steps.Hide()

	tabs := newTabStrip()
	p.openCRUDTab = tabs.add("CRUD test and tickets", withTop(crudForm, p.tickets.content))
	tabs.add("Suites", suites.content)
	p.root = pageFrame("Test", "Takes a ticket through its life, or any server through a suite.", tabs.content,
		primaryButton("Run CRUD test", theme.MediaPlayIcon(), p.runCRUD))
	return p
}

func (p *testPage) crudForm() fyne.CanvasObject {
	grid := columns{70, 0, 100, 200}
	return card(container.NewVBox(
		padded(gap/6, 0, grid.row(fieldLabel("Subject"), p.subject, padded(0, gap/3, fieldLabel("Requester")), p.requester)),
		grid.row(fieldLabel("Body"), p.body, padded(0, gap/3, fieldLabel("End as")), p.endStatus),
		container.NewBorder(nil, nil, container.NewVBox(p.steps), nil, p.note)))
}

func (p *testPage) content() fyne.CanvasObject { return p.root }

func (p *testPage) draw(snapshot app.Snapshot) {
	isInSight := p.sidebar.isOpen(p) && !p.window.inTray()
	p.tickets.follow(snapshot, isInSight)
}

func (p *testPage) runCRUD() {
	p.openCRUDTab()
	if p.jobs.isRunning(runningCRUD) {
		return
	}
	test := suite.CRUD{
		Subject:   p.subject.Text,
		Body:      p.body.Text,
		Requester: p.requester.Text,
		LeaveOpen: p.endStatus.Selected == "open",
	}
	p.steps.RemoveAll()
	p.jobs.run(runningCRUD, func(ctx context.Context) (func(), error) {
		consent := p.dialogs.consent(ctx, "Write to a remote host?", "Yes")
		result, err := p.desk.RunCRUD(ctx, test, consent, func(step suite.Step) {
			p.work.onUI(func() { p.addStep(step) })
		})
		if err != nil {
			return nil, err
		}
		return func() {
			p.status.say(result.Summary(), result.OK)
			p.tickets.reload()
		}, nil
	})
}

// addStep keeps the first step's words, which name the ticket and its owner, unless a step fails.
func (p *testPage) addStep(step suite.Step) {
	status := diagnose.Status(step.Status)
	if status == diagnose.Fail {
		setText(p.note, errorCaption(sentence(step.Detail)))
	} else if len(p.steps.Objects) == 0 {
		setText(p.note, caption(step.Detail))
	}
	icon := widget.NewIcon(statusIcon(status))
	name := widget.NewRichText(plain(step.Name))
	p.steps.Add(container.New(layout.NewCustomPaddedHBoxLayout(-gap/3), icon, name))
	p.steps.Show()
	p.root.Refresh()
}
