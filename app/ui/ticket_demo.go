//go:build cgo

package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
)

// ticketDemoPage is the built-in server's: its state, its registration, the CRUD test and the tickets.
type ticketDemoPage struct {
	*shell
	root  fyne.CanvasObject
	bar   *ticketBar
	setup *setupView
	crud  *crudView
	tabs  *tabStrip

	openSetupTab, openCRUDTab func()
}

func newTicketDemoPage(sh *shell, server *ticketServer, setup *setupView, crud *crudView) *ticketDemoPage {
	p := &ticketDemoPage{shell: sh, bar: newTicketBar(sh, server), setup: setup, crud: crud, tabs: newTabStrip()}
	p.openSetupTab = p.tabs.add("Setup", setup.content)
	p.openCRUDTab = p.tabs.add("CRUD test and tickets", crud.content)
	p.tabs.onOpen = p.reload
	p.root = pageFrame("Ticket demo", "A support desk, to demonstrate MCP with.", withTopFirst(p.bar.content, p.tabs.content),
		widget.NewButtonWithIcon("Run CRUD test", theme.MediaPlayIcon(), p.runCRUD),
		primaryButton("Register with all IDEs", theme.ContentAddIcon(), p.registerAll))
	return p
}

func (p *ticketDemoPage) content() fyne.CanvasObject { return p.root }

func (p *ticketDemoPage) draw(snapshot app.Snapshot) {
	p.bar.draw()
	p.setup.draw(snapshot)
	p.crud.tickets.follow(snapshot, p.showsTickets() && !p.window.inTray())
}

func (p *ticketDemoPage) showsTickets() bool {
	return p.sidebar.isOpen(p) && p.tabs.isOpen(p.crud.content)
}

// reload reads the tickets, which are not kept fresh while they are out of sight.
func (p *ticketDemoPage) reload() {
	if p.showsTickets() {
		p.crud.tickets.reload()
	}
}

func (p *ticketDemoPage) registerAll() {
	p.openSetupTab()
	p.setup.registerAll()
}

func (p *ticketDemoPage) runCRUD() {
	p.openCRUDTab()
	p.crud.run()
}
