//go:build cgo

package ui

import (
	"cmp"
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/tickets"
	"mcpdesk/server/demo"
)

var (
	secretColumns = columns{120, 0, 140, 100}
	gridColumns   = columns{0, 135, 135, 135, 135}
)

// demoView applies, checks and removes the demo set-up.
type demoView struct {
	*shell
	operator *operator
	talk     *talkPreparation
	content  fyne.CanvasObject

	stage *fyne.Container
	// secrets stay through a later Check or Apply, since they cannot be shown again.
	secrets   []fyne.CanvasObject
	lastShown map[string]demo.Account // by name
}

func newDemoView(sh *shell, operator *operator, talk *talkPreparation) *demoView {
	v := &demoView{shell: sh, operator: operator, talk: talk, stage: container.NewStack()}
	v.forget()
	buttons := leading(
		primaryButton("Apply", nil, v.apply),
		widget.NewButton("Check", v.check),
		widget.NewButton("Remove", v.remove),
		widget.NewSeparator(),
		widget.NewButton("Get ready for a talk", talk.getReady))
	v.content = withTop(buttons, v.stage)
	return v
}

func (v *demoView) forget() {
	const hint = "Apply also turns on the trace, auth for writes, and a limit of 30 calls a minute. " +
		"Check tries every role against every scope."
	v.secrets = nil
	show(v.stage, emptyState("A user and a key for each scope", hint))
}

// draw shows items over the secrets.
func (v *demoView) draw(items ...fyne.CanvasObject) {
	show(v.stage, container.NewVScroll(rows(slices.Concat(items, v.secrets))))
	v.stage.Refresh()
}

func (v *demoView) apply() {
	v.operator.run("Applying the demo set-up", func(ctx context.Context, server *tickets.Operator) (func(), error) {
		applied, offer, err := server.ApplyDemo(ctx)
		return func() {
			v.status.say(applied.Summary, true)
			v.addSecrets(applied.Accounts)
			v.draw(verdict(applied.Summary, true))
			if offer != nil {
				accept := choice{"Give it the key", func() { v.saveKey(offer) }}
				v.dialogs.ask("Keep chat working?", tickets.KeyOfferQuestion, choice{label: "No"}, accept)
			}
		}, err
	})
}

func (v *demoView) saveKey(offer *tickets.KeyOffer) {
	v.jobs.run("Saving the key", func(ctx context.Context) (func(), error) {
		remark, err := offer.Accept(ctx)
		if err != nil {
			return nil, err
		}
		return func() { v.status.say(remark, true) }, nil
	})
}

// addSecrets adds a row for each account that is new, or has a new password or key.
func (v *demoView) addSecrets(accounts []demo.Account) {
	if v.secrets == nil {
		v.secrets = []fyne.CanvasObject{secretColumns.header("User", "Password and key, shown once", "", "")}
		v.lastShown = map[string]demo.Account{}
	}
	for _, account := range accounts {
		last, isShown := v.lastShown[account.Name]
		hasNewPassword := account.Password != "" && account.Password != last.Password
		if isShown && account.Key == "" && !hasNewPassword {
			continue
		}
		v.lastShown[account.Name] = account
		v.secrets = append(v.secrets, v.secretRow(account))
	}
}

func (v *demoView) secretRow(account demo.Account) fyne.CanvasObject {
	copyButton := func(what, secret string) fyne.CanvasObject {
		button := widget.NewButton("Copy "+what, func() { v.clipboard.copy(secret, "the "+what+" of "+account.Name) })
		enable(button, secret != "")
		return middle(button)
	}
	return secretColumns.row(
		oneLine(strong(account.Name)),
		text(code(cmp.Or(account.Password, "as before")), code(cmp.Or(account.Key, "as before"))),
		copyButton("password", account.Password),
		copyButton("key", account.Key))
}

func (v *demoView) check() {
	v.operator.run("Checking the demo set-up", func(ctx context.Context, server *tickets.Operator) (func(), error) {
		grid, err := server.CheckDemo(ctx)
		return func() {
			v.status.say(grid.Summary, grid.OK)
			v.drawGrid(grid)
		}, err
	})
}

func (v *demoView) drawGrid(grid demo.Grid) {
	titles := append([]string{"Caller"}, grid.Scopes...)
	items := []fyne.CanvasObject{verdict(grid.Summary, grid.OK), gridColumns.header(titles...)}
	for _, row := range grid.Rows {
		cells := []fyne.CanvasObject{oneLine(strong(row.Caller))}
		for _, cell := range row.Cells {
			cells = append(cells, oneLine(cellOutcome(cell)))
		}
		items = append(items, gridColumns.row(cells...))
	}
	v.draw(items...)
}

func cellOutcome(cell demo.Cell) *widget.TextSegment {
	switch {
	case !cell.OK:
		return tinted(theme.ColorNameError, strong(cell.Outcome+" (!)"))
	case cell.Allowed:
		return tinted(theme.ColorNameSuccess, plain(cell.Outcome))
	default:
		return muted(cell.Outcome)
	}
}

func (v *demoView) remove() {
	v.operator.run("Removing the demo set-up", func(ctx context.Context, server *tickets.Operator) (func(), error) {
		removed, err := server.RemoveDemo(ctx)
		return func() {
			v.status.say(removed.Summary, true)
			v.secrets = nil
			v.draw(verdict(removed.Summary, true))
		}, err
	})
}
