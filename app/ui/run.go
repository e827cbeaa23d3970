//go:build cgo

package ui

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/systray"

	"mcpdesk/app"
	"mcpdesk/app/ui/internal/hush"
	"mcpdesk/assets"
)

func init() { hush.End() }

// Run shows the window and tray until the user quits. If they are open already, it raises that window instead.
func Run(services app.Services) error {
	if err := checkDisplay(); err != nil {
		return err
	}
	release, err := services.Instance.Claim()
	if err != nil {
		return err
	}
	if release == nil {
		if !services.Instance.InTray() {
			fmt.Fprintln(os.Stderr, assets.AppName+" is already running, and will show its window.")
		}
		return nil
	}
	defer release()

	// A binary from `go build` does not carry FyneApp.toml.
	fyneapp.SetMetadata(fyne.AppMetadata{
		ID: assets.AppID, Name: assets.AppName, Version: assets.Version, Icon: appIcon, Migrations: map[string]bool{"fyneDo": true},
	})
	ctx, cancel := context.WithCancel(context.Background())
	u := newUI(ctx, services, fyneapp.NewWithID(assets.AppID))
	if host, ok := u.fyne.(desktop.App); ok && canHaveTray() {
		u.tray = &tray{ui: u, host: host, setTooltip: systray.SetTooltip}
		u.tray.draw()
	}
	services.Instance.SetInTray(services.Instance.InTray() && u.tray != nil)
	u.fyne.Lifecycle().SetOnStarted(func() {
		debug.SetGCPercent(30) // most of the heap is fonts, which never go and cost the collector little
		if u.working.Go(func() { services.Watcher.Watch(ctx, observer{u}) }); services.Instance.InTray() {
			u.background(u.awaitTray)
		}
	})
	if !services.Instance.InTray() {
		u.window.Show()
	}
	reportControls(ctx, u.window)
	u.fyne.Run()

	cancel()
	u.working.Wait() // an edit under way ends, and no probe is left running
	return nil
}
