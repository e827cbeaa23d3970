//go:build cgo

package ui

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/workbench"
)

// streamView follows one stream of an Output. It reads the text off the UI thread, and only when that has grown.
type streamView struct {
	*shell
	stream    workbench.Stream
	whenEmpty string
	code      *codeView

	wanted, shown streamState
	isReading     bool
	text          string
}

// streamState is all that a streamView's text depends on.
type streamState struct {
	output  *workbench.Output
	size    int64
	problem string
}

func newStreamView(sh *shell, stream workbench.Stream, whenEmpty string) *streamView {
	v := &streamView{shell: sh, stream: stream, whenEmpty: whenEmpty, code: newCodeView()}
	v.code.show(whenEmpty, muted)
	return v
}

// draw shows the problem, if there is one, above the stream.
func (v *streamView) draw(output *workbench.Output, problem string) {
	if output != v.wanted.output {
		v.text = ""
		v.code.show("", code) // another run's lines must not pass for this one's
		v.shown = streamState{size: -1}
	}
	v.wanted = streamState{output: output, size: output.Size(v.stream), problem: problem}
	v.read()
}

func (v *streamView) read() {
	if v.isReading || v.wanted == v.shown {
		return
	}
	v.isReading = true
	state := v.wanted
	v.work.background(func() func() {
		said := state.output.Text(v.stream)
		lines := v.linesOf(state.problem, said)
		return func() {
			v.isReading = false
			if state.output == v.wanted.output {
				v.shown = state
				v.text = strings.TrimSpace(state.problem + "\n" + said)
				v.code.showGrowing(lines)
			}
			v.read()
		}
	})
}

func (v *streamView) linesOf(problem, said string) []*widget.TextSegment {
	inRed := func(line string) *widget.TextSegment { return tinted(theme.ColorNameError, code(line)) }
	if said == "" {
		return slices.Concat(styledLines(problem, inRed), styledLines(v.whenEmpty, muted))
	}
	return slices.Concat(styledLines(problem, inRed), styledLines(said, code))
}

func (v *streamView) copy() { v.clipboard.copy(v.text, "the text") }

func copyButton(tapped func()) *widget.Button {
	button := quietButton("Copy", tapped)
	button.Icon = theme.ContentCopyIcon()
	return button
}

var streamKinds = []struct {
	stream           workbench.Stream
	title, whenEmpty string
}{
	{workbench.Stderr, "Stderr", "The server wrote nothing to stderr."},
	{workbench.Log, "Log", "The server sent no log message."},
	{workbench.Progress, "Progress", "The server reported no progress."},
	{workbench.Wire, "Wire", "No message has passed."},
}

// streamTabs is a tab for each stream of an Output, after any that the strip has already.
type streamTabs struct {
	tabs       *tabStrip
	firstPlace int
	views      []*streamView
}

func newStreamTabs(sh *shell, tabs *tabStrip) *streamTabs {
	t := &streamTabs{tabs: tabs, firstPlace: len(tabs.bar.Objects)}
	for _, kind := range streamKinds {
		view := newStreamView(sh, kind.stream, kind.whenEmpty)
		t.views = append(t.views, view)
		tabs.add(kind.title, view.code.content)
	}
	return t
}

// draw marks each stream that has something, but for the wire, which always has. It reads only the one in front.
func (t *streamTabs) draw(output *workbench.Output) {
	for i, kind := range streamKinds {
		title := kind.title
		if output.Size(kind.stream) > 0 && kind.stream != workbench.Wire {
			title += " •"
		}
		t.tabs.retitle(t.firstPlace+i, title)
	}
	if view := t.openStream(); view != nil {
		view.draw(output, "")
	}
}

// openStream is nil if another part is in front.
func (t *streamTabs) openStream() *streamView {
	for _, view := range t.views {
		if t.tabs.isOpen(view.code.content) {
			return view
		}
	}
	return nil
}

func (t *streamTabs) copyOpenStream() { t.openStream().copy() }
