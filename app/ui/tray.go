//go:build cgo

package ui

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"mcpdesk/app/lessons"
	"mcpdesk/assets"
	"mcpdesk/runtime/loopback"
)

// tray is the icon and its menu.
type tray struct {
	ui         *ui
	host       desktop.App
	setTooltip func(string)

	drawnMenu string
	drawnIcon fyne.Resource
}

// draw changes only what differs, because each change rebuilds the whole menu and closes it if it is open.
func (t *tray) draw() {
	menu := t.menu()
	if outline := outlineOf(menu) + t.ui.snapshot.Probe; outline != t.drawnMenu {
		t.drawnMenu = outline
		t.host.SetSystemTrayMenu(menu)
	}
	snapshot := t.ui.snapshot
	if snapshot.Probe == "" {
		return // before the first snapshot the tray is not up yet, and shows the app's own icon
	}
	icon := serverIcon(t.ui.front().Status)
	if snapshot.NeedsAttention() || t.ui.splitStore != nil {
		icon = attentionIcon
	}
	if icon != t.drawnIcon {
		t.drawnIcon = icon
		t.host.SetSystemTrayIcon(icon)
	}
	t.setTooltip(assets.AppName + ": " + t.ui.front().state)
}

func outlineOf(menu *fyne.Menu) string {
	var outline strings.Builder
	for _, item := range menu.Items {
		fmt.Fprintln(&outline, item.Label, item.Disabled)
		if item.ChildMenu != nil {
			outline.WriteString(outlineOf(item.ChildMenu))
		}
	}
	return outline.String()
}

// item makes a menu item. One with no action is a line of information.
func item(label string, act func()) *fyne.MenuItem {
	const longest = 70
	if len([]rune(label)) > longest {
		label = fmt.Sprintf("%.*s…", longest-1, label)
	}
	return &fyne.MenuItem{Label: menuText(label), Action: act, Disabled: act == nil}
}

func menuItems(choices []choice) (items []*fyne.MenuItem) {
	for _, c := range choices {
		items = append(items, item(c.label, c.act))
	}
	return items
}

func submenu(label string, items []*fyne.MenuItem) *fyne.MenuItem {
	return &fyne.MenuItem{Label: label, ChildMenu: fyne.NewMenu(label, items...)}
}

func (t *tray) menu() *fyne.Menu {
	u, line := t.ui, fyne.NewMenuItemSeparator
	onPage := func(p page, act func()) func() {
		return func() {
			u.open(p)
			u.showWindow()
			act()
		}
	}

	items := []*fyne.MenuItem{item(u.front().state, nil)}
	if u.lastResult != "" {
		items = append(items, item(u.lastResult, nil))
	}
	if u.splitStore != nil {
		items = append(items, line())
		if u.lastResult != splitStoreWarning+"." {
			items = append(items, item(splitStoreWarning+".", nil))
		}
		items = append(items, menuItems(u.splitStoreChoices())...)
	}
	if drift := u.snapshot.Drift; len(drift) > 0 {
		if items = append(items, line()); u.lastResult != sentence(driftTitle(drift)) {
			items = append(items, item(sentence(driftTitle(drift)), nil))
		}
		items = append(items, menuItems(u.driftChoices())...)
	}
	items = append(items, line())
	if u.snapshot.Server.Alive() {
		items = append(items, item("Stop server", func() { u.stopServer(nil) }), item("Restart server", u.restartServer))
	} else {
		items = append(items, item("Start server", u.startServer))
	}
	state, _ := containerState(u.snapshot.Container)
	items = append(items, submenu("Container", slices.Insert(menuItems(u.containerChoices()), 0, item(state, nil))))
	quit := item("Quit", u.quit)
	quit.IsQuit = true
	return fyne.NewMenu(assets.AppName, append(items,
		item("Register with all IDEs", onPage(u.setup, func() { u.setup.register() })),
		item("Diagnose", onPage(u.diagnosis, u.diagnosis.run)),
		item("Diagnose all servers", onPage(u.diagnosis, u.diagnosis.runAll)),
		item("Run CRUD test", onPage(u.test, u.test.run)),
		item("Get ready for a talk", u.getReady),
		submenu("Advanced", []*fyne.MenuItem{
			item("Test admin access", onPage(u.remote, u.remote.selfTest)),
			item("Apply the demo set-up", onPage(u.remote, u.remote.onDemo(u.remote.demo.apply))),
			item("Check the demo set-up", onPage(u.remote, u.remote.onDemo(u.remote.demo.check))),
			item("Remove the demo set-up", onPage(u.remote, u.remote.onDemo(u.remote.demo.remove))),
			item("Test the subscription", onPage(u.events, u.events.testSubscription)),
			item("Run the events demo", onPage(u.events, u.events.runDemo)),
			item("Open the browser client", onPage(u.browser, u.browser.openClient)),
		}),
		line(), submenu("Prompts", t.promptItems()), submenu("Lessons", t.lessonItems()), submenu("Open", t.openItems()),
		line(), item("Show window", u.showWindow), quit)...)
}

func (t *tray) promptItems() (items []*fyne.MenuItem) {
	u := t.ui
	for i, prompt := range u.snapshot.Prompts {
		// By position, since the text may be edited while the menu stays as it is.
		items = append(items, item(promptTitle(prompt), func() { u.copyPrompt(u.snapshot.Prompts[min(i, len(u.snapshot.Prompts)-1)]) }))
	}
	return items
}

func (t *tray) lessonItems() (items []*fyne.MenuItem) {
	for _, lesson := range lessons.All {
		items = append(items, item(lesson.Title, func() { t.ui.showLesson(lesson) }))
	}
	return items
}

func (t *tray) openItems() []*fyne.MenuItem {
	u := t.ui
	open := func(label, target string, possible bool) *fyne.MenuItem {
		if !possible {
			return item(label, nil)
		}
		return item(label, func() { u.openOutside(target) })
	}
	base, isHTTP := strings.CutSuffix(u.snapshot.Probe, "/mcp")
	answers := isHTTP && (u.front().Alive() || !strings.HasPrefix(base, "http://"+loopback.Address))
	items := []*fyne.MenuItem{
		open("Health page", base+"/health", answers),
		open("Test page", base+"/test", answers),
		open("Admin page", base+"/admin", answers),
		open("Tools page", base+"/tools", answers),
		open("Help page", base+"/help", answers),
		item("Server log", u.showServerLog),
	}
	for _, editor := range u.snapshot.Editors {
		for _, path := range editor.Files {
			items = append(items, open(editor.Name+": "+u.services.Home.ShortPath(path), path, true))
		}
	}
	return items
}
