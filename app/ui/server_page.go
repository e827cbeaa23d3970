//go:build cgo

package ui

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/app/servers/grid"
	"mcpdesk/app/workbench"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/oauth"
)

// serverPage shows one server: its findings, its sections and its entry in each editor. Its second tab has its tools.
type serverPage struct {
	*shell
	grid     grid.Service
	changer  *serverChanger
	findings *findingView
	tools    *toolsSection
	sections []serverSection
	onLeave  func()

	root  fyne.CanvasObject
	title *widget.RichText
	body  *fyne.Container
	// openOverview and openTools bring a tab to the front.
	openOverview, openTools func()

	name    string
	request int // numbers the reads, so that a slow one cannot overwrite a later one
	drawn   []grid.Detail
	// drawnSignIns can change while the entries stay as they are.
	drawnSignIns []oauth.Status
}

// serverSection is a row of the card over a server's entries. It keeps its controls, so that they keep the focus.
// One that does not apply to the server hides its content.
type serverSection interface {
	content() fyne.CanvasObject
	draw(name string, entries []grid.Detail)
}

func newServerPage(
	sh *shell, service grid.Service, changer *serverChanger, findings *findingView, bench *workbenchPage,
	tools *toolsSection, sections []serverSection,
) *serverPage {
	p := &serverPage{shell: sh, grid: service, changer: changer, findings: findings, tools: tools, sections: sections}
	p.title = oneLine()
	p.body = container.NewStack()
	tabs := newTabStrip()
	p.openOverview = tabs.add("Overview", container.NewVScroll(p.body))
	p.openTools = tabs.add("Tools", tools.root)
	tabs.onOpen = func() { refreshWrapped(tabs.content) }
	p.root = frameUnder(p.title, tabs.content,
		backButton(func() { p.onLeave() }),
		widget.NewButton("Remove…", func() { changer.remove(p.name) }),
		widget.NewButton("Run a tool", func() { bench.connect(workbench.Selector{Name: p.name}) }),
		widget.NewButton("Check", func() { findings.check(p.name) }),
		primaryButton("Edit", theme.DocumentCreateIcon(), func() { findings.editor.open(p.name, "") }))
	return p
}

func (p *serverPage) content() fyne.CanvasObject { return p.root }

func (p *serverPage) choose(name string) {
	p.name = name
	p.drawn = nil
	setText(p.title, heading(flat(name)), caption("Secrets are masked."))
	show(p.body, tight())
	p.tools.choose(name)
	p.openOverview()
}

// draw goes back to the grid once no editor has the server under this name.
func (p *serverPage) draw(snapshot app.Snapshot) {
	p.request++
	request := p.request
	row, isRegistered := rowNamed(snapshot.Grid, p.name)
	if !isRegistered {
		p.onLeave()
		return
	}
	p.tools.reload()
	p.work.background(func() func() {
		details := p.grid.Details(snapshot.Grid, row)
		return func() {
			isDrawn := reflect.DeepEqual(details, p.drawn) && reflect.DeepEqual(snapshot.SignIns, p.drawnSignIns)
			if request == p.request && !isDrawn {
				p.drawnSignIns = snapshot.SignIns
				p.drawDetails(details, snapshot.Grid.Problems())
			}
		}
	})
}

func (p *serverPage) drawDetails(details []grid.Detail, problems []grid.Problem) {
	p.drawn = details
	var cards []fyne.CanvasObject
	problems = slices.DeleteFunc(problems, func(problem grid.Problem) bool { return problem.Server != p.name })
	if len(problems) > 0 {
		cards = append(cards, card(rows(capped(problems, p.findings.full))))
	}
	var sections []fyne.CanvasObject
	for _, section := range p.sections {
		section.draw(p.name, details)
		if section.content().Visible() {
			sections = append(sections, section.content())
		}
	}
	cards = append(cards, onSurface(true, padded(0, gap*2/3, rows(sections))), card(rows(capped(details, p.entryRow))))
	show(p.body, spaced(cards...))
	refreshWrapped(p.root)
}

func (p *serverPage) entryRow(entry grid.Detail) fyne.CanvasObject {
	name := p.name
	editor := grid.Column{ID: entry.Editor, Name: entry.EditorName}
	about := text(strong(entry.EditorName), caption(levelTitle(entry.Level)), healthLine(entry.Cell))

	turnLabel := "Switch on"
	if entry.Enabled {
		turnLabel = "Switch off"
	}
	actions := menuButton("Change", p.window, func() []*fyne.MenuItem {
		return menuItems([]choice{
			{turnLabel, func() { p.changer.turn(name, editor, !entry.Enabled) }},
			{"Open the file", func() { openOutside(p.shell, entry.Path) }},
			{"Remove from " + editor.Name + "…", func() { p.changer.remove(name, editor.ID) }},
		})
	})
	actions.Importance = widget.LowImportance
	return columns{200, 0, 104}.row(about, text(p.entryLines(entry)...), container.NewVBox(padded(gap/3, 0, actions)))
}

func healthLine(cell grid.Cell) *widget.TextSegment {
	line := caption(describeHealth(cell))
	switch {
	case !cell.Enabled:
	case cell.Health.Status == diagnose.Pass:
		return tinted(theme.ColorNameSuccess, line)
	case cell.Health.Status == diagnose.Warn:
		return tinted(theme.ColorNameWarning, line)
	case cell.Health.Status == diagnose.Fail:
		return tinted(theme.ColorNameError, line)
	}
	return line
}

// entryLines tints each part in which the entry differs from the others.
func (p *serverPage) entryLines(entry grid.Detail) (lines []*widget.TextSegment) {
	add := func(line string, parts ...string) {
		shown := code(singleSpaced(p.shortPath(line)))
		for _, part := range parts {
			if slices.ContainsFunc(entry.Differences, func(differing string) bool { return strings.EqualFold(differing, part) }) {
				shown = tinted(theme.ColorNameWarning, shown)
			}
		}
		lines = append(lines, shown)
	}
	add(cmp.Or(entry.Target, "No command or URL"), "the command", "the arguments", "the URL", "the kind of connection")
	for _, variable := range entry.Env {
		add(variable.Name+"="+variable.Text, variable.Name)
	}
	for _, header := range entry.Headers {
		add(header.Name+": "+header.Text, "the header "+header.Name)
	}
	if entry.Cwd != "" {
		add("in "+entry.Cwd, "the working folder")
	}
	if entry.Differs {
		lines = append(lines, warningCaption(differsMark+" "+describeDifferences(entry.Cell)))
	}
	return append(lines, caption(p.shortPath(entry.Path)))
}

func levelTitle(level string) string {
	if level == ideconfig.UserLevel {
		return "For every project"
	}
	return "In this project"
}
