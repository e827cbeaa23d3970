// The app's peer: an empty window of the same size, and a tray.
package main

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/assets"
)

func main() {
	empty := app.NewWithID("app.empty")
	empty.SetIcon(fyne.NewStaticResource("app.png", assets.AppIcon))
	window := empty.NewWindow(assets.AppName)
	window.SetContent(widget.NewLabel("Empty"))
	window.Resize(fyne.NewSize(900, 600))
	window.SetCloseIntercept(window.Hide)
	empty.(desktop.App).SetSystemTrayMenu(fyne.NewMenu("Empty", fyne.NewMenuItem("Show window", window.Show)))
	window.ShowAndRun()
}
