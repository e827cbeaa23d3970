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
	*shell
	configurator tickets.Configurator
	operator     *operator
	ticketServer *ticketServer
	root         fyne.CanvasObject

	allowed *settingEntry
	save    *widget.Button
	note    *widget.RichText
	origin  *textField // to test
	stage   *fyne.Container
}

func newBrowserPage(sh *shell, configurator tickets.Configurator, operator *operator, server *ticketServer) *browserPage {
	p := &browserPage{shell: sh, configurator: configurator, operator: operator, ticketServer: server}
	spacer := padded(gap/6, 0, container.NewStack())
	body := withTop(container.NewVBox(p.buildAllowedCard(), spacer), p.buildTestCard())
	p.root = operator.frame("Browser", body, widget.NewButton("Open the browser client", p.openClient))
	return p
}

func (p *browserPage) buildAllowedCard() fyne.CanvasObject {
	p.allowed = newSettingEntry(func(string) {}) // only the button saves, since that may restart the server
	p.allowed.PlaceHolder = "None, or https://app.example.com, …"
	p.save = widget.NewButton("Save", p.saveAllowed)
	p.note = text()
	copyButtons := leading(
		widget.NewButtonWithIcon("Copy the CORS_ORIGINS line", theme.ContentCopyIcon(), p.copyCORSLine),
		widget.NewButtonWithIcon("Copy a fetch() snippet", theme.ContentCopyIcon(), p.copySnippet))
	return card(container.NewVBox(originRow("Allowed origins", p.allowed, p.save), p.note, copyButtons))
}

func (p *browserPage) buildTestCard() fyne.CanvasObject {
	p.origin = newField()
	p.origin.PlaceHolder = "https://app.example.com"
	p.origin.OnSubmitted = func(string) { p.test() }
	p.stage = container.NewStack(emptyState("Can a page at that origin call the server?",
		"The test plays the page, and then a stranger's. It only reads."))
	test := primaryButton("Test", theme.MediaPlayIcon(), p.test)
	return card(withTop(originRow("A page's origin", p.origin, test), p.stage))
}

func originRow(title string, field, button fyne.CanvasObject) fyne.CanvasObject {
	return padded(gap/3, 0, columns{125, 0}.row(fieldLabel(title), withTrailing(field, button)))
}

func (p *browserPage) content() fyne.CanvasObject { return p.root }

func (p *browserPage) draw(snapshot app.Snapshot) {
	p.allowed.showSaved(snapshot.Settings.CORSOrigins)
	if p.ticketServer.active().Alive() {
		p.save.SetText("Save and restart")
	} else {
		p.save.SetText("Save")
	}
	origins := form.Words(snapshot.Settings.CORSOrigins)
	isUntouched := p.origin.Text == "" && p.window.Canvas().Focused() != p.origin
	if isUntouched && len(origins) > 0 {
		p.origin.SetText(origins[0])
	}
}

func (p *browserPage) read(_ context.Context, server *tickets.Operator) func() {
	note := "The server reads them when it starts. Pages on localhost are always allowed."
	if !server.Own {
		note = "These are for this app's own server. For " + server.Name + ", put the line into its host's environment."
	}
	return func() { setText(p.note, caption(note)) }
}

func (p *browserPage) saveAllowed() {
	origins := p.allowed.Text
	p.jobs.run("Saving the origins", func(ctx context.Context) (func(), error) {
		if _, err := p.configurator.Set(ctx, state.CORSOriginsKey, origins); err != nil {
			return nil, err
		}
		return func() {
			p.status.say("The origins are saved.", true)
			if server := p.ticketServer.active(); server.Alive() {
				server.restart()
			}
		}, nil
	})
}

func (p *browserPage) test() {
	origin := p.origin.Text
	p.operator.run("Testing the origin", func(ctx context.Context, server *tickets.Operator) (func(), error) {
		report, err := server.TestPage(ctx, origin)
		return func() {
			p.status.say(report.Summary, report.OK)
			show(p.stage, container.NewVScroll(checklistView(report)))
			p.stage.Refresh()
		}, err
	})
}

func (p *browserPage) copyCORSLine() {
	p.clipboard.copy(p.snapshot.Settings.CORSLine(), "the CORS_ORIGINS line")
}

func (p *browserPage) copySnippet() {
	p.operator.run("Copying the snippet", func(_ context.Context, server *tickets.Operator) (func(), error) {
		snippet := operate.FetchSnippet(server.Address())
		return func() { p.clipboard.copy(snippet, "the fetch() snippet") }, nil
	})
}

func (p *browserPage) openClient() {
	p.operator.runAndSay("Opening the browser client", func(_ context.Context, server *tickets.Operator) (string, bool, error) {
		address, err := server.OpenBrowserClient()
		return "Opened " + address, true, err
	})
}
