//go:build cgo

package ui

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"fyne.io/fyne/v2"

	"mcpdesk/app/internal/apptest"
	"mcpdesk/assets"
)

func TestTheTrayChecksForANewerVersionOnlyWithAFeed(t *testing.T) {
	w := openWindow(t, apptest.NewUser(t))
	actions := w.ui.actions
	icon := &tray{shell: w.ui.shell, ticketServer: actions.ticketServer, warnings: actions.warnings, quitter: actions.quitter, pages: w.ui.pages}
	findItem := func() *fyne.MenuItem {
		for _, item := range icon.menu().Items {
			if item.Label == "Check for a newer version" {
				return item
			}
		}
		return nil
	}
	if findItem() != nil {
		t.Error("a build with no feed offers the check")
	}

	feed := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"tag_name": %q, "html_url": "https://example.invalid/latest"}`, r.URL.Query().Get("tag"))
	}))
	defer feed.Close()
	defer func() { assets.ReleaseFeed = "" }()

	assets.ReleaseFeed = feed.URL + "?tag=v99.0.0"
	findItem().Action()
	w.awaitText("Version 99.0.0 is available.", "https://example.invalid/latest", "Open the release page")

	assets.ReleaseFeed = feed.URL + "?tag=v" + assets.Version
	findItem().Action()
	w.awaitText("There is no newer version.")
	w.awaitNoText("Open the release page")
}
