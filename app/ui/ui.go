//go:build cgo

// Package ui is the window and the tray: they draw the app's snapshot, and call its services.
package ui

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"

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
	repairs      *repairRunner
	settings     *settingSaver
	warnings     *warnings
	operator     *operator
	quitter      *quitter
}

type pages struct {
	setup    *setupPage
	diagnose *diagnosePage
	test     *testPage
	prompts  *promptsPage
	servers  *serversPage
	settings *settingsPage
	remote   *remotePage
	events   *eventsPage
	browser  *browserPage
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
		header:   newHeader(u.shell, u.actions.ticketServer),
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
	u.sidebar.draw(settings)
	u.sidebar.open(u.pages.setup)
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
	all.edits = &editRunner{shell: sh, edits: services.Edits}
	all.repairs = &repairRunner{shell: sh, doctor: services.Doctor}
	all.settings = &settingSaver{shell: sh, configurator: services.Tickets.Configurator}
	all.warnings = &warnings{shell: sh, repairs: all.repairs, settings: all.settings}
	all.operator = &operator{shell: sh, operators: services.Tickets.Operators}
	all.quitter = &quitter{dialogs: sh.dialogs, ticketServer: all.ticketServer, exit: toolkit.Quit}
	return all
}

func newPages(sh *shell, services app.Services, actions actions) pages {
	var all pages
	all.diagnose = newDiagnosePage(sh, services.Doctor, services.Lessons, actions.repairs)

	registration := &registration{
		registrar: services.Tickets.Registrar,
		withdraw:  services.Withdraw,
		edits:     actions.edits,
		diagnosis: all.diagnose,
	}
	all.setup = newSetupPage(sh, registration, actions.settings, actions.ticketServer.container)

	suites := newSuitesView(sh, services.Workbench)
	all.test = newTestPage(sh, services.Tickets.Desk, suites)

	tools := newToolsView(sh, services.Workbench, suites)
	toolBridge := &bridgeView{
		shell:     sh,
		providers: services.Providers,
		companion: services.Companion,
		registrar: services.BridgeRegistrar,
		edits:     actions.edits,
		tools:     tools,
	}
	all.servers = newServersPage(sh, services.Servers, actions.edits, all.diagnose, tools, toolBridge)

	all.prompts = newPromptsPage(sh, services.Prompts)
	all.settings = newSettingsPage(actions.settings, sh.shortPath(services.Home.Dir))

	talk := &talkPreparation{shell: sh, ready: services.Ready, diagnosis: all.diagnose}
	all.remote = newRemotePage(sh, actions.operator, talk)
	all.events = newEventsPage(sh, actions.operator)
	all.browser = newBrowserPage(sh, services.Tickets.Configurator, actions.operator, actions.ticketServer)
	return all
}

func (u *ui) fillSidebar() {
	all := u.pages
	drawServers := func() { all.servers.draw(u.snapshot) }
	readServer := u.actions.operator.reload
	for _, item := range []sidebarItem{
		{title: "Setup", icon: theme.ComputerIcon(), page: all.setup},
		{title: "Diagnose", icon: theme.SearchIcon(), page: all.diagnose},
		{title: "Test", icon: theme.ListIcon(), page: all.test, onOpen: all.test.tickets.reload},
		{title: "Prompts", icon: theme.MailComposeIcon(), page: all.prompts},
		{title: "Servers", icon: theme.StorageIcon(), page: all.servers, onOpen: drawServers},
		{title: "Settings", icon: theme.SettingsIcon(), page: all.settings},
		{title: "Remote config", icon: theme.AccountIcon(), page: all.remote, onOpen: readServer},
		{title: "Events", icon: theme.HistoryIcon(), page: all.events, onOpen: readServer},
		{title: "Browser", icon: theme.DesktopIcon(), page: all.browser, onOpen: readServer},
	} {
		u.sidebar.add(item)
	}
}

func (u *ui) fillWindow() {
	// Tab visits things in this order: the sidebar, the page, then the rest.
	side := padded(gap*2/3, gap/2, u.sidebar.buttons)
	main := container.NewBorder(u.observer.banner.content, u.statusBar.content, nil, nil, u.sidebar.stage)
	u.window.SetContent(withTop(u.observer.header.content, columns{156, 0}.row(side, main)))
	u.window.SetPadded(false) // the header runs from edge to edge
	u.window.Resize(windowSize)
	u.window.SetMaster()

	quit := u.actions.quitter.quit
	u.window.SetCloseIntercept(func() { u.window.hideOrQuit(quit) })
	addShortcut(u.window.Canvas(), fyne.KeyQ, quit)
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
