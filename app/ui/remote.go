//go:build cgo

package ui

import (
	"context"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/app/checklist"
	"mcpdesk/app/form"
	"mcpdesk/app/tickets"
	"mcpdesk/app/tickets/operate"
)

// remotePage manages a server's limits, accounts and demo set-up, and runs its tools.
type remotePage struct {
	ui       *ui
	root     fyne.CanvasObject
	openDemo func()

	limits      *formView
	limitsStage *fyne.Container
	limitsView  fyne.CanvasObject
	rules       *widget.RichText
	accounts    *accountsView
	runner      *toolRunner
	demo        *demoView
}

func newRemotePage(u *ui) *remotePage {
	p := &remotePage{ui: u, accounts: newAccountsView(u), runner: newToolRunner(u.operator.runTool), demo: newDemoView(u), rules: text(), limitsStage: container.NewStack()}
	field := func(name, title, help string, isSwitch bool, choices ...string) formField {
		return formField{Field: form.Field{Name: name, Help: help, Choices: choices}, title: title, isSwitch: isSwitch}
	}
	p.limits = newFormView(describedRow,
		field("authMode", "Auth mode", "What needs a credential: admin tools (off), writes too, or all.", false, "off", "write", "all"),
		field("rateLimit.enabled", "Rate limit", "Admins are exempt.", true),
		field("rateLimit.limit", "Calls", "For each caller, in one window.", false),
		field("rateLimit.windowMs", "Window", "In milliseconds, from 100 to a day.", false),
		field("audit", "Trace", "Record every call, with its secrets masked.", true))
	p.limitsView = container.NewVScroll(container.NewVBox(p.limits.content, leading(primaryButton("Save", nil, p.saveLimits)), p.rules))
	tabs := newTabStrip()
	tabs.add("Limits", p.limitsStage)
	tabs.add("Users", p.accounts.usersView)
	tabs.add("Keys", p.accounts.keysView)
	tabs.add("Tools", p.runner.content)
	p.openDemo = tabs.add("Demo set-up", p.demo.content)
	p.root = u.operator.frame("Remote config", card(tabs.content),
		widget.NewButtonWithIcon("Refresh", theme.ViewRefreshIcon(), u.operator.reload), primaryButton("Self-test", theme.ConfirmIcon(), p.selfTest))
	return p
}

func (p *remotePage) content() fyne.CanvasObject { return p.root }

func (*remotePage) draw(app.Snapshot) {}

func (p *remotePage) read(ctx context.Context, server *tickets.Operator) func() {
	settings, settingsErr := server.Settings(ctx)
	tools, _ := server.Tools(ctx) // the caption says why a server cannot be reached
	drawAccounts := p.accounts.read(ctx, server)
	return func() {
		drawAccounts()
		p.runner.offer(tools)
		if settingsErr != nil {
			show(p.limitsStage, emptyState("The settings cannot be read", sentence(settingsErr.Error())))
			return
		}
		p.drawLimits(settings)
	}
}

func (p *remotePage) drawLimits(settings operate.Settings) {
	rate := settings.RateLimit
	p.limits.showSaved(map[string]string{
		"authMode": settings.AuthMode, "audit": fmt.Sprint(settings.Audit),
		"rateLimit.enabled": fmt.Sprint(rate.Enabled), "rateLimit.limit": fmt.Sprint(rate.Limit), "rateLimit.windowMs": fmt.Sprint(rate.WindowMs),
	})
	setText(p.rules, tinted(theme.ColorNameWarning, caption(strings.Join(settings.ToolRules(), " "))))
	show(p.limitsStage, p.limitsView)
}

func (p *remotePage) saveLimits() {
	changes := p.limits.changes()
	if len(changes) == 0 {
		p.ui.say("Nothing was changed.", true)
		return
	}
	p.ui.operator.does("Saving the limits", func(ctx context.Context, server *tickets.Operator) (string, bool, error) {
		_, err := server.Set(ctx, changes)
		return "The limits are saved.", true, err
	})
}

// onDemo brings the demo's tab to the front before it acts.
func (p *remotePage) onDemo(act func()) func() {
	return func() {
		p.openDemo()
		act()
	}
}

func (p *remotePage) selfTest() {
	p.ui.operator.tries("Testing admin access", func(ctx context.Context, server *tickets.Operator) (checklist.Report, error) {
		return server.SelfTest(ctx)
	})
}
