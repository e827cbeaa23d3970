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

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/tickets/operate"
)

const maxStreams = 4

// streamsView opens streams of events, and lists those that are open.
type streamsView struct {
	*shell
	operator *operator
	heard    *heardList
	content  fyne.CanvasObject

	filter *formView
	add    *widget.Button
	rows   *fyne.Container
	open   []*openStream
}

type openStream struct {
	operate.Stream
	number int
	state  *widget.TextSegment
	stop   context.CancelFunc
}

func (s *openStream) describeFilter() string {
	return fmt.Sprintf("%s from %s up, %s", cmp.Or(s.Kind, "All"), cmp.Or(s.Level, "info"), cmp.Or(s.Topic, "any topic"))
}

func newStreamsView(sh *shell, operator *operator, heard *heardList) *streamsView {
	v := &streamsView{shell: sh, operator: operator, heard: heard, rows: container.NewStack()}
	overHTTP := operate.Stream{}.Transport()
	overSSE := operate.Stream{SSE: true}.Transport()
	kinds := append([]string{"all"}, operate.Kinds...)
	v.filter = newFormView(compactRow,
		choiceField("transport", "Over", overHTTP, overSSE),
		choiceField("kind", "Kind", kinds...),
		choiceField("level", "From level", operate.Levels...),
		inputField("topic", "Topic", "All"))
	v.filter.showSaved(map[string]string{"transport": overHTTP, "kind": "all", "level": "info"})
	v.add = primaryButton("Listen", theme.ContentAddIcon(), func() { v.listen(v.chosen(), func() {}) })
	v.content = container.NewVBox(v.filter.content, leading(v.add), v.rows)
	return v
}

// chosen is the stream that the form asks for.
func (v *streamsView) chosen() operate.Stream {
	values := v.filter.values()
	stream := operate.Stream{
		Level: values["level"],
		Topic: strings.TrimSpace(values["topic"]),
		SSE:   values["transport"] != operate.Stream{}.Transport(),
	}
	if values["kind"] != "all" {
		stream.Kind = values["kind"]
	}
	return stream
}

// listen opens a stream, and calls onOpen the first time that it is connected.
func (v *streamsView) listen(wanted operate.Stream, onOpen func()) {
	ctx, stop := context.WithCancel(v.work.ctx)
	stream := &openStream{Stream: wanted, number: v.freeNumber(), state: caption("Connecting…"), stop: stop}
	v.open = append(v.open, stream)
	v.draw()

	openServer := v.operator.opener()
	listener := v.listenerFor(stream, sync.OnceFunc(onOpen))
	v.work.background(func() func() {
		defer stop()
		server, err := openServer(ctx)
		if err == nil {
			err = server.Listen(ctx, wanted, listener)
		}
		return func() { v.remove(stream, err) }
	})
}

// freeNumber is the lowest that no open stream has.
func (v *streamsView) freeNumber() int {
	number := 1
	for slices.ContainsFunc(v.open, func(stream *openStream) bool { return stream.number == number }) {
		number++
	}
	return number
}

func (v *streamsView) listenerFor(stream *openStream, onConnect func()) operate.Listener {
	drawConnection := func(problem error) {
		if problem != nil {
			stream.state = warningCaption("Reconnecting…")
		} else {
			stream.state = caption(stream.describeFilter())
			onConnect()
		}
		v.draw()
	}
	return operate.Listener{
		Heard:     func(event operate.Event) { v.heard.add(heardEvent{Event: event, stream: stream.number}) },
		Connected: func(problem error) { v.work.onUI(func() { drawConnection(problem) }) },
	}
}

// remove takes a stream that has ended off the list. err is why it ended.
func (v *streamsView) remove(ended *openStream, err error) {
	v.open = slices.DeleteFunc(v.open, func(stream *openStream) bool { return stream == ended })
	v.draw()
	if err != nil && !errors.Is(err, context.Canceled) {
		v.dialogs.fail("Listening failed", err)
	}
}

func (v *streamsView) stopAll() {
	for _, stream := range v.open {
		stream.stop()
	}
}

func (v *streamsView) draw() {
	var items []fyne.CanvasObject
	for _, stream := range v.open {
		about := oneLine(plain(fmt.Sprintf("#%d %s", stream.number, stream.Transport())), stream.state)
		items = append(items, withTrailing(about, middle(widget.NewButton("Stop", stream.stop))))
	}
	enable(v.add, len(v.open) < maxStreams)
	show(v.rows, rows(items))
	v.content.Refresh()
}
