//go:build cgo

package ui

import (
	"context"
	"fmt"
	"os"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/driver/desktop"

	"mcpdesk/app"
	"mcpdesk/app/ui/internal/hush"
	"mcpdesk/assets"
	"mcpdesk/runtime/heap"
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
	runUntilQuit(services)
	return nil
}

func runUntilQuit(services app.Services) {
	ctx, cancel := context.WithCancel(context.Background())
	toolkit := newToolkit()
	u := newUI(ctx, services, toolkit)
	if host, isDesktop := toolkit.(desktop.App); isDesktop && canHaveTray() {
		u.addTray(host)
	} else {
		services.Instance.SetInTray(false)
	}
	toolkit.Lifecycle().SetOnStarted(func() {
		heap.SetGCPercent(30) // most of the heap is fonts, which never go and cost the collector little
		u.work.spawn(func() { services.Watcher.Watch(ctx, u.observer) })
		if u.window.inTray() {
			u.window.raiseUnlessTrayAppears()
		}
	})
	if !u.window.inTray() {
		u.window.Show()
	}
	reportControls(ctx, u.window.Window)
	toolkit.Run()

	cancel()
	u.work.wait() // an edit under way ends, and no probe is left running
}

func newToolkit() fyne.App {
	// A binary from `go build` does not carry FyneApp.toml.
	fyneapp.SetMetadata(fyne.AppMetadata{
		ID:         assets.AppID,
		Name:       assets.AppName,
		Version:    assets.Version,
		Icon:       appIcon,
		Migrations: map[string]bool{"fyneDo": true},
	})
	return fyneapp.NewWithID(assets.AppID)
}
