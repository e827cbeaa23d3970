//go:build cgo

// Package ui is the window and the tray: they draw the app's snapshot, and call its actions.
package ui

import (
	"context"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/app/state"
	"mcpdesk/assets"
	"mcpdesk/diagnose"
)

var windowSize = fyne.NewSize(900, 600)

// page is one of the window's pages.
type page interface {
	content() fyne.CanvasObject
	// draw follows a new snapshot.
	draw(app.Snapshot)
}

type tab struct {
	title  string
	icon   fyne.Resource
	page   page
	button *widget.Button
}

// ui is everything on screen. Its fields belong to the UI thread; work.go is the way to and from it.
type ui struct {
	ctx      context.Context //nolint:containedctx // ends all work when the app quits
	services app.Services
	fyne     fyne.App
	working  sync.WaitGroup

	snapshot   app.Snapshot
	splitStore *diagnose.Check
	jobs       map[string]*runningJob // by what they are doing
	lastResult string

	window    fyne.Window
	tray      *tray // nil where the desktop can have none
	header    *header
	banner    *fyne.Container
	statusBar *statusBar
	stage     *fyne.Container
	report    dialog.Dialog // open, and needing no answer
	tabs      []tab
	current   page
	setup     *setupPage
	diagnosis *diagnosePage
	test      *testPage
	servers   *serversPage
	operator  *operator
	remote    *remotePage
	events    *eventsPage
	browser   *browserPage
}

func newUI(ctx context.Context, services app.Services, toolkit fyne.App) *ui {
	u := &ui{ctx: ctx, services: services, fyne: toolkit, jobs: map[string]*runningJob{}}
	u.operator = &operator{ui: u}
	u.snapshot.Settings, _ = services.Settings.Read() // the first snapshot reports any fault
	toolkit.Settings().SetTheme(newTheme(u.snapshot.Settings.Theme))
	u.window = toolkit.NewWindow(assets.AppName)
	u.header, u.banner, u.statusBar, u.stage = newHeader(u), container.NewVBox(), newStatusBar(u), container.NewStack()
	u.setup, u.diagnosis, u.test = newSetupPage(u), newDiagnosePage(u), newTestPage(u)
	u.servers = newServersPage(u)
	u.remote, u.events, u.browser = newRemotePage(u), newEventsPage(u), newBrowserPage(u)
	u.tabs = []tab{
		{title: "Setup", icon: theme.ComputerIcon(), page: u.setup},
		{title: "Diagnose", icon: theme.SearchIcon(), page: u.diagnosis},
		{title: "Test", icon: theme.ListIcon(), page: u.test},
		{title: "Prompts", icon: theme.MailComposeIcon(), page: newPromptsPage(u)},
		{title: "Servers", icon: theme.StorageIcon(), page: u.servers},
		{title: "Settings", icon: theme.SettingsIcon(), page: newSettingsPage(u)},
		{title: "Remote config", icon: theme.AccountIcon(), page: u.remote},
		{title: "Events", icon: theme.HistoryIcon(), page: u.events},
		{title: "Browser", icon: theme.DesktopIcon(), page: u.browser},
	}

	// Tab visits things in this order: the sidebar, the page, then the rest.
	sidebar, main := u.sidebar(), container.NewBorder(u.banner, u.statusBar.content, nil, nil, u.stage)
	u.window.SetContent(container.NewBorder(u.header.content, nil, nil, nil, columns{156, 0}.row(sidebar, main)))
	u.window.SetPadded(false) // the header runs from edge to edge
	u.window.Resize(windowSize)
	u.window.SetMaster()
	u.window.SetCloseIntercept(u.closeWindow)
	u.onShortcut(fyne.KeyQ, u.quit)
	u.open(u.setup)
	return u
}

func (u *ui) sidebar() fyne.CanvasObject {
	buttons := container.NewVBox()
	for i := range u.tabs {
		t := &u.tabs[i]
		t.button = widget.NewButtonWithIcon(t.title, t.icon, func() { u.open(t.page) })
		t.button.Alignment = widget.ButtonAlignLeading
		buttons.Add(t.button)
		u.onShortcut(fyne.KeyName(strconv.Itoa(i+1)), t.button.OnTapped)
	}
	return padded(gap*2/3, gap/2, buttons)
}

