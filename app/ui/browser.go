//go:build cgo

package ui

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/app/form"
	"mcpdesk/app/state"
	"mcpdesk/app/tickets"
	"mcpdesk/app/tickets/operate"
)

// browserPage lets web pages call the server, and proves that they can.
type browserPage struct {
	ui   *ui
	root fyne.CanvasObject

	origins *settingEntry
	save    *widget.Button
	note    *widget.RichText
	origin  *textField
	stage   *fyne.Container
}

func newBrowserPage(u *ui) *browserPage {
	p := &browserPage{ui: u, origins: newSettingEntry(func(string) {}), origin: newField(), note: text(), stage: container.NewStack(
		emptyState("Can a page at that origin call the server?", "The test plays the page, and then a stranger's. It only reads."))}
	p.origins.PlaceHolder, p.origin.PlaceHolder = "None, or https://app.example.com, …", "https://app.example.com"
	p.origin.OnSubmitted = func(string) { p.test() }
	p.save = widget.NewButton("Save", p.saveOrigins)
	row := func(title string, field, button fyne.CanvasObject) fyne.CanvasObject {
		return padded(gap/3, 0, columns{125, 0}.row(oneLine(plain(title)), container.NewBorder(nil, nil, nil, button, field)))
	}
	allowed := card(container.NewVBox(row("Allowed origins", p.origins, p.save), p.note, leading(
		widget.NewButtonWithIcon("Copy the CORS_ORIGINS line", theme.ContentCopyIcon(), func() { u.copy(u.snapshot.Settings.CORSLine(), "the CORS_ORIGINS line") }),
		widget.NewButtonWithIcon("Copy a fetch() snippet", theme.ContentCopyIcon(), p.copySnippet))))
	test := card(container.NewBorder(row("A page's origin", p.origin, primaryButton("Test", theme.MediaPlayIcon(), p.test)), nil, nil, nil, p.stage))
	p.root = u.operator.frame("Browser", container.NewBorder(container.NewVBox(allowed, padded(gap/6, 0, container.NewStack())), nil, nil, nil, test),
		widget.NewButton("Open the browser client", p.openClient))
	return p
}

func (p *browserPage) content() fyne.CanvasObject { return p.root }

func (p *browserPage) draw(snapshot app.Snapshot) {
	p.origins.showSaved(snapshot.Settings.CORSOrigins)
	p.save.SetText(map[bool]string{false: "Save", true: "Save and restart"}[p.ui.front().Alive()])
	if allowed := form.Words(snapshot.Settings.CORSOrigins); p.origin.Text == "" && len(allowed) > 0 && p.ui.window.Canvas().Focused() != p.origin {
		p.origin.SetText(allowed[0])
	}
}

func (p *browserPage) read(_ context.Context, server *tickets.Operator) func() {
	note := "The server reads them when it starts. Pages on localhost are always allowed."
	if !server.Own {
		note = "These are for this app's own server. For " + server.Name + ", put the line into its host's environment."
	}
	return func() { setText(p.note, caption(note)) }
}

func (p *browserPage) saveOrigins() {
	u, typed := p.ui, p.origins.Text
	u.job("Saving the origins", func(ctx context.Context) (func(), error) {
		if _, err := u.services.Tickets.Configurator.Set(ctx, state.CORSOriginsKey, typed); err != nil {
			return nil, err
		}
		return func() {
			if u.say("The origins are saved.", true); u.front().Alive() {
				u.front().restart()
			}
		}, nil
	})
}

func (p *browserPage) test() {
	origin := p.origin.Text
	p.ui.operator.job("Testing the origin", func(ctx context.Context, server *tickets.Operator) (func(), error) {
		trial, err := server.TestPage(ctx, origin)
		return func() {
			p.ui.say(trial.Summary, trial.OK)
			show(p.stage, container.NewVScroll(trialView(trial)))
			p.stage.Refresh()
		}, err
	})
}

func (p *browserPage) copySnippet() {
	p.ui.operator.job("Copying the snippet", func(_ context.Context, server *tickets.Operator) (func(), error) {
		snippet := operate.FetchSnippet(server.Address())
		return func() { p.ui.copy(snippet, "the fetch() snippet") }, nil
	})
}

func (p *browserPage) openClient() {
	p.ui.operator.does("Opening the browser client", func(_ context.Context, server *tickets.Operator) (string, bool, error) {
		page, err := server.OpenBrowserClient()
		return "Opened " + page, true, err
	})
}
