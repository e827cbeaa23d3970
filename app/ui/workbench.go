//go:build cgo

package ui

import (
	"context"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/app/servers"
	"mcpdesk/app/workbench"
	"mcpdesk/assets"
)

// workbenchPage connects to one server and runs its tools. Its second tab runs suites.
type workbenchPage struct {
	*shell
	workbench workbench.Service
	suites    *suitesView
	root      fyne.CanvasObject

	picker       *widget.Select
	state        *widget.RichText
	leave        *widget.Button
	stage        *fyne.Container
	openToolsTab func()
	// endSession is nil while no server is connected.
	endSession func()
}

func newWorkbenchPage(sh *shell, service workbench.Service) *workbenchPage {
	p := &workbenchPage{shell: sh, workbench: service, suites: newSuitesView(sh, service), state: oneLine(), stage: container.NewStack()}
	p.picker = widget.NewSelect(nil, nil)
	p.picker.Selected = assets.ServerName
	p.leave = widget.NewButton("Disconnect", p.disconnect)
	connect := widget.NewButton("Connect", func() { p.connect(workbench.Selector{Name: p.picker.Selected}) })
	connection := columns{220, 90, 0}.row(p.picker, padded(0, gap/3, connect), withTrailing(p.state, p.leave))

	tabs := newTabStrip()
	p.openToolsTab = tabs.add("Tools", withTopFirst(card(connection), card(p.stage)))
	tabs.add("Suites", p.suites.content)
	p.root = pageFrame("Workbench", "Runs any server's tools, and the suites that test them.", tabs.content,
		widget.NewButton("Try…", p.askForUnregistered))
	p.disconnect()
	return p
}

func (p *workbenchPage) content() fyne.CanvasObject { return p.root }

func (p *workbenchPage) draw(snapshot app.Snapshot) {
	names := []string{assets.ServerName}
	for _, row := range snapshot.Grid.Servers {
		if row.Name != assets.ServerName {
			names = append(names, row.Name)
		}
	}
	p.picker.SetOptions(names)
}

// askForUnregistered asks for a server that is in no editor.
func (p *workbenchPage) askForUnregistered() {
	fields := newFormView(compactRow,
		inputField("server", "Server", "A command or a URL"),
		inputField("extra", "Extra", "NAME=value, or Header: value"))
	connect := func() {
		values := fields.values()
		spec := servers.AdditionOf("", values["server"], values["extra"]).Spec
		if !spec.HasTarget() {
			p.status.say("Give a command or a URL to try.", false)
			return
		}
		p.connect(workbench.Selector{Spec: spec})
	}
	body := container.NewVBox(fields.content, text(caption("Run its tools without registering it. Nothing here is saved.")))
	p.dialogs.open("Try a server", questionWidth, body, choice{label: "Cancel"}, choice{"Connect", connect})
	fields.focus(p.window.Canvas())
}

// connect opens a session that lasts until the next one, or Disconnect, or the app quits.
func (p *workbenchPage) connect(selector workbench.Selector) {
	p.jobs.run("Connecting", func(ctx context.Context) (func(), error) {
		target, err := p.workbench.Find(ctx, selector)
		if err != nil {
			return nil, err
		}
		session := &toolSession{shell: p.shell, suites: p.suites}
		session.server, err = target.Open(ctx, session.callbacks())
		if err != nil {
			return nil, err
		}
		connected, endSession := context.WithCancel(p.work.ctx)
		p.work.spawn(func() {
			<-connected.Done()
			session.server.Close()
		})
		return func() {
			p.disconnect()
			p.endSession = endSession
			p.showTools(session)
		}, nil
	})
}

func (p *workbenchPage) disconnect() {
	if p.endSession != nil {
		p.endSession()
		p.endSession = nil
	}
	p.leave.Hide()
	setText(p.state, muted("Not connected"))
	show(p.stage, emptyState("No server is connected",
		"Choose one and press Connect, which launches it. Try… takes a command or a URL that is in no editor."))
}

func (p *workbenchPage) showTools(session *toolSession) {
	tools := session.server.Tools
	session.runner = newToolRunner(session.run)
	session.runner.offer(tools)
	p.sidebar.open(p)
	p.openToolsTab()
	if slices.Contains(p.picker.Options, session.server.Label) {
		p.picker.SetSelected(session.server.Label)
	}
	p.leave.Show()
	setText(p.state, plain("Connected to "+flat(p.shortPath(session.server.Label))))
	show(p.stage, session.runner.content)
	refreshWrapped(p.root)
	p.status.say(fmt.Sprintf("Connected. Tools listed: %d.", len(tools)), len(tools) > 0)
	p.window.Canvas().Focus(session.runner.picker)
}
