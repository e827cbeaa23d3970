//go:build cgo

package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// containerRow is the container's line on the Setup tab.
type containerRow struct {
	*shell
	control *containerControl
	content fyne.CanvasObject

	state      *widget.RichText
	main, more *widget.Button
}

func newContainerRow(sh *shell, control *containerControl) *containerRow {
	r := &containerRow{shell: sh, control: control, state: text()}
	r.main = widget.NewButton("", func() { control.choices()[0].act() })
	r.more = menuButton("More", sh.window, func() []*fyne.MenuItem { return menuItems(control.choices()[1:]) })
	r.content = withTrailing(r.state, middle(r.main, r.more))
	r.draw()
	return r
}

func (r *containerRow) draw() {
	summary, detail := describeContainer(r.snapshot.Container)
	setText(r.state, plain(summary), caption(r.shortPath(detail)))
	choices := r.control.choices()
	r.main.SetText(choices[0].label)
	reveal(r.more, len(choices) > 1)
}
