//go:build cgo

package ui

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/tickets/operate"
)

const (
	maxHeard    = 500
	redrawDelay = 100 * time.Millisecond
)

type heardEvent struct {
	operate.Event
	stream int
}

func (e heardEvent) about() string {
	return fmt.Sprintf("%s · #%d · %s · %s · %s", e.At.Local().Format(time.TimeOnly), e.stream, e.Kind, e.Level, e.Topic)
}

// heardList shows the events that the open streams have heard.
type heardList struct {
	*shell
	content fyne.CanvasObject

	list   *widget.List
	empty  *fyne.Container
	shown  []heardEvent // newest first
	buffer eventBuffer
}

func newHeardList(sh *shell) *heardList {
	l := &heardList{shell: sh, empty: container.NewStack()}
	l.list = widget.NewList(
		func() int { return len(l.shown) },
		func() fyne.CanvasObject { return oneLine(caption(" "), plain(" ")) },
		l.drawRow)
	l.list.OnSelected = func(row widget.ListItemID) {
		l.list.UnselectAll()
		event := l.shown[row]
		l.dialogs.showReport("Event", questionWidth, text(caption(event.about()), plain(event.Message)))
	}
	title := widget.NewRichText(strong(fmt.Sprintf("The last %d, newest first", maxHeard)))
	bar := container.NewHBox(title, layout.NewSpacer(), widget.NewButton("Clear", l.clear))
	l.content = withTop(bar, container.NewStack(l.list, l.empty))
	return l
}

// add may be called from any goroutine.
func (l *heardList) add(event heardEvent) {
	needsRedraw := l.buffer.add(event)
	if needsRedraw {
		time.AfterFunc(redrawDelay, func() { l.work.onUI(l.redraw) })
	}
}

func (l *heardList) redraw() { l.draw(l.buffer.newestFirst(false)) }

func (l *heardList) clear() { l.draw(l.buffer.newestFirst(true)) }

func (l *heardList) draw(events []heardEvent) {
	l.shown = events
	reveal(l.empty, len(events) == 0)
	l.list.Refresh()
}

func (l *heardList) drawRow(row widget.ListItemID, object fyne.CanvasObject) {
	event := l.shown[row]
	message := firstRunes(singleSpaced(event.Message), 120)
	setText(object.(*widget.RichText), caption(event.about()), plain(message))
}

func (l *heardList) drawHint(announcedKinds []string) {
	hint := "Press Listen, and then send something."
	if len(announcedKinds) == 0 {
		hint = "No kind is switched on. Choose some under Kinds and press Listen, or just run the demo."
	}
	show(l.empty, emptyState("Nothing heard yet", hint))
}

// eventBuffer keeps the newest events, so that a flood costs neither memory nor a redraw for each.
type eventBuffer struct {
	mu           sync.Mutex
	events       []heardEvent
	awaitsRedraw bool
}

// add reports whether a redraw must be asked for.
func (b *eventBuffer) add(event heardEvent) (needsRedraw bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.events = append(b.events, event)
	if len(b.events) > maxHeard {
		b.events = b.events[1:]
	}
	needsRedraw = !b.awaitsRedraw
	b.awaitsRedraw = true
	return needsRedraw
}

// newestFirst is what a redraw shows. With forget, the buffer is emptied first.
func (b *eventBuffer) newestFirst(forget bool) []heardEvent {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.awaitsRedraw = false
	if forget {
		b.events = nil
	}
	events := slices.Clone(b.events)
	slices.Reverse(events)
	return events
}
