//go:build cgo

package ui

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// menuItem shortens a long label. An item with no action is a line of information.
func menuItem(label string, act func()) *fyne.MenuItem {
	const longest = 70
	if len([]rune(label)) > longest {
		label = fmt.Sprintf("%.*s…", longest-1, label)
	}
	return &fyne.MenuItem{Label: label, Action: act, Disabled: act == nil}
}

func menuItems(choices []choice) []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, c := range choices {
		items = append(items, menuItem(c.label, c.act))
	}
	return items
}

func submenu(label string, items []*fyne.MenuItem) *fyne.MenuItem {
	return &fyne.MenuItem{Label: label, ChildMenu: fyne.NewMenu(label, items...)}
}

// outlineOf is the same for two menus that look the same.
func outlineOf(menu *fyne.Menu) string {
	var outline strings.Builder
	for _, item := range menu.Items {
		fmt.Fprintln(&outline, item.Label, item.Disabled, item.Checked)
		if item.ChildMenu != nil {
			outline.WriteString(outlineOf(item.ChildMenu))
		}
	}
	return outline.String()
}

// escapeLabels keeps the system's menu from taking a character of a label for the mark of a shortcut.
func escapeLabels(menu *fyne.Menu) {
	for _, item := range menu.Items {
		item.Label = menuText(item.Label)
		if item.ChildMenu != nil {
			escapeLabels(item.ChildMenu)
		}
	}
}

// menuButton opens a menu, which is made anew each time.
func menuButton(label string, window *mainWindow, items func() []*fyne.MenuItem) *widget.Button {
	button := widget.NewButtonWithIcon(label, theme.MenuDropDownIcon(), nil)
	button.IconPlacement = widget.ButtonIconTrailingText
	button.OnTapped = func() { showMenuUnder(button, window, items()) }
	return button
}

func showMenuUnder(button fyne.CanvasObject, window *mainWindow, items []*fyne.MenuItem) {
	belowButton := fyne.NewPos(0, button.Size().Height)
	widget.ShowPopUpMenuAtRelativePosition(fyne.NewMenu("", items...), window.Canvas(), belowButton, button)
}
