//go:build cgo

package ui

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/app/workbench"
	"mcpdesk/runtime/client"
)

// workbenchPage keeps one server connected, and runs suites.
type workbenchPage struct {
	*shell
	workbench workbench.Service
	suites    *suitesView
	signIns   *signInRunner
	root      fyne.CanvasObject

	label, state  *widget.RichText
	restart, more *widget.Button
	stage         *fyne.Container
	// unconnected is what the stage holds while server is nil.
	unconnected *tabStrip
	server      *benchServer
}

func newWorkbenchPage(sh *shell, service workbench.Service, signIns *signInRunner) *workbenchPage {
	p := &workbenchPage{shell: sh, workbench: service, suites: newSuitesView(sh, service), signIns: signIns}
	p.label, p.state = oneLine(), oneLine()
	p.stage = container.NewStack()
	chooser := newServerChooser(sh, service, p.connect)
	p.restart = widget.NewButtonWithIcon("Restart", theme.ViewRefreshIcon(), func() { p.server.restart() })
	p.more = menuButton("More", sh.window, p.moreItems)

	p.unconnected = newTabStrip()
	p.unconnected.add("Tools", card(emptyState("No server is connected",
		"Press Connect, and choose one of your servers or type a command or a URL.\nThat launches it, as your editor would.")))
	openSuites := p.unconnected.add("Suites", p.suites.content)
	p.suites.open = func() {
		p.sidebar.open(p)
		if p.server == nil {
			openSuites()
		} else {
			p.server.openSuites()
		}
	}

	title := titleWith(widget.NewRichText(heading("Workbench")), p.label)
	top := container.New(layout.NewCustomPaddedVBoxLayout(-gap), title, p.state) // each line brings its own margin
	p.root = frameUnder(top, p.stage, menuButton("Connect", sh.window, chooser.items), p.restart, p.more)
	addShortcut(sh.window.Canvas(), fyne.KeyR, p.typedRestart)
	p.disconnect()
	return p
}

func (p *workbenchPage) content() fyne.CanvasObject { return p.root }

func (*workbenchPage) draw(app.Snapshot) {}

func (p *workbenchPage) typedEnter() {
	if p.server != nil && p.server.browser.form.hasFocus() {
		p.server.browser.form.run()
	}
}

func (p *workbenchPage) typedRestart() {
	isDialogOpen := p.window.Canvas().Overlays().Top() != nil
	if p.server != nil && p.sidebar.isOpen(p) && !isDialogOpen {
		p.server.restart()
	}
}

func (p *workbenchPage) moreItems() []*fyne.MenuItem {
	return append(p.server.menuItems(), fyne.NewMenuItemSeparator(), menuItem("Disconnect", p.disconnect))
}

// connect opens a connection that lasts until the next one, or Disconnect, or the app quits.
func (p *workbenchPage) connect(selector workbench.Selector) {
	p.connectThen(selector, func(server *benchServer) { server.browser.focus() })
}

// connectThen calls then once the server has started.
func (p *workbenchPage) connectThen(selector workbench.Selector, then func(*benchServer)) {
	ask := func(ctx context.Context, question client.Question) client.Answer {
		return elicit(ctx, p.shell, question)
	}
	p.jobs.run("Connecting", func(ctx context.Context) (func(), error) {
		connection, err := p.workbench.Connect(ctx, selector, ask)
		if err != nil {
			return nil, err
		}
		return func() { p.adopt(connection, then) }, nil
	})
}

func (p *workbenchPage) adopt(connection *workbench.Connection, then func(*benchServer)) {
	earlier := p.server
	p.disconnect()
	server := newBenchServer(p.shell, connection, p.suites, p.signIns)
	p.server = server
	p.restart.Show()
	p.more.Show()
	show(p.stage, server.content)
	server.follow(p.redraw)
	p.sidebar.open(p)
	refreshWrapped(p.root)
	p.work.background(func() func() {
		if earlier != nil {
			earlier.connection.Close() // first, as both may need the same port or file
		}
		return func() { server.start(func() { then(server) }) }
	})
}

func (p *workbenchPage) disconnect() {
	if p.server != nil {
		p.server.end()
		p.server = nil
		p.window.Canvas().Unfocus() // or the keys would go to a control that is out of sight
	}
	p.restart.Hide()
	p.more.Hide()
	setText(p.label)
	setText(p.state, caption("Runs any server's tools, resources and prompts, and the suites that test them."))
	show(p.stage, p.unconnected.content)
	p.root.Refresh()
}

// redraw does nothing while the page is out of sight.
func (p *workbenchPage) redraw() {
	if p.server == nil || !p.sidebar.isOpen(p) {
		return
	}
	view := p.server.connection.View()
	setText(p.label, muted(flat(p.shortPath(view.Label))))
	setText(p.state, describePhase(view))
	p.server.draw(view)
}

func describePhase(view workbench.View) *widget.TextSegment {
	switch {
	case view.Phase == workbench.Running && view.Watching != "":
		return tinted(theme.ColorNameSuccess, caption("Running "+flat(view.Server)+". It restarts when its source changes."))
	case view.Phase == workbench.Running:
		return tinted(theme.ColorNameSuccess, caption("Running "+flat(view.Server)+", on the protocol "+flat(view.Protocol)+"."))
	case view.FailedToStart:
		return errorCaption("It did not start. " + flat(view.Problem))
	case view.Problem != "":
		return errorCaption("Stopped. " + flat(view.Problem) + " Run starts it again.")
	}
	return caption("Starting…")
}
