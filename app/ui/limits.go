//go:build cgo

package ui

import (
	"context"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/tickets"
	"mcpdesk/app/tickets/operate"
)

// limitsView is the form of a server's auth mode, rate limit and trace.
type limitsView struct {
	*shell
	operator *operator

	stage  *fyne.Container // holds form, or why the settings cannot be read
	form   fyne.CanvasObject
	fields *formView
	rules  *widget.RichText
}

func newLimitsView(sh *shell, operator *operator) *limitsView {
	v := &limitsView{shell: sh, operator: operator, stage: container.NewStack(), rules: text()}
	v.fields = newFormView(describedRow,
		choiceField("authMode", "Auth mode", "off", "write", "all").
			withHelp("What needs a credential: admin tools (off), writes too, or all."),
		switchField("rateLimit.enabled", "Rate limit").withHelp("Admins are exempt."),
		inputField("rateLimit.limit", "Calls", "").withHelp("For each caller, in one window."),
		inputField("rateLimit.windowMs", "Window", "").withHelp("In milliseconds, from 100 to a day."),
		switchField("audit", "Trace").withHelp("Record every call, with its secrets masked."))
	save := primaryButton("Save", nil, v.save)
	v.form = container.NewVScroll(container.NewVBox(v.fields.content, leading(save), v.rules))
	return v
}

func (v *limitsView) draw(settings operate.Settings, err error) {
	if err != nil {
		show(v.stage, emptyState("The settings cannot be read", sentence(err.Error())))
		return
	}
	v.fields.showSaved(map[string]string{
		"authMode":           settings.AuthMode,
		"rateLimit.enabled":  fmt.Sprint(settings.RateLimit.Enabled),
		"rateLimit.limit":    fmt.Sprint(settings.RateLimit.Limit),
		"rateLimit.windowMs": fmt.Sprint(settings.RateLimit.WindowMs),
		"audit":              fmt.Sprint(settings.Audit),
	})
	setText(v.rules, warningCaption(strings.Join(settings.ToolRules(), " ")))
	show(v.stage, v.form)
}

func (v *limitsView) save() {
	changes := v.fields.changes()
	if len(changes) == 0 {
		v.status.say("Nothing was changed.", true)
		return
	}
	v.operator.runAndSay("Saving the limits", func(ctx context.Context, server *tickets.Operator) (string, bool, error) {
		_, err := server.Set(ctx, changes)
		return "The limits are saved.", true, err
	})
}
