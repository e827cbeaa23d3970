//go:build cgo

package ui

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/form"
	"mcpdesk/runtime/client"
)

// toolRunner runs any tool from a form that is drawn from its schema.
type toolRunner struct {
	content fyne.CanvasObject

	picker *widget.Select
	stage  *fyne.Container
	tools  []client.Tool
	tool   client.Tool
	fields *formView
}

func newToolRunner(run func(tool client.Tool, values map[string]string)) *toolRunner {
	r := &toolRunner{stage: container.NewStack(emptyState("No tool is listed", "Choose a server that answers."))}
	r.picker = widget.NewSelect(nil, func(string) { r.drawForm() })
	r.picker.PlaceHolder = "No tool"
	button := primaryButton("Run", theme.MediaPlayIcon(), func() {
		if r.fields != nil {
			run(r.tool, r.fields.changes())
		}
	})
	r.content = withTopFirst(padded(gap/3, gap/2, withTrailing(r.picker, button)), r.stage)
	return r
}

// offer keeps the chosen tool chosen, if it is still listed.
func (r *toolRunner) offer(tools []client.Tool) {
	if len(tools) == 0 {
		return
	}
	r.tools = tools
	r.picker.Options = nil
	for _, tool := range tools {
		r.picker.Options = append(r.picker.Options, tool.Name)
	}
	wanted := cmp.Or(r.tool.Name, "run_query")
	r.picker.SetSelectedIndex(max(0, slices.Index(r.picker.Options, wanted)))
}

// drawForm keeps what was typed for as long as the tool's schema stays.
func (r *toolRunner) drawForm() {
	before := r.tool
	r.tool = r.tools[r.picker.SelectedIndex()]
	if r.tool.Name == before.Name && r.tool.InputSchema == before.InputSchema {
		return
	}
	r.fields = newFormView(describedRow, fieldsOf(form.Of(r.tool.InputSchema))...)
	hint := `Empty fields are left out of the call. For an empty text, type "".`
	if len(r.fields.controls) == 0 {
		hint = "It takes no arguments."
	}
	about := text(plain(r.tool.Description), caption(hint))
	show(r.stage, container.NewVScroll(container.NewVBox(about, widget.NewSeparator(), r.fields.content)))
}

func describeCall(tool client.Tool, ok bool) string {
	name := firstRunes(tool.Name, 60)
	if ok {
		return name + " succeeded"
	}
	return name + " failed"
}
