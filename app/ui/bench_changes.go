//go:build cgo

package ui

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/workbench"
)

// changesPanel shows how the tools changed at the last restart, or since.
type changesPanel struct {
	content *fyne.Container
	// title is that of its tab.
	title string

	diffs       *codeView
	body, empty fyne.CanvasObject
	listings    int
}

func newChangesPanel() *changesPanel {
	p := &changesPanel{title: "Changes", diffs: newCodeView()}
	p.body = listCard(p.diffs.content)
	p.empty = card(emptyState("The tools have not changed",
		"Edit the server and press Restart, or Ctrl+R. What that changed in its tools appears here."))
	p.content = container.NewStack(p.empty)
	return p
}

func (p *changesPanel) draw(view workbench.View) {
	if view.Listings == p.listings {
		return
	}
	p.listings = view.Listings
	if len(view.ToolChanges) == 0 {
		p.title = "Changes"
		showIfOther(p.content, p.empty)
		return
	}
	p.title = fmt.Sprintf("Changes (%d)", len(view.ToolChanges))
	var all strings.Builder
	for _, change := range view.ToolChanges {
		if all.Len() > mostCharactersShown {
			all.WriteString("The other changes are not shown.")
			break
		}
		diff := strings.TrimPrefix(change.Diff, "--- before\n+++ now\n")
		fmt.Fprintf(&all, "%s: %s\n%s\n", capitalised(change.Kind), flat(change.Tool), firstRunes(diff, mostCharactersShown))
	}
	p.diffs.show(all.String(), changeLine)
	showIfOther(p.content, p.body)
}

// changeLine sets a tool's heading off from its diff.
func changeLine(line string) *widget.TextSegment {
	if strings.IndexAny(line, "+-@ ") == 0 {
		return diffLine(line)
	}
	return code(line)
}
