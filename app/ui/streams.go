//go:build cgo

package ui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/tickets/operate"
)

const (
	maxStreams = 4
	maxHeard   = 500
)

// streams is the open streams, and what they have heard.
type streams struct {
	ui                  *ui
	controls, heardView fyne.CanvasObject

	filter *formView
	add    *widget.Button
	rows   *fyne.Container
	list   *widget.List
	empty  *fyne.Container
	open   []*openStream
	shown  []heardEvent // newest first
	heard  eventBuffer
}

type openStream struct {
	operate.Stream
	number int
	state  *widget.TextSegment
	stop   context.CancelFunc
}

type heardEvent struct {
	operate.Event
	stream int
}

func (e heardEvent) about() string {
	return fmt.Sprintf("%s · #%d · %s · %s · %s", e.At.Local().Format(time.TimeOnly), e.stream, e.Kind, e.Level, e.Topic)
}

// eventBuffer keeps the newest events, so that a flood costs neither memory nor a redraw for each.
type eventBuffer struct {
	mu      sync.Mutex
	events  []heardEvent
	waiting bool // for a redraw
}

// add reports whether a redraw must be asked for.
func (b *eventBuffer) add(event heardEvent) (first bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.events = append(b.events[max(0, len(b.events)+1-maxHeard):], event)
	first, b.waiting = !b.waiting, true
	return first
}

func (b *eventBuffer) newestFirst(forget bool) []heardEvent {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.waiting = false; forget {
		b.events = nil
	}
	events := slices.Clone(b.events)
	slices.Reverse(events)
	return events
}

func newStreams(u *ui) *streams {
	s := &streams{ui: u, rows: container.NewStack(), empty: container.NewStack()}
	transports := []string{operate.Stream{}.Transport(), operate.Stream{SSE: true}.Transport()}
	s.filter = newFormView(compactRow, compactField("transport", "Over", "", transports...), compactField("kind", "Kind", "", append([]string{"all"}, operate.Kinds...)...),
		compactField("level", "From level", "", operate.Levels...), compactField("topic", "Topic", "All"))
	s.filter.showSaved(map[string]string{"transport": transports[0], "kind": "all", "level": "info"})
	s.add = primaryButton("Listen", theme.ContentAddIcon(), func() { s.listen(s.chosen(), func() {}) })
	s.controls = container.NewVBox(s.filter.content, leading(s.add), s.rows)

	s.list = widget.NewList(func() int { return len(s.shown) }, func() fyne.CanvasObject { return oneLine(caption(" "), plain(" ")) },
		func(row widget.ListItemID, object fyne.CanvasObject) {
			event := s.shown[row]
			setText(object.(*widget.RichText), caption(event.about()), plain(fmt.Sprintf("%.120s", strings.Join(strings.Fields(event.Message), " "))))
		})
	s.list.OnSelected = func(row widget.ListItemID) {
		s.list.UnselectAll()
		u.showReport("Event", questionWidth, text(caption(s.shown[row].about()), plain(s.shown[row].Message)))
	}
	bar := container.NewHBox(widget.NewRichText(strong(fmt.Sprintf("The last %d, newest first", maxHeard))), layout.NewSpacer(),
		widget.NewButton("Clear", func() { s.drawHeard(true) }))
	s.heardView = container.NewBorder(bar, nil, nil, nil, container.NewStack(s.list, s.empty))
	return s
}

func (s *streams) chosen() operate.Stream {
	typed := s.filter.values()
	stream := operate.Stream{Kind: strings.TrimPrefix(typed["kind"], "all"), Level: typed["level"], Topic: strings.TrimSpace(typed["topic"])}
	stream.SSE = typed["transport"] != stream.Transport()
	return stream
}

// listen opens a stream, and calls opened once it first is.
func (s *streams) listen(stream operate.Stream, opened func()) {
	u, access := s.ui, s.ui.operator.access
	ctx, stop := context.WithCancel(u.ctx)
	line := &openStream{Stream: stream, number: 1, state: caption("Connecting…"), stop: stop}
	for slices.ContainsFunc(s.open, func(other *openStream) bool { return other.number == line.number }) {
		line.number++
	}
	s.open, opened = append(s.open, line), sync.OnceFunc(opened)
	s.drawOpen()
	u.background(func() func() {
		defer stop()
		server, err := u.services.Tickets.Operators.Open(ctx, access, nil)
		if err == nil {
			err = server.Listen(ctx, stream, operate.Listener{
				Heard: func(event operate.Event) {
					if s.heard.add(heardEvent{event, line.number}) {
						time.AfterFunc(100*time.Millisecond, func() { u.onUI(func() { s.drawHeard(false) }) })
					}
				},
				Connected: func(problem error) {
					u.onUI(func() {
						if line.state = tinted(theme.ColorNameWarning, caption("Reconnecting…")); problem == nil {
							line.state = caption(fmt.Sprintf("%s from %s up, %s", cmp.Or(stream.Kind, "All"), cmp.Or(stream.Level, "info"), cmp.Or(stream.Topic, "any topic")))
							opened()
						}
						s.drawOpen()
					})
				},
			})
		}
		return func() {
			s.open = slices.DeleteFunc(s.open, func(other *openStream) bool { return other == line })
			if s.drawOpen(); err != nil && !errors.Is(err, context.Canceled) {
				u.fail("Listening failed", err)
			}
		}
	})
}

func (s *streams) stopAll() {
	for _, line := range s.open {
		line.stop()
	}
}

func (s *streams) drawOpen() {
	var items []fyne.CanvasObject
	for _, line := range s.open {
		items = append(items, container.NewBorder(nil, nil, nil, middle(widget.NewButton("Stop", line.stop)),
			oneLine(plain(fmt.Sprintf("#%d %s", line.number, line.Transport())), line.state)))
	}
	enable(s.add, len(s.open) < maxStreams)
	show(s.rows, rows(items))
	s.controls.Refresh()
}

func (s *streams) drawHeard(forget bool) {
	s.shown = s.heard.newestFirst(forget)
	reveal(s.empty, len(s.shown) == 0)
	s.list.Refresh()
}

func (s *streams) drawHint(announced []string) {
	hint := "Press Listen, and then send something."
	if len(announced) == 0 {
		hint = "No kind is switched on. Choose some under Kinds and press Listen, or just run the demo."
	}
	show(s.empty, emptyState("Nothing heard yet", hint))
}
