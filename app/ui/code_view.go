//go:build cgo

package ui

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
	"golang.org/x/text/width"
)

// codeView shows a text of any length in a fixed-width font. It wraps the lines itself, so as to lay out only those in sight.
type codeView struct {
	content fyne.CanvasObject
	list    *gridList
	outline *canvas.Rectangle // shown while the keys scroll it

	lines, wrapped []*widget.TextSegment
	lineLength     int // in letters
}

func newCodeView() *codeView {
	v := &codeView{outline: &canvas.Rectangle{CornerRadius: 6, StrokeWidth: 1.5}}
	v.outline.Hide()
	v.list = &gridList{onKey: v.typedKey, onFocus: v.setFocus}
	v.list.HideSeparators = true
	v.list.Length = func() int { return len(v.wrapped) }
	v.list.CreateItem = newCodeLine
	v.list.UpdateItem = v.fillLine
	v.list.OnSelected = v.list.Unselect
	v.list.ExtendBaseWidget(v.list)
	v.content = container.NewStack(v.outline, padded(gap/6, gap/2, container.New(widthWatcher(v.setWidth), v.list)))
	return v
}

var fixedWidth = fyne.TextStyle{Monospace: true}

func newCodeLine() fyne.CanvasObject {
	line := &canvas.Text{Text: " ", TextSize: theme.TextSize(), TextStyle: fixedWidth}
	return padded(-theme.Padding()/2, 0, line) // takes back the list's space between its rows
}

func (v *codeView) fillLine(index int, row fyne.CanvasObject) {
	if index >= len(v.wrapped) {
		return
	}
	line := row.(*fyne.Container).Objects[0].(*canvas.Text)
	line.Text = v.wrapped[index].Text
	line.Color = theme.Color(v.wrapped[index].Style.ColorName)
	line.Refresh()
}

// show styles each line of the text by itself.
func (v *codeView) show(whole string, style func(line string) *widget.TextSegment) {
	v.lines = styledLines(whole, style)
	v.list.ScrollToOffset(0)
	v.wrap()
}

// showGrowing is for a text that grows at its end. The end stays in sight, unless the reader has scrolled away from it.
func (v *codeView) showGrowing(lines []*widget.TextSegment) {
	wasAtEnd := v.list.GetScrollOffset() >= v.lowestOffset()-codeLineHeight()
	v.lines = lines
	v.wrap()
	if wasAtEnd {
		v.list.ScrollToOffset(v.lowestOffset())
	}
}

func styledLines(whole string, style func(line string) *widget.TextSegment) (lines []*widget.TextSegment) {
	for line := range strings.Lines(strings.ReplaceAll(whole, "\t", "  ")) {
		lines = append(lines, style(strings.TrimRight(line, "\r\n")))
	}
	return lines
}

func codeLineHeight() float32 { return fyne.MeasureText(" ", theme.TextSize(), fixedWidth).Height }

func (v *codeView) lowestOffset() float32 {
	return float32(len(v.wrapped))*codeLineHeight() - v.list.Size().Height
}

func (v *codeView) setWidth(room float32) {
	const shortestLine = 10
	const sample = "MMMMMMMMMM"
	letterWidth := fyne.MeasureText(sample, theme.TextSize(), fixedWidth).Width / float32(len(sample))
	if length := max(shortestLine, int((room-gap/2)/letterWidth)); length != v.lineLength {
		v.lineLength = length
		v.wrap()
	}
}

func (v *codeView) wrap() {
	if v.lineLength == 0 {
		return // it has no width yet
	}
	v.wrapped = nil
	for _, line := range v.lines {
		for _, piece := range wrapLine(line.Text, v.lineLength) {
			v.wrapped = append(v.wrapped, &widget.TextSegment{Text: piece, Style: line.Style})
		}
	}
	v.list.Refresh()
}

// wrapLine breaks a line after a space, if there is one in the second half of the room. Each piece keeps the line's indent.
func wrapLine(line string, room int) (pieces []string) {
	depth := len(line) - len(strings.TrimLeft(line, " "))
	indent := line[:min(depth, room/2)]
	line = line[len(indent):]
	for {
		end := fittingBytes(line, room-len(indent))
		if end == len(line) {
			return append(pieces, indent+line)
		}
		if space := strings.LastIndexByte(line[:end], ' '); space > end/2 {
			end = space + 1
		}
		pieces = append(pieces, indent+line[:end])
		line = line[end:]
	}
}

// fittingBytes is how much of the line's start fits the room. A letter of Chinese or Japanese takes two places.
func fittingBytes(line string, room int) int {
	for at, letter := range line {
		room--
		if kind := width.LookupRune(letter).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			room--
		}
		if room < 0 {
			return at
		}
	}
	return len(line)
}

func (v *codeView) setFocus(hasFocus bool) {
	v.outline.StrokeColor = theme.Color(theme.ColorNamePrimary)
	reveal(v.outline, hasFocus)
	v.content.Refresh()
}

func (v *codeView) typedKey(key *fyne.KeyEvent) {
	offset := v.list.GetScrollOffset() + float32(rowsMovedBy(key, len(v.wrapped)))*codeLineHeight()
	v.list.ScrollToOffset(min(offset, v.lowestOffset()))
}
