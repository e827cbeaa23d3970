//go:build cgo

package ui

import (
	"path/filepath"
	"reflect"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/app/servers/grid"
	"mcpdesk/app/state"
	"mcpdesk/assets"
)

const (
	everywhere    = "Everywhere"
	chooseProject = "Choose a project…"
)

// serversPage is the home page: what needs attention, and then the grid. A server's page and others open in its place.
type serversPage struct {
	*shell
	serversPageParts

	stage *fyne.Container // holds home, or the page that is open in its place
	home  fyne.CanvasObject
	inner page // nil while home is shown

	attention *attentionCard
	search    *textField
	scope     *widget.Select
	ticketBar *ticketBar
	grid      *gridView
	drawnGrid *grid.Grid // nil until it has first been drawn
}

// serversPageParts is what the page's controls lead to.
type serversPageParts struct {
	changer   *serverChanger
	adder     *serverAdder
	add       *addPage
	updates   *updatesPage
	sharing   *sharing
	sets      *setsMenu
	settings  *settingSaver
	diagnosis *diagnosePage
	findings  *findingView
	demo      *ticketDemoPage
	server    *serverPage
	bridge    *bridgeView
}

func newServersPage(sh *shell, ticketServer *ticketServer, parts serversPageParts) *serversPage {
	p := &serversPage{shell: sh, serversPageParts: parts}
	p.attention = newAttentionCard(sh, parts.findings, p.openAttention)
	p.ticketBar = newSlimTicketBar(sh, ticketServer, parts.demo.setup.registerAll)
	p.scope = widget.NewSelect(nil, p.chooseScope)
	p.search = newField()
	p.search.PlaceHolder = "Search"
	p.search.OnChanged = func(string) { p.drawGrid() }
	p.search.OnSubmitted = func(string) { p.focusGrid() }
	p.grid = newGridView(p.search, p.ticketBar.content)
	p.grid.onName = p.openRow
	p.grid.onCell = p.changeCell
	parts.server.onLeave = p.openHome
	parts.findings.showTools = p.openTools
	parts.diagnosis.findings.showTools = p.openTools
	parts.bridge.onLeave = p.openHome
	parts.add.onLeave = p.openHome
	parts.add.isInSight = func() bool { return p.sidebar.isOpen(p) && p.inner == p.add }
	parts.updates.onLeave = p.openHome

	body := withTopFirst(p.attention.content, p.grid.content)
	p.home = pageFrame("Servers", "Every server, in every editor.", body,
		atLeast(fyne.NewSize(140, 0), p.scope),
		menuButton("Sets", sh.window, parts.sets.items),
		menuButton("More", sh.window, p.moreItems),
		widget.NewButton("Check all", parts.diagnosis.checkAll),
		primaryButton("Add server", theme.ContentAddIcon(), p.openAdd))
	p.stage = container.NewStack(p.home)
	return p
}

func (p *serversPage) moreItems() []*fyne.MenuItem {
	return menuItems([]choice{
		{"Sync from an editor…", p.sharing.askForSync},
		{"Export…", p.sharing.export},
		{"Import…", p.adder.askForImport},
		{"Look for updates", p.openUpdates},
		{"Tool bridge", func() { p.openInner(p.bridge) }},
	})
}

func (p *serversPage) content() fyne.CanvasObject { return p.stage }

// draw lays out only what is in sight, and has changed.
func (p *serversPage) draw(snapshot app.Snapshot) {
	switch {
	case !p.sidebar.isOpen(p):
	case p.inner != nil:
		p.inner.draw(snapshot)
	default:
		p.drawHome(snapshot)
	}
}

func (p *serversPage) drawHome(snapshot app.Snapshot) {
	p.ticketBar.draw()
	p.drawScope()
	if p.attention.draw() {
		refreshWrapped(p.home)
	}
	if !reflect.DeepEqual(p.drawnGrid, &snapshot.Grid) {
		p.drawnGrid = &snapshot.Grid
		p.drawGrid()
	}
}

