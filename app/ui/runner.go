//go:build cgo

package ui

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/form"
	"mcpdesk/app/internal/plaintext"
	"mcpdesk/app/tickets"
	"mcpdesk/runtime/client"
)

// toolRunner runs any tool from a form that is drawn from its schema.
type toolRunner struct {
	content fyne.CanvasObject

	choice *widget.Select
	stage  *fyne.Container
	tools  []client.Tool
	tool   client.Tool
	fields *formView
}

func newToolRunner(run func(tool client.Tool, typed map[string]string)) *toolRunner {
	r := &toolRunner{stage: container.NewStack(emptyState("No tool is listed", "Choose a server that answers."))}
	r.choice = widget.NewSelect(nil, func(string) { r.drawForm() })
	r.choice.PlaceHolder = "No tool"
	button := primaryButton("Run", theme.MediaPlayIcon(), func() {
		if r.fields != nil {
			run(r.tool, r.fields.changes())
		}
	})
	top := padded(gap/3, gap/2, container.NewBorder(nil, nil, nil, button, r.choice))
	r.content = container.New(layout.NewBorderLayout(top, nil, nil, nil), top, r.stage) // the choice comes first in the tab order
	return r
}

func (r *toolRunner) offer(tools []client.Tool) {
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

// runTool is for the ticket server, as its operator.
func (o *operator) runTool(tool client.Tool, typed map[string]string) {
	u := o.ui
	o.job("Running "+tool.Name, func(ctx context.Context, server *tickets.Operator) (func(), error) {
		answer, err := server.Run(ctx, tool, typed)
		return func() {
			whole, outcome := plaintext.IndentJSON(answer.JSON), outcomeOf(tool, answer.OK)
			u.say("The tool "+outcome, answer.OK)
			u.showReport(outcome, reportWidth, shortened(code, whole), choice{"Copy", func() { u.copy(whole, "the result") }})
		}, err
	})
}

func outcomeOf(tool client.Tool, ok bool) string {
	return fmt.Sprintf("%.60s %s", tool.Name, map[bool]string{true: "succeeded", false: "failed"}[ok])
}

// shortened shows the start of a text: laying out a result at a server's limits would stall the window.
func shortened(style func(string) *widget.TextSegment, whole string) fyne.CanvasObject {
	const most = 8_000
	start := fmt.Sprintf("%.*s", most, whole)
	return text(style(start), caption(map[bool]string{true: "This is shortened. Copy gives all of it."}[start != whole]))
}
