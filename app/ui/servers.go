//go:build cgo

package ui

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/app/bridge"
	"mcpdesk/app/doctor"
	"mcpdesk/app/edits"
	"mcpdesk/app/servers"
	"mcpdesk/app/tickets"
	"mcpdesk/app/workbench"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
)

// mostServerRows keeps the page quick to lay out.
const mostServerRows = 200

// serversPage lists every server of every editor.
type serversPage struct {
	*shell
	servers   servers.Service
	edits     *editRunner
	diagnosis *diagnosePage
	tools     *toolsView
	bridge    *bridgeView

	root        fyne.CanvasObject
	byEditor    *fyne.Container
	bridgeTab   *fyne.Container
	undo        *widget.Button
	diagnoseAll *widget.Button

	// Each is nil until it has first been drawn.
	drawnServers   *servers.List
	drawnProviders *bridge.Providers
}

func newServersPage(
	sh *shell, servers servers.Service, edits *editRunner, diagnosis *diagnosePage, tools *toolsView, bridge *bridgeView,
) *serversPage {
	p := &serversPage{
		shell:       sh,
		servers:     servers,
		edits:       edits,
		diagnosis:   diagnosis,
		tools:       tools,
		bridge:      bridge,
		byEditor:    container.NewStack(),
		bridgeTab:   container.NewStack(),
		undo:        widget.NewButtonWithIcon("Undo", theme.ContentUndoIcon(), edits.undo),
		diagnoseAll: widget.NewButtonWithIcon("Diagnose all", theme.SearchIcon(), diagnosis.runAll),
	}
	tabs := newTabStrip()
	tabs.add("By editor", container.NewVScroll(p.byEditor))
	tabs.add("Tool bridge", container.NewVScroll(container.NewVBox(p.bridgeTab)))
	p.root = pageFrame("Servers", "In every editor, with secrets masked.", tabs.content,
		p.undo,
		p.diagnoseAll,
		widget.NewButton("Try…", tools.askForUnregistered),
		primaryButton("Add server", theme.ContentAddIcon(), func() { p.askForServer(serverDraft{}, "") }))
	tools.setServerList(p.root)
	return p
}

func (p *serversPage) content() fyne.CanvasObject { return p.tools.stage }

// draw lays the lists out only while the page is in front, and only if they have changed.
func (p *serversPage) draw(snapshot app.Snapshot) {
	enable(p.undo, snapshot.LastEdit != "")
	enable(p.diagnoseAll, len(snapshot.Servers.Servers) > 0)
	if !p.sidebar.isOpen(p) {
		return
	}
	if !reflect.DeepEqual(p.drawnProviders, &snapshot.Providers) {
		p.drawnProviders = &snapshot.Providers
		show(p.bridgeTab, p.bridge.list(snapshot.Providers))
		p.root.Refresh()
	}
	if !reflect.DeepEqual(p.drawnServers, &snapshot.Servers) {
		p.drawnServers = &snapshot.Servers
		show(p.byEditor, p.editorCards(snapshot.Editors, snapshot.Servers))
		p.root.Refresh()
	}
}

func (p *serversPage) editorCards(editors []tickets.EditorStatus, list servers.List) fyne.CanvasObject {
	shown := list.Servers[:min(len(list.Servers), mostServerRows)]
	var cards []fyne.CanvasObject
	for _, editor := range editors {
		items := p.rowsOf(editor.ID, list.Problems, shown)
		if len(items) > 0 {
			title := []fyne.CanvasObject{oneLine(strong(editor.Name))}
			cards = append(cards, card(rows(slices.Concat(title, items))))
		}
	}
	if more := len(list.Servers) - len(shown); more > 0 {
		cards = append(cards, text(caption(fmt.Sprintf("There are %d more. `mcpdesk list` shows them all.", more))))
	}
	if len(cards) == 0 {
		return card(emptyState("No editor has a server yet",
			"Press Add server and paste a command, a URL or a README's snippet, or register the ticket server in Setup."))
	}
	return spaced(cards...)
}

// rowsOf lists one editor's unreadable files, and then its servers.
func (p *serversPage) rowsOf(editorID string, problems []servers.FileProblem, listed []servers.Listed) []fyne.CanvasObject {
	var items []fyne.CanvasObject
	for _, file := range problems {
		if file.Editor == editorID {
			items = append(items, finding(diagnose.Fail, text(plain(p.shortPath(file.Problem)))))
		}
	}
	for _, server := range listed {
		if server.Editor == editorID {
			items = append(items, p.serverRow(server))
		}
	}
	return items
}

func (p *serversPage) serverRow(server servers.Listed) fyne.CanvasObject {
	target := p.shortPath(cmp.Or(server.Target, "No command or URL"))
	about := oneLine(plain(flat(server.Name)), caption(flat(target)), caption(p.factsOf(server)))
	row := withTrailing(about, p.buttonsFor(server))
	if server.Problem == "" {
		return row
	}
	return container.NewVBox(row, text(errorCaption(sentence(server.Problem))))
}

func (p *serversPage) factsOf(server servers.Listed) string {
	var facts []string
	if server.Level != ideconfig.UserLevel {
		facts = append(facts, "this project")
	}
	if server.Transport != "" {
		facts = append(facts, server.Transport)
	}
	if server.Disabled {
		facts = append(facts, "switched off")
	}
	if server.Path != "" {
		facts = append(facts, p.shortPath(server.Path))
	}
	return strings.Join(facts, " · ")
}

func (p *serversPage) buttonsFor(server servers.Listed) fyne.CanvasObject {
	showTools := widget.NewButton("Tools", func() { p.tools.connect(workbench.Selector{Listed: &server}) })
	diagnoseOne := widget.NewButton("Diagnose", func() { p.diagnose(server) })
	copyToOthers := quietButton("Copy to others", func() { p.copyToOthers(server) })
	remove := quietButton("Remove", func() { p.remove(server) })
	enable(showTools, server.Target != "")
	enable(copyToOthers, server.Target != "")
	return middle(showTools, diagnoseOne, copyToOthers, remove)
}

func (p *serversPage) diagnose(server servers.Listed) {
	scope := edits.Scope{Editors: []string{server.Editor}}
	p.diagnosis.runOn(doctor.Diagnosis{Scope: scope, Names: []string{server.Name}})
}

func (p *serversPage) copyToOthers(server servers.Listed) {
	plan := func(ctx context.Context) (*edits.Edit, error) { return p.servers.PlanCopyListed(ctx, server) }
	p.edits.preview("Copy "+flat(server.Name), "Copy", plan, p.diagnoseChoice(server.Name))
}

func (p *serversPage) remove(server servers.Listed) {
	plan := func(context.Context) (*edits.Edit, error) { return p.servers.PlanRemoveListed(server) }
	p.edits.apply("Removing", "Remove", plan, choice{"Undo", p.edits.undo})
}

// diagnoseChoice offers to diagnose what has just been registered.
func (p *serversPage) diagnoseChoice(names ...string) choice {
	return choice{"Diagnose", func() { p.diagnosis.runOn(doctor.Diagnosis{Names: names}) }}
}
