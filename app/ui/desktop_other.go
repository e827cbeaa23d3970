//go:build cgo && !linux

package ui

import (
	"runtime"
	"strings"

	"fyne.io/fyne/v2"

	"mcpdesk/assets"
)

// Windows and macOS always have a tray, and always show notifications.

func canHaveTray() bool { return true }

func trayIsShown() bool { return true }

func notify(message string) bool {
	fyne.CurrentApp().SendNotification(fyne.NewNotification(assets.AppName, message))
	return true
}

// menuText keeps Windows from taking an ampersand for an access key.
func menuText(text string) string {
	if runtime.GOOS == "windows" {
		return strings.ReplaceAll(text, "&", "&&")
	}
	return text
}
