//go:build cgo

package ui

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/doctor"
	"mcpdesk/app/tickets"
	"mcpdesk/diagnose"
	"mcpdesk/server/demo"
)

// demoView applies, checks and removes the demo set-up.
type demoView struct {
	ui      *ui
	content fyne.CanvasObject
	stage   *fyne.Container
	// secrets stay through a later Check or Apply, since they cannot be shown again.
	secrets   []fyne.CanvasObject
	lastShown map[string]demo.Account // by name
}

func newDemoView(u *ui) *demoView {
	v := &demoView{ui: u, stage: container.NewStack()}
	v.forget()
	v.content = container.NewBorder(leading(primaryButton("Apply", nil, v.apply), widget.NewButton("Check", v.check), widget.NewButton("Remove", v.remove),
		widget.NewSeparator(), widget.NewButton("Get ready for a talk", u.getReady)), nil, nil, nil, v.stage)
	return v
}

func (v *demoView) forget() {
	v.secrets = nil
	show(v.stage, emptyState("A user and a key for each scope",
		"Apply also turns on the trace, auth for writes, and a limit of 30 calls a minute. Check tries every role against every scope."))
}

func (v *demoView) apply() {
	u := v.ui
	u.operator.job("Applying the demo set-up", func(ctx context.Context, server *tickets.Operator) (func(), error) {
		applied, offer, err := server.ApplyDemo(ctx)
		return func() {
			u.say(applied.Summary, true)
			v.drawAccounts(applied)
			if offer != nil {
				u.choose("Keep chat working?", tickets.KeyOfferQuestion, choice{label: "No"}, choice{"Give it the key", func() {
					u.job("Saving the key", func(ctx context.Context) (func(), error) {
						remark, err := offer.Accept(ctx)
						if err != nil {
							return nil, err
						}
						return func() { u.say(remark, true) }, nil
					})
				}})
			}
		}, err
	})
}

func (v *demoView) drawAccounts(applied demo.Applied) {
	layout := columns{120, 0, 140, 100}
	if v.secrets == nil {
		v.secrets = []fyne.CanvasObject{layout.header("User", "Password and key, shown once", "", "")}
		v.lastShown = map[string]demo.Account{}
	}
	for _, account := range applied.Accounts {
		last, isShown := v.lastShown[account.Name]
		hasNewPassword := account.Password != "" && account.Password != last.Password
		if isShown && account.Key == "" && !hasNewPassword {
			continue
		}
		v.lastShown[account.Name] = account
		copies := func(what, secret string) fyne.CanvasObject {
			button := widget.NewButton("Copy "+what, func() { v.ui.copy(secret, fmt.Sprintf("the %s of %s", what, account.Name)) })
			enable(button, secret != "")
			return middle(button)
		}
		v.secrets = append(v.secrets, layout.row(oneLine(strong(account.Name)), text(code(cmp.Or(account.Password, "as before")), code(cmp.Or(account.Key, "as before"))),
			copies("password", account.Password), copies("key", account.Key)))
	}
	v.draw(verdict(applied.Summary, true))
}

func (v *demoView) draw(items ...fyne.CanvasObject) {
	show(v.stage, container.NewVScroll(rows(append(items, v.secrets...))))
	v.stage.Refresh()
}

func (v *demoView) check() {
	v.ui.operator.job("Checking the demo set-up", func(ctx context.Context, server *tickets.Operator) (func(), error) {
		grid, err := server.CheckDemo(ctx)
		return func() {
			v.ui.say(grid.Summary, grid.OK)
			v.drawGrid(grid)
		}, err
	})
}

func (v *demoView) drawGrid(grid demo.Grid) {
	layout := columns{0, 135, 135, 135, 135}
	items := []fyne.CanvasObject{verdict(grid.Summary, grid.OK), layout.header(append([]string{"Caller"}, grid.Scopes...)...)}
	for _, row := range grid.Rows {
		cells := []fyne.CanvasObject{oneLine(strong(row.Caller))}
		for _, cell := range row.Cells {
			outcome := tinted(map[bool]fyne.ThemeColorName{true: theme.ColorNameSuccess, false: colorMuted}[cell.Allowed], plain(cell.Outcome))
			if !cell.OK {
				outcome = tinted(theme.ColorNameError, strong(cell.Outcome+" (!)"))
			}
			cells = append(cells, oneLine(outcome))
		}
		items = append(items, layout.row(cells...))
	}
	v.draw(items...)
}

func (v *demoView) remove() {
	v.ui.operator.job("Removing the demo set-up", func(ctx context.Context, server *tickets.Operator) (func(), error) {
		removed, err := server.RemoveDemo(ctx)
		return func() {
			v.ui.say(removed.Summary, true)
			v.secrets = nil
			v.draw(verdict(removed.Summary, true))
		}, err
	})
}

func (u *ui) getReady() {
	const doing = "Getting ready"
	u.job(doing, func(ctx context.Context) (func(), error) {
		ready, err := u.services.Ready.GetReady(ctx, func(question string) bool { return u.agrees(ctx, "Get ready for a talk?", question, "Go ahead") },
			doctor.Diagnosis{Consent: u.trusts(ctx), OnWait: u.progressOf(doing)})
		if err != nil {
			return nil, err
		}
		return func() {
			u.diagnosis.report = ready.Diagnosis
			u.diagnosis.drawReport()
			u.open(u.diagnosis)
			u.say("The seed tickets are back. "+ready.Diagnosis.Summary(), ready.OK)
			leftovers := finding(diagnose.Pass, text(strong("No gate or limit is left over")))
			if len(ready.Leftovers) > 0 {
				leftovers = finding(diagnose.Warn, text(strong("Left over"), plain(strings.Join(ready.Leftovers, "\n")), caption("Lift them in Remote config, or on the admin page.")))
			}
			u.showReport(map[bool]string{true: "Ready", false: "Not ready yet"}[ready.OK], questionWidth, rows([]fyne.CanvasObject{
				finding(diagnose.Pass, text(strong("The seed tickets are back"), caption("The store as it was: "+u.services.Home.ShortPath(ready.Backup)))),
				finding(diagnose.Pass, text(strong("The server is running"), caption(ready.URL))), leftovers,
				finding(map[bool]diagnose.Status{true: diagnose.Pass, false: diagnose.Fail}[ready.OK], text(strong("Diagnosis"), caption(ready.Diagnosis.Summary()))),
			}))
		}, nil
	})
}
