//go:build cgo

package ui

import (
	"strconv"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"mcpdesk/app/internal/apptest"
)

// Fyne gives a shortcut to the focused control alone if that takes any, as every text field does.
// So each such control must pass it on, on whatever page it stands.
func TestEveryTextFieldPassesOnTheWindowsShortcuts(t *testing.T) {
	w := openWindow(t, apptest.NewUser(t))
	fields := []fyne.Shortcutable{newField(), newSecretField(), newTextArea(), newSettingEntry(func(string) {})}
	kinds := len(fields)
	for _, item := range w.ui.sidebar.items {
		for _, object := range visibleIn(item.page.content()) {
			if field, takesShortcuts := object.(fyne.Shortcutable); takesShortcuts {
				fields = append(fields, field)
			}
		}
	}
	if len(fields) == kinds {
		t.Fatal("no text field was found on any page")
	}

	for _, field := range fields {
		for _, number := range []int{2, 1} {
			key := fyne.KeyName(strconv.Itoa(number))
			field.TypedShortcut(&desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault})
			if wanted := w.ui.sidebar.items[number-1]; !w.ui.sidebar.isOpen(wanted.page) {
				t.Errorf("Ctrl+%d in a %T does not open %s", number, field, wanted.title)
			}
		}
	}
}
