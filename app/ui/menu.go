//go:build cgo

package ui

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
)

// menuItem shortens a long label. An item with no action is a line of information.
func menuItem(label string, act func()) *fyne.MenuItem {
	const longest = 70
	if len([]rune(label)) > longest {
		label = fmt.Sprintf("%.*s…", longest-1, label)
	}
	return &fyne.MenuItem{Label: menuText(label), Action: act, Disabled: act == nil}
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
		fmt.Fprintln(&outline, item.Label, item.Disabled)
		if item.ChildMenu != nil {
			outline.WriteString(outlineOf(item.ChildMenu))
		}
	}
	return outline.String()
}
