//go:build cgo

// Package ui is the window and the tray: they draw the app's snapshot, and call its services.
package ui

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/assets"
)

// ui is the assembly of everything on screen. It hands each part the services that it calls; no part refers back to it.
type ui struct {
	*shell
	statusBar *statusBar
	observer  *observer
	actions   actions
	pages     pages
}

// actions are what more than one page, or a page and the tray, can do.
type actions struct {
	ticketServer *ticketServer
	edits        *editRunner
	serverEditor *serverEditor
	repairs      *repairRunner
	signIns      *signInRunner
	settings     *settingSaver
	warnings     *warnings
	operator     *operator
	quitter      *quitter
}

type pages struct {
	servers   *serversPage
	diagnose  *diagnosePage
	traffic   *trafficPage
	workbench *workbenchPage
	history   *historyPage
	demo      *ticketDemoPage
	prompts   *promptsPage
	settings  *settingsPage
	remote    *remotePage
	events    *eventsPage
	browser   *browserPage
}

func newUI(ctx context.Context, services app.Services, toolkit fyne.App) *ui {
	settings, _ := services.Settings.Read() // the first snapshot reports any fault
	toolkit.Settings().SetTheme(newTheme(settings.Theme))

	u := &ui{statusBar: newStatusBar()}
	u.shell = newShell(ctx, services, toolkit, u.statusBar)
	u.snapshot.Settings = settings
	u.actions = newActions(u.shell, services, toolkit)
	u.pages = newPages(u.shell, services, u.actions)
	u.observer = &observer{
		shell:    u.shell,
		setTheme: toolkit.Settings().SetTheme,
		operator: u.actions.operator,
		warnings: u.actions.warnings,
		banner:   newBanner(u.shell, u.actions.warnings),
	}

	// These two call back to parts that are made after them.
	u.actions.settings.revertControls = func() { u.observer.draw(u.snapshot) }
	u.actions.operator.onSwitch = func() {
		u.pages.events.streams.stopAll()
		u.pages.remote.demo.forget()
	}

	u.fillSidebar()
	u.fillWindow()
	addZoom(u.shell, toolkit.Settings())
	u.sidebar.draw(settings)
	u.sidebar.open(u.pages.servers)
	return u
}

func newShell(ctx context.Context, services app.Services, toolkit fyne.App, bar *statusBar) *shell {
	shortPath := services.Home.ShortPath
	work := &worker{ctx: ctx}
	window := &mainWindow{Window: toolkit.NewWindow(assets.AppName), work: work, instance: services.Instance}
	status := &statusLine{work: work, window: window, bar: bar, shortPath: shortPath}
	dialogs := &dialogs{work: work, window: window, status: status, shortPath: shortPath}
	return &shell{
		work:      work,
		jobs:      newJobRunner(work, bar, status, dialogs),
		window:    window,
		dialogs:   dialogs,
		status:    status,
		clipboard: clipboard{system: toolkit.Clipboard(), status: status},
		sidebar:   newSidebar(work, window, dialogs, services.Tickets.Configurator),
		shortPath: shortPath,
	}
}

func newActions(sh *shell, services app.Services, toolkit fyne.App) actions {
	var all actions
	all.ticketServer = &ticketServer{
		shell:     sh,
		native:    &nativeControl{shell: sh, native: services.Tickets.Native, container: services.Tickets.Container},
		container: &containerControl{shell: sh, container: services.Tickets.Container},
	}
	all.edits = newEditRunner(sh, services.Edits)
	all.repairs = &repairRunner{shell: sh, doctor: services.Doctor, edits: all.edits}
	all.signIns = &signInRunner{shell: sh, service: services.SignIn}
	all.serverEditor = &serverEditor{shell: sh, grid: services.Grid, servers: services.Servers, edits: all.edits}
	all.settings = &settingSaver{shell: sh, configurator: services.Tickets.Configurator}
	all.warnings = &warnings{shell: sh, repairs: all.repairs, settings: all.settings}
	all.operator = &operator{shell: sh, operators: services.Tickets.Operators}
	all.quitter = &quitter{dialogs: sh.dialogs, ticketServer: all.ticketServer, exit: toolkit.Quit}
	return all
}

func newPages(sh *shell, services app.Services, actions actions) pages {
	var all pages
	all.diagnose = newDiagnosePage(sh, services.Doctor, services.Lessons, actions)

	registration := &registration{
		registrar: services.Tickets.Registrar,
		withdraw:  services.Withdraw,
		edits:     actions.edits,
		diagnosis: all.diagnose,
	}
	setup := newSetupView(sh, registration, actions.settings, actions.ticketServer.container)
	all.demo = newTicketDemoPage(sh, actions.ticketServer, setup, newCRUDView(sh, services.Tickets.Desk))

	all.workbench = newWorkbenchPage(sh, services.Workbench, actions.signIns)
	recorded := &trafficActions{shell: sh, traffic: services.Traffic, workbench: services.Workbench, bench: all.workbench}
	all.traffic = newTrafficPage(sh, services.Traffic, recorded)
	all.history = newHistoryPage(sh, actions.edits)
	all.servers = newServersPage(sh, actions.ticketServer, newServersPageParts(sh, services, actions, all))

	all.prompts = newPromptsPage(sh, services.Prompts)
	all.settings = newSettingsPage(actions.settings, sh.shortPath(services.Home.Dir))

	talk := &talkPreparation{shell: sh, ready: services.Ready, diagnosis: all.diagnose}
	all.remote = newRemotePage(sh, actions.operator, talk)
	all.events = newEventsPage(sh, actions.operator)
	all.browser = newBrowserPage(sh, services.Tickets.Configurator, actions.operator, actions.ticketServer)
	return all
}

