//go:build cgo

package ui

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/app/checklist"
	"mcpdesk/app/internal/plaintext"
	"mcpdesk/app/tickets"
	"mcpdesk/runtime/client"
)

// remotePage manages a server's limits, accounts and demo set-up, and runs its tools.
type remotePage struct {
	*shell
	operator    *operator
	root        fyne.CanvasObject
	openDemoTab func()

	limits   *limitsView
	accounts *accountsView
	runner   *toolRunner
	demo     *demoView
}

func newRemotePage(sh *shell, operator *operator, talk *talkPreparation) *remotePage {
	p := &remotePage{
		shell:    sh,
		operator: operator,
		limits:   newLimitsView(sh, operator),
		accounts: newAccountsView(sh, operator),
		demo:     newDemoView(sh, operator, talk),
	}
	p.runner = newToolRunner(p.runTool)
	tabs := newTabStrip()
	tabs.add("Limits", p.limits.stage)
	tabs.add("Users", p.accounts.usersTab)
	tabs.add("Keys", p.accounts.keysTab)
	tabs.add("Tools", p.runner.content)
	p.openDemoTab = tabs.add("Demo set-up", p.demo.content)
	p.root = operator.frame("Remote config", card(tabs.content),
		widget.NewButtonWithIcon("Refresh", theme.ViewRefreshIcon(), operator.reload),
		primaryButton("Self-test", theme.ConfirmIcon(), p.selfTest))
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
		p.limits.draw(settings, settingsErr)
	}
}

// onDemoTab brings the demo's tab to the front before it acts.
func (p *remotePage) onDemoTab(act func()) func() {
	return func() {
		p.openDemoTab()
		act()
	}
}

func (p *remotePage) selfTest() {
	const doing = "Testing admin access"
	p.operator.runChecklist(doing, func(ctx context.Context, server *tickets.Operator) (checklist.Report, error) {
		return server.SelfTest(ctx)
	})
}

func (p *remotePage) runTool(tool client.Tool, values map[string]string) {
	p.operator.run("Running "+tool.Name, func(ctx context.Context, server *tickets.Operator) (func(), error) {
		answer, err := server.Run(ctx, tool, values)
		return func() {
			outcome := describeCall(tool, answer.OK)
			result := plaintext.IndentJSON(answer.JSON)
			p.status.say("The tool "+outcome, answer.OK)
			p.dialogs.showReport(outcome, reportWidth, shortened(code, result), p.clipboard.choice(result, "the result"))
		}, err
	})
}