func (p *serversPage) drawGrid() {
	query := strings.ToLower(strings.TrimSpace(p.search.Text))
	rows := []grid.Row{{Name: assets.ServerName}}
	for _, row := range p.snapshot.Grid.Servers {
		if row.Name == assets.ServerName {
			rows[0] = row
		} else if strings.Contains(strings.ToLower(row.Name), query) {
			rows = append(rows, row)
		}
	}
	p.grid.show(p.snapshot.Grid.Editors, rows, p.emptyGrid(query))
}

func (p *serversPage) emptyGrid(query string) fyne.CanvasObject {
	switch {
	case p.snapshot.Probe == "":
		return emptyState("Reading your editors' files…", "")
	case query != "":
		return emptyState("No server has that in its name", "Clear the search to see them all.")
	case len(p.snapshot.Grid.Editors) == 0:
		return emptyState("No editor was found on this machine", "Install one and start it once, or register an editor under Ticket demo.")
	}
	return emptyState("Your own servers will be listed here",
		"Press Add server to search the registry, or to paste a command, a URL or a README's snippet.\nOr try the ticket server above: start it, and register it.")
}

// focusGrid puts the cursor on the first server that the search has found.
func (p *serversPage) focusGrid() {
	p.window.Canvas().Focus(p.grid.list)
	p.grid.moveCursor(gridPlace{row: 1, column: nameColumn})
}

func (p *serversPage) drawScope() {
	p.scope.Options = []string{everywhere, chooseProject}
	p.scope.Selected = everywhere
	if project := p.snapshot.Settings.Project; project != "" {
		p.scope.Selected = "In " + flat(filepath.Base(project))
		p.scope.Options = []string{everywhere, p.scope.Selected, chooseProject}
	}
	p.scope.Refresh()
}

func (p *serversPage) chooseScope(option string) {
	saveProject := func(folder string) { p.settings.save(state.ProjectKey, folder) }
	switch option {
	case everywhere:
		saveProject("")
	case chooseProject:
		p.drawScope() // the user may cancel
		p.dialogs.pickFolder(saveProject)
	}
}

func (p *serversPage) changeCell(row grid.Row, editor grid.Column) {
	cell, hasEntry := row.In(editor.ID)
	switch {
	case hasEntry:
		p.changer.turn(row.Name, editor, !cell.Enabled)
	case row.Name == assets.ServerName:
		p.demo.setup.registerWith(editor.ID)
	default:
		p.changer.copyTo(row.Name, editor)
	}
}

func (p *serversPage) openRow(row grid.Row) {
	if len(row.Entries) == 0 {
		p.sidebar.open(p.demo) // only the ticket server has a row before it is registered
		return
	}
	p.openServer(row.Name)
}

func (p *serversPage) openServer(name string) {
	p.server.choose(name)
	p.openInner(p.server)
}

func (p *serversPage) openTools(server string) {
	p.sidebar.open(p)
	p.openServer(server)
	p.server.openTools()
}

func (p *serversPage) openAdd() {
	p.openInner(p.add)
	p.add.start()
}

func (p *serversPage) openUpdates() {
	p.updates.look()
	p.openInner(p.updates)
}

// goBack is what Escape does while no dialog is open.
func (p *serversPage) goBack() {
	if p.inner == p.add {
		p.add.goBack()
	} else {
		p.openHome()
	}
}

func (p *serversPage) openHome() { p.openInner(nil) }

func (p *serversPage) openInner(inner page) {
	if isHomeAlready := inner == nil && p.inner == nil; isHomeAlready {
		return
	}
	p.window.Canvas().Unfocus() // or the keys would go to a control that is out of sight
	p.inner = inner
	if inner == nil {
		show(p.stage, p.home)
	} else {
		show(p.stage, inner.content())
	}
	p.draw(p.snapshot)
}

func (p *serversPage) openAttention() { p.openInner(newAttentionPage(p.findings, p.openHome)) }
