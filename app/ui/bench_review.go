//go:build cgo

package ui

import (
	"context"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/workbench"
	"mcpdesk/diagnose"
)

// reviewPanel is the report for the server's author.
type reviewPanel struct {
	*shell
	connection *workbench.Connection
	content    fyne.CanvasObject

	summary *widget.RichText
	copy    *widget.Button
	stage   *fyne.Container
	report  diagnose.Report
}

func newReviewPanel(sh *shell, connection *workbench.Connection) *reviewPanel {
	p := &reviewPanel{shell: sh, connection: connection}
	p.summary = text(caption("It calls only the read-only tools that have an outputSchema and need no argument."))
	p.copy = copyButton(func() { sh.clipboard.copy(p.report.Text(), "the report") })
	p.copy.Disable()
	p.stage = container.NewStack(emptyState("No report has been made yet",
		"It says what editors would refuse or rename in these tools, what they cost in tokens, and what they lack."))
	top := withTrailing(p.summary, middle(p.copy, primaryButton("Make the report", theme.SearchIcon(), p.review)))
	p.content = card(withTopFirst(container.NewVBox(top, widget.NewSeparator()), p.stage))
	return p
}

func (p *reviewPanel) review() {
	p.jobs.run("Making the report", func(ctx context.Context) (func(), error) {
		checks, err := p.connection.Review(ctx)
		if err != nil {
			return nil, err
		}
		return func() { p.show(diagnose.Report{Covers: "the tools", Checks: checks}) }, nil
	})
}

func (p *reviewPanel) show(report diagnose.Report) {
	p.report = report
	p.copy.Enable()
	setText(p.summary, strong(report.Summary()), caption("It was made "+moment(time.Now())+"."))
	var findings []fyne.CanvasObject
	for _, check := range report.Checks {
		findings = append(findings, finding(check.Status, text(strong(check.Title), plain(check.Detail), caption(check.Next))))
	}
	show(p.stage, container.NewVScroll(rows(findings)))
	refreshWrapped(p.content)
}
