//go:build cgo

package ui

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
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
	"mcpdesk/app/workbench"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
)

// mostServerRows keeps the page quick to lay out.
const mostServerRows = 200

// serversPage lists every server of every editor.
type serversPage struct {
	ui   *ui
	root fyne.CanvasObject

	stage       *fyne.Container // holds root, or one server's tools
	list        *fyne.Container
	undo, check *widget.Button
	drawn       *servers.List
	bridge      *fyne.Container
	providers   *bridge.Providers // as drawn
}

func newServersPage(u *ui) *serversPage {
	p := &serversPage{ui: u, list: container.NewStack(), bridge: container.NewStack()}
	parts := newTabStrip()
	parts.add("By editor", container.NewVScroll(p.list))
	parts.add("Tool bridge", container.NewVScroll(container.NewVBox(p.bridge)))
	p.undo = widget.NewButtonWithIcon("Undo", theme.ContentUndoIcon(), u.undoLast)
	p.check = widget.NewButtonWithIcon("Diagnose all", theme.SearchIcon(), u.diagnosis.runAll)
	p.root = pageFrame("Servers", "In every editor, with secrets masked.", parts.content,
		p.undo, p.check, widget.NewButton("Try…", p.tryUnregistered), primaryButton("Add server", theme.ContentAddIcon(), func() { p.add(serverDraft{}, "") }))
	p.stage = container.NewStack(p.root)
	return p
}

func (p *serversPage) content() fyne.CanvasObject { return p.stage }

func (p *serversPage) draw(snapshot app.Snapshot) {
	enable(p.undo, snapshot.LastEdit != "")
	enable(p.check, len(snapshot.Servers.Servers) > 0)
	if p.ui.current == p && (p.providers == nil || !reflect.DeepEqual(*p.providers, snapshot.Providers)) {
		p.providers = &snapshot.Providers
		show(p.bridge, p.bridgeView(snapshot.Providers))
		p.root.Refresh()
	}
	if p.ui.current != p || p.drawn != nil && reflect.DeepEqual(*p.drawn, snapshot.Servers) {
		return
	}
	p.drawn = &snapshot.Servers
	shown := p.drawn.Servers[:min(len(p.drawn.Servers), mostServerRows)]
	var cards []fyne.CanvasObject
	for _, editor := range snapshot.Editors {
		items := []fyne.CanvasObject{oneLine(strong(editor.Name))}
		for _, file := range p.drawn.Problems {
			if file.Editor == editor.ID {
				items = append(items, finding(diagnose.Fail, text(plain(p.ui.services.Home.ShortPath(file.Problem)))))
			}
		}
		for _, server := range shown {
			if server.Editor == editor.ID {
				items = append(items, p.row(server))
			}
		}
		if len(items) > 1 {
			cards = append(cards, card(rows(items)))
		}
	}
	if more := len(p.drawn.Servers) - len(shown); more > 0 {
		cards = append(cards, text(caption(fmt.Sprintf("There are %d more. `mcpdesk list` shows them all.", more))))
	}
	if len(cards) == 0 {
		show(p.list, card(emptyState("No editor has a server yet", "Press Add server and paste a command, a URL or a README's snippet, or register the ticket server in Setup.")))
	} else {
		show(p.list, spaced(cards...))
	}
	p.root.Refresh()
}

func (p *serversPage) row(server servers.Listed) fyne.CanvasObject {
	u := p.ui
	facts := slices.DeleteFunc([]string{server.Transport, map[bool]string{true: "switched off"}[server.Disabled], u.services.Home.ShortPath(server.Path)}, func(fact string) bool { return fact == "" })
	if server.Level != ideconfig.UserLevel {
		facts = slices.Insert(facts, 0, "this project")
	}

	about := oneLine(plain(flat(server.Name)), caption(flat(u.services.Home.ShortPath(cmp.Or(server.Target, "No command or URL")))), caption(strings.Join(facts, " · ")))
	quiet := func(label string, act func()) *widget.Button {
		return &widget.Button{Text: label, Importance: widget.LowImportance, OnTapped: act}
	}
	copier := quiet("Copy to others", func() {
		u.previewEdit("Copy "+flat(server.Name), "Copy", func(ctx context.Context) (*edits.Edit, error) { return u.services.Servers.PlanCopyListed(ctx, server) }, p.proves(server.Name))
	})
	tools := widget.NewButton("Tools", func() { p.showTools(workbench.Selector{Listed: &server}) })
	enable(copier, server.Target != "")
	enable(tools, server.Target != "")
	actions := middle(tools,
		widget.NewButton("Diagnose", func() {
			u.diagnosis.runOn(doctor.Diagnosis{Scope: edits.Scope{Editors: []string{server.Editor}}, Names: []string{server.Name}})
		}),
		copier,
		quiet("Remove", func() {
			u.applyEdit("Removing", "Remove", func(context.Context) (*edits.Edit, error) { return u.services.Servers.PlanRemoveListed(server) }, choice{"Undo", u.undoLast})
		}))
	row := container.NewBorder(nil, nil, nil, actions, about)
	if server.Problem == "" {
		return row
	}
	return container.NewVBox(row, text(tinted(theme.ColorNameError, caption(sentence(server.Problem)))))
}

// flat fits a file's text on one line.
func flat(text string) string { return fmt.Sprintf("%.300s", strings.Join(strings.Fields(text), " ")) }

// proves offers to diagnose what has just been registered.
func (p *serversPage) proves(names ...string) choice {
	return choice{"Diagnose", func() { p.ui.diagnosis.runOn(doctor.Diagnosis{Names: names}) }}
}

// serverDraft is what has been typed of a new server.
type serverDraft struct {
	name, server, extras string
	inProject            bool
}

// add asks for a server. If what is typed is no good, the form comes back with it and the reason.
func (p *serversPage) add(draft serverDraft, problem string) {
	u, name, server, extras := p.ui, newField(), newTextArea(), newTextArea()
	name.PlaceHolder, name.Text = "A snippet may bring its own", draft.name
	server.PlaceHolder, server.Text = "A command, a URL, or the snippet from its README", draft.server
	extras.PlaceHolder, extras.Text = "NAME=value or Header: value, one on each line", draft.extras
	server.SetMinRowsVisible(7)
	extras.SetMinRowsVisible(2)
	project := u.snapshot.Settings.Project
	inProject := &widget.Check{Text: "Only in the project " + filepath.Base(project), Checked: draft.inProject}
	reveal(inProject, project != "")
	form := columns{88, 0}
	u.closeReport()
	u.openDialog("Add a server", reportWidth, container.NewVBox(
		form.row(oneLine(plain("Name")), name), form.row(oneLine(plain("Server")), server), form.row(oneLine(plain("Extras")), extras), inProject,
		text(caption("It is translated for each installed editor. You see the changes before they are made."), tinted(theme.ColorNameError, caption(problem)))),
		choice{label: "Cancel"}, choice{"Preview", func() {
			draft = serverDraft{name.Text, server.Text, extras.Text, inProject.Checked}
			addition := servers.AdditionOf(draft.name, draft.server, draft.extras)
			if draft.inProject {
				addition.Project = project
			}
			plan := func(ctx context.Context) (*edits.Edit, error) { return u.services.Servers.PlanAdd(ctx, addition) }
			u.background(func() func() {
				edit, err := plan(u.ctx)
				if err != nil {
					return func() { p.add(draft, sentence(err.Error())) }
				}
				return func() { u.previewEdit("Add a server", "Register", plan, p.proves(edit.Names()...)) }
			})
		}})
	u.window.Canvas().Focus(name)
}