func (u *ui) onShortcut(key fyne.KeyName, act func()) {
	u.window.Canvas().AddShortcut(&desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault}, func(fyne.Shortcut) { act() })
}

// open brings a page to the front.
func (u *ui) open(wanted page) {
	u.closeReport()
	if _, isTyping := u.window.Canvas().Focused().(fyne.Shortcutable); isTyping && wanted != u.current {
		u.window.Canvas().Unfocus() // which saves a setting, and keeps the keys from a field that is out of sight
	}
	u.current = wanted
	if _, isAdvanced := wanted.(operatorPage); isAdvanced && !u.snapshot.Settings.AdvancedPages {
		u.background(func() func() {
			_, _ = u.services.Tickets.Configurator.Set(u.ctx, state.AdvancedPagesKey, "true") // the banner tells of a file that cannot be read
			return nil
		})
	}
	u.drawSidebar()
	show(u.stage, wanted.content())
	if wanted == u.test {
		u.test.tickets.reload()
	}
	u.servers.draw(u.snapshot)
	u.operator.reload()
}

func (u *ui) drawSidebar() {
	for _, t := range u.tabs {
		_, isAdvanced := t.page.(operatorPage)
		reveal(t.button, !isAdvanced || u.snapshot.Settings.AdvancedPages || t.page == u.current)
		if t.button.Importance = widget.LowImportance; t.page == u.current {
			t.button.Importance = widget.MediumImportance
		}
		t.button.Refresh()
	}
}

func (u *ui) showWindow() {
	u.services.Instance.SetInTray(false)
	u.window.Show()
	u.window.RequestFocus()
}

// awaitTray gives the panel time to come up at login. If none does, only the window can reach the user.
func (u *ui) awaitTray() (then func()) {
	for range 20 {
		if trayIsShown() {
			return nil
		}
		select {
		case <-u.ctx.Done():
			return nil
		case <-time.After(time.Second / 2):
		}
	}
	return u.showWindow
}

// closeWindow hides the window if the tray can bring it back, and otherwise quits.
func (u *ui) closeWindow() {
	u.background(func() func() {
		if u.tray == nil || !trayIsShown() {
			return u.quit
		}
		return func() {
			u.services.Instance.SetInTray(true)
			u.window.Hide()
			u.working.Go(debug.FreeOSMemory)
		}
	})
}

func (u *ui) quit() {
	front := u.front()
	if !front.Alive() {
		u.fyne.Quit()
		return
	}
	u.choose("Leave the "+front.noun+" running?", "Editors that connect over HTTP need it. Those that use stdio do not.",
		choice{label: "Cancel"},
		choice{"Stop it and quit", func() { front.stop(u.fyne.Quit) }},
		choice{"Leave it running", u.fyne.Quit})
}

// draw follows a new snapshot.
func (u *ui) draw(snapshot app.Snapshot) {
	if snapshot.Settings.Theme != u.snapshot.Settings.Theme {
		u.fyne.Settings().SetTheme(newTheme(snapshot.Settings.Theme))
	}
	if len(snapshot.Drift) > len(u.snapshot.Drift) {
		defer u.announce(driftTitle(snapshot.Drift), false)
	} else if was := u.snapshot.Drift; len(snapshot.Drift) == 0 && len(was) > 0 && strings.HasSuffix(u.lastResult, " out of date.") {
		defer u.say("Every entry is up to date again.", true)
	}
	u.snapshot = snapshot
	for _, t := range u.tabs {
		t.page.draw(snapshot)
	}
	u.operator.follow(snapshot)
	u.drawSidebar()
	u.drawState()
}

// drawState redraws what shows the overall state, on every page and in the tray.
func (u *ui) drawState() {
	u.header.draw()
	u.drawBanner()
	if u.tray != nil {
		u.tray.draw()
	}
}
