//go:build cgo

package ui

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/systray"

	"mcpdesk/app/lessons"
	"mcpdesk/app/release"
	"mcpdesk/app/servers/grid"
	"mcpdesk/assets"
	"mcpdesk/runtime/loopback"
	"mcpdesk/runtime/oauth"
)

// tray is the icon and its menu. It calls no service itself: each item does what a control of the window does.
type tray struct {
	*shell
	host         desktop.App
	ticketServer *ticketServer
	warnings     *warnings
	quitter      *quitter
	pages        pages

	drawnMenu string
	drawnIcon fyne.Resource
}

// draw changes only what differs, because each change rebuilds the whole menu and closes it if it is open.
func (t *tray) draw() {
	menu := t.menu()
	outline := outlineOf(menu) + t.snapshot.Probe
	if outline != t.drawnMenu {
		t.drawnMenu = outline
		escapeLabels(menu)
		t.host.SetSystemTrayMenu(menu)
	}
	if t.snapshot.Probe == "" {
		return // before the first snapshot the tray is not up yet, and shows the app's own icon
	}
	if icon := t.icon(); icon != t.drawnIcon {
		t.drawnIcon = icon
		t.host.SetSystemTrayIcon(icon)
	}
	systray.SetTooltip(assets.AppName + ": " + t.ticketServer.active().summary)
}

func (t *tray) icon() fyne.Resource {
	if t.snapshot.NeedsAttention() || t.warnings.splitStore != nil {
		return attentionIcon
	}
	return serverIcon(t.ticketServer.active().Status)
}

func (t *tray) menu() *fyne.Menu {
	quit := menuItem("Quit", t.quitter.quit)
	quit.IsQuit = true

	items := t.stateItems()
	items = append(items, fyne.NewMenuItemSeparator())
	items = append(items, t.serverItems()...)
	items = append(items, t.pageItems()...)
	items = append(items,
		fyne.NewMenuItemSeparator(),
		submenu("Sets", t.pages.servers.sets.items()),
		submenu("Prompts", t.promptItems()),
		submenu("Lessons", t.lessonItems()),
		submenu("Open", t.openItems()),
		fyne.NewMenuItemSeparator())
	items = append(items, newerVersionItems(t.shell, release.ForThisBuild())...)
	items = append(items, menuItem("Show window", t.window.raise), quit)
	return fyne.NewMenu(assets.AppName, items...)
}

func (t *tray) stateItems() []*fyne.MenuItem {
	items := []*fyne.MenuItem{menuItem(t.ticketServer.active().summary, nil)}
	if t.status.last != "" {
		items = append(items, menuItem(t.status.last, nil))
	}
	if t.warnings.splitStore != nil {
		items = append(items, t.warningItems(splitStoreWarning, t.warnings.splitStoreChoices())...)
	}
	if drift := t.snapshot.Drift; len(drift) > 0 {
		items = append(items, t.warningItems(driftTitle(drift), t.warnings.driftChoices())...)
	}
	if problems := problemsBesideDrift(t.snapshot); len(problems) > 0 {
		title := fmt.Sprintf("Needs attention (%d)", len(problems))
		items = append(items, submenu(title, t.problemItems(problems)))
		items = append(items, t.signInItems(problems)...)
	}
	return items
}

// problemItems each open the page that has the problem's buttons.
func (t *tray) problemItems(problems []grid.Problem) (items []*fyne.MenuItem) {
	const mostItems = 15
	home := t.pages.servers
	for _, problem := range problems[:min(len(problems), mostItems)] {
		open := home.openAttention
		if problem.Server != "" {
			open = func() { home.openServer(problem.Server) }
		}
		items = append(items, t.pageItem(problemTitle(problem), home, open))
	}
	if len(problems) > mostItems {
		items = append(items, t.pageItem("Show all", home, home.openAttention))
	}
	return items
}

// signInItems each begin a sign-in, over the server's page.
func (t *tray) signInItems(problems []grid.Problem) (items []*fyne.MenuItem) {
	const mostItems = 5
	home := t.pages.servers
	for _, problem := range problems {
		if oauth.WaitsForUser(problem.Cause) && len(items) < mostItems {
			items = append(items, t.pageItem("Sign in to "+shortTitle(problem.Server), home, func() {
				home.openServer(problem.Server)
				home.findings.signIn(problem)
			}))
		}
	}
	return items
}

