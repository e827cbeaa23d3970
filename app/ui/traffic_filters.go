//go:build cgo

package ui

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/servers/grid"
	"mcpdesk/app/traffic"
)

// trafficFilters is the line of controls that narrows the Traffic page.
type trafficFilters struct {
	content              fyne.CanvasObject
	server, editor, tool *filterChoice
	errorsOnly           *tickBox
	search               *textField
}

func newTrafficFilters(changed func()) *trafficFilters {
	f := &trafficFilters{errorsOnly: newTickBox("Errors only", false), search: newField()}
	f.editor = newFilterChoice("Any editor", editorName, changed)
	f.tool = newFilterChoice("Any tool", flat, changed)
	f.server = newFilterChoice("Any server", flat, func() {
		f.tool.forget() // those were another server's
		changed()
	})
	f.errorsOnly.OnChanged = func(bool) { changed() }
	f.search.PlaceHolder = "Search"
	f.search.OnChanged = func(string) { changed() }
	f.content = withTrailing(container.NewGridWithColumns(4, f.server.list, f.editor.list, f.tool.list, f.search), f.errorsOnly)
	return f
}

func (f *trafficFilters) filter() traffic.Filter {
	return traffic.Filter{
		Server: f.server.value,
		Editor: f.editor.value,
		Tool:   f.tool.value,
		Errors: f.errorsOnly.Checked,
		Search: strings.TrimSpace(f.search.Text),
	}
}

// narrowTo drops the other filters, which could hide what was asked for.
func (f *trafficFilters) narrowTo(server, tool string) {
	f.server.set(server)
	f.editor.set("")
	f.tool.forget()
	f.tool.set(tool)
	f.errorsOnly.SetChecked(false)
	f.search.SetText("")
}

// enableForCalls is false for launches, which only the server and the editor narrow.
func (f *trafficFilters) enableForCalls(enabled bool) {
	enable(f.tool.list, enabled)
	enable(f.errorsOnly, enabled)
	enable(f.search, enabled)
}

func (f *trafficFilters) offerWatched(shown grid.Grid) {
	for _, server := range shown.WatchedServers() {
		f.server.offer(server)
	}
	for _, editor := range shown.Editors {
		f.editor.offer(editor.ID)
	}
}

func (f *trafficFilters) offerRecorded(rows []trafficRow) {
	for _, row := range rows {
		f.server.offer(row.server)
		f.editor.offer(row.editor)
		f.tool.offer(row.tool)
	}
}

// filterChoice is a drop-down of the values that have been seen so far. Its first option, the empty value, takes them all.
type filterChoice struct {
	list   *widget.Select
	label  func(value string) string
	values []string // sorted, and in the order of the options
	value  string
}

func newFilterChoice(anyLabel string, label func(string) string, changed func()) *filterChoice {
	c := &filterChoice{label: label, values: []string{""}, list: widget.NewSelect([]string{anyLabel}, nil)}
	c.list.Selected = anyLabel
	c.list.OnChanged = func(string) {
		c.value = c.values[max(0, c.list.SelectedIndex())]
		changed()
	}
	return c
}

// offer takes no more values than a menu can show quickly.
func (c *filterChoice) offer(value string) {
	if len(c.values) <= mostListed {
		c.insert(value)
	}
}

func (c *filterChoice) insert(value string) (index int) {
	index, isKnown := slices.BinarySearch(c.values, value)
	if !isKnown {
		c.values = slices.Insert(c.values, index, value)
		c.list.Options = slices.Insert(c.list.Options, index, c.label(value))
	}
	return index
}

// set does not count as a change by the user.
func (c *filterChoice) set(value string) {
	index := c.insert(value)
	c.value = value
	c.list.Selected = c.list.Options[index]
	c.list.Refresh()
}

func (c *filterChoice) forget() {
	c.values = c.values[:1]
	c.list.Options = c.list.Options[:1]
	c.set("")
}
