//go:build cgo

package ui

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"
)

func padded(vertical, horizontal float32, content fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(vertical, vertical, horizontal, horizontal), content)
}

func spaced(items ...fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedVBoxLayout(gap), items...)
}

// rows stacks items with a line between each two.
func rows(items []fyne.CanvasObject) *fyne.Container {
	list := container.New(layout.NewCustomPaddedVBoxLayout(1))
	for i, item := range items {
		if i > 0 {
			list.Objects = append(list.Objects, widget.NewSeparator())
		}
		list.Objects = append(list.Objects, item)
	}
	return list
}

// show replaces what a container holds.
func show(in *fyne.Container, content fyne.CanvasObject) {
	in.Objects = []fyne.CanvasObject{content}
	in.Refresh()
}

// showIfOther is show, unless the container holds that already.
func showIfOther(in *fyne.Container, content fyne.CanvasObject) {
	if len(in.Objects) != 1 || in.Objects[0] != content {
		showWrapped(in, content)
	}
}

// tight stacks items with no space between them.
func tight(items ...fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedVBoxLayout(0), items...)
}

// atLeast is as large as size, or as its content if that is larger.
func atLeast(size fyne.Size, content ...fyne.CanvasObject) *fyne.Container {
	strut := &canvas.Rectangle{}
	strut.SetMinSize(size)
	return container.NewStack(slices.Concat([]fyne.CanvasObject{strut}, content)...)
}

// refreshWrapped lays out twice, as wrapped text knows its height only once it has a width.
func refreshWrapped(object fyne.CanvasObject) {
	object.Refresh()
	object.Refresh()
}

// showWrapped is show for content that has wrapped text.
func showWrapped(in *fyne.Container, content fyne.CanvasObject) {
	in.Objects = []fyne.CanvasObject{content}
	refreshWrapped(in)
}

// widthWatcher is a layout that gives its one object all the room, and is first told how wide that is.
type widthWatcher func(width float32)

func (widthWatcher) MinSize(objects []fyne.CanvasObject) fyne.Size { return objects[0].MinSize() }

func (tell widthWatcher) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	tell(size.Width)
	objects[0].Resize(size)
}

// growing is the layout of a scrolling area that is as tall as its body, up to a limit, also when a part of that unfolds.
type growing struct {
	body    fyne.CanvasObject
	largest fyne.Size
}

func (g growing) MinSize([]fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(max(g.largest.Width, g.body.MinSize().Width), min(g.largest.Height, g.body.MinSize().Height))
}

func (growing) Layout(objects []fyne.CanvasObject, size fyne.Size) { objects[0].Resize(size) }

// middle keeps controls at their own height beside something taller.
func middle(controls ...fyne.CanvasObject) *fyne.Container {
	return container.NewCenter(container.NewHBox(controls...))
}

// leading keeps buttons at their own size, at the start of a line.
func leading(controls ...fyne.CanvasObject) *fyne.Container {
	return padded(gap/3, gap/2, container.NewHBox(controls...))
}

// withTop gives top its own height, and body the rest.
func withTop(top, body fyne.CanvasObject) *fyne.Container {
	return container.NewBorder(top, nil, nil, nil, body)
}

// withTopFirst is withTop, but the Tab key visits top before body.
func withTopFirst(top, body fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewBorderLayout(top, nil, nil, nil), top, body)
}

// withTrailing gives trailing its own width at the end of a line, and body the rest.
func withTrailing(body, trailing fyne.CanvasObject) *fyne.Container {
	return container.NewBorder(nil, nil, nil, trailing, body)
}

// titleWith gives a short title its own width, and the rest of the line to a detail that may have to be cut short.
func titleWith(title, detail fyne.CanvasObject) *fyne.Container {
	return container.NewBorder(nil, nil, title, nil, container.New(centredLine{}, detail))
}

// pageFrame gives every page the same top: a title, a line on what the page is for, and its actions.
func pageFrame(title, purpose string, body fyne.CanvasObject, actions ...fyne.CanvasObject) fyne.CanvasObject {
	return frameUnder(text(heading(title), caption(purpose)), body, actions...)
}

func frameUnder(title, body fyne.CanvasObject, actions ...fyne.CanvasObject) fyne.CanvasObject {
	top := withTrailing(title, middle(actions...))
	return padded(gap/6, gap, withTopFirst(top, body))
}

// columns lays a row out at fixed widths. The column of width 0 takes what is left.
type columns []float32

func (c columns) row(cells ...fyne.CanvasObject) *fyne.Container { return container.New(c, cells...) }

func (c columns) MinSize(cells []fyne.CanvasObject) (size fyne.Size) {
	for i, cell := range cells {
		size.Width += c[i]
		size.Height = max(size.Height, cell.MinSize().Height)
	}
	return size
}

func (c columns) Layout(cells []fyne.CanvasObject, size fyne.Size) {
	var x float32
	for i, cell := range cells {
		width := c[i]
		if width == 0 {
			width = size.Width - c.MinSize(cells).Width
		}
		cell.Move(fyne.NewPos(x, 0))
		cell.Resize(fyne.NewSize(width, size.Height))
		x += width
	}
}

func (c columns) header(titles ...string) *fyne.Container {
	cells := make([]fyne.CanvasObject, len(titles))
	for i, title := range titles {
		cells[i] = oneLine(caption(title))
	}
	return c.row(cells...)
}