// warningItems leaves the title out if the menu already shows it as the last result.
func (t *tray) warningItems(title string, choices []choice) []*fyne.MenuItem {
	items := []*fyne.MenuItem{fyne.NewMenuItemSeparator()}
	if line := sentence(title); line != t.status.last {
		items = append(items, menuItem(line, nil))
	}
	return append(items, menuItems(choices)...)
}

func (t *tray) serverItems() []*fyne.MenuItem {
	native := t.ticketServer.native
	choices := []choice{{"Start server", native.start}}
	if t.snapshot.Server.Alive() {
		choices = []choice{{"Stop server", func() { native.stop(nil) }}, {"Restart server", native.restart}}
	}
	return append(menuItems(choices), submenu("Container", t.containerItems()))
}

func (t *tray) containerItems() []*fyne.MenuItem {
	summary, _ := describeContainer(t.snapshot.Container)
	items := []*fyne.MenuItem{menuItem(summary, nil)}
	return append(items, menuItems(t.ticketServer.container.choices())...)
}

func (t *tray) pageItems() []*fyne.MenuItem {
	all := t.pages
	return []*fyne.MenuItem{
		t.pageItem("Register with all IDEs", all.demo, all.demo.registerAll),
		t.pageItem("Diagnose", all.diagnose, all.diagnose.run),
		t.pageItem("Diagnose all servers", all.diagnose, all.diagnose.checkAll),
		t.pageItem("Run CRUD test", all.demo, all.demo.runCRUD),
		menuItem("Get ready for a talk", all.remote.demo.talk.getReady),
		submenu("Advanced", t.advancedItems()),
	}
}

func (t *tray) advancedItems() []*fyne.MenuItem {
	remote := t.pages.remote
	events := t.pages.events
	browser := t.pages.browser
	return []*fyne.MenuItem{
		t.pageItem("Test admin access", remote, remote.selfTest),
		t.pageItem("Apply the demo set-up", remote, remote.onDemoTab(remote.demo.apply)),
		t.pageItem("Check the demo set-up", remote, remote.onDemoTab(remote.demo.check)),
		t.pageItem("Remove the demo set-up", remote, remote.onDemoTab(remote.demo.remove)),
		t.pageItem("Test the subscription", events, events.testSubscription),
		t.pageItem("Run the events demo", events, events.runDemo),
		t.pageItem("Open the browser client", browser, browser.openClient),
	}
}

// pageItem shows the page on which act's result will appear.
func (t *tray) pageItem(label string, p page, act func()) *fyne.MenuItem {
	return menuItem(label, func() {
		t.sidebar.open(p)
		t.window.raise()
		act()
	})
}

func (t *tray) promptItems() []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for i, prompt := range t.snapshot.Prompts {
		items = append(items, menuItem(promptTitle(prompt), func() {
			// By position, since the text may be edited while the menu stays as it is.
			current := t.snapshot.Prompts
			t.pages.prompts.copy(current[min(i, len(current)-1)])
		}))
	}
	return items
}

func (t *tray) lessonItems() []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, lesson := range lessons.All {
		items = append(items, menuItem(lesson.Title, func() { t.pages.diagnose.lessons.run(lesson) }))
	}
	return items
}

func (t *tray) openItems() []*fyne.MenuItem {
	items := []*fyne.MenuItem{
		t.webPageItem("Health page", "/health"),
		t.webPageItem("Test page", "/test"),
		t.webPageItem("Admin page", "/admin"),
		t.webPageItem("Tools page", "/tools"),
		t.webPageItem("Help page", "/help"),
		menuItem("Server log", t.ticketServer.native.showLog),
	}
	for _, editor := range t.snapshot.Editors {
		for _, path := range editor.Files {
			items = append(items, menuItem(editor.Name+": "+t.shortPath(path), func() { openOutside(t.shell, path) }))
		}
	}
	return items
}

// webPageItem opens a page of the probed server. It is disabled while that server cannot answer over HTTP.
func (t *tray) webPageItem(label, path string) *fyne.MenuItem {
	base, isHTTP := strings.CutSuffix(t.snapshot.Probe, "/mcp")
	isLocal := strings.HasPrefix(base, "http://"+loopback.Address)
	isStopped := isLocal && !t.ticketServer.active().Alive()
	if !isHTTP || isStopped {
		return menuItem(label, nil)
	}
	return menuItem(label, func() { openOutside(t.shell, base+path) })
}
