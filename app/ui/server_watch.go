//go:build cgo

package ui

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/edits"
	"mcpdesk/app/servers"
	"mcpdesk/app/servers/grid"
)

// watchSection is the part of a server's page that starts and stops the recording of its traffic.
type watchSection struct {
	servers servers.Service
	edits   *editRunner

	root      fyne.CanvasObject
	about     *widget.RichText
	box       *tickBox
	name      string
	isWatched bool
}

func newWatchSection(service servers.Service, runner *editRunner, showTraffic func(server string)) *watchSection {
	s := &watchSection{servers: service, edits: runner, about: text(), box: newTickBox("Watch", false)}
	s.box.OnChanged = s.turn
	s.root = withTrailing(s.about, middle(s.box, widget.NewButton("Show its traffic", func() { showTraffic(s.name) })))
	return s
}

func (s *watchSection) content() fyne.CanvasObject { return s.root }

func (s *watchSection) draw(name string, entries []grid.Detail) {
	watchedIn := editorsWhere(entries, func(entry grid.Detail) bool { return entry.Watched })
	s.name = name
	s.isWatched = len(watchedIn) > 0
	s.drawBox()
	state := "Watch records what editors exchange with it, with secrets masked."
	if s.isWatched {
		state = "Watched in " + strings.Join(watchedIn, ", ") + ". Recording begins when the editor starts the server."
	}
	setText(s.about, strong("Traffic"), caption(state))
}

func (s *watchSection) drawBox() {
	s.box.Checked = s.isWatched // the setter would act as if the user had chosen
	s.box.Refresh()
}

func (s *watchSection) turn(on bool) {
	s.drawBox() // it follows the files, as the edit may be refused or cancelled
	name := s.name
	wanted := proposal{title: "Stop watching " + shortTitle(name), doing: "Ending the watch of " + shortTitle(name)}
	plan := s.servers.PlanUnwatch
	if on {
		wanted = proposal{title: "Watch " + shortTitle(name), doing: "Setting up the watch of " + shortTitle(name)}
		plan = s.servers.PlanWatch
	}
	wanted.plan = func(ctx context.Context) (*edits.Edit, error) { return plan(ctx, edits.Scope{}, name) }
	s.edits.apply(wanted)
}

// editorsWhere names each editor that has such an entry.
func editorsWhere(entries []grid.Detail, holds func(grid.Detail) bool) (names []string) {
	for _, entry := range entries {
		if holds(entry) && !slices.Contains(names, entry.EditorName) {
			names = append(names, entry.EditorName)
		}
	}
	return names
}