func newServersPageParts(sh *shell, services app.Services, actions actions, others pages) serversPageParts {
	changer := &serverChanger{servers: services.Servers, edits: actions.edits}
	findings := &findingView{
		shell:   sh,
		editor:  actions.serverEditor,
		repairs: actions.repairs,
		signIns: actions.signIns,
		check:   func(server string) { others.diagnose.checkServers(server) },
	}
	tools := newToolsSection(sh, services.Cost, services.Servers, actions.edits)
	sections := []serverSection{
		newSignInSection(sh, actions.signIns, actions.edits),
		newWatchSection(services.Servers, actions.edits, func(server string) { others.traffic.showCallsOf(server, "") }),
		newKeysSection(sh, services.Servers, actions.edits),
	}
	adder := &serverAdder{shell: sh, servers: services.Servers, edits: actions.edits, diagnosis: others.diagnose}
	return serversPageParts{
		changer:   changer,
		adder:     adder,
		add:       newAddPage(sh, services.Catalog, adder),
		updates:   newUpdatesPage(sh, services.Catalog, actions.edits, changer),
		sharing:   &sharing{shell: sh, servers: services.Servers, edits: actions.edits},
		sets:      &setsMenu{shell: sh, sets: services.Sets, edits: actions.edits},
		settings:  actions.settings,
		diagnosis: others.diagnose,
		findings:  findings,
		demo:      others.demo,
		server:    newServerPage(sh, services.Grid, changer, findings, others.workbench, tools, sections),
		bridge:    newBridgeView(sh, services, actions.edits, others.workbench),
	}
}

func (u *ui) fillSidebar() {
	all := u.pages
	drawServers := func() { all.servers.draw(u.snapshot) }
	drawHistory := func() { all.history.draw(u.snapshot) }
	readServer := u.actions.operator.reload
	for _, item := range []sidebarItem{
		{title: "Servers", icon: theme.GridIcon(), page: all.servers, onOpen: drawServers, onChosen: all.servers.openHome},
		{title: "Diagnose", icon: theme.SearchIcon(), page: all.diagnose},
		{title: "Traffic", icon: theme.VisibilityIcon(), page: all.traffic, onOpen: all.traffic.follow, onLeave: all.traffic.leave},
		{title: "Workbench", icon: theme.MediaPlayIcon(), page: all.workbench, onOpen: all.workbench.redraw},
		{title: "History", icon: theme.HistoryIcon(), page: all.history, onOpen: drawHistory},
		{title: "Ticket demo", icon: theme.ListIcon(), page: all.demo, onOpen: all.demo.reload},
		{title: "Remote config", page: all.remote, onOpen: readServer},
		{title: "Events", page: all.events, onOpen: readServer},
		{title: "Browser", page: all.browser, onOpen: readServer},
		{title: "Prompts", icon: theme.MailComposeIcon(), page: all.prompts},
		{title: "Settings", icon: theme.SettingsIcon(), page: all.settings},
	} {
		u.sidebar.add(item)
	}
}

func (u *ui) fillWindow() {
	// Tab visits things in this order: the sidebar, the page, then the rest.
	side := onSurface(false, withTrailing(padded(gap/2, gap/2, container.NewVBox(brand(), u.sidebar.buttons)), widget.NewSeparator()))
	main := container.NewBorder(u.observer.banner.content, u.statusBar.content, nil, nil, u.sidebar.stage)
	u.window.SetContent(columns{156, 0}.row(side, main))
	u.window.SetPadded(false) // the sidebar runs from edge to edge
	u.window.Canvas().SetOnTypedKey(u.typedKey)
	u.window.Resize(windowSize)
	u.window.SetMaster()

	quit := u.actions.quitter.quit
	u.window.SetCloseIntercept(func() { u.window.hideOrQuit(quit) })
	addShortcut(u.window.Canvas(), fyne.KeyQ, quit)
}

// typedKey gets the keys that no control has a use for.
func (u *ui) typedKey(key *fyne.KeyEvent) {
	switch {
	case u.window.Canvas().Overlays().Top() != nil:
		u.dialogs.typedKey(key)
	case key.Name == fyne.KeyEscape && u.sidebar.isOpen(u.pages.servers):
		u.pages.servers.goBack()
	case isEnter(key) && u.sidebar.isOpen(u.pages.workbench):
		u.pages.workbench.typedEnter()
	}
}

func (u *ui) addTray(host desktop.App) {
	tray := &tray{
		shell:        u.shell,
		host:         host,
		ticketServer: u.actions.ticketServer,
		warnings:     u.actions.warnings,
		quitter:      u.actions.quitter,
		pages:        u.pages,
	}
	u.window.hasTray = true
	u.status.onChange = tray.draw
	u.observer.tray = tray
	tray.draw()
}
