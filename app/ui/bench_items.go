//go:build cgo

package ui

import (
	"cmp"

	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/workbench"
)

// itemGroup is one of a server's lists.
type itemGroup struct {
	noun  string
	items func(workbench.View) []workbench.Item
}

var itemGroups = []itemGroup{
	{"tool", func(view workbench.View) []workbench.Item { return view.Tools }},
	{"resource", func(view workbench.View) []workbench.Item { return view.Resources }},
	{"prompt", func(view workbench.View) []workbench.Item { return view.Prompts }},
}

func keyOf(item workbench.Item) string { return string(item.Kind) + " " + item.Name }

type itemRow struct {
	workbench.Item
	hasChanged bool
}

func (r itemRow) key() string { return keyOf(r.Item) }

func (r itemRow) cells() []*widget.TextSegment {
	name := plain(flat(cmp.Or(r.Title, r.Name)))
	if r.hasChanged {
		name = tinted(theme.ColorNameWarning, strong(name.Text))
	}
	return []*widget.TextSegment{name}
}
