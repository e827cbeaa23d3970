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
	"mcpdesk/diagnose"
	"mcpdesk/diagnose/suite"
)

const runningCRUD = "Running the CRUD test"

// testPage runs the CRUD test, over the table of tickets.
type testPage struct {
	ui   *ui
	root fyne.CanvasObject

	subject, body, requester *textField
	status                   *widget.Select
	steps                    *fyne.Container
	note                     *widget.RichText
	tickets                  *ticketTable
	suites                   *suitesView
	showCRUD                 func()
}

func newTestPage(u *ui) *testPage {
	entry := func(value string) *textField {
		field := newField()
		field.SetText(value)
		return field
	}
	p := &testPage{
		ui: u, subject: entry(suite.DefaultCRUD.Subject), body: entry(suite.DefaultCRUD.Body), requester: entry(suite.DefaultCRUD.Requester),
		status: widget.NewSelect([]string{"solved", "open"}, nil), tickets: newTicketTable(u),
		steps: container.NewHBox(), note: text(caption("Steps: create, get, comment, close, find. Each is judged on the JSON that its tool returns.")),
	}
	p.requester.PlaceHolder = "None: the bot owns it"
	p.status.SetSelectedIndex(0)
	form := columns{70, 0, 100, 200}
	test := card(container.NewVBox(
		padded(gap/6, 0, form.row(oneLine(plain("Subject")), p.subject, padded(0, gap/3, oneLine(plain("Requester"))), p.requester)),
		form.row(oneLine(plain("Body")), p.body, padded(0, gap/3, oneLine(plain("End as"))), p.status),
		container.NewBorder(nil, nil, container.NewVBox(p.steps), nil, p.note)))
	p.steps.Hide()
	parts := newTabStrip()
	p.suites, p.showCRUD = newSuitesView(u), parts.add("CRUD test and tickets", container.NewBorder(test, nil, nil, nil, p.tickets.content))
	parts.add("Suites", p.suites.content)
	p.root = pageFrame("Test", "Takes a ticket through its life, or any server through a suite.", parts.content,
		primaryButton("Run CRUD test", theme.MediaPlayIcon(), p.run))
	return p
}

func (p *testPage) content() fyne.CanvasObject { return p.root }

func (p *testPage) draw(snapshot app.Snapshot) { p.tickets.follow(snapshot) }

func (p *testPage) run() {
	u := p.ui
	if p.showCRUD(); u.jobs[runningCRUD] != nil {
		return
	}
	test := suite.CRUD{Subject: p.subject.Text, Body: p.body.Text, Requester: p.requester.Text, LeaveOpen: p.status.Selected == "open"}
	p.steps.RemoveAll()
	u.job(runningCRUD, func(ctx context.Context) (func(), error) {
		consent := func(question string) bool { return u.agrees(ctx, "Write to a remote host?", question, "Yes") }
		result, err := u.services.Tickets.Desk.RunCRUD(ctx, test, consent, func(step suite.Step) { u.onUI(func() { p.addStep(step) }) })
		if err != nil {
			return nil, err
		}
		return func() {
			u.say(result.Summary(), result.OK)
			p.tickets.reload()
		}, nil
	})
}

// addStep keeps the first step's words, which name the ticket and its owner, unless a step fails.
func (p *testPage) addStep(step suite.Step) {
	status := diagnose.Status(step.Status)
	if status == diagnose.Fail {
		setText(p.note, tinted(theme.ColorNameError, caption(sentence(step.Detail))))
	} else if len(p.steps.Objects) == 0 {
		setText(p.note, caption(step.Detail))
	}
	p.steps.Add(container.New(layout.NewCustomPaddedHBoxLayout(-gap/3), widget.NewIcon(statusIcon(status)), widget.NewRichText(plain(step.Name))))
	p.steps.Show()
	p.root.Refresh()
}
