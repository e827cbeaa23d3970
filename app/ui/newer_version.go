//go:build cgo

package ui

import (
	"context"

	"fyne.io/fyne/v2"

	"mcpdesk/app/release"
)

// newerVersionItems is the tray's item that looks for a newer MCP Desk. A build with no release feed has none.
func newerVersionItems(sh *shell, releases release.Checker) []*fyne.MenuItem {
	if !releases.IsOffered() {
		return nil
	}
	check := func(ctx context.Context) (func(), error) {
		result, err := releases.Check(ctx)
		if err != nil {
			return nil, err
		}
		return func() { showNewerVersion(sh, result) }, nil
	}
	return []*fyne.MenuItem{
		menuItem("Check for a newer version", func() { sh.jobs.run("Checking for a newer version", check) }),
	}
}

func showNewerVersion(sh *shell, result release.Result) {
	message := result.Summary()
	var choices []choice
	if result.IsNewer && result.Page != "" {
		message += "\n" + result.Page
		choices = append(choices, choice{"Open the release page", func() { openOutside(sh, result.Page) }})
	}
	sh.dialogs.showReport("Check for a newer version", questionWidth, text(plain(message)), choices...)
}
