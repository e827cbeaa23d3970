//go:build cgo

package ui

import (
	"context"
	"slices"
	"sync"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"
	"github.com/dustin/go-humanize/english"

	"mcpdesk/app"
	"mcpdesk/app/traffic"
	"mcpdesk/runtime/wait"
)

// trafficInterval is how often the page looks whether the record has changed.
const trafficInterval = 400 * time.Millisecond

// trafficPage shows what editors and their servers exchange. It reads the record only while it is in sight.
type trafficPage struct {
	*shell
	traffic traffic.Service
	actions *trafficActions

	root    fyne.CanvasObject
	filters *trafficFilters
	tabs    []*trafficTab
	current *trafficTab
	tabLine *fyne.Container
	summary *widget.RichText
	older   *widget.Button
	// openCalls brings the first tab to the front.
	openCalls func()

	limit         int
	stopFollowing func()
	// reading keeps quick typing from starting many searches at once.
	reading sync.Mutex
}

func newTrafficPage(sh *shell, service traffic.Service, actions *trafficActions) *trafficPage {
	p := &trafficPage{shell: sh, traffic: service, actions: actions, summary: oneLine(), stopFollowing: func() {}}
	p.filters = newTrafficFilters(p.startOver)
	p.older = quietButton("Show older", p.showOlder)

	strip := newTabStrip()
	for _, kind := range trafficKinds {
		tab := newTrafficTab(sh, kind, actions.runAgain, p.showCallsOf)
		p.tabs = append(p.tabs, tab)
		if open := strip.add(kind.title, tab.content); p.openCalls == nil {
			p.openCalls = open
		}
	}
	p.current = p.tabs[0]
	strip.onOpen = func() {
		p.current.reset() // its rows may hold many megabytes
		for _, tab := range p.tabs {
			if strip.isOpen(tab.content) {
				p.current = tab
			}
		}
		p.startOver()
	}

	p.tabLine = container.New(layout.NewBorderLayout(nil, nil, strip.bar, p.older), strip.bar, container.New(centredLine{}, p.summary), p.older)
	body := withTopFirst(container.NewVBox(p.filters.content, p.tabLine), strip.stage)
	p.root = pageFrame("Traffic", "What editors and watched servers exchange.", body,
		widget.NewButton("Save as a suite…", func() { actions.askWhereToSave(p.filters.filter()) }),
		widget.NewButton("Export…", func() { actions.export(p.filters.filter()) }),
		widget.NewButton("Clear…", func() { actions.askToClear(p.startOver) }))
	p.startOver()
	return p
}

func (p *trafficPage) content() fyne.CanvasObject { return p.root }

func (p *trafficPage) draw(snapshot app.Snapshot) {
	if p.sidebar.isOpen(p) {
		p.filters.offerWatched(snapshot.Grid)
		p.current.drawEmpty(p.emptyState())
	}
}

// showCallsOf opens the page on one server's calls. An empty tool is all of them.
func (p *trafficPage) showCallsOf(server, tool string) {
	p.window.Canvas().Unfocus() // or the keys would go to a control that is out of sight
	p.filters.narrowTo(server, tool)
	p.openCalls()
	p.sidebar.open(p)
}

// startOver is for another tab or filter, whose rows have nothing to do with those on screen.
func (p *trafficPage) startOver() {
	p.limit = mostListed
	p.current.reset()
	p.filters.enableForCalls(!p.current.kind.isOfLaunches)
	p.older.Hide()
	setText(p.summary, atLineEnd(caption("Reading the record…")))
	p.follow()
}

func (p *trafficPage) showOlder() {
	p.limit += mostListed
	p.follow()
}

func (p *trafficPage) leave() { p.stopFollowing() }

// follow reads the record whenever it has changed, until the page is left.
func (p *trafficPage) follow() {
	p.stopFollowing()
	if !p.sidebar.isOpen(p) {
		return
	}
	p.filters.offerWatched(p.snapshot.Grid)
	ctx, cancel := context.WithCancel(p.work.ctx)
	p.stopFollowing = cancel
	kind, filter := p.current.kind, p.filters.filter()
	filter.Limit = p.limit
	p.work.spawn(func() {
		lastRead := "nothing yet"
		wait.Until(ctx, trafficInterval, func() bool {
			if p.window.inTray() {
				return false
			}
			if fingerprint := p.traffic.Fingerprint(); fingerprint != lastRead {
				lastRead = fingerprint
				p.read(ctx, kind, filter)
			}
			return false
		})
	})
}

// read is called off the UI thread. What it finds is drawn only if ctx is still alive then.
func (p *trafficPage) read(ctx context.Context, kind trafficKind, filter traffic.Filter) {
	p.reading.Lock()
	defer p.reading.Unlock()
	if ctx.Err() != nil {
		return
	}
	found, err := kind.read(p.traffic, filter)
	p.work.onUI(func() {
		if ctx.Err() == nil {
			p.drawFound(found, err)
		}
	})
}

func (p *trafficPage) drawFound(found trafficRows, err error) {
	p.current.fault = err
	p.current.show(found.rows, p.emptyState())
	p.filters.offerRecorded(found.rows)
	reveal(p.older, found.hasOlder)

	count := english.Plural(len(found.rows), p.current.kind.noun, "")
	if found.hasOlder {
		count = "The newest " + count
	}
	if found.dropped == 0 {
		setText(p.summary, atLineEnd(caption(count)))
	} else {
		dropped := english.Plural(int(found.dropped), "message", "")
		setText(p.summary, atLineEnd(warningCaption(dropped+" could not be recorded")))
	}
	p.tabLine.Refresh()
}

func (p *trafficPage) emptyState() fyne.CanvasObject {
	filter := p.filters.filter()
	watched := p.snapshot.Grid.WatchedServers()
	isOnlyByServer := filter.Editor == "" && filter.Tool == "" && filter.Search == "" && !filter.Errors
	switch {
	case p.current.fault != nil:
		return emptyState("The record cannot be read", sentence(p.shortPath(p.current.fault.Error())))
	case !isOnlyByServer:
		return emptyState("Nothing recorded fits the filters", "Widen them to see more.")
	case len(watched) == 0, filter.Server != "" && !slices.Contains(watched, filter.Server):
		return emptyState("Nothing is being recorded",
			"Click a server's name under Servers, and switch Watch on.\nThen restart the server in your editor, and use it.")
	}
	return emptyState("Waiting for traffic",
		"Restart the watched server in your editor, and use it.\nIts calls appear here as they happen.")
}
