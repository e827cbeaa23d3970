//go:build cgo

package ui

import (
	"cmp"
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/diagnose"
)

const diagnosing = "Diagnosing"

// diagnosePage shows the checks as they finish, with a Fix button for each that has a repair.
type diagnosePage struct {
	ui   *ui
	root fyne.CanvasObject

	stage  *fyne.Container
	copy   *widget.Button
	report diagnose.Report
}

func newDiagnosePage(u *ui) *diagnosePage {
	p := &diagnosePage{ui: u, stage: container.NewStack()}
	p.copy = widget.NewButtonWithIcon("Copy report", theme.ContentCopyIcon(), func() { u.copy(u.desk.ShortPath(p.report.Text()), "the report") })
	p.root = pageFrame("Diagnose", "Launches each editor's entry, as the editor would.", card(p.stage),
		p.copy, primaryButton("Diagnose", theme.SearchIcon(), p.run))
	p.drawReport()
	return p
}

func (p *diagnosePage) content() fyne.CanvasObject { return p.root }

func (*diagnosePage) draw(app.Snapshot) {}

func (p *diagnosePage) run() {
	u := p.ui
	if u.jobs[diagnosing] != nil {
		return
	}
	arriving := container.NewVBox()
	show(p.stage, container.NewVScroll(arriving))
	u.job(diagnosing, func(ctx context.Context) (func(), error) {
		report, err := u.desk.Diagnose(ctx, app.Diagnosis{
			Consent: u.trusts(ctx),
			OnWait:  u.progressOf(diagnosing),
			OnCheck: func(check diagnose.Check) { u.onUI(func() { arriving.Add(p.checkRow(check)) }) },
		})
		return func() {
			if p.report = (diagnose.Report{}); err == nil {
				p.report = report
				u.say(report.Summary(), report.OK)
			}
			p.drawReport()
		}, err
	})
}

func (u *ui) trusts(ctx context.Context) func(question string) bool {
	return func(question string) bool { return u.agrees(ctx, "Do you trust this entry?", question, "Yes") }
}

func (p *diagnosePage) drawReport() {
	enable(p.copy, len(p.report.Checks) > 0)
	if len(p.report.Checks) == 0 {
		show(p.stage, emptyState("Nothing has been checked yet", "Press Diagnose to prove that each editor can reach the server, or to learn why it cannot."))
		return
	}
	color := theme.ColorNameSuccess
	if !p.report.OK {
		color = theme.ColorNameError
	}
	// What needs the reader comes first: faults, then the editors' own next steps.
	rank := func(check diagnose.Check) int {
		if check.Status == diagnose.Pass && check.Next == "" {
			return 3
		}
		if check.Status == diagnose.Skip && check.Next == "" {
			return 4
		}
		return slices.Index([]diagnose.Status{diagnose.Fail, diagnose.Warn, diagnose.Skip, diagnose.Pass}, check.Status) - 1
	}
	items := []fyne.CanvasObject{text(tinted(color, strong(p.report.Summary())))}
	for _, check := range slices.SortedStableFunc(slices.Values(p.report.Checks), func(a, b diagnose.Check) int { return cmp.Compare(rank(a), rank(b)) }) {
		items = append(items, p.checkRow(check))
	}
	show(p.stage, container.NewVScroll(rows(items)))
	p.stage.Refresh()
}

func (p *diagnosePage) checkRow(check diagnose.Check) fyne.CanvasObject {
	title, detail, next := check.Heading(), caption(p.ui.desk.ShortPath(check.Detail)), caption("")
	if check.Next != "" {
		next.Text = "Next: " + check.Next
	}
	if check.Cause != "" {
		title, detail, next = title+" ("+check.Cause+")", plain(detail.Text), plain(next.Text)
	}
	body := text(strong(title), detail, next)
	if check.Repair == nil {
		return finding(check.Status, body)
	}
	return finding(check.Status, body, padded(0, gap/2, primaryButton("Fix", nil, func() { p.ui.fix(*check.Repair, p.run) })))
}
