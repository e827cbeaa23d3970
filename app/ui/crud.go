//go:build cgo

package ui

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/tickets"
	"mcpdesk/diagnose"
	"mcpdesk/diagnose/suite"
)

const runningCRUD = "Running the CRUD test"

// crudView runs the CRUD test, over the table of tickets.
type crudView struct {
	*shell
	desk    tickets.Desk
	content fyne.CanvasObject

	subject, body, requester *textField
	endStatus                *widget.Select
	steps                    *fyne.Container
	note                     *widget.RichText
	tickets                  *ticketTable
}

func newCRUDView(sh *shell, desk tickets.Desk) *crudView {
	v := &crudView{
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
	v.requester.PlaceHolder = "None: the bot owns it"
	v.endStatus.SetSelectedIndex(0)
	crudForm := v.crudForm()
	v.steps.Hide()

	v.content = withTopFirst(crudForm, v.tickets.content)
	return v
}

func (v *crudView) crudForm() fyne.CanvasObject {
	grid := columns{70, 0, 100, 200}
	return card(container.NewVBox(
		padded(gap/6, 0, grid.row(fieldLabel("Subject"), v.subject, padded(0, gap/3, fieldLabel("Requester")), v.requester)),
		grid.row(fieldLabel("Body"), v.body, padded(0, gap/3, fieldLabel("End as")), v.endStatus),
		container.NewBorder(nil, nil, container.NewVBox(v.steps), nil, v.note)))
}

func (v *crudView) run() {
	if v.jobs.isRunning(runningCRUD) {
		return
	}
	test := suite.CRUD{
		Subject:   v.subject.Text,
		Body:      v.body.Text,
		Requester: v.requester.Text,
		LeaveOpen: v.endStatus.Selected == "open",
	}
	v.steps.RemoveAll()
	v.jobs.run(runningCRUD, func(ctx context.Context) (func(), error) {
		consent := v.dialogs.consent(ctx, "Write to a remote host?", "Yes")
		result, err := v.desk.RunCRUD(ctx, test, consent, func(step suite.Step) {
			v.work.onUI(func() { v.addStep(step) })
		})
		if err != nil {
			return nil, err
		}
		return func() {
			v.status.say(result.Summary(), result.OK)
			v.tickets.reload()
		}, nil
	})
}

// addStep keeps the first step's words, which name the ticket and its owner, unless a step fails.
func (v *crudView) addStep(step suite.Step) {
	status := diagnose.Status(step.Status)
	if status == diagnose.Fail {
		setText(v.note, errorCaption(sentence(step.Detail)))
	} else if len(v.steps.Objects) == 0 {
		setText(v.note, caption(step.Detail))
	}
	icon := widget.NewIcon(statusIcon(status))
	name := widget.NewRichText(plain(step.Name))
	v.steps.Add(container.New(layout.NewCustomPaddedHBoxLayout(-gap/3), icon, name))
	v.steps.Show()
	v.content.Refresh()
}
