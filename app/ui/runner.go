//go:build cgo

package ui

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/app/form"
	"mcpdesk/diagnose/probe"
)

// toolRunner runs any tool from a form that is drawn from its schema.
type toolRunner struct {
	ui      *ui
	content fyne.CanvasObject

	choice *widget.Select
	stage  *fyne.Container
	tools  []probe.Listing
	tool   probe.Listing
	fields *formView
}

func newToolRunner(u *ui) *toolRunner {
	r := &toolRunner{ui: u, stage: container.NewStack(emptyState("No tool is listed", "Choose a server that answers."))}
	r.choice = widget.NewSelect(nil, func(string) { r.drawForm() })
	r.choice.PlaceHolder = "No tool"
	r.content = container.NewBorder(padded(gap/3, gap/2, container.NewBorder(nil, nil, nil, primaryButton("Run", theme.MediaPlayIcon(), r.run), r.choice)), nil, nil, nil, r.stage)
	return r
}

func (r *toolRunner) offer(tools []probe.Listing) {
	if len(tools) == 0 {
		return
	}
	r.tools, r.choice.Options = tools, nil
	for _, tool := range tools {
		r.choice.Options = append(r.choice.Options, tool.Name)
	}
	r.choice.SetSelectedIndex(max(0, slices.Index(r.choice.Options, cmp.Or(r.tool.Name, "run_query"))))
}

// drawForm keeps what was typed for as long as the tool's schema stays.
func (r *toolRunner) drawForm() {
	was := r.tool
	if r.tool = r.tools[r.choice.SelectedIndex()]; r.tool.Name == was.Name && r.tool.InputSchema == was.InputSchema {
		return
	}
	r.fields = newFormView(describedRow, fieldsOf(form.Of(r.tool.InputSchema))...)
	hint := `Empty fields are left out of the call. For an empty text, type "".`
	if len(r.fields.controls) == 0 {
		hint = "It takes no arguments."
	}
	show(r.stage, container.NewVScroll(container.NewVBox(text(plain(r.tool.Description), caption(hint)), widget.NewSeparator(), r.fields.content)))
}

func (r *toolRunner) run() {
	if r.fields == nil {
		return
	}
	u, tool, typed := r.ui, r.tool, r.fields.changes()
	u.operator.job("Running "+tool.Name, func(ctx context.Context, server *app.Operator) (func(), error) {
		answer, err := server.Run(ctx, tool, typed)
		var indented bytes.Buffer
		if json.Indent(&indented, answer.JSON, "", "  ") != nil {
			indented.Write(answer.JSON)
		}
		return func() {
			const most = 8_000 // laying out a result at the server's limits would stall the window
			whole, outcome := indented.String(), tool.Name+map[bool]string{true: " succeeded", false: " failed"}[answer.OK]
			shown := text(code(fmt.Sprintf("%.*s", most, whole)), caption(map[bool]string{true: "This is shortened. Copy gives all of it."}[len([]rune(whole)) > most]))
			u.say("The tool "+outcome, answer.OK)
			u.showReport(outcome, reportWidth, shown, choice{"Copy", func() { u.copy(whole, "the result") }})
		}, err
	})
}
