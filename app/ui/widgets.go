//go:build cgo

package ui

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/diagnose"
)

// surface is a raised background that follows the theme.
type surface struct {
	widget.BaseWidget
	outlined bool
}

func (s *surface) CreateRenderer() fyne.WidgetRenderer {
	shape := &canvas.Rectangle{}
	if s.outlined {
		shape.CornerRadius, shape.StrokeWidth = 8, 1
	}
	renderer := surfaceRenderer{widget.NewSimpleRenderer(shape), shape}
	renderer.Refresh()
	return renderer
}

type surfaceRenderer struct {
	fyne.WidgetRenderer
	shape *canvas.Rectangle
}

func (r surfaceRenderer) Refresh() {
	r.shape.FillColor, r.shape.StrokeColor = theme.Color(colorCard), theme.Color(theme.ColorNameSeparator)
	r.shape.Refresh()
}

func onSurface(outlined bool, content fyne.CanvasObject) *fyne.Container {
	background := &surface{outlined: outlined}
	background.ExtendBaseWidget(background)
	return container.NewStack(background, content)
}

func card(content fyne.CanvasObject) *fyne.Container {
	return onSurface(true, padded(gap/2, gap*2/3, content))
}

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

// middle keeps controls at their own height beside something taller.
func middle(controls ...fyne.CanvasObject) *fyne.Container {
	return container.NewCenter(container.NewHBox(controls...))
}

// pageFrame gives every page the same top: a title, a line on what the page is for, and its actions.
func pageFrame(title, purpose string, body fyne.CanvasObject, actions ...fyne.CanvasObject) fyne.CanvasObject {
	return frameUnder(text(heading(title), caption(purpose)), body, actions...)
}

func frameUnder(title, body fyne.CanvasObject, actions ...fyne.CanvasObject) fyne.CanvasObject {
	top := container.NewBorder(nil, nil, nil, middle(actions...), title)
	return padded(gap/6, gap, container.NewBorder(top, nil, nil, nil, body))
}

// columns lays a row out at fixed widths. The column of width 0 takes what is left.
type columns []float32

func (c columns) row(cells ...fyne.CanvasObject) *fyne.Container { return container.New(c, cells...) }

func (c columns) MinSize(cells []fyne.CanvasObject) (size fyne.Size) {
	for i, cell := range cells {
		size.Width, size.Height = size.Width+c[i], max(size.Height, cell.MinSize().Height)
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

// Text is built from segments and never parsed as markup, so what users wrote stays text.

func segment(content string, color fyne.ThemeColorName, size fyne.ThemeSizeName, bold bool) *widget.TextSegment {
	return &widget.TextSegment{Text: content, Style: widget.RichTextStyle{ColorName: color, SizeName: size, TextStyle: fyne.TextStyle{Bold: bold}}}
}

func heading(content string) *widget.TextSegment {
	return segment(content, theme.ColorNameForeground, theme.SizeNameSubHeadingText, true)
}

func strong(content string) *widget.TextSegment {
	return segment(content, theme.ColorNameForeground, theme.SizeNameText, true)
}

func plain(content string) *widget.TextSegment {
	return segment(content, theme.ColorNameForeground, theme.SizeNameText, false)
}

func caption(content string) *widget.TextSegment {
	return segment(content, colorMuted, theme.SizeNameCaptionText, false)
}

func tinted(color fyne.ThemeColorName, line *widget.TextSegment) *widget.TextSegment {
	line.Style.ColorName = color
	return line
}

// text shows each line that is not empty as a wrapped paragraph.
func text(lines ...*widget.TextSegment) *widget.RichText {
	rich := widget.NewRichText()
	rich.Wrapping = fyne.TextWrapWord
	setText(rich, lines...)
	return rich
}

func setText(rich *widget.RichText, lines ...*widget.TextSegment) {
	rich.Segments = nil
	for _, line := range lines {
		if line.Text != "" {
			rich.Segments = append(rich.Segments, line)
		}
	}
	rich.Refresh()
}

// oneLine is text that ends in an ellipsis rather than wrap.
func oneLine(lines ...*widget.TextSegment) *widget.RichText {
	rich := widget.NewRichText()
	rich.Truncation = fyne.TextTruncateEllipsis
	for _, line := range lines {
		rich.Segments = append(rich.Segments, line)
	}
	return rich
}

func emptyState(title, hint string) fyne.CanvasObject {
	first, second := strong(title), caption(hint)
	first.Style.Alignment, second.Style.Alignment = fyne.TextAlignCenter, fyne.TextAlignCenter
	return container.NewVBox(layout.NewSpacer(), text(first, second), layout.NewSpacer())
}

func statusIcon(status diagnose.Status) fyne.Resource {
	switch status {
	case diagnose.Pass:
		return theme.NewSuccessThemedResource(theme.ConfirmIcon())
	case diagnose.Warn:
		return theme.NewWarningThemedResource(theme.WarningIcon())
	case diagnose.Fail:
		return theme.NewErrorThemedResource(theme.ErrorIcon())
	default:
		return theme.NewDisabledResource(theme.ContentRemoveIcon())
	}
}

// finding is a row of a report: a status, its text, and perhaps something to do about it.
func finding(status diagnose.Status, body fyne.CanvasObject, actions ...fyne.CanvasObject) fyne.CanvasObject {
	icon := container.NewVBox(padded(gap/2, 0, widget.NewIcon(statusIcon(status))))
	return container.NewBorder(nil, nil, icon, middle(actions...), body)
}

func primaryButton(label string, icon fyne.Resource, tapped func()) *widget.Button {
	button := widget.NewButtonWithIcon(label, icon, tapped)
	button.Importance = widget.HighImportance
	return button
}

func enable(control fyne.Disableable, enabled bool) {
	if enabled {
		control.Enable()
	} else {
		control.Disable()
	}
}

func reveal(object fyne.CanvasObject, visible bool) {
	if visible {
		object.Show()
	} else {
		object.Hide()
	}
}

// settingEntry hands its text over when the user presses Enter or leaves it, not at every key.
type settingEntry struct {
	widget.Entry
	saved string
}

func newSettingEntry(save func(string)) *settingEntry {
	entry := &settingEntry{}
	entry.ExtendBaseWidget(entry)
	entry.OnSubmitted = func(typed string) {
		if typed != entry.saved {
			save(typed)
		}
	}
	return entry
}

func (e *settingEntry) FocusLost() {
	e.Entry.FocusLost()
	e.OnSubmitted(e.Text)
}

// showSaved leaves what is being typed alone, unless the setting itself has changed.
func (e *settingEntry) showSaved(value string) {
	if value != e.saved {
		e.saved = value
		e.SetText(value)
	}
}

// sentence makes an error's text fit to stand alone.
func sentence(message string) string {
	first, size := utf8.DecodeRuneInString(message)
	if last, _ := utf8.DecodeLastRuneInString(message); unicode.IsLetter(last) || unicode.IsDigit(last) {
		message += "."
	}
	if word, _, _ := strings.Cut(message, " "); size == 0 || strings.ContainsAny(word, "_-/") { // a name keeps its case
		return message
	}
	return string(unicode.ToUpper(first)) + message[size:]
}
