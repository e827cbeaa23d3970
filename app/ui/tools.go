//go:build cgo

package ui

import (
	"context"
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/servers"
	"mcpdesk/app/workbench"
)

// toolsView connects to any server, and shows its tools in place of the list of servers.
type toolsView struct {
	*shell
	workbench workbench.Service
	suites    *suitesView

	stage      *fyne.Container // holds serverList, or one server's tools
	serverList fyne.CanvasObject
}

func newToolsView(sh *shell, workbench workbench.Service, suites *suitesView) *toolsView {
	return &toolsView{shell: sh, workbench: workbench, suites: suites, stage: container.NewStack()}
}

// setServerList gives the view what to show while it is connected to no server.
func (v *toolsView) setServerList(list fyne.CanvasObject) {
	v.serverList = list
	v.stage.Objects = []fyne.CanvasObject{list}
}

// askForUnregistered asks for a server that is in no editor.
func (v *toolsView) askForUnregistered() {
	fields := newFormView(compactRow,
		inputField("server", "Server", "A command or a URL"),
		inputField("extra", "Extra", "NAME=value, or Header: value"))
	connect := func() {
		values := fields.values()
		spec := servers.AdditionOf("", values["server"], values["extra"]).Spec
		if !spec.HasTarget() {
			v.status.say("Give a command or a URL to try.", false)
			return
		}
		v.connect(workbench.Selector{Spec: spec})
	}
	body := container.NewVBox(fields.content, text(caption("Run its tools without registering it. Nothing here is saved.")))
	v.dialogs.open("Try a server", questionWidth, body, choice{label: "Cancel"}, choice{"Connect", connect})
	fields.focus(v.window.Canvas())
}

// connect opens a session that lasts until the user goes back, or the app quits.
func (v *toolsView) connect(selector workbench.Selector) {
	v.jobs.run("Connecting", func(ctx context.Context) (func(), error) {
		target, err := v.workbench.Find(ctx, selector)
		if err != nil {
			return nil, err
		}
		session := &toolSession{shell: v.shell, suites: v.suites}
		session.server, err = target.Open(ctx, session.callbacks())
		if err != nil {
			return nil, err
		}
		connected, disconnect := context.WithCancel(v.work.ctx)
		v.work.spawn(func() {
			<-connected.Done()
			session.server.Close()
		})
		return func() { v.showTools(session, disconnect) }, nil
	})
}

func (v *toolsView) showTools(session *toolSession, disconnect func()) {
	tools := session.server.Tools
	session.runner = newToolRunner(session.run)
	session.runner.offer(tools)
	back := widget.NewButtonWithIcon("All servers", theme.NavigateBackIcon(), func() {
		disconnect()
		show(v.stage, v.serverList)
	})
	title := oneLine(heading(session.server.Label), caption("Each tool has a form, drawn from its schema."))
	show(v.stage, frameUnder(title, card(session.runner.content), back))
	v.status.say(fmt.Sprintf("Connected. Tools listed: %d.", len(tools)), len(tools) > 0)
	v.window.Canvas().Focus(session.runner.picker)
}
